"""What a lead may give annotators besides the text: another task's gold to read, and suggestions to accept."""

from typing import Any

from django.db.models import Q

from hakam_corpus.comparison import marks
from hakam_corpus.document import Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import Scheme
from hakam_corpus.spelling import match_key
from hakam_projects.annotation import blindness, items
from hakam_projects.annotation.models import Analysis, Assignment, Item, Suggestion
from hakam_projects.projects.access import unsealed
from hakam_projects.projects.models import Member, Task


def context(member: Member, task: Task, item_id: int, text: Passage) -> dict[str, list[dict[str, Any]]]:
    """The gold of the layers that the task shows, as marks on this item's text."""
    if not task.shows:
        return {}
    own = Item.objects.values_list("sentence", "document", "sentence__document", "sentence__start").get(pk=item_id)
    sentence, document, within, start = own
    # Two queries, since each half of an OR over a join would scan the task.
    places = (
        [Q(sentence=sentence), Q(document=within)]
        if sentence
        else [Q(document=document), Q(sentence__document=document)]
    )
    columns = ("id", "sentence", "document", "sentence__start", "gold__layer", "gold__value")
    golden = Item.objects.filter(unsealed(member, ""), gold__layer__in=task.shows, gold__current=True).order_by(
        "position"
    )
    rows = [row for place in places for row in golden.filter(place).values_list(*columns)]
    schemes = {layer.pk: layer.scheme() for layer in member.project.layers.filter(pk__in=task.shows)}
    # A hidden check from a file has its other layers' answers as keys, and would stand out without them.
    keyed = Item.objects.filter(state=Item.State.ASIDE, key__isnull=False).order_by("position")
    for place in places if task.check_rate and not rows else ():
        for *item, answer in keyed.filter(place).values_list(*columns[:4], "key__answer"):
            rows += [(*item, key, answer[each.name]) for key, each in schemes.items() if each.name in answer]
    found: dict[str, list[dict[str, Any]]] = {scheme.name: [] for scheme in schemes.values()}
    for (*_ids, other_start, layer, value), other in zip(rows, items.passages([row[1:3] for row in rows]), strict=True):
        scheme, shift = schemes[layer], (other_start or 0) - (start or 0)
        for mark in marks(scheme.kind.claims(value), other, scheme):
            extent = mark["extent"] and [offset + shift for offset in mark["extent"]]
            if not extent or (extent[0] >= 0 and extent[1] <= len(text.text)):
                found[scheme.name].append(mark | {"extent": extent})
    blindness.saw_items(member, {row[0] for row in rows})
    return found


def suggest(member: Member, task: Task, assignment_id: int, item_id: int, text: Passage) -> dict[str, Any]:
    """The suggestion for an item. The assignment remembers it, so that its answer counts as assisted."""
    if not task.suggestions:
        return {}
    layers = list(task.layers.all())
    if task.suggestions == Task.Suggestions.IMPORTED:
        given = Suggestion.objects.filter(item=item_id).values_list("answer", flat=True).first() or {}
    else:
        keys = [match_key(form, member.project.language) for form in text.words.forms]
        analyses = Analysis.objects.filter(layer__in=layers, key__in=set(keys))
        usual = {(layer, key): claim for layer, key, claim in analyses.values_list("layer", "key", "claim")}
        given = {
            layer.name: {
                word: usual[layer.pk, key]
                for word, key in zip(text.words.keys, keys, strict=True)
                if (layer.pk, key) in usual
            }
            for layer in layers
        }
    suggestion = {
        layer.name: value for layer in layers if (value := _fitting(given.get(layer.name), text, layer.scheme()))
    }
    if suggestion:
        Assignment.objects.filter(pk=assignment_id).update(suggestion=suggestion)
    return suggestion


def _fitting(value: Any, text: Passage, scheme: Scheme) -> Any:
    """Labels and text may have been mended since a suggestion was made."""
    try:
        return scheme.kind.validate(value, text, scheme) if value else None
    except AnswerError:
        return None


def accepted(answer: dict[str, Any], suggestion: dict[str, Any], schemes: list[Scheme]) -> dict[str, Any]:
    """The part of the answer that was suggested."""
    found = {}
    for scheme in (each for each in schemes if each.name in suggestion):
        given, offered = scheme.kind.aligned([answer[scheme.name], suggestion[scheme.name]])
        found[scheme.name] = scheme.kind.rebuild(
            {at: claim for at, claim in given.items() if claim and offered.get(at) == claim}, scheme
        )
    return found
