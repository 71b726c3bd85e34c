"""Throw-away PostgreSQL and Redis from the system's binaries, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

INSTALLATION_VARIABLES = (
    "DATABASE_URL",
    "REDIS_URL",
    "HAKAM_HOME",
    "HAKAM_URL",
    "HAKAM_DEBUG",
    "HAKAM_SECRET_KEY",
    "EMAIL_URL",
    *(name for name in os.environ if name.startswith(("OIDC_", "LDAP_"))),
    "DJANGO_SETTINGS_MODULE",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60, pause=0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(pause)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _binary(name):
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda folder: -float(folder.parent.name))
    return shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])) or sys.exit(
        f"{name} was not found. This needs PostgreSQL and Redis installed (Debian: postgresql, redis-server)."
    )


class Process:
    """A program that can be killed with all that it has started, and started again."""

    def __init__(self, command, log, ready=lambda: True, **options):
        self.command, self.log, self.ready, self.options = list(map(str, command)), Path(log), ready, options

    def start(self):
        with self.log.open("a") as out:
            self.running = subprocess.Popen(self.command, stdout=out, stderr=out, **self.options)
        try:
            until(lambda: self.running.poll() is not None or self.ready())
            assert self.running.poll() is None, self.log.read_text()
        except BaseException:
            self.kill()
            raise
        return self

    def family(self, parent=None):
        """Its id and, on Linux, those of its descendants."""
        found = [parent or self.running.pid]
        for listed in Path(f"/proc/{found[0]}/task").glob("*/children"):
            with suppress(OSError):
                found += [each for child in listed.read_text().split() for each in self.family(int(child))]
        return found

    def kill(self):
        if self.running.poll() is None:
            self.running.send_signal(signal.SIGSTOP)  # so that it starts no more
            for each in reversed(self.family()):
                with suppress(ProcessLookupError):
                    os.kill(each, signal.SIGKILL)
            self.running.wait()

    __enter__ = start

    def __exit__(self, *_error):
        self.kill()


@contextmanager
def postgresql_process(durable=False):
    # PostgreSQL refuses to run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="hakam-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)
        options = ["--username=hakam", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([_binary("initdb"), "data", *options], user=user, cwd=folder, check=True, capture_output=True)

        def ready():
            return not subprocess.call([_binary("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(port), "-U", "hakam"])

        command = [_binary("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder]
        # It cannot see a test's uncommitted rows, and would have the planner take full tables for empty ones.
        command += ["-c", f"autovacuum={durable}"]
        with Process([*command, "-c", f"fsync={durable}"], f"{folder}/log", ready, user=user, cwd=folder) as server:
            server.url = f"postgres://hakam@127.0.0.1:{port}/postgres"
            try:
                yield server
            finally:
                server.running.send_signal(signal.SIGQUIT)  # which frees its shared memory
                server.running.wait()


@contextmanager
def redis_process():
    port = free_port()
    command = [_binary("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--databases", "999"]
    with Process(command, os.devnull, lambda: listening(port), cwd=tempfile.gettempdir()) as server:
        server.url = f"redis://127.0.0.1:{port}/0"
        yield server


@contextmanager
def department_stack(durable=False):
    with postgresql_process(durable) as database, redis_process() as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
