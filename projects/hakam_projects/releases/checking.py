"""Checks a project's text for what nobody should pay to annotate, and sets aside what the lead chooses."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hakam_corpus.document import Boundary
from hakam_corpus.errors import InputError
from hakam_corpus.progress import Progress, along, part, silent
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.bulk import insert
from hakam_projects.database import chunks
from hakam_projects.jobs.queue import busy, enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Project, Sentence, Task
from hakam_projects.releases import quoting, sealing
from hakam_projects.releases.models import CorpusCheck, Finding

PAGE = 50
PROBLEMS = {
    "duplicate": _("Duplicates"),
    "near_duplicate": _("Near-duplicates"),
    "empty": _("Empty"),
    "invisible": _("With invisible characters"),
    "other_script": _("In another script"),
}


def _texts(project: Project, sentences: QuerySet[Sentence]) -> Iterator[tuple[int, int, str]]:
    """First position, last position and text. Where a task takes documents whole, they are checked whole."""
    whole = project.tasks.exclude(size=Task.Size.SENTENCE).exists()
    rows = sentences.order_by("position").values_list("position", "document", "document__boundary", "before", "text")
    for _unit, group in groupby(
        rows.iterator(5000), lambda row: row[1] if whole and row[2] != Boundary.NONE else -row[0]
    ):
        own = list(group)
        yield own[0][0], own[-1][0], "".join([row[3] + row[4] for row in own])[len(own[0][3]) :]


def refuse_study(project: Project) -> None:
    if project.ranks:
        raise ValidationError(_("A best-worst study has no corpus check or releases. Download its scores."))


def request(project: Project, **options: Any) -> None:
    refuse_study(project)
    CorpusCheck.objects.update_or_create(project=project, defaults={"options": options})
    enqueue("corpus check", project.pk)


def check(project: Project, progress: Progress = silent) -> None:
    """What is already set aside is left out, and keeps its finding."""
    from hakam_corpus.releasing import check_corpus

    refuse_study(project)
    stored, last = CorpusCheck.objects.get_or_create(project=project)[0], {}

    def texts() -> Iterator[tuple[int, str]]:
        kept = project.sentences.filter(aside="")
        for first, end, text in along(part(progress, 0, 0.4), _texts(project, kept), kept.count()):
            last[first] = end
            yield first, text

    try:
        found = check_corpus(texts(), language=project.language, progress=part(progress, 0.4, 0.9), **stored.options)
    except InputError as error:
        CorpusCheck.objects.filter(pk=stored.pk).update(error=str(error))
        return
    with transaction.atomic():
        corpus.lock(project)
        project.findings.exclude(_aside(project)).delete()
        aside = set(project.findings.values_list("position", flat=True))
        rows = (
            (each.problem.value, each.id, last[int(each.id)], each.other, each.detail)
            for each in found.findings
            if each.id not in aside
        )
        insert(Finding, ["problem", "position", "last", "other", "detail"], rows, project=project)
        result = {"items": found.items, "script": found.script, "apostrophes": found.apostrophes}
        CorpusCheck.objects.filter(pk=stored.pk).update(result=result, error="", made_at=timezone.now())
        _recount(project)


def check_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        check(project, progress)


def _aside(project: Project) -> Exists:
    return Exists(project.sentences.filter(position=OuterRef("position")).exclude(aside=""))


def counts(project: Project) -> dict[str, dict[str, int]]:
    """For each problem, how many texts have it and are still in the corpus, and how many are set aside."""
    found = {name: {"open": 0, "aside": 0} for name in PROBLEMS}
    for problem, aside, count in (
        project.findings.annotate(aside=_aside(project)).values_list("problem", "aside").annotate(Count("id"))
    ):
        found[problem]["aside" if aside else "open"] = count
    return found


def summary(project: Project) -> str:
    """What the last check found that is still in the corpus, if anything."""
    found = CorpusCheck.objects.filter(project=project).values_list("open", flat=True).first() or {}
    named = "; ".join(f"{PROBLEMS[name]}: {count}" for name, count in found.items())
    return _("The corpus check found something. %(counts)s.") % {"counts": named} if found else ""


def _recount(project: Project) -> None:
    found = {name: each["open"] for name, each in counts(project).items() if each["open"]}
    CorpusCheck.objects.filter(project=project).update(open=found)


def report(project: Project, problem: str = "", after: int = 0) -> dict[str, Any]:
    """With a page of the findings of one problem, by default the first that has any."""
    refreshing = busy(project.pk, "corpus check")  # asked first, or a check that ends meanwhile would be missed
    stored, found = CorpusCheck.objects.filter(project=project).first() or CorpusCheck(), counts(project)
    problem = problem or next((name for name, each in found.items() if any(each.values())), "duplicate")
    rows = project.findings.filter(problem=problem, position__gt=after).annotate(aside=_aside(project))
    page = list(rows.order_by("position")[:PAGE])
    starts = project.sentences.filter(position__in={at for each in page for at in (each.position, each.other) if at})
    unit = project.sentences.filter(document__in=starts.exclude(document__boundary=Boundary.NONE).values("document"))
    whole = project.tasks.exclude(size=Task.Size.SENTENCE).exists()
    texts = {first: text for rows in [starts, *[unit] * whole] for first, _last, text in _texts(project, rows)}
    window = stored.options.get("window", 8)
    findings = [
        {"id": each.pk, "position": each.position, "aside": each.aside, "detail": each.detail}
        | quoting.pair(texts.get(each.position, ""), texts.get(each.other or 0), window, project.language)
        for each in page
    ]
    return {
        **stored.result,
        "options": stored.options,
        "error": stored.error,
        "made_at": stored.made_at,
        "refreshing": refreshing,
        "counts": found,
        "problem": problem,
        "findings": findings,
        "after": page[-1].position if len(page) == PAGE else None,
    }


@transaction.atomic
def move(project: Project, problem: str, aside: bool, findings: Sequence[int] | None = None) -> dict[str, int]:
    """Set texts aside or bring them back. Unless they are named, those that already have answers or gold stay."""
    corpus.lock(project)
    tasks = list(project.tasks.all())
    for task in tasks:
        items.sync(task)
    chosen = project.findings.filter(~_aside(project) if aside else _aside(project), problem=problem)
    chosen = chosen if findings is None else chosen.filter(pk__in=findings)
    worked = Item.objects.filter(
        task__in=tasks, version__gt=0, position__gte=OuterRef("position"), position__lte=OuterRef("last")
    )
    spared = chosen.filter(Exists(worked)).count() if aside and findings is None else 0
    moved = list((chosen.exclude(Exists(worked)) if spared else chosen).values_list("position", "last"))
    positions = [first for first, last in moved if first == last]
    for first, last in (each for each in moved if each[0] < each[1]):
        positions += project.sentences.filter(position__range=(first, last)).values_list("position", flat=True)
    for some in chunks(positions):
        project.sentences.filter(position__in=some).update(aside=problem if aside else "")
        keys = items.lock(Item.objects.filter(task__in=tasks, position__in=some).values_list("id", flat=True))
        (items.put_aside if aside else _bring_back)(Item.objects.filter(pk__in=keys))
    if not aside:
        project.tasks.update(synced=False)  # their settings may have changed meanwhile
    log.record("project", project, f"{problem}: {len(moved)} {'set aside' if aside else 'brought back'}")
    _recount(project)
    sealing.apply(project)
    enqueue("refresh", project.pk, 1)
    return {"moved": len(moved), "spared": spared}


def _bring_back(locked: QuerySet[Item]) -> None:
    decided = Gold.objects.filter(item=OuterRef("pk"), current=True, how__in=Gold.DECIDED)
    locked.update(state=Item.State.OPEN, closed=Exists(decided), pending=True)
    items.reseat(locked, returned=True)
