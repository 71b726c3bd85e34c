"""Reads tables of ratings: long, with a row for each rating, or wide, with a column for each annotator."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from statistics import median

from hakam_corpus import bio, formats
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source, jsonl, tabular
from hakam_corpus.formats.cells import to_cell
from hakam_corpus.formats.table import Tsv
from hakam_corpus.measuring import headings
from hakam_corpus.measuring.headings import Role
from hakam_corpus.measuring.votes import MISSING, Votes, numbers, spelling, whole
from hakam_corpus.translation import gettext as _


class Table:
    def __init__(
        self, source: Source, header: tabular.Header, rows: list[tabular.Row], chosen: Mapping[str, str]
    ) -> None:
        """`chosen` names the column of a role, where its own name does not say."""
        self.source, self.header, self.names, self._chosen = source, header, header.names, chosen
        for line, row in rows:
            tabular.check_width(line, row, len(self.names))
        self.lines = [line for line, _row in rows]
        cells = [list(map(str.strip, each)) for each in zip_longest(*(row for _line, row in rows), fillvalue="")]
        self.columns = [cells[at] if at < len(cells) else [""] * len(rows) for at in range(len(self.names))]

    def _with(self, role: Role) -> list[int]:
        if role in self._chosen:
            return [self._column(self._chosen[role])]
        taken = set(map(self._column, self._chosen.values()))
        found = [at for at, name in enumerate(self.names) if headings.role(name) is role and at not in taken]
        return sorted(
            (at for at in found if self.names[at] or at == 0), key=lambda at: headings.preference(self.names[at])
        )

    @property
    def is_corpus(self) -> bool:
        """It holds texts and one person's work on them, so it is read as any annotated file."""
        texts = any(name.casefold() in headings.TEXTS for name in self.names)
        return texts and not self._chosen and not self._with(Role.ANNOTATOR)

    def _refusal(self, cause: str, line: int = 0) -> InputError:
        return InputError(cause, line or self.header.line, self.source.name)

    def _note(self, text: str) -> None:
        self.source.notes.append(f"{self.source.name}: {text}")

    def _column(self, name: str) -> int:
        found = [at for at, each in enumerate(self.names) if each.casefold() == name.strip().casefold()]
        if len(found) != 1:
            cause = _("There is no single column “%(name)s”. The columns are: %(names)s.")
            raise self._refusal(cause % {"name": name, "names": ", ".join(self.names)})
        return found[0]

    def _unclear(self, role: Role) -> InputError:
        cause = _(
            "It is not clear which column holds the %(role)s. Name it with --column %(role)s=NAME, from: %(names)s."
        )
        return self._refusal(cause % {"role": role, "names": ", ".join(self.names)})

    def vote(self, votes: Votes, annotators: Sequence[str], owner: str = "", *, predicted: bool = False) -> None:
        """`owner` is the annotator of a table that names none."""
        people = self._with(Role.ANNOTATOR)
        if annotators or not (people or owner):
            self._wide(votes, annotators)
            return
        label = self._label(predicted=predicted)
        rated_by = self._filled(people[0]) if people else [owner] * len(self.lines)
        if any(len(set(zip(rated_by, self.columns[at], strict=True))) > len(set(rated_by)) for at in people[1:]):
            raise self._unclear(Role.ANNOTATOR)
        items = self._items(rated_by if people else None)
        votes.extend(self.source.name, items, rated_by, self.columns[label], self.lines)

    def _filled(self, at: int) -> list[str]:
        if "" in self.columns[at]:
            cause = _("The column “%(name)s” is empty here.") % {"name": self.names[at]}
            raise self._refusal(cause, self.lines[self.columns[at].index("")])
        return self.columns[at]

    def _label(self, *, predicted: bool) -> int:
        found = self._with(Role.LABEL)
        best = [at for at in found if headings.key(self.names[at]) in headings.PREDICTIONS and predicted]
        best = best or [at for at in found if headings.key(self.names[at]) == "label"] or found
        if len(best) != 1:
            raise self._unclear(Role.LABEL)
        if len(found) > 1:
            self._note(_("the labels are in “%(name)s”.") % {"name": self.names[best[0]]})
        return best[0]

    def _items(self, rated_by: list[str] | None) -> list[str]:
        """An item is all that its columns say together, as with a document and a sentence in it."""
        found = self._with(Role.ITEM)
        if not found:
            raise self._unclear(Role.ITEM)
        if headings.key(self.names[found[0]]) == "item":
            found = found[:1]
        elif rated_by:  # a column whose values no two people share numbers the rows, or their sittings
            shared = (
                at
                for at in found
                if len(set(zip(self.columns[at], rated_by, strict=True))) > len(set(self.columns[at]))
            )
            found = list(shared) or found
        count = len(set(zip(*(self.columns[at] for at in found), strict=True)))
        used = next(([at] for at in found if len(set(self.columns[at])) == count), found)
        if len(self._with(Role.ITEM)) > 1:
            self._note(_("the items are known by %(names)s.") % {"names": ", ".join(self.names[at] for at in used)})
        if len(used) == 1:
            return list(map(whole, self._filled(used[0])))
        return [" / ".join(map(whole, row)) for row in zip(*(self.columns[at] for at in used), strict=True)]

    def _wide(self, votes: Votes, chosen: Sequence[str]) -> None:
        columns = list(map(self._column, dict.fromkeys(chosen))) or self._annotator_columns()
        names = [self.names[at] for at in columns]
        if len(set(names)) < len(names):
            cause = _("Two columns are named “%(name)s”. Rename one.")
            raise self._refusal(cause % {"name": Counter(names).most_common()[0][0]})
        if not chosen:
            self._note(_("the annotators are %(names)s.") % {"names": ", ".join(names)})
        ids = (self.columns[at] for at in self._with(Role.ITEM) if at not in columns)
        unique = (each for each in ids if all(each) and len(set(each)) == len(each))
        items = next(unique, [str(number) for number in range(1, len(self.lines) + 1)])
        votes.extend(
            self.source.name,
            (item for item in items for _name in names),
            names * len(items),
            (cell for row in zip(*(self.columns[at] for at in columns), strict=True) for cell in row),
            (line for line in self.lines for _name in names),
        )

    def _annotator_columns(self) -> list[int]:
        """All but the usual others, provided that they look like ratings on one scale."""
        found = self._with(Role.UNKNOWN)
        if len(found) < 2 and self._with(Role.LABEL):
            raise self._unclear(Role.ANNOTATOR)
        counts = [Counter(map(spelling, self.columns[at])) for at in found]
        for each in counts:
            for blank in ("", *MISSING):
                del each[blank]
        everyone = sum(counts, Counter())
        if all(
            spelling(name) in everyone or name in cells for name, cells in zip(self.names, self.columns, strict=True)
        ):
            raise self._refusal(_("This row looks like ratings. Put a row with the annotators' names above it."))
        doubted = len(found) > 2 or len(self.lines) > 10
        if (
            len(found) < 2
            or self._with(Role.LABEL)
            or (doubted and any(_foreign(each, everyone - each) for each in counts))
        ):
            cause = _("It is not clear which columns are annotators. Name them with --annotators, from: %(names)s.")
            raise self._refusal(cause % {"names": ", ".join(self.names)})
        return found


