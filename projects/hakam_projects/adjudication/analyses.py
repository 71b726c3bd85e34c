"""The most frequent analysis of each word in the gold, for tasks that suggest it."""

from collections import Counter, defaultdict

from django.db import transaction

from hakam_corpus.progress import Progress, along, steps
from hakam_corpus.spelling import match_key
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Analysis
from hakam_projects.bulk import insert
from hakam_projects.database import chunks
from hakam_projects.projects.models import Layer, Task

LONGEST_KEY = 200


def analyses_job(project_id: int, progress: Progress) -> None:
    layers = Layer.objects.filter(project=project_id, task__suggestions=Task.Suggestions.FREQUENT)
    for layer, step in steps(progress, (each for each in layers if each.scheme().kind.by_form)):
        _count(layer, step)


def _count(layer: Layer, progress: Progress) -> None:
    kind = layer.scheme().kind
    seen: Counter[tuple[str, str | None]] = Counter()
    gold = layer.gold.filter(current=True, item__sealed=False).values_list("item__sentence", "item__document", "value")
    for batch in chunks(along(progress, gold.iterator(), gold.count())):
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
