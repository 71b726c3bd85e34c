"""Each person's volume, pace, accuracy and commonest confusions."""

from collections import Counter, defaultdict
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.db.models import Count

from hakam_projects.annotation.models import Annotation, Assignment, Standing
from hakam_projects.projects.models import Member, Project
from hakam_projects.quality.models import Profile

if TYPE_CHECKING:
    from hakam_projects.quality.watching import Confusions, Watch

BLOCK = 10  # a person's own accuracy moves in steps of so many items, or it would tell which item was a check
OFTEN = 3  # a confusion is shown to its author from this count, for the same reason
MOST_CONFUSIONS = 10


def store(project: Project, watches: list["Watch"]) -> None:
    figures: dict[int, dict[str, Any]] = defaultdict(dict)
    for watch in watches:
        for member, own in _figures(watch).items():
            figures[member][str(watch.task.pk)] = own
    rows = [Profile(member_id=key, tasks=figures[key]) for key in project.members.values_list("id", flat=True)]
    Profile.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["member"], update_fields=["tasks", "measured_at"]
    )


def _figures(watch: "Watch") -> dict[int, dict[str, Any]]:
    from hakam_projects.quality.watching import confusions
    from hakam_scoring.monitoring import accuracy

    def figure(scores: list[float]) -> dict[str, Any] | None:
        return asdict(accuracy(scores)) if scores else None

    def scored(scores: list[float]) -> tuple[Any, Any]:
        return figure(scores), figure(scores[: len(scores) // BLOCK * BLOCK])

    task, schemes = watch.task, watch.task.schemes()
    checks: dict[int, list[float]] = defaultdict(list)
    confused = watch.confusions
    open_block: dict[int, Confusions] = defaultdict(Counter)
    given = Annotation.objects.filter(
        assignment__item__task=task, assignment__purpose=Assignment.Purpose.CHECK, revision=1
    )
    columns = ("assignment__member", "assignment__score", "answer", "carried", "assignment__item__key__answer")
    for member, score, answer, carried, right in (
        given.exclude(assignment__score=None).order_by("assignment").values_list(*columns).iterator()
    ):
        checks[member].append(score or 0)
        open_block[member] += confusions(answer if carried is None else carried, right or {}, schemes)
        if len(checks[member]) % BLOCK == 0:
            confused[member] += open_block.pop(member)
    done = Assignment.objects.filter(item__task=task, state=Assignment.State.SUBMITTED, purpose__in=Assignment.WORK)
    agreement, found = watch.agreement(), {}
    for member, name, count in done.values_list("member", "member__name").annotate(Count("id")).order_by():
        own = found[member] = {"submitted": count, "seconds_per_item": watch.pace.get(name)}
        own["checks"], own["own_checks"] = scored(checks[member])
        own["audits"], own["own_audits"] = scored([score for _time, score in sorted(watch.audits[member])])
        own["agreement"] = figure(agreement.get(member, []))
        own["confusions"] = _commonest(confused[member] + open_block[member])
        own["own_confusions"] = [each for each in _commonest(confused[member]) if each["count"] >= OFTEN]
    return found


def _commonest(confused: "Confusions") -> list[dict[str, Any]]:
    return [
        {"layer": layer, "given": theirs, "right": right, "count": times}
        for (layer, theirs, right), times in confused.most_common(MOST_CONFUSIONS)
    ]


def rows(project: Project, only: Member | None = None, *, for_lead: bool) -> list[dict[str, Any]]:
    """A row for each person and task. The best on checks come first, then on audits, then in agreement."""
    members = project.members.filter(**{"pk": only.pk} if only else {})
    people = list(members.order_by("name").values_list("id", "name", "annotator", "profile__tasks"))
    held = Standing.objects.filter(member__in=members).values_list("member", "task", "gate", "warned", "quota")
    standings = {(member, task): standing for member, task, *standing in held}
    found = []
    for task in project.tasks.prefetch_related("annotators"):
        own: list[dict[str, Any]] = []
        chosen = {each.pk for each in task.annotators.all()}
        for person, name, annotates, figures in people:
            stored = (figures or {}).get(str(task.pk), {})
            if stored or (annotates and (not task.restricted or person in chosen)):
                gate, warned, quota = standings.get((person, task.pk), ("", False, None))
                waiting = Standing.Gate.TRAINING.value if task.training and annotates else ""
                own.append(_row(stored, for_lead) | {
                    "member": person, "name": name, "task": task.name, "task_id": task.pk, "gate": gate or waiting,
                    "warned": warned, "quota": task.quota if quota is None else quota, "annotates": annotates,
                })  # fmt: skip
        found += sorted(
            own, key=lambda row: [-(row[name] or {"value": -1})["value"] for name in ("checks", "audits", "agreement")]
        )
    return found


def _row(stored: dict[str, Any], for_lead: bool) -> dict[str, Any]:
    prefix = "" if for_lead else "own_"
    return {
        "submitted": stored.get("submitted", 0),
        "seconds_per_item": stored.get("seconds_per_item"),
        "checks": stored.get(f"{prefix}checks"),
        "audits": stored.get(f"{prefix}audits"),
        "agreement": stored.get("agreement") if for_lead else None,
        "confusions": stored.get(f"{prefix}confusions", []),
    }
