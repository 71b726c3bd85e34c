"""Deleting a project or a task for good. Archiving is the ordinary way to put a project aside."""

import shutil
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ManyToOneRel, QuerySet
from django.utils.translation import gettext as _

from hakam_corpus.progress import Progress
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation.models import Item, Suggestion
from hakam_projects.audit import log
from hakam_projects.exchange import transfers
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Project, Task

BATCH = 2000
_LATER = (Item, Suggestion, Gold)  # there may be one for each sentence, and gold has gone with the layers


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


def delete_task(task: Task) -> None:
    """The task and all that people would see of it go at once. The removal job deletes its items."""
    for model, rows in ((Item, "__task"), (Task, "")):
        for relation in model._meta.get_fields(include_hidden=True):
            if isinstance(relation, ManyToOneRel) and relation.related_model not in _LATER:
                relation.related_model._base_manager.filter(**{relation.field.name + rows: task}).delete()
    Task.objects.filter(pk=task.pk).update(removed=True, name=uuid4().hex)


def removal_job(project_id: int, progress: Progress) -> None:
    for task in Task._base_manager.filter(project=project_id, removed=True):
        _delete_all(task.items.all(), progress)
        task.delete()
    if project := Project.objects.filter(pk=project_id, deleted=True).first():
        transfers.discard(project)
        for release in project.releases.all():
            shutil.rmtree(release.folder, ignore_errors=True)
        for rows in (Item.objects.filter(task__project=project), project.sentences.all(), project.documents.all()):
            _delete_all(rows, progress)
        project.delete()


def _delete_all(rows: QuerySet, progress: Progress) -> None:
    while keys := list(rows.values_list("id", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=keys).only("id").delete()
        progress(0)  # nobody watches, but it lets others' jobs go first
