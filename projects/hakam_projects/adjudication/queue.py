"""The queue of disputes: what waits for an adjudicator, in which order, and who holds what."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds.base import DIFFERENCES
from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.holds import held_elsewhere, hold
from hakam_projects.adjudication.listing import listed
from hakam_projects.adjudication.models import Dispute
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.projects.access import check_seal
from hakam_projects.projects.models import Layer, Member, Project

WINDOW = 5000  # points; a request counts, and looks for patterns, among the first so many
MOST_COUNTED = 1000  # items, beside the editor
KINDS = {**{name: _(title) for name, title in DIFFERENCES.items()}, Dispute.REVIEW: _("Only to check")}
ORDERS = {
    "position": _("Corpus order"),
    "frequency": _("Commonest pattern first"),
    "certainty": _("Least certain first"),
}


class QueueForm(forms.Form):
    layer: forms.ModelChoiceField = forms.ModelChoiceField(
        None, to_field_name="name", label=_("Layer"), required=False, empty_label=_("Any")
    )
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices=[("", _("Any")), *KINDS.items()])
    first = forms.CharField(label=_("One says"), required=False, max_length=1000)
    second = forms.CharField(label=_("Another says"), required=False, max_length=1000)
    annotator: forms.ModelChoiceField = forms.ModelChoiceField(
        None, to_field_name="name", label=_("Annotator"), required=False, empty_label=_("Any")
    )
    document = forms.CharField(label=_("Document or file"), required=False, max_length=200)
    status = forms.ChoiceField(label=_("State"), required=False, choices=Dispute.Status.choices)
    order = forms.ChoiceField(label=_("Order"), required=False, choices=ORDERS.items())

    def __init__(self, data: Mapping[str, Any], project: Project) -> None:
        super().__init__(data)
        self.fields["layer"].queryset = project.layers.all()  # type: ignore[attr-defined]
        answering = Exists(Assignment.objects.filter(member=OuterRef("pk")))
        self.fields["annotator"].queryset = project.members.filter(answering).order_by("name")  # type: ignore[attr-defined]


def admit(member: Member, item: Item) -> None:
    check_seal(member, item.sealed)
    barring = Q(state=Assignment.State.HELD)
    if not member.project.self_adjudication:
        barring |= Q(state=Assignment.State.SUBMITTED, purpose=Assignment.Purpose.MAIN)
    if member.assignments.filter(barring, item=item).exists():
        raise PermissionDenied(_("You annotate this item yourself, so someone else must adjudicate it."))


class Waiting(NamedTuple):
    id: int
    item: int
    pattern: int
    layer: int | None
    kind: str
    labels: str


def commonest(patterns: Iterable[int], limit: int) -> list[tuple[int, int]]:
    """With their counts. Ties keep their order, and the points that have no pattern come last."""
    return sorted(Counter(patterns).most_common(limit + 1), key=lambda each: not each[0])[:limit]


@dataclass
class Queue:
    """The points that one person may settle, narrowed and ordered as they chose."""

    member: Member
    layer: Layer | None = None
    kind: str = ""
    first: str = ""
    second: str = ""
    annotator: Member | None = None
    document: str = ""
    status: str = ""
    order: str = ""

    @classmethod
    def checked(cls, member: Member, given: Mapping[str, Any]) -> "Queue":
        form = QueueForm(given, member.project)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return cls(member, **form.cleaned_data)

    def points(self, status: str = "") -> QuerySet[Dispute]:
        found = Dispute.objects.filter(
            project=self.member.project_id, status=status or self.status or Dispute.Status.WAITING
        ).exclude(item__in=self.member.assignments.filter(state=Assignment.State.HELD).values("item"))
        if not self.member.may_lead:
            found = found.exclude(item__in=Item.objects.filter(task__project=self.member.project_id, sealed=True))
        if not self.member.project.self_adjudication:
            found = found.exclude(authors__contains=listed([self.member.pk]))
        found = found.filter(**{name: value for name in ("layer", "kind") if (value := getattr(self, name))})
        for label in filter(None, (self.first, self.second)):
            found = found.filter(labels__contains=listed([label]))
        if self.annotator:
            found = found.filter(authors__contains=listed([self.annotator.pk]))
        if self.document:
            found = found.filter(names__contains=listed([self.document])[:-1])
        return found

    def ordered(self) -> QuerySet[Dispute]:
        return self.points().order_by(*["certainty"] * (self.order == "certainty"), "position")

    def waiting(self) -> int:
        """How many items, counted up to `MOST_COUNTED`."""
        return self.points().values("position", "item").order_by("position").distinct()[:MOST_COUNTED].count()

    def window(self, *, whole: bool = False) -> list[Waiting]:
        """The first points. A filter that few points pass reads them all, so a request should do this only once."""
        return list(map(Waiting._make, self.ordered().values_list(*Waiting._fields)[: None if whole else WINDOW]))

    def counts(self, window: Sequence[Waiting]) -> dict[str, Any]:
        names = dict(self.member.project.layers.values_list("id", "name"))
        layers, kinds, labels = Counter[str](), Counter[str](), Counter[tuple[str, ...]]()
        for (layer, kind, competing), count in Counter(map(attrgetter("layer", "kind", "labels"), window)).items():
            kinds[kind] += count
            if layer in names:
                layers[names[layer]] += count
                labels[tuple(competing.strip("\n").split("\n"))] += count
        aside = (Dispute.Status.DEFERRED, Dispute.Status.RETURNED)
        return {
            "items": len({each.item for each in window}),
            "points": len(window),
            "more": len(window) == WINDOW,
            "layers": dict(layers.most_common()),
            "kinds": dict(kinds.most_common()),
            "pairs": [{"labels": pair, "count": n} for pair, n in labels.most_common() if len(pair) == 2][:10],
            **{each.value: self.points(each).values("item").distinct().count() for each in aside},
        }

    def take(self, after: int | None = None) -> Item | None:
        """Hold the next item that nobody else holds. `after` is one that is on screen, and stays held."""
        for task in self.member.project.tasks.all():
            if task.items.filter(pending=True).exists():
                consensus.settle_batch(task, 100)
        for key in self._candidates(after):
            if hold(self.member, key):
                self.member.holds.exclude(item__in=[key, after or 0]).delete()
                return Item.objects.select_related("task").get(pk=key)
        return None

    def _candidates(self, after: int | None) -> Iterator[int]:
        """Someone else may take the first at the same moment, and then it is no longer free."""
        free = self.ordered().exclude(
            Q(item=after or 0) | Exists(held_elsewhere(self.member).filter(item=OuterRef("item")))
        )
        parts: Iterable[QuerySet[Dispute]] = [free]
        if self.order == "frequency":
            patterns = self.ordered().values_list("pattern", flat=True)[:WINDOW]
            parts = chain((free.filter(pattern=key) for key, _count in commonest(patterns, 20) if key), parts)
        elif self.order != "certainty" and after:
            parts = [free.filter(position__gte=Item.objects.filter(pk=after).values("position")), free]
        for part in parts:
            while key := part.values_list("item", flat=True).first():
                yield key

    def held_by_others(self) -> int:
        return (
            self.points().filter(item__in=held_elsewhere(self.member).values("item")).values("item").distinct().count()
        )
