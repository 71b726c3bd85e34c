"""What the benchmark does inside the installation: `python -m benchmarks.inside FUNCTION ARGUMENTS_AS_JSON`."""

import gc
import inspect
import json
import sys
import time
from datetime import timedelta
from itertools import pairwise
from typing import Any

from hakam.cli.database import opened
from hakam_corpus.progress import Progress
from tests.support.services import until

with opened():
    from django.conf import settings
    from django.db import connection
    from django.db.models import Q
    from django.db.models.functions import Now
    from django.test import Client
    from django.urls import URLResolver, get_resolver

    from benchmarks import yardstick
    from hakam_projects.accounts import links, tokens
    from hakam_projects.accounts.models import User
    from hakam_projects.adjudication.models import Dispute
    from hakam_projects.jobs import progress, queue, running
    from hakam_projects.jobs.models import Job
    from hakam_projects.projects import members, presets
    from hakam_projects.projects.models import Project, Role

PROJECTS, STUDENTS, CLASS = 50, 300, 30


def people(slugs: list[str]) -> dict[str, list[str]]:
    """Everyone joins these projects, and one class joins each of those that make up the rest. Returns their secrets."""
    yardstick.create_table()
    names = [f"student{number}" for number in range(STUDENTS)]
    users = [User.objects.create(username=name, is_superuser=name == "lead") for name in ("lead", "judge", *names)]
    for number in range(PROJECTS - Project.objects.count()):
        presets.create_project(slug=f"course-{number}", template="sentiment", lead=None)
    for number, project in enumerate(Project.objects.all()):
        members.add(project, "lead", Role.LEAD)
        members.add(project, "judge", Role.ADJUDICATOR)
        for name in names if project.slug in slugs else (names * 9)[number * CLASS :][: CLASS - 1] + names[:1]:
            members.add(project, name, Role.ANNOTATOR)
    found = {}
    for user in users:
        (browser := Client()).force_login(user)
        found[user.username] = [tokens.issue(user), browser.cookies["sessionid"].value]
    return found


def _patterns(resolver: Any, before: str = "/") -> Any:
    for each in resolver.url_patterns:
        route = before + str(each.pattern)
        yield from _patterns(each, route) if isinstance(each, URLResolver) else [(route, each.callback)]


def routes() -> list[tuple[str, str]]:
    """Every page, and every method of every call. An address that only takes a form does what one of the calls does."""
    return [
        (method.upper(), route)
        for route, view in _patterns(get_resolver("hakam.urls"))
        for method in ("get", "post", "put", "patch", "delete")
        if (hasattr(view.cls, method) if hasattr(view, "cls") else method == "get" and not _only_a_form(view))
    ]


def _only_a_form(view: Any) -> bool:
    if hasattr(view, "view_class"):
        return "get" not in view.view_class.http_method_names
    return "@require_POST" in inspect.getsource(view)


def job_kinds() -> list[str]:
    return list(settings.HAKAM_JOBS)


def values(slug: str) -> dict[str, Any]:
    """What the routes' parameters may be in this project."""
    project = Project.objects.get(slug=slug)
    layer = project.layers.filter(name="upos").first() or project.layers.first()
    dispute = Dispute.objects.filter(project=project).order_by("position").first()
    rows = {
        "task_id": project.tasks.all(),
        "member_id": project.members.filter(name="student0"),
        "sentence_id": project.sentences.order_by("-position"),
        "mend_id": project.mends.all(),
        "image_id": project.images.all(),
        "release_id": project.releases.all(),
        "assignment_id": project.members.get(name="student0").assignments.order_by("-id"),
        "account": User.objects.filter(username="student0"),
    }
    found = {name: each.values_list("id", flat=True).first() for name, each in rows.items()}
    found |= {"slug": slug, "layer_id": layer.pk, "item_id": dispute and dispute.item_id}
    found["secret"] = project.invitations.values_list("secret", flat=True).first()
    found["uidb64"], found["token"] = links.password_path(User.objects.get(username="student1")).split("/")[1:3]
    return {name: value for name, value in found.items() if value}


def to_dismiss(slug: str) -> dict[str, int]:
    """An alert and a flagged answer, which the simulated people may not have caused."""
    project = Project.objects.get(slug=slug)
    answer = project.members.get(name="student0").assignments.filter(state="submitted").latest("id")
    answer.flagged = "A rule."
    answer.save(update_fields=["flagged"])
    alert = project.tasks.first().alerts.create(kind="constant", member=answer.member)
    return {"alert_id": alert.pk, "assignment_id": answer.pk}


def enqueue(kind: str, subject: int) -> int:
    return queue.enqueue(kind, subject)


def waiting() -> list[tuple[int, str, int]]:
    return list(Job.objects.filter(state=Job.State.QUEUED).order_by("id").values_list("id", "kind", "subject"))


def idle(seconds: float) -> None:
    """Jobs that are resting are not waited for."""
    soon = Q(state=Job.State.QUEUED, due_at__lte=Now() + timedelta(seconds=2))
    until(lambda: not Job.objects.filter(soon | Q(state=Job.State.RUNNING)).exists(), seconds, 0.3)


def projects() -> dict[str, int]:
    return dict(Project.objects.values_list("slug", "id"))


def forget(ids: list[int]) -> None:
    Job.objects.filter(pk__in=ids).delete()


def run(job_id: int) -> tuple[float, float]:
    """Its seconds, and the longest of them in which it reported no progress, and so could not be cancelled."""
    gc.set_threshold(100_000, 10, 10)  # as `hakam worker` has it
    settings.HAKAM_PATIENT_JOBS = []  # nothing would run the job that it gave way to
    reporter, moments = progress.reporter, [time.perf_counter()]

    def watched(*arguments: Any) -> Progress:
        report = reporter(*arguments)
        return lambda share: moments.append(time.perf_counter()) or report(share)

    progress.reporter = watched
    running.run(job_id)
    moments.append(time.perf_counter())
    job = Job.objects.get(pk=job_id)
    if job.state != Job.State.DONE:
        raise SystemExit(f"Traceback: the job {job.kind} is {job.state}. {job.error}")
    return job.seconds, max(later - earlier for earlier, later in pairwise(moments))


def vacuum() -> None:
    """What autovacuum does in the minutes after an import, so that it does not fall into another figure."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM (ANALYZE)")
        connection.cursor().execute("CHECKPOINT")


print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