def _foreign(own: Counter[str], others: Counter[str]) -> bool:
    mine, theirs = numbers(own), numbers(others)
    if mine and theirs:
        numbering = len(mine) > 10 and own.total() == len(mine) == max(mine) - min(mine) + 1
        return numbering or (len(mine) > 10 and not min(theirs) <= median(mine) <= max(theirs))
    return 5 * sum(times for label, times in own.items() if label in others) < own.total()


def tables(source: Source, annotators: Sequence[str], chosen: Mapping[str, str]) -> Iterator[Table]:
    """None, if the file is an annotated text."""
    named = [*annotators, *chosen.values()]
    source = replace(source, headings=tuple(name.strip().casefold() for name in named) or headings.USUAL)
    form = formats.recognise(source)
    try:
        if form.name == "conll2003" and source.name.lower().endswith(Tsv.extensions) and not source.format:
            cells = next(filter(str.strip, source.lines()), "").strip().split("\t")
            known = [cell for cell in cells if cell.casefold() in source.headings]
            form = Tsv() if known and not bio.is_tag(cells[-1]) and len(known) + len(cells) > 3 else form
        if isinstance(form, tabular.Tabular):
            for header, rows in form.tables(source):
                yield Table(source, header, [(line, row) for line, row in rows if any(map(str.strip, row))], chosen)
        elif isinstance(form, jsonl.JsonLines) and (named or any(map(_is_rating, islice(jsonl.decoded(source), 1)))):
            found = list(jsonl.decoded(source))
            keys = list(dict.fromkeys(key for _line, record in found for key in record))
            cells_of = [(line, [to_cell(record.get(key)) for key in keys]) for line, record in found]
            yield Table(source, tabular.Header(1, keys, named=True), cells_of, chosen)
    except InputError as error:
        error.file = source.name
        raise


def _is_rating(line: tuple[int, Mapping[str, object]]) -> bool:
    keys = {key.casefold() for key in line[1]}
    return "tokens" not in keys and (keys.isdisjoint(headings.TEXTS) or Role.ANNOTATOR in map(headings.role, line[1]))
