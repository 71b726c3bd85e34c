"""The processes of deploy/, started from its own files, on loopback."""

import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.services import Process, free_port, listening, until

DEPLOY = Path(__file__).parents[2] / "deploy"


def command_of(unit, key="ExecStart"):
    lines = (DEPLOY / "systemd" / f"hakam-{unit}.service").read_text().splitlines()
    [line] = [each.removeprefix(f"{key}=") for each in lines if each.startswith(f"{key}=")]
    places = {"/opt/hakam/bin": Path(sys.executable).parent, "/opt/hakam": DEPLOY}
    return [
        next((word.replace(old, str(new)) for old, new in places.items() if old in word), word)
        for word in shlex.split(line)
    ]


def service(hakam, unit):
    environment = hakam.environment | {"HAKAM_BIND": f"127.0.0.1:{hakam.port}", "WEB_CONCURRENCY": "2"}
    ready = {
        "web": lambda: listening(hakam.port),
        # One that loses the database before its first pulse exits, and here no systemd starts it again.
        "worker": lambda: any((hakam.folder / "home/workers").glob(f"*-{process.running.pid}")),
    }.get(unit, lambda: True)
    process = Process(command_of(unit), hakam.folder / f"{unit}.log", ready, env=environment, cwd=hakam.folder)
    return process


@contextmanager
def proxy(hakam):
    """Sets the installation's public address. Yields the proxy, whose `authority` signed its certificate."""
    port, folder = free_port(), hakam.folder / "caddy"
    folder.mkdir()
    hakam.environment["HAKAM_URL"] = f"https://localhost:{port}"
    own = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    environment = hakam.environment | own | {"HAKAM_BIND": f"127.0.0.1:{hakam.port}"}
    adapt = ["caddy", "adapt", "--config", DEPLOY / "Caddyfile"]
    config = json.loads(subprocess.run(adapt, env=environment, check=True, capture_output=True).stdout)
    # All that differs from a server: it stays on loopback, off port 80 and out of the system's trusted certificates.
    [server] = config["apps"]["http"]["servers"].values()
    server |= {"listen": [f"127.0.0.1:{port}"], "automatic_https": {"disable_redirects": True}}
    config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
    config["apps"]["tls"] = {"automation": {"policies": [{"issuers": [{"module": "internal"}]}]}}
    (folder / "config.json").write_text(json.dumps(config))
    command = ["caddy", "run", "--config", folder / "config.json"]
    with Process(command, hakam.folder / "proxy.log", lambda: listening(port), env=environment) as caddy:
        until(lambda: list(folder.glob("caddy/certificates/local/localhost/*.json")))
        caddy.authority = str(folder / "caddy/pki/authorities/local/root.crt")
        yield caddy
