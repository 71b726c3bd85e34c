"""The corpus check, so that nobody pays to annotate a text twice. It reports, and never changes a text."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

import numpy as np
import regex
from msgspec import Struct

from hakam_corpus.errors import InputError
from hakam_corpus.progress import Progress, part, silent
from hakam_corpus.releasing import signatures
from hakam_corpus.releasing.comparing import WINDOW, Comparison
from hakam_corpus.releasing.sharing import Sharing, sharing
from hakam_corpus.tokenising import APOSTROPHES
from hakam_corpus.translation import gettext as _
from hakam_scoring.estimate import Ints
from hakam_scoring.leakage.graph import Ties

SCRIPT_SHARE = 0.5

_INVISIBLE = regex.compile(r"(?V1)[\p{Cf}\p{Cc}--\t\n\r]")
_EMOJI_JOINER = regex.compile(r"\u200d(?=\p{Extended_Pictographic})")
# Japanese mixes three scripts in most sentences.
_ONE_SCRIPT = {"Cjk": "CJK", "Hiragana": "CJK", "Katakana": "CJK", "Ideographic": "CJK"}


class Problem(StrEnum):
    DUPLICATE = "duplicate"  # it repeats an earlier item, in whatever spelling
    NEAR_DUPLICATE = "near_duplicate"  # it shares a window with an earlier item
    EMPTY = "empty"
    INVISIBLE = "invisible"
    OTHER_SCRIPT = "other_script"


class Finding(Struct, omit_defaults=True, gc=False):
    problem: Problem
    id: int | str
    other: int | str | None = None  # the first item that it repeats or shares a window with
    detail: str = ""  # the invisible characters' code points, or the item's script
    identical: bool = False  # a duplicate that is also spelled the same


class CorpusCheck(Struct):
    items: int
    script: str  # the one that most items are in, unless another was named
    apostrophes: dict[str, int]  # how often each form occurs, quotation marks among them
    counts: dict[Problem, int]
    findings: list[Finding]  # by problem, and then in corpus order


def check_corpus(
    items: Iterable[tuple[int | str, str]],
    *,
    language: str = "",
    window: int = WINDOW,
    script: str = "",
    script_share: float = SCRIPT_SHARE,
    progress: Progress = silent,
) -> CorpusCheck:
    """`items` are pairs of an id and a text. One is in another script if over `script_share` of its letters are."""
    comparison = Comparison(window, language)
    if not 0 <= script_share <= 1:
        raise InputError(_("The share of letters in another script must be from 0 to 1."))
    ids, texts = [], []
    for key, text in items:
        ids.append(key)
        texts.append(text)
    shared, characters = sharing(texts, np.arange(len(texts)), comparison, part(progress, 0, 0.7)), _characters(texts)
    progress(0.8)
    script, strangers = _other_scripts(texts, characters, script, script_share)
    wordless = np.flatnonzero(shared.lengths == 0).tolist()
    findings = [
        *_repeated(ids, texts, shared),
        *(Finding(Problem.EMPTY, ids[at]) for at in wordless if not comparison.key(texts[at])),
        *(Finding(Problem.INVISIBLE, ids[at], detail=found) for at, found in _invisible(texts, characters)),
        *(Finding(Problem.OTHER_SCRIPT, ids[at], detail=found) for at, found in strangers),
    ]
    counts = dict.fromkeys(Problem, 0) | Counter(each.problem for each in findings)
    return CorpusCheck(len(texts), script, {each: characters[each] for each in APOSTROPHES}, counts, findings)


def _first_holders(ties: Ties, count: int) -> Ints:
    """For each text, the first that has one of its ties. That is itself if no earlier one has."""
    first = np.arange(count)
    np.minimum.at(first, ties.units, ties.units[ties.ties.searchsorted(ties.ties)])
    return first


def _repeated(ids: Sequence[int | str], texts: Sequence[str], shared: Sharing) -> Iterator[Finding]:
    own = np.arange(len(texts))
    whole, partly = _first_holders(shared.wordings, len(texts)), _first_holders(shared.windows, len(texts))
    for at in np.flatnonzero(whole < own).tolist():
        yield Finding(Problem.DUPLICATE, ids[at], ids[whole[at]], identical=texts[at] == texts[whole[at]])
    for at in np.flatnonzero((partly < own) & (whole == own)).tolist():
        yield Finding(Problem.NEAR_DUPLICATE, ids[at], ids[partly[at]])


def _characters(texts: Sequence[str]) -> Counter[str]:
    found: Counter[str] = Counter()
    for batch in signatures.batched(texts):
        counts = np.bincount(signatures.code_points("".join(batch)))
        found.update({chr(point): int(counts[point]) for point in np.flatnonzero(counts).tolist()})
    return found


def _invisible(texts: Sequence[str], characters: Iterable[str]) -> Iterator[tuple[int, str]]:
    if present := "".join(filter(_INVISIBLE.match, characters)):
        pattern = re.compile(f"[{re.escape(present)}]")
        for at, text in enumerate(texts):
            if pattern.search(text) and (found := pattern.findall(_EMOJI_JOINER.sub("", text))):
                yield at, " ".join(f"U+{ord(each):04X}" for each in sorted(set(found)))


def _script(character: str) -> str:
    """The first word of a letter's Unicode name. Modifier letters, such as ʻ, belong to no script."""
    letter = unicodedata.normalize("NFKC", character)[0]
    if unicodedata.category(letter) not in ("Lu", "Ll", "Lt", "Lo") or not character.isalpha():
        return ""
    name = unicodedata.name(letter, "").partition(" ")[0].title()
    return _ONE_SCRIPT.get(name, name)


def _other_scripts(
    texts: Sequence[str], characters: Iterable[str], named: str, share: float
) -> tuple[str, list[tuple[int, str]]]:
    letters = defaultdict(list)
    for character in characters:
        letters[_script(character)].append(ord(character))
    scripts = sorted(filter(None, letters))
    if not scripts:
        return named, []
    table = np.zeros(0x110000, np.int64)
    for number, script in enumerate(scripts, 1):
        table[letters[script]] = number
    width, rows = len(scripts) + 1, []
    for batch in signatures.batched(texts):
        cells = (np.arange(len(batch)) * width).repeat(list(map(len, batch)))
        cells += table.take(signatures.code_points("".join(batch)))
        rows.append(np.bincount(cells, minlength=len(batch) * width).reshape(-1, width)[:, 1:].astype(np.int32))
    counts = np.concatenate(rows)
    total, folded = counts.sum(1), [script.casefold() for script in scripts]
    if named and named.casefold() not in folded:
        cause = _("No letter is in the script “%(name)s”. The texts have: %(names)s.")
        raise InputError(cause % {"name": named, "names": ", ".join(scripts)})
    main = folded.index(named.casefold()) if named else int(np.bincount(counts.argmax(1)[total > 0]).argmax())
    counts[:, main] = 0
    strangers = np.flatnonzero(counts.sum(1) > share * total).tolist()
    return scripts[main], [(at, scripts[counts[at].argmax()]) for at in strangers]
