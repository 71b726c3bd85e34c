"""Features for each word, stored as CoNLL-U writes them: Case=Nom|Number=Sing. The labels are the usual pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hakam_corpus.document import BLANK, Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import MOST_LABELS, Claims, Scheme
from hakam_corpus.kinds.words import PerWord
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

_UNIVERSAL = re.compile(r"[A-Z][A-Za-z0-9]{0,40}(?:\[[a-z0-9]{1,20}\])?=[A-Z0-9][A-Za-z0-9]{0,30}")


@lru_cache(maxsize=20_000)
def _sorted(cell: str) -> str:
    pairs = (pair.partition("=") for pair in set(cell.split("|")))
    tidied = (name + equals + ",".join(sorted(values.split(","), key=str.lower)) for name, equals, values in pairs)
    return "|".join(sorted(tidied, key=lambda pair: (pair.lower(), pair)))


@lru_cache(maxsize=20_000)
def _pairs(cell: str) -> tuple[str, ...]:
    """Case=Acc,Dat is two."""
    split = (pair.partition("=") for pair in cell.split("|"))
    return tuple(name + equals + value for name, equals, values in split for value in values.split(","))


def _joined(pairs: list[str]) -> str | None:
    values: dict[str, list[str]] = {}
    for name, _equals, value in (pair.partition("=") for pair in dict.fromkeys(pairs)):
        values.setdefault(name, []).append(value)
    return _sorted("|".join(f"{name}={','.join(each)}".removesuffix("=") for name, each in values.items())) or None


class Features(PerWord):
    name = "features"
    title = gettext_noop("Features for each word, such as Case=Nom")
    editor = "hakam/editors/features.js"
    options = {
        "optional": gettext_noop("Words may have no features"),
        "open": gettext_noop("Features beyond the list may be typed"),
    }
    widening = tuple(options)
    usual_names = ("feats",)
    keyed = False

    def checked(self, cell: Any, passage: Passage, scheme: Scheme) -> str | None:
        if not isinstance(cell, str) or len(cell) > 1000 or re.search(r"[\t\r\n\0]", cell):
            raise AnswerError(_("Write a word's features as Case=Nom|Number=Sing."))
        pairs = [pair for part in cell.split("|") if part.strip() not in ("", BLANK) for pair in _pairs(part.strip())]
        return _joined(pairs if "open" in scheme.options else list(map(scheme.check_label, pairs)))

    def admitted(self, cell: str, scheme: Scheme) -> str:
        """As it came, so that it goes out the same. The claims ignore its order."""
        if cell not in scheme.seen:
            scheme.seen.add(cell)
            for pair in _pairs(cell):
                if _UNIVERSAL.fullmatch(pair) and len(scheme.labels) < MOST_LABELS:
                    scheme.adopt(pair, among=())
                elif pair not in scheme.labels:
                    scheme.options.add("open")
        return cell

    def taken_as_is(self, cells: Sequence[str], scheme: Scheme) -> bool:
        return set(cells) - scheme.seen <= {BLANK}

    def claims(self, value: Any) -> Claims:
        return {word: cell and _sorted(cell) for word, cell in value.items()}

    def labels_at(self, value: Any) -> Iterable[tuple[Any, str]]:
        return ((word, pair) for word, cell in value.items() if cell for pair in _pairs(cell))

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import ByFeature

        return ByFeature(self.labelling, "open")

    def relabel(self, value: Any, names: Mapping[str, str | None], scheme: Scheme) -> Any:
        def changed(cell: str | None) -> str | None:
            if not cell or names.keys().isdisjoint(_pairs(cell)):
                return cell
            return _joined([new for pair in _pairs(cell) if (new := names.get(pair, pair))])

        return {word: changed(cell) for word, cell in value.items()}
