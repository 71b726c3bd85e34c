"""Leads watch background work, and cancel it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from hakam_projects.annotation import items
from hakam_projects.exchange import importing
from hakam_projects.jobs import progress, queue, running
from hakam_projects.jobs.models import Job
from hakam_projects.searching import indexing
from tests.projects.conftest import run_jobs


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """So that a few sentences make several batches, each with a report."""
    monkeypatch.setattr(progress, "INTERVAL", 0)
    monkeypatch.setattr(importing, "BATCH", 2)
    monkeypatch.setattr(indexing, "BATCH", 2)


def upload(made):
    run_jobs()
    file = made.write("a.txt", "".join(f"Gap {number}.\n" for number in range(9))).open()
    return made.lead.post(f"/api/v1/projects/{made.slug}/imports/", {"file": file}, format="multipart").json()["id"]


def meanwhile(monkeypatch, action, at=0):
    """Do something when a running job first reports that it has got so far."""
    reporter, actions = progress.reporter, [action]

    def watched(*job):
        report = reporter(*job)

        def then(share):
            report(share)
            while actions and share >= at:
                actions.pop()()

        return then

    monkeypatch.setattr(progress, "reporter", watched)


def test_a_running_import_shows_its_progress_and_leaves_nothing_when_cancelled(study, monkeypatch):
    made, seen = study("sentiment"), []
    key = upload(made)
    [job] = made.lead.call("get", "jobs/")
    assert (job["kind"], job["state"], job["progress"]) == ("import", "queued", 0)

    def cancel():
        seen.extend(made.lead.call("get", "jobs/"))
        made.lead.call("delete", f"jobs/{job['id']}/", status=204)
        seen.extend(made.lead.call("get", "jobs/"))

    meanwhile(monkeypatch, cancel)
    running.run(job["id"])
    assert [each["state"] for each in seen] == ["running", "cancelling"] and seen[0]["progress"] > 0
    outcome = made.lead.call("get", f"imports/{key}/")
    assert (outcome["state"], outcome["error"]) == ("failed", "A lead cancelled this.")
    assert not made.project.sentences.exists() and made.lead.call("get", "jobs/") == []
    running.run(made.lead.call("post", f"imports/{key}/", {}, 202) and Job.objects.get(state="queued").pk)
    assert made.status("items") == (9,)


def test_a_waiting_job_is_cancelled_from_any_page_and_never_runs(study):
    made = study("sentiment")
    upload(made)
    job = Job.objects.get(kind="import")
    assert f"/jobs/{job.pk}/cancel/" not in made.lead.page("people/")
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=3))
    assert f"/jobs/{job.pk}/cancel/" in made.lead.page("people/")
    assert f"/jobs/{job.pk}/cancel/" not in study("ner").lead.page("people/")
    made.lead.page(f"jobs/{job.pk}/cancel/", {})
    running.run(job.pk)
    assert Job.objects.get(pk=job.pk).state == "cancelled" and not made.project.sentences.exists()


@pytest.mark.parametrize("at", [0, 0.62, 0.7, 0.8, 0.86])
def test_a_cancelled_release_leaves_no_files_and_frees_its_name(study, monkeypatch, at):
    made = study("sentiment")
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(30)], "--gold")
    run_jobs()
    made.lead.call("post", "releases/", body := {"name": "v1", "formats": ["jsonl"]}, 202)
    release = made.project.releases.get()
    meanwhile(monkeypatch, lambda: made.lead.call("delete", f"jobs/{release.job_id}/", status=204), at)
    running.run(release.job_id)
    assert made.lead.call("get", "releases/")[0]["state"] == "failed" and not release.folder.exists()
    assert not made.project.sentences.exclude(side="").exists()
    made.lead.call("post", "releases/", body, 202)


@pytest.mark.parametrize("kind", ["verify", "leaks", "evaluate", "fertility"])
def test_what_runs_on_a_release_can_be_cancelled_before_its_end(study, monkeypatch, kind):
    made = study("sentiment")
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(30)], "--gold")
    made.lead.call("post", "releases/", {"name": "v1", "formats": ["jsonl"]}, 202)
    run_jobs()
    release = made.project.releases.get()
    body = {"kind": kind} | (
        {"file": (release.contents / "test.jsonl").open()} if kind in ("leaks", "evaluate") else {}
    )
    made.lead.post(f"/api/v1/projects/{made.slug}/releases/{release.pk}/trials/", body, format="multipart")
    job = release.trials.get().job
    meanwhile(monkeypatch, lambda: progress.stop(job.pk))
    running.run(job.pk)
    assert Job.objects.get(pk=job.pk).state == "cancelled" and not release.trials.get().result


def test_cancelling_while_a_task_gets_its_items_leaves_none_and_the_next_refresh_makes_all(study, monkeypatch):
    monkeypatch.setattr(items, "SYNCED_AT_ONCE", 2)
    made = study("sentiment", [f"Gap {number}." for number in range(9)])
    run_jobs()
    made.lead.call("post", "layers/", {"name": "lemma", "kind": "text"}, 201)
    job, task = Job.objects.get(kind="refresh", state="queued"), made.project.tasks.get(name="lemma")
    meanwhile(monkeypatch, lambda: progress.stop(job.pk), at=0.55)
    running.run(job.pk)
    assert Job.objects.get(pk=job.pk).state == "cancelled" and not task.items.exists()
    running.run(queue.enqueue("refresh", made.project.pk))
    assert task.items.count() == 9


def test_indexing_gives_way_to_an_export_and_then_finishes(study, monkeypatch):
    made = study("sentiment")
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(9)], "--gold")
    Job.objects.all().delete()
    meanwhile(monkeypatch, lambda: made.lead.call("post", "exports/", {"format": "csv"}, 202))
    running.run(queue.enqueue("indexing", made.project.pk))
    [task] = made.project.tasks.all()
    assert 0 < indexing.behind(task).count() < 9
    assert [job.kind for job in Job.objects.filter(state="queued").order_by("due_at")] == ["export", "indexing"]
    run_jobs()
    assert not indexing.behind(task).exists()
