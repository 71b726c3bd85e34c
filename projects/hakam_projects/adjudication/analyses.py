"""The most frequent analysis of each word in the gold, for tasks that suggest it."""

from collections import Counter, defaultdict
from itertools import islice

from django.db import transaction

from hakam_corpus.spelling import match_key
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Analysis
from hakam_projects.database import insert
from hakam_projects.jobs.progress import Progress
from hakam_projects.projects.models import Layer, Task

LONGEST_KEY = 200


def analyses_job(project_id: int, progress: Progress) -> None:
    for layer in Layer.objects.filter(project=project_id, task__suggestions=Task.Suggestions.FREQUENT).select_related(
        "project"
    ):
        if layer.scheme().kind.by_form:
            _count(layer)


def _count(layer: Layer) -> None:
    kind = layer.scheme().kind
    seen: Counter[tuple[str, str | None]] = Counter()
    gold = (
        layer.gold.filter(current=True, item__sealed=False)
        .values_list("item__sentence", "item__document", "value")
        .iterator()
    )
    while batch := list(islice(gold, 2000)):
        for text, row in zip(items.passages([row[:2] for row in batch]), batch, strict=True):
            claims = kind.claims(row[2])
            seen.update(
                (form, claims[word])
                for word, form in zip(text.words.keys, text.words.forms, strict=True)
                if word in claims
            )
    by_key: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, claim), count in seen.items():
        by_key[match_key(form, layer.project.language)][claim or ""] += count
    best = ((key, counts.most_common(1)[0][0]) for key, counts in by_key.items() if len(key) <= LONGEST_KEY)
    with transaction.atomic():
        if Layer.objects.select_for_update(no_key=True).filter(pk=layer.pk).values_list("id"):
            Analysis.objects.filter(layer=layer).delete()
            insert(Analysis, ["key", "claim"], (row for row in best if row[1]), layer=layer)
