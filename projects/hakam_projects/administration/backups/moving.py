"""Loading one project beside others, under new ids."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db.models import Q, UUIDField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from hakam_corpus.errors import InputError
from hakam_projects.accounts.models import User
from hakam_projects.adjudication import consensus
from hakam_projects.administration.backups import rehashing, tables
from hakam_projects.administration.backups.archives import Archive
from hakam_projects.administration.backups.references import LEFT_BEHIND, REWRITTEN, Ids
from hakam_projects.administration.backups.restoring import all_or_nothing
from hakam_projects.annotation.models import Item
from hakam_projects.bulk import refresh_statistics, reserve_ids
from hakam_projects.database import PackedField, pack
from hakam_projects.jobs.models import Job
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Project, Task


def load(archive: Archive, slug: str, *, same_accounts: bool) -> Project:
    """A namesake here may be another person, so members arrive without accounts unless the caller says otherwise."""
    Project(slug=slug).clean_fields(exclude=[each.name for each in tables.fields(Project) if each.name != "slug"])
    every, folders = tables.every(), dict[str, str]()
    own = {label: every[label] for label in tables.paths_to_project() if label not in LEFT_BEHIND}
    if set(own) - set(archive.manifest.tables) or archive.manifest.tables[tables.PROJECT].rows != 1:
        raise InputError(_("The archive has other tables than it should. Nothing has been changed."))
    with all_or_nothing(archive, folders):
        if Project.objects.filter(slug=slug).exists():
            raise InputError(
                _("There is already a project “%(slug)s”. Choose another name with --as.") % {"slug": slug}
            )
        ids = Ids({label: _new_ids(archive, table) for label, table in own.items() if tables.counts_itself(table)})
        ids.tables["accounts.user"] = _accounts(archive) if same_accounts else {}
        ids.tables["jobs.job"] = _unfinished_jobs(archive, own, ids)
        for table in own.values():
            tables.write(table, _renumbered(archive, table, ids, folders, slug))
        refresh_statistics(*own.values())
        project = Project.objects.get(slug=slug)
        project.members.filter(user=None).update(lead=False, adjudicator=False, annotator=False)
        formerly = {new: old for old, new in ids.tables["projects.layer"].items()}
        for layer in project.layers.all():
            if formerly[layer.pk] != layer.pk:
                rehashing.follow(layer, formerly[layer.pk])
        # Consensus lists their disputes again.
        Item.objects.filter(Q(state=Item.State.DISPUTED) | Q(review=True), task__project=project).update(pending=True)
        consensus.catch_up(project)
        enqueue("refresh", project.pk)
        if Task._base_manager.filter(project=project, removed=True).exists():
            enqueue("removal", project.pk)
    return project


def _new_ids(archive: Archive, table: tables.Table) -> dict[int, int]:
    old = [row[0] for row in archive.rows(table)]
    return dict(zip(old, sorted(reserve_ids(table, len(old))), strict=True))


def _accounts(archive: Archive) -> dict[int, int]:
    here = dict(User.objects.values_list("username", "id"))
    return {each["id"]: here[each["username"]] for each in archive.records(User) if each["username"] in here}


def _unfinished_jobs(archive: Archive, own: dict[str, tables.Table], ids: Ids) -> dict[int, int]:
    """They arrive as failed, so that nothing waits for them, and an administrator can run them again."""
    jobs = {each["id"]: each for each in archive.records(Job) if each["state"] != Job.State.DONE}
    made = {}
    for label, table in own.items():
        for column in (each.attname for each in tables.fields(table) if each.related_model is Job):
            for row in archive.records(table):
                if job := jobs.get(row[column]):
                    error = job["error"] or gettext_noop("The project was archived before this job had finished.")
                    subject = ids.one(label, job["subject"])
                    made[job["id"]] = Job.objects.create(
                        kind=job["kind"], subject=subject, state=Job.State.FAILED, error=error
                    ).pk
    return made


def _renumbered(
    archive: Archive, table: tables.Table, ids: Ids, folders: dict[str, str], slug: str
) -> Iterator[tables.Row]:
    label, fields = table._meta.label_lower, list(enumerate(tables.fields(table)))
    keys = [
        (at, ids.tables[tables.target(each) or label]) for at, each in fields if each.is_relation or each.primary_key
    ]
    rewritten = [(at, each, change) for at, each in fields if (change := REWRITTEN.get(label, {}).get(each.name))]
    uuids = [at for at, each in fields if isinstance(each, UUIDField)]
    for given in archive.rows(table):
        row: list[Any] = list(given)
        for at, new in keys:
            row[at] = new.get(row[at])
        for at, field, change in rewritten:
            packed = isinstance(field, PackedField)
            row[at] = pack(change(msgspec.json.decode(row[at]), ids)) if packed else change(row[at], ids)
        for at in uuids:  # the original may be in this installation too, and must keep its own files
            row[at] = row[at] and UUID(folders.setdefault(row[at].hex, uuid4().hex))
        if table is Project:
            row[tables.columns(table).index("slug")] = slug
        yield row
