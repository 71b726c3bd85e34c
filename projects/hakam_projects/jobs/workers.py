"""Which workers are alive, and keeping one process of each free for short jobs.

Both go through files in the data folder, so they work while the database is busy, and a kill releases them.
"""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from filelock import FileLock, Timeout

PULSE = 5  # seconds
SILENCE = 60  # seconds after which a worker counts as gone

_slots: list[Path] = []  # a Celery worker's processes inherit them
_kept: list[TemporaryDirectory[str]] = []


def _folder() -> Path:
    return Path(settings.HAKAM_HOME) / "workers"


def keep_pulse() -> None:
    own = _folder() / f"{socket.gethostname()}-{os.getpid()}"

    def pulse() -> None:
        while True:
            with suppress(OSError):
                own.parent.mkdir(exist_ok=True)
                own.touch()
            time.sleep(PULSE)

    for name in set(_seen()) - set(alive()):
        (_folder() / name).unlink(missing_ok=True)
    threading.Thread(target=pulse, daemon=True).start()


def _seen() -> dict[str, float]:
    found = {}
    for each in sorted(_folder().glob("*")):
        with suppress(FileNotFoundError):
            found[each.name] = each.stat().st_mtime
    return found


def alive() -> dict[str, datetime]:
    """When each was last seen."""
    return {name: datetime.fromtimestamp(at, UTC) for name, at in _seen().items() if time.time() - at < SILENCE}


def share_out(processes: int) -> None:
    _kept.append(TemporaryDirectory(prefix="hakam-slots-"))
    _slots[:] = [Path(_kept[-1].name) / str(number) for number in range(processes - 1)]


@contextmanager
def long_slot() -> Iterator[bool]:
    """Whether this process may run a long job now."""
    for path in _slots:
        try:
            held = FileLock(path).acquire(blocking=False)
        except Timeout:
            continue
        with held:
            yield True
        return
    yield not _slots
