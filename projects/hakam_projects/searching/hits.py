"""Finds words and labels in the gold or in one's own work, as a concordance."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from hakam_corpus import concordance, searching
from hakam_projects.annotation import blindness, items, leases
from hakam_projects.annotation.models import Item, Key
from hakam_projects.projects import corpus
from hakam_projects.projects.access import unsealed
from hakam_projects.projects.models import Layer, Member
from hakam_projects.searching import indexing
from hakam_projects.searching.models import GOLD, Entry

PAGE = 50  # items, or fewer once they hold this many hits
MOST_IN_ITEM = 200
CAUGHT_UP = 50  # items that a request indexes itself


def layers_for(member: Member) -> QuerySet[Layer]:
    layers = member.project.layers.select_related("task")
    return layers if member.may_adjudicate else layers.filter(task__in=leases.open_tasks(member))


class SearchForm(forms.Form):
    words = forms.CharField(label=_("Words"), required=False, max_length=200, widget=forms.SearchInput({"dir": "auto"}))
    layer: forms.ModelChoiceField = forms.ModelChoiceField(
        None, to_field_name="name", label=_("Layer"), required=False, empty_label=_("The one that fits")
    )
    label = forms.CharField(
        label=_("Label, tag or lemma"),
        required=False,
        max_length=500,
        widget=forms.TextInput({"list": "labels", "dir": "auto"}),
    )
    within = forms.ChoiceField(
        label=_("In"), required=False, choices=[("gold", _("The gold")), ("own", _("My answers"))]
    )
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62, widget=forms.HiddenInput)

    def __init__(self, data: Mapping[str, Any], layers: QuerySet[Layer]) -> None:
        super().__init__(data)
        self.layers = self.fields["layer"].queryset = layers  # type: ignore[attr-defined]

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.layers:
            raise ValidationError(_("No task is open to you yet."))
        if not self.errors:
            given["layer"] = given["layer"] or likeliest(list(self.layers), given["label"])


def likeliest(layers: Sequence[Layer], label: str) -> Layer:
    """Where to search when no layer is named: in the first that lists the label, or else the first of all."""
    return next((each for each in layers if label.casefold() in map(str.casefold, each.scheme().labels)), layers[0])


def gold_entries(member: Member | None, layer: Layer) -> QuerySet[Entry]:
    """No member stands for the command line, which sees everything."""
    entries = layer.entries.filter(owner=GOLD)
    if member and not member.may_adjudicate:
        entries = entries.filter(item__state=Item.State.GOLD)
    if member and member.annotator:  # the corpus may hold the very text of a test item or a check
        secret = layer.task.keys.filter(use__in=[Key.Use.CHECK, Key.Use.TEST], from_gold=False)
        sentences = layer.project.sentences
        known = sentences.filter(position__in=secret.values("item__position")).values("fingerprint")
        entries = entries.exclude(position__in=sentences.filter(fingerprint__in=known).values("position"))
    return entries.filter(blindness.visible(member, "item")) if member else entries


def find(
    member: Member | None, layer: Layer, words: str = "", label: str = "", within: str = "", after: int | None = None
) -> dict[str, Any]:
    """Own work comes in the order given. Nothing is said of items that the person can still answer."""
    indexing.catch_up(layer.task, CAUGHT_UP)
    own = member if within == "own" else None
    query = searching.Query.of(words, label, layer.scheme(), layer.project.language)
    entries = layer.entries.filter(unsealed(own), owner=own.pk) if own else gold_entries(member, layer)
    if end := None if own else corpus.reach(layer.project, after or 0):
        entries = entries.filter(position__lte=end)
    for part in query.parts:
        entries = entries.filter(terms__contains=part)
    entries = entries.filter(terms__regex=query.pattern, position__gt=after or 0).order_by("position")
    rows = list(entries.values_list("item", "position", "terms")[: PAGE + 1]) if query.parts else []
    places: list[tuple[int, str, int, int]] = []
    taken = 0
    while taken < min(len(rows), PAGE) and len(places) < PAGE:
        item, _position, terms = rows[taken]
        places += [(item, terms, *hit) for hit in islice(query.hits(terms), MOST_IN_ITEM)]
        taken += 1
    found = lines(places)
    if own:
        assignments = {item: position for item, position, _terms in rows}
        for hit in found:
            hit["assignment"] = assignments.get(hit.pop("item"))
            hit["name"] = ""  # it could tell a hidden check from the rest
    elif member:
        blindness.saw_items(member, {each[0] for each in places})
    return {
        "layer": layer.name,
        "hits": found,
        "after": rows[taken - 1][1] if taken < len(rows) else end,
        "complete": not indexing.behind(layer.task).filter(pending=False).values("id").first(),
    }


def lines(places: Sequence[tuple[int, str, int, int]]) -> list[dict[str, Any]]:
    """Each place is an item, its terms, and the indexes of a first and a last word."""
    texts = {
        row[0]: row[1:]
        for row in Item.objects.filter(pk__in={each[0] for each in places}).values_list("id", "sentence", "document")
    }
    passages = dict(zip(texts, items.passages(list(texts.values())), strict=True))
    split = {terms: terms.split("\n")[1:] for terms in {each[1] for each in places}}
    found = []
    for item, terms, first, last in places:
        text = passages.get(item)
        if text and last < len(text.words.forms) == len(split[terms]):  # or else it has just been mended
            extent = (text.words.starts[first], text.words.ends[last])
            said = {"item": item, "name": text.name, "extent": extent, "labels": searching.labels(split[terms][first])}
            found.append(said | concordance.line(text.text, extent)._asdict())
    return found
