"""Brings items, tuples and judgments into a study, all or nothing. A preview does the same and takes it back."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.archives import gathered, sha256_of
from hakam_corpus.bestworst import Answer, contents, read_answers, read_tuples
from hakam_corpus.bestworst.answers import dimensions as named_in
from hakam_corpus.bestworst.choices import Reading
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source
from hakam_corpus.progress import Progress, part, silent, steps
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.bulk import refresh_statistics
from hakam_projects.exchange import transfers
from hakam_projects.exchange.importing import BATCH, SAMPLE
from hakam_projects.exchange.judgments import NOBODY
from hakam_projects.exchange.options import KEYED, Mode, Options
from hakam_projects.exchange.storing import Entry, KeyStore
from hakam_projects.projects import members
from hakam_projects.projects.models import Document, Member, Origin, Project, Sentence, Unit
from hakam_projects.ranking import designs, dimensions, storing, tuples, units
from hakam_projects.ranking.storing import Question, question
from hakam_projects.ranking.summaries import Report

MOST_ANNOTATORS = 10_000


def run(
    project: Project,
    files: Sequence[tuple[Path, str]],
    options: Options,
    *,
    importer: Member | None = None,
    preview: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Import files, each given with its name, and report. The caller refreshes the project afterwards."""
    if options.mode in (Mode.GOLD, Mode.SUGGESTIONS):
        cause = _("A best-worst study has neither gold nor suggestions. Import right answers as hidden checks.")
        raise ValidationError({"mode": cause})
    report = Report()
    with gathered(files, report.notes) as found, transaction.atomic():
        work, sources = _Import(project, options, report), defaultdict[str, list[Source]](list)
        for file in found:
            source = Source(file.path, file.name, options.format, options.encoding, notes=report.notes)
            held = contents(source) if options.mode == Mode.TEXT or len(found) > 1 else "judgments"
            sources["tuples" if file.name == options.tuples else held].append(source)
        if options.mode != Mode.TEXT and not sources["judgments"]:
            raise InputError(_("None of these files holds judgments."))
        if sources["items"] and options.mode in KEYED:
            cause = _("Import items on their own. They are ranked, and checks and training are not.")
            raise InputError(cause, file=sources["items"][0].name)
        takers = {"items": work.items, "tuples": work.tuples, "judgments": work.judgments}
        in_order = ((take, each) for held, take in takers.items() for each in sources[held])
        for (take, source), step in steps(part(progress, 0, 0.9), in_order):
            source.progress, work.progress = part(step, 0, 0.2), part(step, 0.2, 1)
            with about(source.name):
                take(source)
            step(1)
        work.finish()
        transaction.set_rollback(preview)
    return asdict(report) | {
        "counts": dict(report.counts),
        "textless": len(report.textless),
        "summary": report.summary(),
    }


def judgments_job(import_id: int, progress: Progress) -> None:
    transfers.import_job(import_id, progress, run)


