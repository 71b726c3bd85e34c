"""What the commands on the database share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hakam.cli.output import BadInput

if TYPE_CHECKING:
    from hakam_projects.projects.models import Project


@contextmanager
def opened() -> Iterator[None]:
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

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        from filelock import FileLock

        with FileLock(settings.HAKAM_HOME / "migrating.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)


def find_project(slug: str) -> "Project":
    from hakam_projects.projects.models import Project

    projects = Project.objects.filter(deleted=False)
    if project := projects.filter(slug=slug).first():
        return project
    known = ", ".join(projects.order_by("slug").values_list("slug", flat=True)) or "none yet"
    raise BadInput(f"There is no project “{slug}”. The projects are: {known}.")
