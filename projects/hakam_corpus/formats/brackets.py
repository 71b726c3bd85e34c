"""Stretches of words as brackets, one cell for each word: `(7`, `7)`, `(7)`. CoNLL-2012 and CorefUD share them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from hakam_corpus import bio
from hakam_corpus.document import Mention, Passage, Span, Words
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)")

Lose = Callable[[Passage, str], None]


def decode(
    cells: Sequence[str], line_of: Callable[[int], int] | None, name: Callable[[str], str] = str
) -> list[Mention]:
    """(first word, last word, name), in the order in which they open. `name` takes it from an opening bracket.

    A bracket without its partner is refused by line or, with no `line_of`, passed over.
    """
    found: list[Mention] = []
    unclosed: dict[str, list[int]] = defaultdict(list)
    for index, cell in enumerate(cells):
        for opening, closed, closing in _BRACKET.findall(cell) if "(" in cell or ")" in cell else ():
            if opening:
                if not closed:
                    unclosed[name(opening)].append(len(found))
                found.append((index, index, name(opening)))
            elif unclosed[closing]:
                at = unclosed[closing].pop()
                found[at] = (found[at][0], index, closing)
            elif line_of:
                raise InputError(
                    _("“%(name)s)” closes a bracket that was not opened.") % {"name": closing}, line_of(index)
                )
    left = {at for each in unclosed.values() for at in each}
    if left and line_of:
        first, _last, which = found[min(left)]
        raise InputError(_("The bracket “(%(name)s” is never closed.") % {"name": which}, line_of(first))
    return [each for at, each in enumerate(found) if at not in left]


def encode(
    stretches: Iterable[Mention],
    passage: Passage,
    lose: Lose,
    separator: str = "",
    opening: Callable[[Mention], str] | None = None,
) -> list[str]:
    """A cell for each word, empty where nothing starts or ends. Two of one name that cross cannot be told apart."""
    words = passage.words
    opens: list[list[str]] = [[] for _word in words.forms]
    singles: list[list[str]] = [[] for _word in words.forms]
    closes: list[list[str]] = [[] for _word in words.forms]
    ends: dict[str, list[int]] = defaultdict(list)
    for stretch in sorted(set(stretches), key=lambda each: (each[0], -each[1], each[2])):
        first, last, name = stretch
        ends[name] = [end for end in ends[name] if end > first]
        if last >= len(words.forms) or any(end < last for end in ends[name]):
            what = _("“%(text)s” crosses another of its kind. Allowing loss leaves it out.")
            lose(passage, what % {"text": " ".join(words.forms[first : last + 1])})
            continue
        ends[name].append(last)
        bracket = "(" + (opening(stretch) if opening else name)
        if first == last:
            singles[first].append(bracket + ")")
        else:
            opens[first].append(bracket)
            closes[last].insert(0, name + ")")
    return [separator.join([*c, *o, *s] if o else [*s, *c]) for o, s, c in zip(opens, singles, closes, strict=True)]


def to_spans(stretches: Iterable[Mention], words: Words) -> list[Span]:
    return [(words.starts[first], words.ends[last], label) for first, last, label in stretches]


def from_spans(spans: Iterable[Span], passage: Passage, lose: Lose) -> list[Mention]:
    stretches = []
    for span in spans:
        first, last = bio.whole_words(span, passage, lose)
        label = re.sub(r"[()|*\s]", "_", span[2])
        if label != span[2]:
            lose(
                passage,
                _("A bracket cannot hold the label “%(label)s”. Allowing loss writes %(new)s.")
                % {"label": span[2], "new": label},
            )
        stretches.append((first, last - 1, label))
    return stretches
