"""A project with one of everything, for the tests that visit every URL."""

from django.urls import URLResolver, get_resolver

from hakam_projects.projects import members
from hakam_projects.projects.models import Role
from tests.projects.access import (
    ranking,
    releases,
    server,
)
from tests.projects.conftest import run_jobs

PARTS = (ranking, releases, server)


def patterns(resolver=None):
    for each in (resolver or get_resolver()).url_patterns:
        yield from patterns(each) if isinstance(each, URLResolver) else [each]


def furnished(study):
    """A project with one of everything, and the values that its URLs take."""
    made = study("sentiment", ["Bir.", "Ikki."])
    annotator = made.person("annotator")
    [assignment] = annotator.answer({"sentiment": "positive"})
    made.person("other").answer({"sentiment": "positive"})
    upload = made.lead.post(
        f"/api/v1/projects/{made.slug}/imports/",
        {"file": made.write("a.txt", "Uch.").open(), "preview": True},
        format="multipart",
    )
    export = made.lead.call("post", "exports/", {"format": "csv"}, 202)
    mend = made.lead.call(
        "post", f"layers/{made.layer('sentiment')['id']}/relabel/", {"label": "neutral", "to": "flat"}, 202
    )
    run_jobs()
    project, invitation = made.project, members.invite(made.project, Role.ANNOTATOR)
    task = project.tasks.get()
    values = {
        "slug": made.slug,
        "task_id": task.pk,
        "layer_id": project.layers.get().pk,
        "member_id": project.members.get(name="annotator").pk,
        "invitation_id": invitation.pk,
        "sentence_id": project.sentences.first().pk,
        "mend_id": mend["id"],
        "file": "figures.csv",
        "extension": "csv",
        "pattern": 1,
        "version": made.lead.call("put", "guidelines/", {"text": "Be fair."})["version"],
        "image_id": project.images.create(kind="png", content=b"").pk,
        "key_id": task.keys.create(item=task.items.order_by("position").last(), use="check", answer={}).pk,
        "alert_id": task.alerts.create(kind="stalled", figures={"since": "2027-01-01"}).pk,
        "thread_id": annotator.call("post", f"assignments/{assignment['id']}/flag/", {"text": "Why?"}, 201)["id"],
        "batch_id": project.members.get(name="lead").batches.create(pattern=1, side="positive").pk,
        "secret": invitation.secret,
        "import_id": upload.json()["id"],
        "export_id": export["id"],
        "assignment_id": assignment["id"],
        "item_id": assignment["item"]["id"],
        "token_id": annotator.user.tokens.first().pk,
    }
    for part in PARTS:
        values |= part.furnish(made)
    return made, annotator, values
