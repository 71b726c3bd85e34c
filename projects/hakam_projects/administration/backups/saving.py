"""Writing an archive from one moment of the database, while people go on working."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from typing import Any

import msgspec
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Q, QuerySet, UUIDField
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError, accessing
from hakam_projects.accounts.models import User
from hakam_projects.administration.backups import tables
from hakam_projects.administration.backups.archives import FORMAT, MANIFEST, Contents, Manifest
from hakam_projects.administration.backups.references import LEFT_BEHIND
from hakam_projects.database import chunks, query
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Project


def migrations() -> list[tuple[str, str]]:
    """Those that this Hakam has for the tables of an archive."""
    apps = {table._meta.app_label for table in tables.every().values()}
    return sorted(key for key in MigrationLoader(None).graph.nodes if key[0] in apps)


def save(path: Path, project: Project | None = None) -> Manifest:
    with _replacing(path) as zipped, _one_moment():
        chosen = (
            _of_project(project) if project else {key: each._base_manager.all() for key, each in tables.every().items()}
        )
        manifest = Manifest(
            FORMAT, version("hakam"), timezone.now(), project.slug if project else None, migrations(), {}, []
        )
        # Files go first, since a job that ends after this moment removes its upload.
        for name in _files(list(chosen.values()), whole=project is None):
            with suppress(FileNotFoundError):
                zipped.write(Path(settings.MEDIA_ROOT) / name, f"files/{name}")
                manifest.files.append(name)
        for label, rows in chosen.items():
            found = tables.read(rows)
            if project and rows.model is User:
                found = map(_name_only, found)
            manifest.tables[label] = contents = Contents(tables.columns(rows.model), 0, tables.last_id(rows.model))
            digest = sha256()
            with zipped.open(f"tables/{label}.jsonl", "w", force_zip64=True) as out:
                for batch in chunks(found, 500):
                    out.write(lines := msgspec.json.Encoder().encode_lines(batch))
                    digest.update(lines)
                    contents.rows += len(batch)
            contents.sha256 = digest.hexdigest()
        zipped.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _of_project(project: Project) -> dict[str, QuerySet]:
    """Its rows, with the accounts and jobs that they point to."""
    every = tables.every()
    own: dict[str, QuerySet] = {
        label: every[label]._base_manager.filter(**{path: project.pk})
        for label, path in tables.paths_to_project().items()
        if label not in LEFT_BEHIND
    }
    for outside in (User, Job):
        keys = [(rows, each) for rows in own.values() for each in tables.fields(rows.model)]
        named = (Q(pk__in=rows.values(each.attname)) for rows, each in keys if each.related_model is outside)
        own[outside._meta.label_lower] = outside._base_manager.filter(Q(*named, _connector=Q.OR))
    return own


def _name_only(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """A project's archive may be handed to others, so it holds no password or address."""
    given = dict(zip(tables.columns(User), row, strict=True))
    bare = User(pk=given["id"], username=given["username"])
    return tuple(getattr(bare, name) for name in given)


def _files(chosen: list[QuerySet], *, whole: bool) -> list[str]:
    """A row with files has a UUID that names their folder, in MEDIA_ROOT or one level down."""
    root = Path(settings.MEDIA_ROOT)
    keys = {
        key.hex
        for rows in chosen
        for each in tables.fields(rows.model)
        if isinstance(each, UUIDField)
        for key in rows.values_list(each.attname, flat=True)
        if key
    }
    folders = [each for each in (*root.glob("*"), *root.glob("*/*")) if each.name in keys]
    folders += [root / "releases"] * whole  # these cannot be made again, so nothing there is left to chance
    return sorted(
        {each.relative_to(root).as_posix() for folder in folders for each in folder.rglob("*") if each.is_file()}
    )


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later commit, and that no writer waits for."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", [])
            yield
    else:
        query("BEGIN DEFERRED", [])  # Django's would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()


@contextmanager
def _replacing(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive appears whole and on the disk, or not at all. Only its owner can read it."""
    if path.exists() and not path.is_file():
        raise InputError(_("The output must be an ordinary file."), file=str(path))
    draft = None
    try:
        with accessing(path):
            handle, draft = mkstemp(".part", ".hakam-", path.parent)
            with os.fdopen(handle, "wb") as file:
                with zipfile.ZipFile(
                    file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
                ) as zipped:
                    yield zipped
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
    finally:
        if draft:
            Path(draft).unlink(missing_ok=True)
