"""Which answers a measurement is about."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any, Self
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.projects.models import Project, Task


class SelectionForm(forms.Form):
    annotator = forms.MultipleChoiceField(
        label=_("Annotators"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick one for the items that they answered, or several for their answers alone."),
    )
    document = forms.CharField(label=_("Document or file, by the start of its name"), required=False, max_length=200)
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))
    version = forms.IntegerField(label=_("Version of the guidelines"), required=False, min_value=0, max_value=10**6)
    round = forms.IntegerField(label=_("Pilot round"), required=False, min_value=1, max_value=10_000)

    def __init__(self, data: Mapping[str, Any], project: Project) -> None:
        super().__init__(data)
        people = project.members.filter(
            Q(annotator=True) | Q(lead=False, adjudicator=False) | Q(name__in=self["annotator"].data or [])
        )
        self.fields["annotator"].choices = people.order_by("name").values_list("name", "name")  # type: ignore[attr-defined]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("The period ends before it begins."))


@dataclass(frozen=True)
class Selection:
    annotator: tuple[str, ...] = ()
    document: str = ""
    since: date | None = None
    until: date | None = None
    version: int | None = None
    round: int | None = None

    @classmethod
    def checked(cls, given: Mapping[str, Any], project: Project) -> Self:
        form = SelectionForm(given, project)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        form.cleaned_data["annotator"] = tuple(sorted(set(form.cleaned_data["annotator"])))
        return cls(**form.cleaned_data)

    @classmethod
    def parsed(cls, query: str) -> Self:
        given = QueryDict(query)
        since, until = (date.fromisoformat(str(given[name])) if name in given else None for name in ("since", "until"))
        version, round = (int(str(given[name])) if name in given else None for name in ("version", "round"))
        return cls(tuple(given.getlist("annotator")), given.get("document", ""), since, until, version, round)

    def __str__(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value or value == 0}, doseq=True)

    def items(self, task: Task) -> QuerySet[Item]:
        project, found = task.project, task.items.exclude(state=Item.State.ASIDE)
        found = found.filter(rounds__number=self.round) if self.round else found.filter(version__gte=1)
        documents = project.documents.filter(
            Q(name__startswith=self.document) | Q(origin__file__startswith=self.document)
        )
        named = project.sentences.filter(Q(name__startswith=self.document) | Q(document__in=documents))
        return found.filter(position__in=named.values("position")) if self.document else found

    def purpose(self) -> Q:
        purpose = Assignment.Purpose.PILOT if self.round else Assignment.Purpose.MAIN
        return Q(assignment__purpose=purpose, assignment__round=self.round or 0)

    def annotations(self) -> Q:
        return self.purpose() & (Q() if self.version is None else Q(guideline_version=self.version))

    def answers(self, given: dict[str, Any]) -> dict[str, Any]:
        """Those of an item's answers, by name, that count."""
        if len(self.annotator) > 1:
            return {name: answer for name, answer in given.items() if name in self.annotator}
        return given if not self.annotator or self.annotator[0] in given else {}

    def covers(self, moment: datetime) -> bool:
        if not (self.since or self.until):
            return True
        return (self.since or date.min) <= timezone.localdate(moment) <= (self.until or date.max)


EVERYTHING = Selection()
