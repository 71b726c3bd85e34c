"""Deleting a project for good. Archiving is the ordinary way to put one aside."""

import shutil
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from hakam_corpus.progress import Progress, steps
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.exchange import transfers
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Project

BATCH = 2000


@transaction.atomic
def delete(project: Project, confirmation: str) -> None:
    """The project disappears and frees its slug at once. A job removes its rows."""
    if confirmation != project.slug:
        raise ValidationError(
            {"confirm": _("To delete the project, type its short name: %(slug)s.") % {"slug": project.slug}}
        )
    log.record("project", project, "deleted")
    Project.objects.filter(pk=project.pk).update(deleted=True, archived=True, slug=uuid4().hex)
    enqueue("removal", project.pk)


def removal_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=True).first():
        transfers.discard(project)
        for release in project.releases.all():
            shutil.rmtree(release.folder, ignore_errors=True)
        tables: list[QuerySet] = [
            Item.objects.filter(task__project=project),
            project.sentences.all(),
            project.documents.all(),
        ]
        for rows, step in steps(progress, tables):
            while keys := list(rows.values_list("id", flat=True)[:BATCH]):
                rows.model.objects.filter(pk__in=keys).only("id").delete()
                step(0)  # nobody watches, but it lets others' jobs go first
        project.delete()
