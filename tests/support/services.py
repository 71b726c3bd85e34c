"""Throw-away PostgreSQL and Redis from the system's binaries, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

INSTALLATION_VARIABLES = (
    "DATABASE_URL",
    "REDIS_URL",
    "HAKAM_HOME",
    "HAKAM_URL",
    "HAKAM_DEBUG",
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


@contextmanager
def postgresql(durable=False):
    # PostgreSQL refuses to run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="hakam-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [_binary(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=hakam", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder}" + ("" if durable else " -c fsync=off")
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield f"postgres://hakam@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


@contextmanager
def redis():
    port = free_port()
    command = [_binary("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--databases", "200"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir()) as server:
        try:
            until(lambda: listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()


@contextmanager
def department_stack(durable=False):
    with postgresql(durable) as database_url, redis() as redis_url:
        yield {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
