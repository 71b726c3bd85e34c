"""The items behind a cell of the confusion matrix."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from hakam_corpus.document import Passage
from hakam_corpus.kinds.base import Kind, label_name
from hakam_projects.annotation import answers, blindness, items
from hakam_projects.annotation.models import Assignment
from hakam_projects.projects.access import unsealed
from hakam_projects.projects.models import Layer, Member
from hakam_projects.quality import agreement
from hakam_projects.quality.selection import Selection

PAGE = 25
MOST_PLACES = 5  # in one item
CONTEXT = 80  # characters on each side


def cell(member: Member, layer: Layer, query: QueryDict) -> dict[str, Any]:
    """Who said what is for leads, since adjudicators decide without knowing. Having looked, nobody is blind."""
    labels = [query.get("first") or None, query.get("second") or None]
    selection = Selection.checked(query, member.project)
    cells = agreement.stored(member.project, selection).examples.get(layer.name, [])
    count, keys = next((each[2:] for each in cells if each[:2] in (labels, labels[::-1])), (0, []))
    page = Paginator(keys[::-1], PAGE).get_page(query.get("page"))
    held = member.assignments.filter(state=Assignment.State.HELD).values("item")
    shown = list(
        layer.task.items.filter(unsealed(member, ""), pk__in=page.object_list)
        .exclude(pk__in=held)
        .order_by("-position")
    )
    blindness.saw_items(member, [item.pk for item in shown])
    given: dict[int, dict[str, Any]] = defaultdict(dict)
    latest = (
        answers.submitted().filter(selection.purpose(), assignment__item__in=shown).order_by("assignment__member__name")
    )
    for key, name, answer in latest.values_list("assignment__item", "assignment__member__name", "answer"):
        if layer.name in answer:
            given[key][name] = answer[layer.name]
    texts, kind = items.texts_of(shown), layer.scheme().kind
    listed = [
        {
            "id": item.pk,
            "name": text.name,
            "state": item.state,
            "places": _places(kind, text, given[item.pk], labels, named=member.may_lead),
        }
        for item, text in zip(shown, texts, strict=True)
    ]
    return {"count": count, "next_page": page.next_page_number() if page.has_next() else None, "items": listed}


def _places(kind: Kind, text: Passage, values: dict[str, Any], labels: list[Any], *, named: bool) -> list[Any]:
    said = {name: kind.labelling(value) for name, value in values.items()}
    found = []
    for position in dict.fromkeys(position for each in said.values() for position in each):
        votes = {name: label_name(each.get(position)) for name, each in said.items() if kind.sparse or position in each}
        if all(list(votes.values()).count(label) >= labels.count(label) for label in labels):
            start, end = kind.extent(position, text) or (0, 0)
            after = 4 * CONTEXT if start == end else CONTEXT
            listed = [{"annotator": name if named else None, "label": label} for name, label in votes.items()]
            found.append({
                "before": "…" * (start > CONTEXT) + text.text[max(start - CONTEXT, 0) : start],
                "text": text.text[start:end],
                "after": text.text[end : end + after] + "…" * (end + after < len(text.text)),
                "labels": listed if named else sorted(listed, key=str),
            })  # fmt: skip
    return found[:MOST_PLACES]
