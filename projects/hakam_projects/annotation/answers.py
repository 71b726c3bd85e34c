"""Drafts, submissions and skips. Each carries the revision that it builds on."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus import rules
from hakam_corpus.comparison import changes, score
from hakam_corpus.document import Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import Scheme
from hakam_projects.annotation import assistance, blindness, items, leases, standings
from hakam_projects.annotation.models import Annotation, Assignment, Exposure, Item, Key, Standing
from hakam_projects.database import pack, query, timestamp
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Task
from hakam_projects.refusals import Conflict

Answer = dict[str, Any]

REFRESH_DELAY = 1  # seconds, so that a burst of submissions causes one refresh


class Work(NamedTuple):
    """An assignment with what an answer to it must fit."""

    assignment: Assignment
    text: Passage
    schemes: list[Scheme]
    edition: int  # the project's, when they were read


class Overtaken(Conflict):
    """The text or the layers were amended after the answer had been checked. Nothing was saved."""


def check(
    answer: Answer, schemes: Sequence[Scheme], rule: Callable[[Scheme, Any], Any], *, whole: bool = True
) -> Answer:
    """The answer with `rule` applied to each layer's value. Raises an error that names every field at fault."""
    names = [scheme.name for scheme in schemes]
    unknown = _("This task has no such layer. Its layers are: %(names)s.") if answer.keys() - names else ""
    errors = {f"answer.{name[:60]}": unknown % {"names": ", ".join(names)} for name in answer if name not in names}
    result = {}
    for scheme in schemes:
        try:
            if scheme.name in answer:
                result[scheme.name] = rule(scheme, answer[scheme.name])
            elif whole:
                raise AnswerError(_("This layer needs an answer."))
        except AnswerError as error:
            errors[f"answer.{scheme.name}"] = str(error)
    if errors:
        raise ValidationError(errors)
    return result


def _stale() -> Conflict:
    return Conflict(_("This item has been saved from somewhere else since you opened it."))


def submitted() -> QuerySet[Annotation]:
    """The latest revision of each submitted answer, whatever its purpose."""
    return Annotation.objects.filter(revision=F("assignment__revision"), assignment__state=Assignment.State.SUBMITTED)


def current() -> QuerySet[Annotation]:
    """Those that make gold."""
    return submitted().filter(assignment__purpose=Assignment.Purpose.MAIN)


def latest(assignments: Sequence[Assignment]) -> dict[int, Answer]:
    return dict(submitted().filter(assignment__in=assignments).values_list("assignment", "answer"))


def _check_edition(work: Work, edition: int | None) -> None:
    if edition not in (None, work.text.edition):
        raise Conflict(_("A lead has mended this item's text since you opened it."))


def _check_open(assignment: Assignment) -> None:
    if assignment.final:
        raise PermissionDenied(_("This answer is final, since you have seen more about the item or its round is over."))


def save_draft(
    work: Work, revision: int, answer: Answer, replaces: Answer | None = None, edition: int | None = None
) -> None:
    """A draft may be unfinished, counts for nothing, and renews the lease. It builds on the answer `replaces`."""
    assignment, text, schemes, _edition = work
    _check_edition(work, edition)
    _check_open(assignment)

    def tidy(given: Answer) -> Answer:
        return check(given, schemes, lambda scheme, value: scheme.kind.accept(value, text, scheme), whole=False)

    draft = tidy(answer)
    if replaces is not None and assignment.draft not in (None, replaces, draft) and assignment.draft != tidy(replaces):
        raise _stale()
    if not Assignment.objects.filter(pk=assignment.pk, revision=revision).update(draft=draft):
        raise _stale()
    if assignment.state == Assignment.State.LAPSED:  # better to hear now than after finishing the item
        with transaction.atomic():
            items.lock([assignment.item_id])
            if Assignment.objects.filter(pk=assignment.pk, state=Assignment.State.LAPSED).exists():
                _take_seat_again(assignment)
    leases.renew(assignment.member_id)


def submit(work: Work, revision: int, answer: Answer, edition: int | None = None) -> int:
    """Commit the answer as the next revision, and return that. A repeat of the same request saves nothing."""
    assignment, text, schemes, _edition = work
    member, task, purpose = assignment.member, assignment.item.task, assignment.purpose
    _check_edition(work, edition)
    answer = check(answer, schemes, lambda scheme, value: scheme.kind.finish(value, text, scheme))
    if all(scheme.kind.abstains(answer[scheme.name]) for scheme in schemes):
        raise ValidationError({"answer": _("Answer at least one of the questions, or skip the item.")})
    accepted = assignment.suggestion and assistance.accepted(answer, assignment.suggestion, schemes)
    values = {"id": assignment.pk, "item": assignment.item_id, "revision": revision, "answer": pack(answer)}
    values |= {"new": revision + 1, "now": timestamp(timezone.now()), "guidelines": member.acknowledged or 0}
    values["project"] = member.project_id
    values |= {"accepted": pack(accepted), "source": "assisted" if assignment.suggestion else "typed"}
    values |= {
        "flagged": screened(answer, text, schemes, task),
        "score": None,
        "shown": purpose == Assignment.Purpose.PRACTICE,
    }
    if purpose in Key.Use.values and (key := Key.objects.filter(item=assignment.item_id).first()):
        # A check keeps its first score, or a warning would send people back to try other answers.
        kept = purpose == Assignment.Purpose.CHECK and assignment.revision
        values["score"] = assignment.score if kept else score(answer, key.answer, schemes)
    if _write(work, answer, values) and purpose == Assignment.Purpose.CHECK and not revision:
        standings.judge(member, task)
    enqueue("refresh", member.project_id, REFRESH_DELAY)  # for a repeat too: a crash may have come just before this
    return revision + 1


