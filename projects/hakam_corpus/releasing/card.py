"""The data card: the manifest in prose, as Markdown. It is in English, and holds no corpus text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hakam_corpus.releasing.manifest import ITEMS, MANIFEST, Figure, Manifest, Profile, Side

MOST_ROWS = 30  # of labels or sources; the manifest has them all

_MARKUP = re.compile(r"[\\`*\[\]<>|#&~!]|(?<!\w)_|_(?!\w)")
_REASONS = {
    "empty": "had no text",
    "leak": "shared text with another side",
    "group": "belong to a group that earlier releases put on several sides",
}


def data_card(manifest: Manifest) -> str:
    sections = (_summary, _sources, _annotation, _method, _leaks, _changes, _files)
    return "\n\n".join(block for section in sections for block in section(manifest)) + "\n"


def comparison(splits: Mapping[Side, Profile]) -> list[list[str]]:
    """The sides next to each other: a header, and rows for sizes, lengths, labels and sources."""
    sides, total = list(splits.values()), sum(each.items for each in splits.values())
    rows = [
        ["", *splits],
        ["Items", *(_share(each.items, total) for each in sides)],
        ["Words", *(f"{each.words:,}" for each in sides)],
        ["Words per item, mean", *(f"{each.lengths['mean']:.1f}" for each in sides)],
        ["Words per item, median", *(f"{each.lengths['median']:g}" for each in sides)],
        ["Words per item, range", *("{least:,.0f} to {most:,.0f}".format_map(each.lengths) for each in sides)],
    ]
    for title, counts in (("Label", [each.labels for each in sides]), ("Source", [each.sources for each in sides])):
        sizes = [sum(each.values()) for each in counts]
        for name, _count in sum(map(Counter, counts), Counter[str]()).most_common(MOST_ROWS):
            shares = (_share(each.get(name, 0), size) for each, size in zip(counts, sizes, strict=True))
            rows.append([f"{title} {' '.join(name.split())[:60]}", *shares])
    return rows


def set_aside(manifest: Manifest) -> list[str]:
    counts = Counter[str]()
    for each in manifest.set_aside:
        counts[each.reason] += each.items
    return [f"Items set aside because they {_REASONS[reason]}: {count:,}." for reason, count in sorted(counts.items())]


def _share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.1%})" if total else ""


def _plain(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))


def _table(rows: Iterable[Sequence[object]]) -> str:
    header, *body = [f"| {' | '.join(map(_plain, row))} |" for row in rows]
    return "\n".join([header, "|---" * (len(re.findall(r"(?<!\\)\|", header)) - 1) + "|", *body])


def _summary(manifest: Manifest) -> Iterator[str]:
    yield f"# {_plain(manifest.name) or 'Data card'}"
    said = [f"This release has {sum(each.items for each in manifest.splits.values()):,} items."]
    said += [f"Its language code is {manifest.method.language}."] if manifest.method.language else []
    said += [f"It was made on {_plain(manifest.date)}."] if manifest.date else []
    said += [f"Its licence is {_plain(manifest.licence)}."] if manifest.licence else []
    yield " ".join([*said, f"The whole release has these facts in `{MANIFEST}`, and `hakam verify` rechecks them."])
    yield _table(comparison(manifest.splits))


def _sources(manifest: Manifest) -> Iterator[str]:
    yield "## Sources and cleaning"
    rows = [
        [each.file, *(fact or "not stated" for fact in (each.address, each.version, each.licence)), each.sha256]
        for each in manifest.sources
    ]
    yield _table([["File", "Address", "Version", "Licence", "SHA-256"], *rows]) if rows else "No source is recorded."
    steps = [[each.step, f"{each.items:,}"] for each in manifest.cleaning]
    yield _table([["Cleaning before the split", "Items"], *steps]) if steps else "No cleaning is recorded."


def _figure(figure: Figure) -> list[str]:
    if figure.value is None:
        return [f"undefined: {figure.reason}", "", f"{figure.count:,}"]
    interval = "none" if figure.low is None or figure.high is None else f"{figure.low:.3f} to {figure.high:.3f}"
    return [f"{figure.value:.3f}", interval, f"{figure.count:,}"]


def _annotation(manifest: Manifest) -> Iterator[str]:
    if not (manifest.gold or manifest.agreement or manifest.annotators or manifest.guideline_version is not None):
        return
    yield "## Annotation"
    if manifest.guideline_version is not None:
        yield f"The guidelines were at version {manifest.guideline_version}."
    if gold := [[layer, how, f"{n:,}"] for layer, counts in manifest.gold.items() for how, n in counts.items()]:
        yield _table([["Layer", "How the gold arose", "Items"], *gold])
    if manifest.carried:
        yield f"These come unchecked from the source files, and are not gold: {_plain(', '.join(manifest.carried))}."
    rows = [
        [layer, name, *_figure(each)] for layer, found in manifest.agreement.items() for name, each in found.items()
    ]
    yield (
        _table([["Layer", "Agreement", "Value", "95% interval", "Count"], *rows])
        if rows
        else "No agreement is recorded."
    )
    if people := [[f"Annotator {e.number}", ", ".join(e.roles), f"{e.items:,}"] for e in manifest.annotators]:
        yield _table([["Pseudonym", "Roles", "Items"], *people])


def _method(manifest: Manifest) -> Iterator[str]:
    method = manifest.method
    yield "## Method"
    said = [
        f"Items were shuffled with the seed {method.seed} (`{manifest.algorithm}`), and dealt to train, dev and test "
        f"in the ratios {', '.join(f'{each:g}' for each in method.ratios)}.",
        f"No marked document is on two sides, nor are items that repeat each other or share {method.window} words in a "
        "row.",
    ]
    said += [f"Items with the same {_plain(name)} are on one side." for name in method.groups]
    said += [f"The split is stratified by {_plain(method.stratify)}."] if method.stratify else []
    yield " ".join(said)
    yield from (f"Note: {each}" for each in manifest.warnings)
    listed = [*set_aside(manifest), "The manifest lists each of them."]
    yield " ".join(listed) if manifest.set_aside else "No item was set aside."


def _leaks(manifest: Manifest) -> Iterator[str]:
    check = manifest.leak_check
    yield "## Leak check"
    yield (
        f"All {check.checked:,} held-out items were compared with all of train, and test with dev, whole and in "
        f"windows of {check.window} words. Leaks found: {check.leaked}. Items too short for a window, and so only "
        f"compared whole: {check.too_short:,}. The comparison (match key version {check.key_version}) ignores case, "
        "punctuation, invisible characters and the form of apostrophes"
        f"{', and reads Cyrillic as Uzbek in Latin letters' if check.cyrillic_as_latin else ''}. "
        "It does not find paraphrases or translations."
    )


def _changes(manifest: Manifest) -> Iterator[str]:
    if changes := manifest.changes:
        yield f"## Changes since {_plain(changes.since) or 'the last release'}"
        yield (
            f"Added: {len(changes.added):,}. Removed: {len(changes.removed):,}. Changed: {len(changes.changed):,}. "
            "The manifest lists their ids. No item changed sides, and new text was checked against the old."
        )


def _files(manifest: Manifest) -> Iterator[str]:
    yield "## Files and spelling"
    if "normalised" in manifest.spellings:
        yield (
            "Files with `normalised` in their name are an extra, in a normalised Uzbek spelling: ʻ after o and g, "
            "ʼ elsewhere inside a word, and quotation marks as they were. All others have the original spelling. "
            "Scores in the two spellings are not comparable, so say which you used."
        )
    else:
        yield "All text has its original spelling."
    files = [each for each in manifest.files if each.side]
    rows = [[each.name, each.format, each.spelling, f"{each.items:,}", each.sha256] for each in files]
    yield _table([["File", "Format", "Spelling", "Items", "SHA-256"], *rows])
    for form, names in {each.format: each.left_out for each in files if each.left_out}.items():
        yield f"The {form} files leave out: {_plain(', '.join(names))}."
    yield from (f"Annotations that `{each.name}` could not hold: {each.losses:,}." for each in files if each.losses)
    yield f"In the whole release, `{ITEMS}` has each item's id and side."
