"""A project's gold as the entries of a release, and the facts that its manifest records."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from hakam_corpus.document import Boundary, Document
from hakam_corpus.formats import FORMATS
from hakam_corpus.progress import Progress, part
from hakam_corpus.releasing import Annotator, Cleaning, Entry, Facts, Figure, Origin
from hakam_corpus.spelling import match_key
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation.models import Assignment
from hakam_projects.exchange.exporting import Reading
from hakam_projects.projects import models
from hakam_projects.projects.models import Layer, Project, Sentence
from hakam_projects.quality import agreement
from hakam_projects.releases.sides import loose, unit_id

FILE = "file"  # as a field: the file that a text came from
_WORD = re.compile(r"[^\W\d_]+")


class Gathering:
    def __init__(self, reading: Reading, groups: Sequence[str], stratify: str) -> None:
        self.reading, self.project, self.groups, self.stratify = reading, reading.project, groups, stratify
        self.positions: set[int] = set()
        self.origins: set[int] = set()
        self.files = _file_names(self.project)
        self.cut = set() if reading.by_document or FILE in groups else loose(self.project)

    def _documents(self, progress: Progress) -> Iterator[tuple[models.Document, Document]]:
        for stored, document in self.reading.documents(progress):
            if stored.pk in self.cut:
                yield from ((stored, Document([replace(each, before="", start=0)])) for each in document.sentences)
            else:
                yield stored, document

    def entries(self, facts: Facts, progress: Progress) -> Iterator[Entry]:
        """`facts` are filled in after the last entry, since they are about what was really read."""
        files, found = self.files, set[str]()
        # First, so that its arrays are gone before the entries take their memory.
        measured = agreement.measure(self.project, progress=part(progress, 0, 0.6))
        for stored, document in self._documents(part(progress, 0.6, 1)):
            said = [_fields(document, at, files[stored.origin_id]) for at in range(len(document.sentences))]
            found.update(name for each in said for name in each)
            groups = {
                f"{name} {match_key(str(each[name]), self.project.language)}"
                for name in self.groups
                for each in said
                if each.get(name) not in (None, "")
            }
            if document.boundary != Boundary.NONE:  # also where only a part of it is finished
                groups.add(f"document {document.sentences[0].line}")
            self.positions.update(each.line for each in document.sentences)
            self.origins.add(stored.origin_id)
            yield Entry(
                document,
                [unit_id(each.line) for each in document.sentences],
                sorted(groups),
                [_stratum(each.get(self.stratify)) for each in said] if self.stratify else (),
                files[stored.origin_id],
            )
        if not self.positions:
            raise ValidationError(_("No sentence has gold in every chosen layer yet."))
        if unknown := [name for name in (*self.groups, self.stratify) if name and name not in found]:
            cause = _("No item has a field named “%(name)s”. They have: %(names)s.")
            raise ValidationError(cause % {"name": unknown[0], "names": ", ".join(sorted(found))})
        self._fill(facts, list(self.reading.layers), measured)

    def _fill(self, facts: Facts, layers: list[Layer], measured: dict[str, Any]) -> None:
        project = self.project
        facts.date, facts.guideline_version = timezone.localdate().isoformat(), project.guideline_version or None
        origins = models.Origin.objects.filter(pk__in=self.origins).order_by("id")
        facts.sources = [Origin(self.files[e.pk], e.sha256, e.address, e.version, e.licence) for e in origins]
        facts.carried = [name for name in self.reading.plan(FORMATS["jsonl"]).names if name not in self.reading.hidden]
        facts.cleaning = _cleaning(project, self.reading.report.left_out)
        if self.cut:
            facts.cleaning.append(Cleaning("Large plain-text files whose sentences were split apart", len(self.cut)))
        for layer in layers:
            if (own := measured.get(layer.name)) and own["items"]:
                facts.agreement[layer.name] = {name: Figure(**figure) for name, figure in own["measures"].items()}
            gold = layer.gold.filter(current=True).values_list("item__position", "how").iterator()
            facts.gold[layer.name] = dict(Counter(how for position, how in gold if position in self.positions))
        facts.annotators = _annotators(project, layers, self.positions)


def _file_names(project: Project) -> dict[int, str]:
    """People name their files after themselves."""
    people = _WORD.findall(" ".join(project.members.values_list("name", flat=True)))
    taken = {match_key(word) for word in people if len(word) > 2}
    return {
        key: f"source-{number}{Path(file).suffix}"
        if taken & set(map(match_key, _WORD.findall(Path(file).stem)))
        else file
        for number, (key, file) in enumerate(project.origins.order_by("id").values_list("id", "file"), 1)
    }


def _fields(document: Document, at: int, file: str) -> dict[str, Any]:
    return {FILE: file} | document.fields | document.sentences[at].markup.fields


def _stratum(value: Any) -> str:
    return "|".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _cleaning(project: Project, unfinished: int) -> list[Cleaning]:
    """The data card is in English, whoever makes it."""
    aside = project.sentences.exclude(aside__in=["", Sentence.KNOWN]).values_list("aside").annotate(Count("id"))
    steps = [
        (f"Sentences set aside by the lead: {why.replace('_', ' ')}", count) for why, count in aside.order_by("aside")
    ]
    steps += [
        ("Corrections to the text or its tokens", project.mends.filter(change__startswith='{"sentence":').count())
    ]
    steps += [("Sentences left out for lack of gold", unfinished)]
    return [Cleaning(step, count) for step, count in steps if count]


def _annotators(project: Project, layers: list[Layer], positions: set[int]) -> list[Annotator]:
    """Numbered by how much they did, which says nothing of their names."""
    answered = Assignment.objects.filter(
        item__task__in={each.task_id for each in layers},
        purpose=Assignment.Purpose.MAIN,
        state=Assignment.State.SUBMITTED,
    )
    decided = Gold.objects.filter(layer__in=layers, current=True, how=Gold.How.ADJUDICATED).exclude(decided_by=None)
    work = {
        "annotator": answered.values_list("member", "item__position"),
        "adjudicator": decided.values_list("decided_by", "item__position"),
    }
    people: dict[str, set[int]] = {role: set() for role in work}
    places: dict[int, array[int]] = defaultdict(lambda: array("q"))
    for role, rows in work.items():
        for member, position in rows.iterator(20_000):
            if position in positions:
                people[role].add(member)
                places[member].append(position)
    counts = {member: len(set(own)) for member, own in places.items()}
    return [
        Annotator(number, [role for role, own in people.items() if member in own], count)
        for number, (member, count) in enumerate(sorted(counts.items(), key=lambda each: (-each[1], each[0])), 1)
    ]
