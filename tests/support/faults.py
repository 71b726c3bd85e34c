"""Kills the parts of a real installation while a crowd works on it. Linux only, and all on loopback."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

import psycopg

from tests.support import crowd, deployment, services
from tests.support.installation import Installation
from tests.support.services import Process, listening, until

LARGEST_DISK = 512 * 2**20  # a folder with more room than this is not filled
UPLOAD = 3000  # lines, so that its job can be caught running


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)  # what was done
    saves: int = 0
    repeats: int = 0
    imports: int = 0
    failed_jobs: list = field(default_factory=list)
    problems: list = field(default_factory=list)


class _Site:
    def __init__(self, hakam, items):
        self.hakam = hakam
        hakam.environment["HAKAM_JOB_LEASE"] = "4"  # so that the run does not consist of waiting
        self.crowd = crowd.Crowd(hakam, items)

    def count(self, source):
        url, path = self.hakam.environment.get("DATABASE_URL"), self.hakam.folder / "home/hakam.sqlite3"
        with closing(psycopg.connect(url) if url else sqlite3.connect(path, timeout=60)) as connection:
            return connection.execute(f"SELECT count(*) FROM {source}").fetchone()[0]

    def in_mid_job(self):
        """Returns while an import is running."""
        while True:
            if key := until(lambda: self.crowd.upload(UPLOAD), pause=0.3):
                job = f"jobs_job WHERE kind = 'import' AND subject = {key} AND state"
                until(lambda job=job: self.count(f"{job} <> 'queued'"), 120, 0.01)
                if self.count(f"{job} = 'running'"):
                    return

    def at_rest(self):
        waiting = "jobs_job WHERE state IN ('queued', 'running') AND kind IN ('import', 'refresh')"
        until(lambda: not self.count(waiting), 120, 0.2)
        until(lambda: not self.count(waiting.partition(" AND")[0] + " AND kind <> 'stalling'"), 240, 0.2)


class _Department(_Site):
    def __init__(self, stack, folder, items):
        self.database = stack.enter_context(services.postgresql_process(durable=True))
        self.broker = stack.enter_context(services.redis_process())
        super().__init__(Installation(folder, {"DATABASE_URL": self.database.url, "REDIS_URL": self.broker.url}), items)
        self.web, self.worker, _beat = (
            stack.enter_context(deployment.service(self.hakam, unit)) for unit in ("web", "worker", "beat")
        )
        self.faults = {
            "a web worker": self.kill_web_worker,
            "the Celery worker, in mid-job": self.kill_worker,
            "Redis": self.kill_redis,
            "PostgreSQL": self.kill_postgresql,
        }

    def kill_web_worker(self):
        os.kill(random.choice(until(lambda: self.web.family()[1:])), signal.SIGKILL)

    def kill_worker(self):
        self.in_mid_job()
        self.worker.kill()
        self.worker.start()

    def kill_redis(self):
        self.broker.kill()
        self.crowd.goes_on(2 * crowd.PEOPLE)
        self.broker.start()

    def kill_postgresql(self):
        self.database.kill()
        time.sleep(0.2)  # until its processes have let go of their shared memory
        self.database.start()


class _Embedded(_Site):
    def __init__(self, stack, folder, items, small_disk):
        if small_disk:
            assert shutil.disk_usage(small_disk).total <= LARGEST_DISK, "only a small filesystem may be filled"
            (Path(small_disk) / "home").mkdir()
            stack.callback(shutil.rmtree, Path(small_disk) / "home")
            (folder / "home").symlink_to(Path(small_disk) / "home")
        super().__init__(hakam := Installation(folder, {}), items)
        command = [*hakam.command, "serve", "--port", hakam.port]
        self.server = Process(command, folder / "serve.log", lambda: listening(hakam.port), env=hakam.environment)
        stack.enter_context(self.server)
        self.no_room = self.disk_filled if small_disk else self.files_limited
        self.faults = {
            "the embedded server": self.kill_server,
            "its worker, in mid-job": self.kill_worker,
            "the embedded server, in mid-job": lambda: (self.in_mid_job(), self.kill_server()),
            "a full disk": self.fill_disk,
        }

    def kill_server(self):
        self.server.kill()
        self.server.start()

    def kill_worker(self):
        self.in_mid_job()
        os.kill(self.server.family()[1], signal.SIGKILL)

    def fill_disk(self):
        self.in_mid_job()
        with self.no_room():
            refused = self.crowd.repeats + 2 * crowd.PEOPLE
            until(lambda: self.crowd.repeats > refused, 120)
            self.crowd.upload(UPLOAD)

    @contextmanager
    def disk_filled(self):
        ballast = self.hakam.folder / "home/ballast"
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            for _block in range(LARGEST_DISK // 4096):
                file.write(bytes(4096))
        # The log of SQLite reuses the room that it has, so a reader keeps it growing.
        with closing(sqlite3.connect(self.hakam.folder / "home/hakam.sqlite3", timeout=60)) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM jobs_job;")
            yield
        ballast.unlink()

    @contextmanager
    def files_limited(self):
        family, before = self.server.family(), resource.getrlimit(resource.RLIMIT_FSIZE)
        for each in family:
            resource.prlimit(each, resource.RLIMIT_FSIZE, (32 * 1024, before[1]))
        yield
        for each in family:
            with suppress(ProcessLookupError):
                resource.prlimit(each, resource.RLIMIT_FSIZE, before)


def run(folder, count, *, embedded, small_disk=None):
    """Does `count` faults in turn, each once people are saving again."""
    outcome, dice, items = Outcome(), random.Random(0), 1000 + 50 * count
    with ExitStack() as stack:
        site = _Embedded(stack, folder, items, small_disk) if embedded else _Department(stack, folder, items)
        with site.crowd.working():
            for name, fault in islice(cycle(site.faults.items()), count):
                site.crowd.goes_on()
                time.sleep(dice.uniform(0, 0.3))
                fault()
                outcome.faults[name] += 1
            site.crowd.goes_on()
        site.at_rest()
        state = crowd.state_of(site.hakam)
    outcome.saves, outcome.repeats = len(site.crowd.saves), site.crowd.repeats
    outcome.imports = len(site.crowd.accepted)
    outcome.failed_jobs = [(kind, error) for kind, status, error in state["jobs"] if status == "failed"]
    outcome.problems = [*crowd.faults_in_saves(state, site.crowd.saves), *crowd.faults_at_rest(state, site.crowd)]
    return outcome
