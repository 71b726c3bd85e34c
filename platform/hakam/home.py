"""The data folder: the embedded database, the secret key, uploads and exports. Only its owner can read it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


def folder() -> Path:
    path = Path(os.environ.get("HAKAM_HOME") or user_data_path("hakam", appauthor=False)).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret_key() -> str:
    path = folder() / "secret-key"
    if not path.exists():
        # A link is made whole or not at all, so processes that start together end up with one key.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def database_file() -> Path:
    path = folder() / "hakam.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return path


def remember_address(address: str) -> None:
    (folder() / "address").write_text(address)


def address() -> str:
    """Where people reach this installation, for links that commands print."""
    served = folder() / "address"
    return (os.environ.get("HAKAM_URL") or (served.read_text() if served.exists() else "http://127.0.0.1:8000")).rstrip(
        "/"
    )
