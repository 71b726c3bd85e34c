"""Reads tables of ratings: long, with a row for each rating, or wide, with a column for each annotator."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import median

from hakam_corpus import formats
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source, records, tabular
from hakam_corpus.formats.table import Tsv
from hakam_corpus.measuring.votes import MISSING, Votes, numbers, spelling
from hakam_corpus.translation import gettext as _

# In order of preference. Each may be followed by "id" or "name".
_ITEM = ("item", "task", "question", "unit", "instance", "example", "subject", "case", "id", "#", "№", "no", "n",
         "index", "document", "doc", *records.TEXT_NAMES, *records.OTHER_TEXT_NAMES, "word", "token")  # fmt: skip
_ANNOTATOR = ("annotator", "worker", "rater", "coder", "judge", "labeler", "labeller", "observer", "reviewer", "user",
              "participant", "annotatsiyachi", "baholovchi", "аннотатор", "разметчик")  # fmt: skip
_LABEL = ("label", "answer", "rating", "score", "response", "annotation", "category", "class", "value", "tag", "code",
          "sentiment", "yorliq", "javob", "baho", "метка", "ответ", "оценка")  # fmt: skip
_ASIDE = ("", "gold", "truth", "note", "notes", "comments", "date", "time", "timestamp", "unnamed:0")


def _key(name: str) -> str:
    return re.sub(r"(?<=\w{3})(?:id|name)$", "", re.sub(r"[\s_.-]", "", name.casefold()))


class Table:
    def __init__(self, source: Source, header: tabular.Header, rows: list[tabular.Row]) -> None:
        self.source, self.header, self.names = source, header, header.names
        for line, row in rows:
            tabular.check_width(line, row, len(self.names))
        self.lines = [line for line, _row in rows]
        cells = [list(map(str.strip, each)) for each in zip_longest(*(row for _line, row in rows), fillvalue="")]
        self.columns = [cells[at] if at < len(cells) else [""] * len(rows) for at in range(len(self.names))]

    def named(self, usual: Sequence[str]) -> list[int]:
        keys = list(map(_key, self.names))
        return [keys.index(name) for name in usual if name in keys]

    @property
    def is_corpus(self) -> bool:
        """It holds texts and one person's work on them, so it is read as any annotated file."""
        return bool(self.named((*records.TEXT_NAMES, *records.OTHER_TEXT_NAMES))) and not self.named(_ANNOTATOR)

    def refusal(self, cause: str, line: int = 0) -> InputError:
        return InputError(cause, line or self.header.line, self.source.name)

    def vote(self, votes: Votes, chosen: Sequence[str], owner: str = "") -> None:
        """`owner` is the annotator of a table that names none."""
        annotator, label = self.named(_ANNOTATOR)[:1], self.named(_LABEL)[:1]
        if not chosen and (annotator or (owner and label)):
            self._long(votes, annotator, label, owner)
            return
        columns = list(map(self._column, dict.fromkeys(chosen))) or self._annotator_columns()
        names = [self.names[at] for at in columns]
        if len(set(names)) < len(names):
            raise self.refusal(
                _("Two columns are named “%(name)s”. Rename one.") % {"name": Counter(names).most_common()[0][0]}
            )
        if not chosen:
            self._note(_("the annotators are %(names)s.") % {"names": ", ".join(names)})
        ids = (self.columns[at] for at in self.named(_ITEM) if at not in columns)
        unique = (each for each in ids if all(each) and len(set(each)) == len(each))
        items = next(unique, [str(number) for number in range(1, len(self.lines) + 1)])
        votes.extend(
            self.source.name,
            (item for item in items for _name in names),
            names * len(items),
            (cell for row in zip(*(self.columns[at] for at in columns), strict=True) for cell in row),
            (line for line in self.lines for _name in names),
        )

    def _note(self, text: str) -> None:
        self.source.notes.append(f"{self.source.name}: {text}")

    def _long(self, votes: Votes, annotator: list[int], label: list[int], owner: str) -> None:
        items = self.named(_ITEM)
        if not items or not label:
            cause = _(
                "A table with a row for each rating needs the columns item, annotator and label. It has: %(names)s."
            )
            raise self.refusal(cause % {"names": ", ".join(self.names)})
        # A column that never repeats numbers the rows, if another could name the items.
        item = next((at for at in items if annotator and len(set(self.columns[at])) < len(self.lines)), items[0])
        for at in (item, *annotator):
            if "" in self.columns[at]:
                cause = _("The column “%(name)s” is empty here.") % {"name": self.names[at]}
                raise self.refusal(cause, self.lines[self.columns[at].index("")])
        if len(items) > 1 or len(self.named(_LABEL)) > 1:
            self._note(
                _("the items are in “%(item)s” and the labels in “%(label)s”.")
                % {"item": self.names[item], "label": self.names[label[0]]}
            )
        people = self.columns[annotator[0]] if annotator else [owner] * len(self.lines)
        votes.extend(self.source.name, self.columns[item], people, self.columns[label[0]], self.lines)

    def _column(self, name: str) -> int:
        found = [at for at, each in enumerate(self.names) if each.casefold() == name.strip().casefold()]
        if len(found) != 1:
            cause = _("There is no single column “%(name)s”. The columns are: %(names)s.")
            raise self.refusal(cause % {"name": name, "names": ", ".join(self.names)})
        return found[0]

    def _annotator_columns(self) -> list[int]:
        """All but the usual others, provided that they look like ratings on one scale."""
        found = [at for at, name in enumerate(self.names) if _key(name) not in (*_ITEM, *_ASIDE)]
        counts = [Counter(spelling(cell) for cell in self.columns[at]) for at in found]
        for each in counts:
            for blank in ("", *MISSING):
                del each[blank]
        everyone = sum(counts, Counter())
        if found and all(spelling(self.names[at]) in everyone for at in found):
            raise self.refusal(_("This row looks like ratings. Put a row with the annotators' names above it."))
        if len(found) < 2 or (
            (len(found) > 2 or len(self.lines) > 10) and any(_foreign(each, everyone - each) for each in counts)
        ):
            cause = _("It is not clear which columns are annotators. Name them with --annotators, from: %(names)s.")
            raise self.refusal(cause % {"names": ", ".join(self.names)})
        return found


def _foreign(own: Counter[str], others: Counter[str]) -> bool:
    mine, theirs = numbers(own), numbers(others)
    if mine and theirs:
        numbering = len(mine) > 10 and own.total() == len(mine) == max(mine) - min(mine) + 1
        return numbering or (len(mine) > 10 and not min(theirs) <= median(mine) <= max(theirs))
    return 5 * sum(times for label, times in own.items() if label in others) < own.total()


def tables(source: Source, annotators: Sequence[str]) -> Iterator[Table]:
    """None, if the file is in a format that is not a table."""
    usual = [name + end for name in (*_ITEM[:12], *_ANNOTATOR, *_LABEL, "text") for end in ("", "_id", " id", "id")]
    source = replace(source, headings=tuple(name.strip().casefold() for name in annotators or usual if name != "no"))
    form = formats.recognise(source)
    try:
        if form.name == "conll2003" and source.name.lower().endswith(Tsv.extensions) and not source.format:
            first = next(filter(str.strip, source.lines()), "")
            form = Tsv() if not set(source.headings).isdisjoint(first.strip().casefold().split("\t")) else form
        if isinstance(form, tabular.Tabular):
            for header, rows in form.tables(source):
                yield Table(source, header, [(line, row) for line, row in rows if any(map(str.strip, row))])
    except InputError as error:
        error.file = source.name
        raise
