"""A decision names its point and pattern by hashes that include its layer's id. These follow the layer to a new id.

Each is worked out with the old id first, and replaced only if that gives what is stored.
"""

from collections import defaultdict
from collections.abc import Iterator

from hakam_corpus import patterns
from hakam_corpus.comparison import compare
from hakam_projects.adjudication import evidence
from hakam_projects.adjudication.listing import pattern_key
from hakam_projects.adjudication.models import Batch, Decision
from hakam_projects.database import chunks, query
from hakam_projects.projects.models import Layer


def follow(layer: Layer, old: int) -> None:
    keys = dict(_patterns(layer, old))
    for items in chunks(layer.decisions.values_list("item", flat=True).distinct()):
        places = dict(_places(layer, old, items))
        for key, digest, pattern in layer.decisions.filter(item__in=items).values_list("id", "digest", "pattern"):
            values = [places.get(digest, digest), keys.get(pattern, pattern), key]
            query(f"UPDATE {Decision._meta.db_table} SET digest = %s, pattern = %s WHERE id = %s", values)
    for batch in Batch.objects.filter(member__project=layer.project_id):
        if batch.pattern in keys:
            Batch.objects.filter(pk=batch.pk).update(pattern=keys[batch.pattern])


def _patterns(layer: Layer, old: int) -> Iterator[tuple[int, int]]:
    earlier: dict[int, set[str]] = defaultdict(set)  # by item: an earlier decision competes, but has no vote
    rows = layer.decisions.order_by("id").values_list("item", "pattern", "extent", "words", "votes", "side")
    for item, stored, extent, words, votes, side in rows.iterator():
        spelled = patterns.word_key(words, layer.project.language) if extent else ""
        voted = {each for each, _people in votes}
        for extra in [(), *([each] for each in (side, patterns.NOTHING, *earlier[item]))]:
            pattern = patterns.Pattern(None, spelled, [], sorted(voted.union(extra)), "", [])
            if pattern_key(old, pattern) == stored:
                yield stored, pattern_key(layer.pk, pattern)
                break
        earlier[item].add(side)


def _places(layer: Layer, old: int, items: list[int]) -> Iterator[tuple[int, int]]:
    scheme = layer.scheme()
    for found in evidence.gather(items).values():
        values, earlier = list(found.values(layer.name).values()), found.earlier(layer.pk)
        for given in filter(None, [values, earlier and [*values, *earlier]]):
            for point in compare(given, scheme).points:
                yield evidence.place(old, point), evidence.place(layer.pk, point)
