"""A study's stored results, as its page and the API give them."""

from math import ceil
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import get_language

from hakam_corpus.spelling import match_key
from hakam_projects.jobs.models import Job
from hakam_projects.jobs.queue import announce, busy, enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Layer, Project, Sentence
from hakam_projects.quality import progress
from hakam_projects.ranking import designs
from hakam_projects.ranking.models import Design, Ranking

PAGE = 50
JOBS = (*progress.COUNTING, "ranking")  # those that lead to new scores
_FIGURES = ("part", "rank", "score", "se", "low", "high", "best_count", "worst_count", "appearances")


def ask(project: Project, **changes: Any) -> None:
    """Change settings, and score again. Someone is waiting, so the job does not rest first."""
    designs.request(project, **changes)
    job = enqueue("ranking", project.pk)
    Job.objects.filter(pk=job).update(language=get_language())  # it may have been waiting for someone else
    if Job.objects.filter(pk=job, state=Job.State.QUEUED, due_at__gt=timezone.now()).update(due_at=timezone.now()):
        announce(job)


def refreshing(project: Project) -> bool:
    return busy(project.pk, *JOBS)


def failure(project: Project) -> str:
    last = Job.objects.filter(kind="ranking", subject=project.pk).order_by("-id").first()
    return last.problem if last else ""


def stored(project: Project) -> dict[Layer, Ranking | None]:
    found = {each.layer_id: each for each in Ranking.objects.filter(layer__project=project).defer("table")}
    return {layer: found.get(layer.pk) for layer in project.layers.all()}


def counts(project: Project) -> dict[str, int]:
    found = progress.stored(project).progress
    given, awaited = found["annotations"], found["awaited"]
    return {"tuples": found["items"], "judgments": given, "awaited": awaited, "planned": given + awaited}


def appearances_for(design: Design, ranking: Ranking, awaited: int) -> int | None:
    """The setting that would bring the judgments which the target needs, if the design as it is will not."""
    needed, figures = ranking.figures["reliability"]["needed"]["value"], design.figures
    if not needed or needed <= awaited or not figures:
        return None
    each_tuple = 1 + (design.task.overlap - 1) * design.task.overlap_share
    more = ceil((needed - awaited) / each_tuple * design.tuple_size / figures["units"])
    return min(int(figures["fewest"]) + more, 1000)


def rows(project: Project, ranking: Ranking, q: str = "", after: int = 0) -> tuple[list[dict[str, Any]], int | None]:
    """A page of the items whose id or text has `q`, and what `after` is for the next."""
    found = ranking.scores.filter(place__gt=after).select_related("unit").order_by("place")
    if q := q.strip():
        alike = Q(key__contains=match_key(q, project.language)) | Q(key__contains=match_key(q))
        spoken = Sentence.objects.filter(alike, document=OuterRef("unit__document"))
        found = found.filter(Q(unit__name__icontains=q) | Q(Exists(spoken)))
    shown = list(found[: PAGE + 1])
    texts = corpus.documents([each.unit.document_id for each in shown if each.unit.document_id])
    listed = [
        {
            "item_id": each.unit.name,
            "text": texts[each.unit.document_id][0].text if each.unit.document_id else "",
            "group": each.unit.group,
        }
        | {name: getattr(each, name) for name in _FIGURES}
        for each in shown[:PAGE]
    ]
    return listed, shown[PAGE - 1].place if len(shown) > PAGE else None
