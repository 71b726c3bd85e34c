"""Loading a whole installation, under the ids that it had."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from django.conf import settings
from django.db import DataError, IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError
from hakam_projects.administration.backups import tables
from hakam_projects.administration.backups.archives import Archive
from hakam_projects.bulk import refresh_statistics
from hakam_projects.database import query

# A worker or a scheduled backup writes these in an installation that nobody has used yet.
_INCIDENTAL = ("audit.record", "jobs.job")


def restore(archive: Archive, every: Mapping[str, tables.Table]) -> None:
    if archive.manifest.project is None and set(archive.manifest.tables) != set(every):
        raise InputError(_("The archive has other tables than it should. Nothing has been changed."))
    with all_or_nothing(archive, {}):
        if connection.vendor == "postgresql":
            query(f"LOCK TABLE {', '.join(each._meta.db_table for each in every.values())} IN EXCLUSIVE MODE", [])
        if any(table._base_manager.exists() for label, table in every.items() if label not in _INCIDENTAL):
            raise InputError(
                _("This installation already has accounts or projects, and a backup loads only into an empty one.")
            )
        for label, table in every.items():
            query(f"DELETE FROM {table._meta.db_table}", [])
            if contents := archive.manifest.tables.get(label):
                tables.write(table, archive.rows(table))
                tables.count_from(table, contents.last_id)
    refresh_statistics(*every.values())


@contextmanager
def all_or_nothing(archive: Archive, renamed: Mapping[str, str]) -> Iterator[None]:
    """A transaction that ends by unpacking the archive's files. By then `renamed` has new names for their folders."""
    made: list[Path] = []
    try:
        with transaction.atomic():
            yield
            for name in archive.manifest.files:
                path = Path(settings.MEDIA_ROOT, *(renamed.get(part, part) for part in name.split("/")))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # the folder may have outlived its database
                made.append(path)
                archive.extract(name, path)
        made.clear()
    except (DataError, IntegrityError, msgspec.DecodeError, OSError) as error:
        cause = _("The archive cannot be loaded: %(why)s. Nothing has been changed.")
        raise InputError(cause % {"why": str(error).partition("\n")[0]}) from None
    finally:
        for path in made:
            with suppress(OSError):
                path.unlink()
