"""What the commands on the database share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hakam.cli.output import BadInput, note

if TYPE_CHECKING:
    from hakam_projects.projects.models import Project

KEPT_COPIES = 3


@contextmanager
def opened(*, migrate: bool = True) -> Iterator[None]:
    """Start Django with its tables in place, and turn what it refuses into one message."""
    import django
    from django.core.exceptions import ImproperlyConfigured, ValidationError
    from django.db import OperationalError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hakam.settings")
    try:
        try:
            django.setup()
        except OSError as error:
            raise BadInput(f"The data folder (HAKAM_HOME) cannot be used: {error}") from None
        except ImproperlyConfigured as error:
            raise BadInput(str(error)) from None
        if migrate:
            _migrate()
        yield
    except ValidationError as error:
        causes = error.message_dict if hasattr(error, "error_dict") else {"input": error.messages}
        raise BadInput(" ".join(f"{name}: {' '.join(texts)}" for name, texts in causes.items())) from None
    except (OperationalError, ImproperlyConfigured) as error:
        raise BadInput(f"The database cannot be used: {' '.join(str(error).split())}") from None


def _migrate() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    def behind() -> bool:
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(key[0] in loader.migrated_apps and key not in loader.graph.nodes for key in loader.applied_migrations):
            raise BadInput("A newer Hakam has upgraded this database. Install that version, or restore a backup.")
        return bool(executor.migration_plan(loader.graph.leaf_nodes()))

    if behind():
        from filelock import FileLock

        with FileLock(settings.HAKAM_HOME / "migrating.lock"):
            if behind():
                if connection.vendor == "sqlite" and connection.introspection.table_names():
                    _copy_embedded(settings.HAKAM_HOME / "before-upgrade")
                call_command("migrate", verbosity=0, skip_checks=True)


def _copy_embedded(folder: Path) -> None:
    """The copy is named by how far the database had got, so an upgrade that keeps failing cannot push out the last."""
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    folder.mkdir(exist_ok=True)
    path, draft = (
        folder / f"hakam-{len(MigrationRecorder(connection).applied_migrations()):04}.sqlite3",
        folder / "part",
    )
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    note(f"Upgrading the database. A copy of it as it was is {path}.")
    for old in sorted(folder.glob("hakam-*.sqlite3"), key=lambda each: each.stat().st_mtime)[:-KEPT_COPIES]:
        old.unlink()


def find_project(slug: str) -> "Project":
    from hakam_projects.projects.models import Project

    projects = Project.objects.filter(deleted=False)
    if project := projects.filter(slug=slug).first():
        return project
    known = ", ".join(projects.order_by("slug").values_list("slug", flat=True)) or "none yet"
    raise BadInput(f"There is no project “{slug}”. The projects are: {known}.")