@transaction.atomic
def _write(work: Work, answer: Answer, values: dict[str, Any]) -> bool:
    """False for a repeat."""
    assignment, revision = work.assignment, values["revision"]
    touch = "pending = true, version = version + 1" if assignment.purpose == Assignment.Purpose.MAIN else "indexed = 0"
    query(f"UPDATE annotation_item SET {touch} WHERE {corpus.unamended('%(project)s')} AND id = %(item)s", values)
    advance = """UPDATE annotation_assignment
                 SET state = 'submitted', revision = revision + 1, draft = 'null', skip_reason = '',
                     recalled = false, flagged = %(flagged)s, score = %(score)s, final = %(shown)s
                 WHERE id = %(id)s AND revision = %(revision)s AND state IN ('held', 'submitted') AND NOT final
                 RETURNING id"""
    if not query(advance, values):
        assignment.refresh_from_db(fields=["state", "revision", "final"])
        if assignment.revision == revision + 1 and latest([assignment]).get(assignment.pk) == answer:
            transaction.set_rollback(True)
            return False
        _check_open(assignment)
        if assignment.revision != revision:
            raise _stale()
        _take_seat_again(assignment)
        query(advance, values)
    [(edition,)] = query(
        """INSERT INTO annotation_annotation
               (assignment_id, revision, answer, accepted, carried, source, created_at, guideline_version)
           VALUES (%(id)s, %(new)s, %(answer)s, %(accepted)s, 'null', %(source)s, %(now)s, %(guidelines)s)
           RETURNING (SELECT p.edition FROM projects_project p WHERE p.id = %(project)s)""",
        values,
    )
    if edition != work.edition:
        raise Overtaken(_("A lead has just changed the text or the labels. Submit the item again."))
    return True


def screened(answer: Answer, text: Passage, schemes: Sequence[Scheme], task: Task) -> str:
    """The flagging rules that the answer breaks. One that blocks refuses it."""
    found = list(rules.breaches(answer, text, schemes, task.screens()))
    if blocked := {f"answer.{each.rule.layer}": str(each) for each in reversed(found) if each.rule.blocking}:
        raise ValidationError(blocked)
    return "\n".join(each.worded(str) for each in found[:10])  # in English, since others read them


def lesson(work: Work) -> dict[str, Any] | None:
    """After a practice item: the right answer, where theirs differs, and why."""
    assignment, text, schemes, _edition = work
    if assignment.purpose != Assignment.Purpose.PRACTICE or not (
        key := Key.objects.filter(item=assignment.item_id).first()
    ):
        return None
    blindness.saw_gold(assignment.member, [assignment.item_id])
    answer = latest([assignment])[assignment.pk]
    differences = [
        {"layer": scheme.name, "words": each["words"], "yours": each["from"], "right": each["to"]}
        for scheme in schemes
        if scheme.name in key.answer
        for each in changes(answer[scheme.name], key.answer[scheme.name], text, scheme)
    ]
    return {"answer": key.answer, "differences": differences, "explanation": key.explanation}


def _take_seat_again(assignment: Assignment) -> None:
    if (
        assignment.purpose in Assignment.WORK
        and Exposure.objects.filter(item=assignment.item_id, member=assignment.member_id).exists()
    ):
        raise Conflict(_("You have seen other answers to this item, so you can no longer answer it."))
    stopped = assignment.member.standings.filter(task=assignment.item.task_id, gate__in=Standing.STOPPED).first()
    if stopped and assignment.state == Assignment.State.SKIPPED:  # what was on screen at the pause is still saved
        raise standings.refusal(stopped.gate)
    free = Item.objects.filter(pk=assignment.item_id, free__gt=0)
    if assignment.purpose == Assignment.Purpose.MAIN and not free.update(free=F("free") - 1):
        raise Conflict(_("This item was given to someone else while you were away, and needs no more answers."))
    Assignment.objects.filter(pk=assignment.pk).update(state=Assignment.State.HELD)


def skip(assignment: Assignment, reason: str) -> None:
    """Hand the item to someone else. The leads see the reason."""
    if assignment.purpose in (Assignment.Purpose.PRACTICE, Assignment.Purpose.TEST):
        raise ValidationError({"reason": _("Items of the training cannot be skipped.")})
    with transaction.atomic():
        item = Item.objects.filter(pk__in=items.lock([assignment.item_id]))
        unanswered = Assignment.objects.filter(pk=assignment.pk).exclude(state=Assignment.State.SUBMITTED)
        if not unanswered.update(state=Assignment.State.SKIPPED, skip_reason=reason, recalled=False):
            raise Conflict(_("You have already answered this item. You can change your answer, but not skip it."))
        items.reseat(item, returned=True)
    enqueue("refresh", assignment.member.project_id, REFRESH_DELAY)
