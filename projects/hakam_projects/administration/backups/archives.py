"""The archive: a ZIP of `manifest.json`, `tables/APP.MODEL.jsonl` with one array for each row, and `files/`."""

import hashlib
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Any

import msgspec
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError
from hakam_projects.administration.backups import tables

FORMAT = 1
MANIFEST = "manifest.json"
LARGEST_MANIFEST = 64 * 1024**2
LONGEST_ROW = 256 * 1024**2  # bytes; an item has at most a million characters

_SAFE_PATH = re.compile(r"(?!\.\.?(/|$))[^/\\:\0]+(/(?!\.\.?(/|$))[^/\\:\0]+)*")
# What zipfile raises for a broken header or stream.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, ValueError, KeyError)


class Contents(msgspec.Struct):
    columns: list[str]
    rows: int
    last_id: Annotated[int, msgspec.Meta(ge=0, le=2**62)]
    sha256: str = ""


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    hakam: str
    made_at: datetime
    project: str | None  # its slug, or None for a whole installation
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]
    files: list[str]  # under MEDIA_ROOT


class Archive:
    """One that has been read through once and found whole."""

    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        with zipped.open(MANIFEST) as file:
            written = file.read(LARGEST_MANIFEST)
        if msgspec.json.decode(written, type=_Versioned).format != FORMAT:
            raise too_new()
        self.manifest = msgspec.json.decode(written, type=Manifest)
        for label, contents in self.manifest.tables.items():
            with zipped.open(f"tables/{label}.jsonl") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != contents.sha256:  # type: ignore[call-overload]
                    raise ValueError(label)
        for name in self.manifest.files:
            if not _SAFE_PATH.fullmatch(name):
                raise ValueError(name)
            with zipped.open(f"files/{name}") as file:
                while file.read(2**20):  # which checks its sum
                    pass

    def _lines(self, label: str) -> Iterator[bytes]:
        with BufferedReader(self._zipped.open(f"tables/{label}.jsonl"), 2**20) as file:  # type: ignore[type-var]
            while line := file.readline(LONGEST_ROW):
                yield line

    def rows(self, table: tables.Table) -> Iterator[tuple[Any, ...]]:
        label = table._meta.label_lower
        if label not in self.manifest.tables:
            return iter(())
        if self.manifest.tables[label].columns != tables.columns(table):
            raise InputError(_("The archive's table %(label)s has other columns than it should.") % {"label": label})
        return map(msgspec.json.Decoder(tables.shape(table)).decode, self._lines(label))

    def records(self, table: tables.Table) -> Iterator[dict[str, Any]]:
        names = tables.columns(table)
        return (dict(zip(names, row, strict=True)) for row in self.rows(table))

    def extract(self, name: str, path: Path) -> None:
        with self._zipped.open(f"files/{name}") as file, path.open("xb") as out:
            shutil.copyfileobj(file, out)


def too_new() -> InputError:
    return InputError(_("A newer Hakam made this archive. Upgrade this one first."))


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        try:
            archive = Archive(zipfile.ZipFile(file))
        except (*_DAMAGE, msgspec.DecodeError):
            cause = _("This is not an archive of Hakam's, or it is damaged. Nothing has been changed.")
            raise InputError(cause, file=str(path)) from None
        yield archive
