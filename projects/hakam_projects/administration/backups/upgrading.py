"""An older Hakam's archive is loaded into a scratch database with the tables of its time, migrated and saved anew."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from hakam_corpus.errors import InputError
from hakam_projects.administration.backups import archives, restoring, saving, tables
from hakam_projects.projects.models import Project


@contextmanager
def current(path: Path) -> Iterator[archives.Archive]:
    """The archive, with today's tables."""
    with archives.opened(path) as archive:
        theirs, ours = set(archive.manifest.migrations), set(saving.migrations())
        if theirs - ours:
            raise archives.too_new()
        if theirs == ours:
            yield archive
            return
    with TemporaryDirectory(prefix="upgrading-", dir=settings.HAKAM_HOME) as folder:
        # Migrations work on the default database, and so they need a process of their own.
        scratch = {"HAKAM_HOME": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        newer = Path(folder) / "archive.zip"
        command = [sys.executable, "-P", "-m", "hakam", "upgrade-archive", str(path), str(newer)]
        done = subprocess.run(command, env=os.environ | scratch, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            raise InputError(done.stderr.strip().rpartition("\n")[2].removeprefix("Error: "), file=str(path))
        with archives.opened(newer) as archive:
            yield archive


def upgrade(path: Path, newer: Path) -> None:
    """The database must have no tables yet."""
    with archives.opened(path) as archive:
        executor = MigrationExecutor(connection)
        then = archive.manifest.migrations
        latest = [
            key for key in then if not any(child.key in then for child in executor.loader.graph.node_map[key].children)
        ]
        restoring.restore(archive, tables.every(executor.migrate(list(latest)).apps))
        call_command("migrate", verbosity=0, skip_checks=True)
        saving.save(newer, None if archive.manifest.project is None else Project.objects.get())
