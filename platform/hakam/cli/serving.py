"""The web server and the worker."""

import ipaddress
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from hakam.cli import database
from hakam.cli.output import BadInput, note


def offer_setup() -> None:
    from hakam import home
    from hakam_projects.accounts import links

    if links.needs_administrator():
        note("Create the administrator at this link, which works once:")
        click.echo(f"{home.address()}/{links.setup_path()}")


@click.command()
def upgrade() -> None:
    """Check the settings and bring the tables up to date. It is what to run before any other WSGI server."""
    with database.opened():
        note("The settings are in order, and the tables are up to date.")
        offer_setup()


def _everywhere(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--no-worker", is_flag=True, help="Leave background jobs to a `hakam worker` started elsewhere.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Serve Hakam, with a worker process for its jobs."""
    bracketed = f"[{host}]" if ":" in host else host
    os.environ.setdefault(
        "HAKAM_ALLOWED_HOSTS", "*" if _everywhere(host) and "HAKAM_URL" not in os.environ else bracketed
    )
    with database.opened():
        from django.conf import settings
        from waitress.server import create_server

        from hakam import home
        from hakam.wsgi import application

        try:
            server = create_server(
                application,
                listen=f"{bracketed}:{port}",
                threads=8,
                connection_limit=1000,
                asyncore_use_poll=True,
                max_request_body_size=settings.HAKAM_LARGEST_UPLOAD,
                url_scheme="https" if settings.SESSION_COOKIE_SECURE else "http",
                clear_untrusted_proxy_headers=not settings.SECURE_PROXY_SSL_HEADER,
            )
        except (OSError, ValueError) as error:
            raise BadInput(
                f"Cannot listen on {bracketed}:{port} ({error}). Choose another with --host or --port."
            ) from None
        shown = "127.0.0.1" if _everywhere(host) else bracketed
        home.remember_address(f"http://{shown}:{getattr(server, 'effective_port', port)}")
        note(f"Its data is in {settings.HAKAM_HOME}. Press Ctrl+C to stop.")
        click.echo(f"Hakam is at {home.address()}/")
        offer_setup()
    signal.signal(signal.SIGTERM, lambda *_details: sys.exit())
    with nullcontext() if no_worker else _own_worker():
        server.run()


@contextmanager
def _own_worker() -> Iterator[None]:
    """Keeps a worker running. It stops when its standard input closes, so it cannot outlive this process."""
    reader, writer = os.pipe()
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            subprocess.run([sys.executable, "-P", "-m", "hakam", "worker", "--attached"], stdin=reader, check=False)
            stopping.wait(1)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(writer)
        supervisor.join(10)


def _stop_with_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


@click.command()
@click.option(
    "--concurrency",
    default=2,
    show_default=True,
    type=click.IntRange(2),
    help="Celery's worker processes. One is kept for short jobs.",
)
@click.option("--no-beat", is_flag=True, help="Leave the sweep to a `celery -A hakam beat` started elsewhere.")
@click.option("--attached", is_flag=True, hidden=True)
def worker(concurrency: int, no_beat: bool, attached: bool) -> None:
    """Run background jobs: as a Celery worker with its beat when REDIS_URL is set, and otherwise alone."""
    if hasattr(os, "nice"):
        os.nice(5)  # on a busy machine, people's saves go first
    if attached:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    with database.opened():
        from django.conf import settings
        from django.db import connection

        from hakam_projects.jobs import tasks

        connection.close()
    if settings.REDIS_URL:
        os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
        options = [
            *([] if no_beat else ["--beat"]),
            f"--concurrency={concurrency}",
            f"--hostname=hakam-{os.getpid()}@%h",
            "--without-mingle",
            "--without-gossip",
        ]
        tasks.app.start(["--quiet", "worker", *options])
    else:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        tasks.work_alone()
