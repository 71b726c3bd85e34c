"""Turns the files that someone gives into those to read: ZIPs unpacked, and brat's two files made one."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hakam_corpus.errors import InputError, accessing
from hakam_corpus.translation import gettext as _

LARGEST_UNPACKED = 4 * 1024**3
MOST_FILES = 50_000
_NOT_CORPUS = ("readme", "license", "licence", "thumbs", "desktop")


class File(NamedTuple):
    path: Path
    name: str
    companion: Path | None = None  # the text that a brat .ann file is about


def sha256_of(path: Path) -> str:
    with accessing(path), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def check_size(archive: zipfile.ZipFile) -> None:
    """The sizes can be trusted, since a member is never read past its own."""
    if len(archive.infolist()) > MOST_FILES or sum(each.file_size for each in archive.infolist()) > LARGEST_UNPACKED:
        raise InputError(_("An archive may unpack to at most 4 GB, in %(most)d files.") % {"most": MOST_FILES})


@contextmanager
def gathered(given: Iterable[tuple[Path, str]], notes: list[str]) -> Iterator[list[File]]:
    with TemporaryDirectory(prefix="hakam-") as folder:
        files: list[File] = []
        for number, (path, name) in enumerate(given):
            files += (
                _unpacked(path, name, Path(folder) / str(number), notes)
                if name.lower().endswith(".zip")
                else [File(path, name)]
            )
        texts = {each.name: each.path for each in files}
        paired = [
            each._replace(companion=texts.get(each.name[:-4] + ".txt")) if each.name.endswith(".ann") else each
            for each in files
        ]
        used = {each.companion for each in paired}
        yield [each for each in paired if each.path not in used]


def _unpacked(path: Path, name: str, folder: Path, notes: list[str]) -> list[File]:
    """Members are written under numbers, so their names never reach the file system."""
    files = []
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(archive)
            for number, member in enumerate(sorted(archive.infolist(), key=lambda each: each.filename)):
                inner = PurePosixPath(member.filename)
                if member.is_dir() or any(part.startswith((".", "__MACOSX")) and part != ".." for part in inner.parts):
                    continue
                if inner.stem.lower() in _NOT_CORPUS or inner.suffix in (".conf", ".md"):
                    notes.append(_("%(file)s was not read, since it is not corpus text.") % {"file": f"{name}/{inner}"})
                    continue
                with archive.open(member) as packed, (folder / str(number)).open("wb") as out:
                    shutil.copyfileobj(packed, out)
                files.append(File(folder / str(number), f"{name}/{inner}"))
    except InputError as error:
        raise InputError(error.cause, file=name) from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError) as error:
        raise InputError(_("This is not a readable ZIP archive (%(why)s).") % {"why": error}, file=name) from None
    return files
