import os

import pytest

from tests.support.services import Process, until

_SETTINGS = """
import pathlib, time
from hakam.settings import *
HAKAM_JOBS = HAKAM_JOBS | {"import": "slow.long", "progress": "slow.short"}
def short(subject, progress):
    pathlib.Path("short").touch()
def long(subject, progress):
    pathlib.Path(f"long{subject}").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
"""


@pytest.mark.long
def test_a_short_job_passes_a_line_of_long_ones(installation):
    folder, ask = installation.folder, "from hakam_projects.jobs.queue import enqueue\n"
    (folder / "slow.py").write_text(_SETTINGS)
    installation.environment |= {"DJANGO_SETTINGS_MODULE": "slow"}
    installation.environment["PYTHONPATH"] += os.pathsep + str(folder)
    installation.python(ask + "for each in range(4): enqueue('import', each)\nenqueue('progress', 0, 1)")
    with Process([*installation.command, "worker"], folder / "log", env=installation.environment, cwd=folder):
        until(lambda: (folder / "short").exists() and list(folder.glob("long*")), 30)
        assert len(list(folder.glob("long*"))) == 1
        (folder / "go").touch()
        until(lambda: len(list(folder.glob("long*"))) == 4, 30)
