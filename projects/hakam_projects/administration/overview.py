"""The state of an installation, for its administrator and for monitors."""

import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Min, Q
from django.utils import timezone

from hakam_projects.audit.models import Record
from hakam_projects.database import query
from hakam_projects.jobs import workers
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Project
from hakam_projects.quality import progress

BACKUP = "backup"  # its detail in the audit log
BACKUP_DUE = timedelta(days=2)
LITTLE_ROOM = 1024**3
MOST_FAILED = 100


def _database_answers() -> bool:
    try:
        Job.objects.exists()
    except Error:
        return False
    return True


def _folder_takes_files() -> bool:
    try:
        with TemporaryFile(dir=settings.HAKAM_HOME, buffering=0) as file:
            file.write(b"\0")
    except OSError:
        return False
    return True


def _redis_answers() -> bool:
    import redis

    url = settings.REDIS_URL.replace("redis+socket:", "unix:")
    try:
        with redis.Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1) as client:
            return bool(client.ping())
    except (redis.RedisError, ValueError):
        return False


def parts() -> dict[str, bool]:
    """Whether each works. People can annotate with the database alone."""
    found = {"database": _database_answers(), "files": _folder_takes_files(), "worker": bool(workers.alive())}
    return found | ({"redis": _redis_answers()} if settings.REDIS_URL else {})


def _size(folder: Path, pattern: str) -> int:
    total = 0
    for each in folder.glob(pattern):
        with suppress(FileNotFoundError):
            total += each.stat().st_size if each.is_file() else 0
    return total


def storage() -> dict[str, Any]:
    if connection.vendor == "postgresql":
        database = query("SELECT pg_database_size(current_database())", [])[0][0]
    else:
        database = _size(settings.HAKAM_HOME, "hakam.sqlite3*")
    free = shutil.disk_usage(settings.HAKAM_HOME).free
    saved = Record.objects.filter(action=Record.Action.SERVER, detail=BACKUP).order_by("id").last()
    return {
        "kind": connection.display_name,
        "database": database,
        "files": _size(Path(settings.MEDIA_ROOT), "**/*"),
        "free": free,
        "tight": free < LITTLE_ROOM,
        "backup": saved and saved.created_at,
        "backup_due": not saved or timezone.now() - saved.created_at > BACKUP_DUE,
    }


def jobs() -> dict[str, Any]:
    waiting = Q(state=Job.State.QUEUED, due_at__lte=timezone.now())
    counts = Job.objects.aggregate(
        waiting=Count("id", filter=waiting),
        since=Min("due_at", filter=waiting),
        running=Count("id", filter=Q(state=Job.State.RUNNING)),
        failures=Count("id", filter=Q(state=Job.State.FAILED)),
    )
    return counts | {"failed": Job.objects.filter(state=Job.State.FAILED).order_by("-id")[:MOST_FAILED]}


def projects() -> list[dict[str, Any]]:
    active = Q(members__lead=True) | Q(members__adjudicator=True) | Q(members__annotator=True)
    found = (
        Project.objects.filter(deleted=False).select_related("report").annotate(people=Count("members", filter=active))
    )
    return [
        {"project": each, "people": each.people, "counts": progress.stored(each).progress}
        for each in found.order_by("archived", "slug")
    ]