class _Import:
    def __init__(self, project: Project, options: Options, report: Report) -> None:
        self.project, self.options, self.report = project, options, report
        designs.grant(project)  # settings that still wait for their job hold for these files too
        self.design = designs.locked(project)
        self.task = self.design.task
        self.named: dict[str, tuple[str, ...]] | None = None  # the tuples that Potato's answers only name
        self.outgrown = False  # the design has new items or tuples to take account of
        self.progress: Progress = silent  # through the current file, once it has been read
        items.sync(self.task)

    def _origin(self, source: Source) -> Origin:
        sha256 = sha256_of(source.path)
        where = {name: getattr(self.options, name) for name in ("address", "version", "licence")}
        known = self.project.origins.filter(sha256=sha256, file=source.name, **where).first()
        return known or self.project.origins.create(file=source.name, sha256=sha256, **where)

    def items(self, source: Source) -> None:
        found = units.read(self.design, source, self.options)
        added = units.add(self.project, found, self._origin(source))
        self.report.items += len(found)
        self.report.added += added
        self.outgrown |= bool(added)
        shown = ([{"form": each.text[:300], "labels": [each.id[:60], each.group[:100]]}] for each in found[:SAMPLE])
        self.report.sample = [*self.report.sample, *shown][:SAMPLE]

    def tuples(self, source: Source) -> None:
        if self.named is not None:
            raise InputError(_("Import one file of tuples at a time."))
        self.named = read_tuples(source)
        if self.options.mode not in KEYED:
            self._origin(source)
            self._asked(list(self.named.values()), Counter(map(question, self.named.values())))
            self.report.notes.append(
                _("Tuples in %(file)s: %(count)d.") % {"file": Path(source.name).name, "count": len(self.named)}
            )

    def judgments(self, source: Source) -> None:
        found = read_answers(source, self.named, cast(Reading | None, self.options.choices or None))
        bound = dimensions.bind(self.task, named_in(found), self.options, self.report.notes)
        found = [each._replace(choices={bound[name]: own for name, own in each.choices.items()}) for each in found]
        self._origin(source)
        self.report.judgments += len(found)
        if self.options.mode in KEYED:
            self._keys(found)
        else:
            self._work(found)

    def _units(self, rows: Sequence[Sequence[str]]) -> dict[str, int]:
        keys, textless = units.named(self.project, (name for row in rows for name in row))
        self.report.textless += textless
        return keys

    def _asked(self, rows: Sequence[tuple[str, ...]], copies: Counter[Question]) -> dict[Question, list[int]]:
        """The items for each of these tuples, of which the study gets at least so many copies."""
        keys, asked = self._units(rows), defaultdict(list)
        names = {key: name for name, key in keys.items()}
        for each in tuples.stored(self.task, state__in=[Item.State.OPEN, Item.State.JUDGED]):
            asked[question([names[key] for key in each.units])].append(each.item)
        shown = {question(row): row for row in rows}
        lacking = [row for own, row in shown.items() for _copy in range(max(copies[own], 1) - len(asked[own]))]
        groups = dict(self.project.units.exclude(document=None).values_list("name", "group"))

        def fits(row: tuple[str, ...]) -> bool:
            own = set(map(groups.get, row))
            return len(row) == len(set(row)) == self.design.tuple_size and len(own) == 1 and None not in own

        fitting = list(filter(fits, lacking))
        joining: list[int] = []
        if copies:
            outside = set(self.task.items.filter(closed=True).values_list("id", flat=True))
            for own in filter(fits, copies):
                joining += outside.intersection(sorted(asked[own], key=outside.__contains__)[: copies[own]])
            if unfit := sum(count for own, count in copies.items() if not fits(own)):
                note = _(
                    "Nobody is asked about %(count)d of the file's tuples. Each needs %(size)d different items of the "
                    "study, from one group. Import the items or change the size, and then import the tuples again."
                )
                self.report.notes.append(note % {"count": unfit, "size": self.design.tuple_size})
        if 2 * (len(fitting) + len(joining)) > len(shown) and not tuples.begun(self.task):
            kept = {item for own in shown for item in asked[own]}
            if unused := [each for each in tuples.designed(self.task) if each.item not in kept]:
                tuples.withdraw(self.task, unused)
                note = _("The file's tuples take the place of %(count)d of the design, which nobody had begun.")
                self.report.notes.append(note % {"count": len(unused)})
        tuples.admit(self.task, joining)
        self.outgrown |= bool(fitting or joining)
        for new, closed in ((fitting, False), ([row for row in lacking if not fits(row)], True)):
            made = tuples.add(self.task, [tuple(map(keys.__getitem__, row)) for row in new], closed=closed)
            for row, each in zip(new, made, strict=True):
                asked[question(row)].append(each.item)
        return {own: asked[own] for own in shown}

    def _members(self, names: dict[str, str]) -> dict[str, Member]:
        if len(names) > MOST_ANNOTATORS:
            cause = _("A file may name at most %(most)d annotators. Is this the right column?")
            raise InputError(cause % {"most": MOST_ANNOTATORS})
        try:
            found = members.all_named(self.project, [given.strip() or NOBODY for given in names.values()])
        except ValidationError as error:
            raise InputError(" ".join(error.messages)) from None
        return dict(zip(names, found, strict=True))

    def _work(self, found: list[Answer]) -> None:
        self.report.irregular += sum(map(_irregular, found))
        people, chosen = dict.fromkeys(each.annotator for each in found), self.options.annotator
        names = {name: chosen if chosen and len(people) == 1 else f"{chosen} {name}".strip() for name in people}
        whose = self._members(names)
        nobody = next((each for each in whose.values() if each.name == NOBODY), None)
        if nobody:
            unnamed = [each for each in found if whose[each.annotator] == nobody]
            fresh = storing.unseen(unnamed, nobody)
            self.report.counts["unchanged"] += len(unnamed) - len(fresh)
            if fresh != unnamed:
                found = [each for each in found if whose[each.annotator] != nobody] + fresh
        asked = self._asked([each.items for each in found], Counter())
        given = [(whose[each.annotator].pk, each) for each in found]
        self.progress(0.3)
        stored = storing.store(self.task, given, asked, nobody.pk if nobody else None, part(self.progress, 0.3, 1))
        self.report.counts += stored

    def _keys(self, found: list[Answer]) -> None:
        size, right = self.design.tuple_size, dict[Question, Answer]()
        for each in found:
            if _irregular(each) or len(each.items) != size:
                cause = _("A right answer needs %(size)d different items, of which one is best and another worst.")
                raise InputError(cause % {"size": size}, each.line)
            earlier = right.get(question(each.items), each)
            if {**earlier.choices, **each.choices} != {**each.choices, **earlier.choices}:
                raise InputError(
                    _("Line %(line)d gives this tuple another answer.") % {"line": earlier.line}, each.line
                )
            right[question(each.items)] = earlier._replace(choices={**earlier.choices, **each.choices})
        keys = self._units([each.items for each in found])
        places = {frozenset(each.units): each.position for each in tuples.stored(self.task, state=Item.State.ASIDE)}
        rows = {tuple(map(keys.__getitem__, each.items)): each for each in right.values()}
        known = [
            Entry(at, storing.values(each), explanation=each.explanation.replace("\0", ""))
            for row, each in rows.items()
            if (at := places.get(frozenset(row)))
        ]
        new = [row for row in rows if frozenset(row) not in places]
        # Annotators get an item's text in its stored order, and a lead may well have put the best first.
        made = tuples.entries(self.task, [tuple(random.SystemRandom().sample(row, size)) for row in new])
        for row, entry in zip(new, made, strict=True):
            entry.answer, entry.explanation = storing.values(rows[row]), rows[row].explanation.replace("\0", "")
        KeyStore(self.report.counts, KEYED[self.options.mode]).add(self.task, made, known)

    def finish(self) -> None:
        try:
            self.report.tuples = designs.extend(self.design) if self.outgrown else 0
        except InputError as error:
            if self.report.added:
                raise
            self.report.notes.append(
                _("The design could not be completed round these tuples. %(cause)s") % {"cause": error}
            )
        if self.report.added + self.report.judgments >= BATCH:
            refresh_statistics(Document, Sentence, Unit, Item, Assignment, Annotation)


def _irregular(answer: Answer) -> bool:
    return len(set(answer.items)) < len(answer.items) or any(best == worst for best, worst in answer.choices.values())
