"""Rechecks a release from its folder alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hakam_corpus.archives import sha256_of
from hakam_corpus.errors import InputError
from hakam_corpus.formats import FORMATS, Source
from hakam_corpus.progress import Progress, along, part, silent, steps
from hakam_corpus.releasing import manifest as manifests
from hakam_corpus.releasing import reading
from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.releasing.leaks import Leak, find_leaks
from hakam_corpus.releasing.manifest import MANIFEST, File, LeakCheck, Manifest, Method, Side
from hakam_corpus.spelling import KEY_VERSION
from hakam_corpus.translation import gettext as _


class Crossing(NamedTuple):
    """A leak between two sides. Its indexes count within each."""

    side: Side
    other_side: Side
    leak: Leak


class PlacedLeak(NamedTuple):
    place: str
    other_place: str
    leak: Leak


@dataclass
class Verdict:
    manifest: Manifest
    problems: list[str] = field(default_factory=list)  # none if the release is as it was made, and has no leak
    leaks: list[PlacedLeak] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check_sides(
    texts: Mapping[Side, Sequence[str]], method: Method, progress: Progress = silent
) -> tuple[LeakCheck, list[Crossing]]:
    """Dev and test against train, and test against dev."""
    train, dev, test = (texts.get(side, ()) for side in manifests.SIDES)
    held = find_leaks(along(progress, train, len(train)), [*dev, *test], window=method.window, language=method.language)
    found = [Crossing("dev", "train", each) for each in held.items if each.index < len(dev)]
    found += [
        Crossing("test", "train", replace(each, index=each.index - len(dev)))
        for each in held.items
        if each.index >= len(dev)
    ]
    between = find_leaks(dev, test, window=method.window, language=method.language)
    found += [Crossing("test", "dev", each) for each in between.items]
    leaked = len({(each.side, each.leak.index) for each in found})
    across = Comparison(method.window, method.language).cyrillic_as_latin
    return LeakCheck(method.window, KEY_VERSION, across, held.checked, held.too_short, leaked), found


def sets_of(files: Iterable[File]) -> list[dict[Side, File]]:
    """The files of each format and spelling, by side."""
    sets: dict[tuple[str, str | None], dict[Side, File]] = defaultdict(dict)
    for file in files:
        if file.side:
            sets[file.format, file.spelling][file.side] = file
    return list(sets.values())


def items_of(folder: Path, file: File, progress: Progress = silent) -> Iterator[tuple[int, str]]:
    if file.format not in FORMATS:
        raise InputError(_("This Hakam does not know the format “%(name)s”.") % {"name": file.format}, file=file.name)
    return reading.items(Source(folder / file.name, format=file.format, text_column="text", progress=progress))


def verify(folder: Path | str, progress: Progress = silent) -> Verdict:
    """Raises `InputError` only if there is no manifest to go by."""
    folder = Path(folder)
    manifest, intact = manifests.load(folder)
    verdict = Verdict(manifest)
    if not intact:
        verdict.problems.append(_("%(file)s was changed: its content does not have its digest.") % {"file": MANIFEST})
    for file in manifest.files:
        if not (folder / file.name).is_file():
            verdict.problems.append(_("%(file)s is missing.") % {"file": file.name})
        elif (found := sha256_of(folder / file.name)) != file.sha256:
            cause = _("%(file)s was changed: its SHA-256 is %(found)s, and the manifest has %(listed)s.")
            verdict.problems.append(cause % {"file": file.name, "found": found, "listed": file.sha256})
    for files, step in steps(progress, sets_of(manifest.files)):
        _recheck(folder, files, verdict, step)
    if not sets_of(manifest.files):
        verdict.problems.append(_("The manifest lists no splits."))
    listed = {MANIFEST, *(file.name for file in manifest.files)}
    for name in sorted(each.name for each in folder.iterdir()):
        if name not in listed and not name.startswith("."):
            verdict.notes.append(_("%(file)s is not part of the release, and was not checked.") % {"file": name})
    if manifest.leak_check.key_version != KEY_VERSION:
        note = _("The release was made with version %(old)d of the match key, and checked with version %(new)d.")
        verdict.notes.append(note % {"old": manifest.leak_check.key_version, "new": KEY_VERSION})
    return verdict


def _recheck(folder: Path, files: dict[Side, File], verdict: Verdict, progress: Progress) -> None:
    found: dict[Side, list[tuple[int, str]]] = {}
    for (side, file), step in steps(part(progress, 0, 0.8), files.items()):
        if not (folder / file.name).is_file():
            continue
        try:
            found[side] = list(items_of(folder, file, step))
        except InputError as error:
            verdict.problems.append(str(error))
            continue
        if len(found[side]) != file.items:
            cause = _("%(file)s has %(found)d items, and the manifest says %(listed)d.")
            verdict.problems.append(cause % {"file": file.name, "found": len(found[side]), "listed": file.items})
    texts = {side: [text for _line, text in each] for side, each in found.items()}
    counts: dict[tuple[str, str], int] = defaultdict(int)
    for side, other, leak in check_sides(texts, verdict.manifest.method, part(progress, 0.8, 1))[1]:
        counts[files[side].name, files[other].name] += 1
        places = (
            reading.place(files[each].name, found[each][index][0])
            for each, index in ((side, leak.index), (other, leak.other_index))
        )
        verdict.leaks.append(PlacedLeak(next(places), next(places), leak))
    cause = _("Items of %(file)s that leak from %(other)s: %(count)d.")
    verdict.problems += [cause % {"file": a, "other": b, "count": count} for (a, b), count in counts.items()]


def verified(folder: Path, progress: Progress = silent) -> Manifest:
    """For work that must not rest on a release that was tampered with."""
    verdict = verify(folder, progress)
    if verdict.problems:
        cause = _("This release fails verification. %(problems)s") % {"problems": " ".join(verdict.problems)}
        raise InputError(cause, file=str(folder))
    return verdict.manifest
