"""Answering that is implausibly fast, or always the same."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any

from hakam_corpus.kinds import Scheme
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.models import Annotation, Assignment
from hakam_projects.projects.models import Member, Task
from hakam_projects.quality.models import Alert

RUN = 30  # a person's latest answers
QUICKEST = 0.1  # seconds for each word: 600 words a minute, about twice a good reader's speed
USUAL = 0.7  # the share of other people's answers from which a run of one answer is no surprise


def alerts(task: Task, member: Member) -> Iterator[Alert]:
    own = member.assignments.filter(item__task=task, purpose__in=Assignment.WORK, state=Assignment.State.SUBMITTED)
    latest = list(own.order_by("-id").values_list("id", flat=True)[:RUN])
    first = Annotation.objects.filter(assignment__in=latest, revision=1, source__in=Annotation.BY_HAND)
    columns = ("created_at", "answer", "assignment__item", "assignment__item__sentence", "assignment__item__document")
    rows = list(first.order_by("created_at").values_list(*columns))
    if len(rows) < RUN:
        return
    texts = items.passages([row[3:] for row in rows[1:]])
    gaps = [(later[0] - earlier[0]).total_seconds() for earlier, later in pairwise(rows)]
    if median(gap / max(len(text.words.forms), 1) for gap, text in zip(gaps, texts, strict=True)) < QUICKEST:
        words = median(len(text.words.forms) for text in texts)
        yield Alert(
            kind=Alert.Kind.FAST, member=member, figures={"seconds": median(gaps), "words": words, "items": RUN}
        )
    schemes = task.schemes()
    said = {_labels(row[1], schemes) for row in rows}
    if len(said) == 1 and _surprising(task, member, [row[2] for row in rows], min(said), schemes):
        yield Alert(kind=Alert.Kind.CONSTANT, member=member, figures={"labels": ", ".join(min(said)), "items": RUN})


def _labels(answer: dict[str, Any], schemes: list[Scheme]) -> tuple[str, ...]:
    given = (each for each in schemes if each.name in answer)
    return tuple(sorted({label for each in given for label in each.kind.manner(answer[each.name])}))


def _surprising(
    task: Task, member: Member, item_ids: list[int], labels: tuple[str, ...], schemes: list[Scheme]
) -> bool:
    """A corpus may be sorted by label, so what others said of the same items counts first."""
    others = answers.current().filter(assignment__item__task=task).exclude(assignment__member=member)
    for rows in (others.filter(assignment__item__in=item_ids), others.order_by("-id")):
        alike: dict[bool, int] = defaultdict(int)
        for answer in rows.values_list("answer", flat=True)[: 10 * RUN]:
            alike[_labels(answer, schemes) == labels] += 1
        if sum(alike.values()) >= RUN / 3:
            return alike[True] < USUAL * sum(alike.values())
    return True
