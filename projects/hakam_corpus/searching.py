"""An annotated text as one string that a database can search, and the queries on it.

Each word has a line: its match key and then its labels, each followed by a tab.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_corpus.patterns import word_key
from hakam_corpus.spelling import key_words

GOES_ON = "\x01"  # before a label that began on an earlier word
FOLDED = "\x02"  # before the match key of a free text, such as a lemma
_PLAIN = str.maketrans("\t\n\x00\x01\x02", "     ")


def keys(text: Passage, language: str) -> list[str]:
    return [word_key(form, language) for form in text.words.forms]


def terms(value: Any, text: Passage, words: list[str], scheme: Scheme, language: str) -> str:
    lines, covered = [f"\n{word}\t" for word in words], scheme.kind.words_at(text)
    for position, label in scheme.kind.labels_at(value):
        label = label if label.isprintable() else label.translate(_PLAIN)
        if not scheme.kind.labelled and (key := word_key(label, language)) != label:
            label += f"\t{FOLDED}{key}"
        mark = ""
        for index in covered(position):
            lines[index] += f"{mark}{label}\t"
            mark = GOES_ON
    return "".join(lines)


def labels(line: str) -> list[str]:
    return [each.lstrip(GOES_ON) for each in line.split("\t")[1:-1] if not each.startswith(FOLDED)]


@dataclass
class Query:
    """Words in a row, with a label on the first. Either may be left out, or end in * to match any ending."""

    parts: list[str]  # what a text must contain: a quick first test
    pattern: str  # a regular expression that Python and PostgreSQL read alike
    label_alone: bool

    @classmethod
    def of(cls, words: str, label: str, scheme: Scheme, language: str) -> "Query":
        found, label = word_key(words, language).split(), " ".join(label.translate(_PLAIN).split())
        if not scheme.kind.labelled:
            label = word_key(label, language)
        elif label not in scheme.labels:
            label = next((each for each in scheme.labels if each.casefold() == label.casefold()), label)
        prefix = f"[{FOLDED}{GOES_ON if found else ''}]?"
        labelled = f"(?:[^\n]*\t)?{prefix}{_term(label)}" if label else ""
        rest = "".join(f"[^\n]*\n{_term(word)}" for word in found[1:])
        spelled = [f"{_term(found[0] if found else '*')}{labelled}{rest}"]
        spelled += [_term(" ".join(found)) + labelled] * (len(found) > 1)  # a word may hold spaces
        parts = [f"\n{_literal(found[0])}"] if len(found) == 1 else [_literal(word).rstrip("\t") for word in found]
        return cls([*parts, _literal(label)] if label else parts, f"\n(?:{'|'.join(spelled)})", not found)

    def hits(self, text: str) -> Iterator[tuple[int, int]]:
        """The indexes of each hit's first and last word. A label alone finds all the words that it covers."""
        lines, first, done = text.split("\n")[1:], -1, 0
        for match in re.finditer(f"(?=({self.pattern}))", text):
            first, done = first + text.count("\n", done, match.start() + 1), match.start() + 1
            last = first + match[1].count("\n") - 1
            going_on = "\t" + GOES_ON + match[1].split("\t")[-2] + "\t"
            while self.label_alone and last + 1 < len(lines) and going_on in lines[last + 1]:
                last += 1
            yield first, last


def _open_ended(term: str) -> bool:
    return term.endswith("*") and term != "\\*"


def _literal(term: str) -> str:
    return term[:-1] if _open_ended(term) else term.replace("\\*", "*") + "\t"


def _term(term: str) -> str:
    return re.escape(_literal(term)) + ("[^\t\n]*\t" if _open_ended(term) else "")


Place = tuple[int, int]  # a text's number, and a word's index in it


def variations(texts: Iterable[str], most: int, *, whole: bool) -> tuple[int, list[dict[int, list[Place]]]]:
    """Words between the same two neighbours that are labelled in several ways.

    Returns their number, and the `most` frequent as their places by labelling. With `whole`, the unit is a text, and
    its context is its words.
    """
    import numpy as np

    contexts, said, starts = array("q"), array("q"), array("q")
    for text in texts:
        starts.append(len(contexts))
        words, tags = list(zip(*(line.split("\t", 1) for line in text.split("\n")[1:]), strict=True)) or ((), ())
        if whole:
            contexts.append(hash(tuple(key_words(" ".join(words))) or words))
            said.append(hash(tags[:1]))
        else:
            contexts.extend(map(hash, zip(("", *words), words, (*words[1:], ""), strict=False)))
            said.extend(map(hash, tags))
    order = np.argsort(contexts)
    context, label = np.asarray(contexts)[order], np.asarray(said)[order]
    varied = np.unique(context[1:][(context[1:] == context[:-1]) & (label[1:] != label[:-1])])
    first, last = np.searchsorted(context, varied), np.searchsorted(context, varied, "right")
    earliest, found = [order[start:end].min() for start, end in zip(first, last, strict=True)], []
    for at in np.lexsort((earliest, first - last))[:most]:
        rows = np.sort(order[first[at] : last[at]])
        groups = defaultdict(list)
        for row, number in zip(rows.tolist(), (np.searchsorted(starts, rows, "right") - 1).tolist(), strict=True):
            groups[said[row]].append((number, row - starts[number]))
        found.append(dict(groups))
    return len(varied), found
