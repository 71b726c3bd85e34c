from datetime import timedelta

import pytest
from django.utils import timezone

from hakam_projects.jobs import queue, running
from hakam_projects.jobs.models import Job
from tests.projects.conftest import run_jobs

calls = []


def record(subject, progress):
    calls.append(subject)


def fail(subject, progress):
    raise ValueError("corpus text")


@pytest.fixture(autouse=True)
def kinds(db, settings):
    settings.HAKAM_JOBS = settings.HAKAM_JOBS | {"record": f"{__name__}.record", "fail": f"{__name__}.fail"}
    calls.clear()


def test_a_job_runs_once_however_often_it_is_asked_for_or_announced():
    [job] = {queue.enqueue("record", 7) for _ in range(3)}
    running.run(job)
    running.run(job)
    assert calls == [7] and queue.enqueue("record", 7) != job


@pytest.mark.parametrize("seconds_left, attempts, state", [(20, 1, "running"), (-1, 1, "done"), (-1, 3, "failed")])
def test_the_job_of_a_dead_worker_is_taken_over_when_its_lease_ends(seconds_left, attempts, state):
    queue.enqueue("record", 7)
    Job.objects.update(state="running", attempts=attempts, due_at=timezone.now() + timedelta(seconds=seconds_left))
    assert bool(running.due()) == (seconds_left < 0)
    running.run(Job.objects.get().pk)
    assert Job.objects.get().state == state and len(calls) == (state == "done")


def again(subject, progress):
    """Asks for the same work, and for other work, while it runs."""
    calls.append(subject)
    if len(calls) == 1:
        twin, other = queue.enqueue("again", subject), queue.enqueue("again", 8)
        assert running.due() == [other]
        running.run(twin)
        running.run(other)


def test_runs_of_the_same_work_take_turns(settings, monkeypatch):
    settings.HAKAM_JOBS |= {"again": f"{__name__}.again"}
    announced = []
    monkeypatch.setattr(queue, "announce", lambda job, delay=0: announced.append(job))
    running.run(queue.enqueue("again", 7))
    [twin] = running.due()
    assert calls == [7, 8] and announced == [twin]
    run_jobs()
    assert calls == [7, 8, 7]


def test_a_failure_is_visible_and_gives_nothing_away():
    running.run(queue.enqueue("fail", 7))
    job = Job.objects.get()
    assert job.state == "failed" and job.error and "corpus text" not in job.error


def test_slow_work_rests_between_runs():
    Job.objects.create(kind="record", subject=7, state="done", seconds=5)
    queue.enqueue_rested("record", 7)
    queue.enqueue_rested("record", 8)
    assert [Job.objects.get(pk=job).subject for job in running.due()] == [8]


@pytest.mark.parametrize(
    "took, refresh_in, seconds", [([2, 2, 2], 1, 48), ([2, 2, 2], 600, 16), ([2], 1, 16), ([0.1, 0.1, 2], 1, 16)]
)
def test_work_that_is_always_slow_rests_longer_while_answers_keep_coming(took, refresh_in, seconds):
    for each in took:
        Job.objects.create(kind="record", subject=7, state="done", seconds=each)
    queue.enqueue("refresh", 1, refresh_in)
    queue.enqueue_rested("record", 7)
    left = Job.objects.get(kind="record", state="queued").due_at - timezone.now()
    assert left.total_seconds() == pytest.approx(seconds, abs=5)


def test_an_import_job_that_runs_twice_imports_once(study):
    made = study("sentiment")
    made.lead.post(
        f"/api/v1/projects/{made.slug}/imports/", {"file": made.write("a.txt", "Bir\nBir").open()}, format="multipart"
    )
    for _ in range(2):
        Job.objects.filter(kind="import").update(state="queued")
        running.run(Job.objects.get(kind="import").pk)
    assert made.status("items") == (2,) and Job.objects.get(kind="import").state == "done"


def test_a_save_that_is_repeated_after_a_crash_still_becomes_gold(study, monkeypatch):
    made = study("sentiment", ["Bir."], overlap=1)
    held = (ali := made.person("ali")).next()
    run_jobs()
    with monkeypatch.context() as crash:  # between the commit and asking for the job
        crash.setattr("hakam_projects.annotation.answers.enqueue", lambda *_job: None)
        ali.submit(held, {"sentiment": "positive"})
    ali.submit(held, {"sentiment": "positive"})
    run_jobs()
    assert made.project.tasks.get().items.get().state == "gold"
