"""The same words in the same context with different gold, since people can agree and still be wrong."""

from array import array
from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus import searching
from hakam_corpus.document import Shape
from hakam_corpus.progress import Progress, along, part, silent
from hakam_projects.annotation import blindness
from hakam_projects.projects.models import Layer, Member
from hakam_projects.searching import hits, indexing
from hakam_projects.searching.models import GOLD, Survey

MOST_KEPT = 500  # variations
MOST_PLACES = 6  # of each labelling
PAGE = 5
MOST_IRREGULAR = 50


def _whole(layer: Layer) -> bool:
    return layer.scheme().kind.shape is Shape.FIELD


def survey(layer: Layer, progress: Progress = silent) -> None:
    indexing.catch_up(layer.task, progress=part(progress, 0, 0.3))
    owners, entries = array("q"), layer.entries.filter(owner=GOLD).order_by("position").values_list("item", "terms")

    def texts() -> Iterator[str]:
        for item, terms in along(part(progress, 0.3, 0.9), entries.iterator(), entries.count()):
            owners.append(item)
            yield terms

    count, found = searching.variations(texts(), MOST_KEPT, whole=_whole(layer))
    kept = [
        [[len(places), [(owners[text], word) for text, word in places[:MOST_PLACES]]] for places in groups.values()]
        for groups in found
    ]
    made = {"variations": kept, "count": count, "made_at": timezone.now()}
    Survey.objects.update_or_create(layer=layer, defaults=made)


def consistency_job(layer_id: int, progress: Progress) -> None:
    if layer := Layer.objects.filter(pk=layer_id, project__deleted=False).first():
        survey(layer, progress)


def report(member: Member | None, layer: Layer, page: int = 1) -> dict[str, Any]:
    """The stored variations, as the gold has them now. Counts, which include what may be hidden, are for leads."""
    stored, counted = (
        Survey.objects.filter(layer=layer).first(),
        not member or (member.may_lead and not member.annotator),
    )
    chosen = stored.variations[(page - 1) * PAGE : page * PAGE] if stored else []
    wanted = {item for groups in chosen for _count, places in groups for item, _word in places}
    entries = hits.gold_entries(member, layer)
    terms, whole = dict(entries.filter(item__in=wanted).values_list("item", "terms")), _whole(layer)
    variations = []
    for groups in chosen:
        places = [
            (item, terms[item], word, terms[item].count("\n") - 1 if whole else word)
            for _count, own in sorted(groups, key=lambda group: group[0])
            for item, word in own
            if item in terms and word < terms[item].count("\n")
        ]
        if len({text.split("\n")[1 + word].partition("\t")[2] for _item, text, word, _last in places}) > 1:
            count = sum(count for count, _own in groups) if counted else len(places)
            variations.append({"count": count, "hits": hits.lines(places)})
    odd = entries.exclude(irregular="").order_by("position").values_list("item", "terms", "irregular")
    listed = list(odd[:MOST_IRREGULAR]) if page == 1 else []
    what = {item: [_(each) for each in names.split("\n")] for item, _terms, names in listed}
    irregular = hits.lines([(item, text, 0, text.count("\n") - 1) for item, text, _names in listed])
    if member:
        blindness.saw_items(member, {*terms, *what})
    return {
        "count": stored.count if stored and counted else None,
        "variations": variations,
        "next_page": page + 1 if stored and page * PAGE < len(stored.variations) else None,
        "irregular": [each | {"labels": what[each["item"]]} for each in irregular],
        "irregular_count": odd.count(),
        "made_at": stored and stored.made_at,
    }
