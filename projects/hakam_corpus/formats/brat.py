"""brat's standoff files: NAME.ann beside NAME.txt. Read only."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hakam_corpus import bio, tokenising
from hakam_corpus.document import Boundary, Document, Markup, Relation, Span, outer_first, trimmed
from hakam_corpus.errors import InputError
from hakam_corpus.formats.base import Format, Source
from hakam_corpus.translation import gettext as _

_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\t(.*)")
_RELATION = re.compile(r"R\S*\t(\S+) \S+:(\S+) \S+:(\S+)\s*")


class Brat(Format):
    name = "brat"
    title = "brat"
    extensions = (".ann",)
    shapes = frozenset()

    def read(self, source: Source) -> Iterator[Document]:
        notes = replace(source, path=source.path.with_suffix(".ann")) if source.path.suffix == ".txt" else source
        path = source.companion or source.path.with_suffix(".txt")
        if not path.is_file():
            raise InputError(_("Its text is missing. Give the .txt file of the same name with it."))
        text = "".join(replace(source, path=path).lines(newline=""))
        lines = [(number, line.rstrip("\n")) for number, line in enumerate(notes.lines(), 1) if line.strip()]
        unread: Counter[str] = Counter()
        spans = dict(_span(number, line, text, unread) for number, line in lines if line.startswith("T"))
        relations: list[Relation] = []
        equal = []
        for number, line in lines:
            if found := _RELATION.fullmatch(line):
                first, second = (_named(spans, name, number) for name in found.group(2, 3))
                relations.append((first[0], first[1], second[0], second[1], found[1]))
            elif line.startswith("*\t"):
                equal.append([_named(spans, name, number) for name in line.split()[2:]])
            elif line[0] in "EAMN#":
                unread[_("events, attributes and notes")] += 1
            elif line[0] != "T":
                raise InputError(_("This is not a line of a brat annotation file."), number)
        document = tokenising.split(text, Boundary.MARKED, by_line=True, keep_whole=list(spans.values()))
        document.name = Path(source.name).stem
        for what, count in unread.items():
            source.notes.append(
                _("%(file)s: not read as they are: %(count)d %(what)s.")
                % {"file": source.name, "count": count, "what": what}
            )
        if document.sentences:
            markup = Markup(spans={"entities": outer_first(set(spans.values()))}, relations={"relations": relations})
            if equal:
                words = document.joined().words
                covered = [
                    (bio.covered(words, start, end), str(n))
                    for n, chain in enumerate(equal)
                    for start, end, _label in chain
                ]
                markup.mentions["coreference"] = [(first, last - 1, chain) for (first, last), chain in covered]
            document.spread(markup)
            yield document


def _span(number: int, line: str, text: str, unread: Counter[str]) -> tuple[str, Span]:
    found = _SPAN.fullmatch(line)
    if not found:
        raise InputError(_("This is not a line of a brat annotation file."), number)
    parts = [tuple(map(int, part.split())) for part in found[3].split(";")]
    start, end = trimmed(text, min(parts)[0], max(parts)[1])
    if start >= end or " ".join(text[a:b] for a, b in parts).split() != found[4].split():
        raise InputError(_("The text does not say “%(text)s” at these offsets.") % {"text": found[4][:60]}, number)
    if len(text[start:end].split()) > len(found[4].split()):
        unread[_("spans with gaps, which now cover their gaps")] += 1
    return found[1], (start, end, found[2])


def _named(spans: dict[str, Span], name: str, line: int) -> Span:
    if name not in spans:
        raise InputError(_("No span is named %(name)s.") % {"name": name}, line)
    return spans[name]
