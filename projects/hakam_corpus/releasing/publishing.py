"""Makes a release's folder from units, whole or not at all."""

import re
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import msgspec

from hakam_corpus.archives import sha256_of
from hakam_corpus.errors import InputError, accessing
from hakam_corpus.progress import Progress, part, silent, steps
from hakam_corpus.releasing import manifest as manifests
from hakam_corpus.releasing.card import data_card
from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.releasing.manifest import CARD, ITEMS, Changes, Facts, File, Manifest, Method, Placed, Side
from hakam_corpus.releasing.splitting import ALGORITHM, Unit, shares, split
from hakam_corpus.releasing.verifying import check_sides, items_of, verified
from hakam_corpus.translation import gettext as _

Writer = Callable[[Path, Mapping[Side, list[int]]], list[File]]  # given the folder, and each side's units by place

_PLACED = msgspec.json.Decoder(Placed)
_STAMP = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z")


@dataclass
class _History:
    sides: dict[str, Side] = field(default_factory=dict)
    texts: dict[Side, set[str]] = field(default_factory=dict)
    last: Manifest | None = None
    digests: dict[str, str] = field(default_factory=dict)  # in the last


def check_request(output: Path, method: Method) -> None:
    """What can be refused before any text is read."""
    shares(method.ratios)
    Comparison(method.window, method.language)
    if not 0 <= method.seed < 2**63:
        raise InputError(_("The seed must be a whole number from 0 to 2^63 - 1."))
    with accessing(output):
        taken = output.exists() and any(output.iterdir())
    if taken:
        raise InputError(_("This folder is not empty. A release needs a new or empty one."), file=str(output))


def publish(
    units: Sequence[Unit],
    write: Writer,
    output: Path,
    method: Method,
    facts: Facts,
    earlier: Sequence[Path],
    fixed: Mapping[str, Side] | None = None,
    progress: Progress = silent,
) -> Manifest:
    """`progress` is through the work before `write`."""
    history = _history(earlier, part(progress, 0, 0.4))
    done = split(units, method, {**history.sides, **(fixed or {})}, history.texts, part(progress, 0.4, 0.8))
    # The split and the check share no logic past the hashes, so this is a real test.
    texts = {side: [text for at in places for text in units[at].texts] for side, places in done.members.items()}
    check, crossings = check_sides(texts, method, part(progress, 0.8, 1))
    if crossings:
        raise RuntimeError(f"The split has a leak: {crossings[0]}")
    sides = {at: side for side, places in done.members.items() for at in places}
    placed = [Placed(unit.id, sides[at], unit.digest, unit.place) for at, unit in enumerate(units) if at in sides]
    with _draft(output) as folder:
        files = write(folder, done.members)
        for file in files:
            if file.format == "xlsx":
                _strip_times(folder / file.name)
        (folder / ITEMS).write_bytes(msgspec.json.Encoder().encode_lines(placed))
        files.append(File(ITEMS))
        for file in files:
            file.sha256 = sha256_of(folder / file.name)
        manifest = Manifest(
            **msgspec.structs.asdict(facts),
            method=method,
            algorithm=ALGORITHM,
            counts=done.counts,
            splits=done.profiles,
            warnings=done.warnings,
            leak_check=check,
            spellings=list(dict.fromkeys(file.spelling for file in files if file.spelling)),
            files=files,
            set_aside=done.set_aside,
            changes=_changes(history, placed),
        )
        (folder / CARD).write_bytes(data_card(manifest).encode())
        files.append(File(CARD, sha256_of(folder / CARD)))
        manifests.save(manifest, folder)
    return manifest


def placements(folder: Path) -> list[Placed]:
    """Each released unit's id and side."""
    try:
        return _PLACED.decode_lines((folder / ITEMS).read_bytes())
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(str(error), file=str(folder / ITEMS)) from None


def _history(earlier: Sequence[Path], progress: Progress) -> _History:
    history = _History()
    for folder, step in steps(progress, earlier):
        history.last, placed = verified(folder, part(step, 0, 0.5)), placements(folder)
        history.sides |= {each.id: each.side for each in placed}
        history.digests = {each.id: each.digest for each in placed}
        for file in history.last.files:
            if file.side and file.spelling == "original":
                found = items_of(folder, file, part(step, 0.5, 1))
                history.texts.setdefault(file.side, set()).update(text for _line, text in found)
    return history


def _changes(history: _History, placed: list[Placed]) -> Changes | None:
    if not history.last:
        return None
    old, new = history.digests, {each.id: each.digest for each in placed}
    return Changes(
        history.last.name,
        history.last.digest,
        added=[key for key in new if key not in old],
        removed=[key for key in old if key not in new],
        changed=[key for key, digest in new.items() if old.get(key, digest) != digest],
    )


@contextmanager
def _draft(output: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `output` at the end, the manifest last."""
    made = [each for each in (output, *output.parents) if not each.exists()]
    draft = output / f".{uuid4().hex}.part"
    try:
        with accessing(output):
            draft.mkdir(parents=True)
            yield draft
            if list(output.iterdir()) != [draft]:
                raise InputError(_("This folder is not empty. A release needs a new or empty one."), file=str(output))
            for path in sorted(draft.iterdir(), key=lambda each: each.name == manifests.MANIFEST):
                path.rename(output / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):  # only empty ones go
            for folder in made:
                folder.rmdir()


def _strip_times(path: Path) -> None:
    """A workbook notes when it was saved, which would give one seed different bytes."""
    with zipfile.ZipFile(BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content, entry = old.read(name), zipfile.ZipInfo(name)
            entry.create_system = 0
            timeless = _STAMP.sub(b"1980-01-01T00:00:00Z", content) if name == "docProps/core.xml" else content
            new.writestr(entry, timeless, zipfile.ZIP_DEFLATED)
