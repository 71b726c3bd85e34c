"""Raising, ending, wording and mailing alerts."""

import logging
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hakam_corpus.progress import Progress
from hakam_projects.accounts.models import User
from hakam_projects.annotation import claims
from hakam_projects.annotation.models import Annotation, Assignment, Standing
from hakam_projects.annotation.standings import has_material
from hakam_projects.jobs.queue import enqueue
from hakam_projects.languages import speaking
from hakam_projects.projects.models import Project, Task
from hakam_projects.quality import habits
from hakam_projects.quality.models import Alert

logger = logging.getLogger(__name__)

STALL = timedelta(days=7)
QUIET = timedelta(days=1)  # an alert whose cause returns within this time is the same alert

Kind = Alert.Kind
WORDING = {
    Kind.DROP: _(
        "Agreement on %(layer)s has dropped. Disagreement was %(before).0f%% on %(earlier)d items, "
        "and %(after).0f%% on %(items)d items from %(since)s."
    ),
    Kind.DRIFT: _(
        "%(name)s is drifting from the rest on %(layer)s, with %(after).0f%% disagreement on their last %(items)d "
        "shared items. The others have %(before).0f%% on %(earlier)d."
    ),
    Kind.STALLED: _("%(task)s has stalled: nobody has submitted an answer since %(since)s."),
    Kind.FAST: _(
        "%(name)s answers implausibly fast in %(task)s: a median of %(seconds).1f s for %(words)d words, "
        "over their last %(items)d items."
    ),
    Kind.CONSTANT: _("%(name)s gave the same answer to their last %(items)d items in %(task)s: %(labels)s"),
    Kind.PAUSED: _("%(name)s is paused in %(task)s, after too many wrong hidden checks."),
    Kind.FAILED: _("%(name)s did not pass the test of %(task)s."),
    Kind.UNTAUGHT: _("%(task)s asks for training but has no practice or test items, so newcomers cannot start."),
    Kind.UNCHECKED: _("%(task)s has no hidden checks left for some annotators. People without any: %(people)d."),
}


def on_people(task: Task) -> Iterator[Alert]:
    standings = task.standings.filter(member__annotator=True).select_related("member")
    for standing in standings:
        if standing.gate in Standing.STOPPED:
            yield Alert(kind=standing.gate, member=standing.member)
        yield from habits.alerts(task, standing.member)
    if task.check_rate and task.items.filter(free__gt=0).exists():
        people = sum(not claims.unused_check(task, each.member_id) for each in standings)
        if people:
            yield Alert(kind=Kind.UNCHECKED, figures={"people": people})
    if task.training and not has_material(task):
        yield Alert(kind=Kind.UNTAUGHT)


def on_stalling(task: Task) -> Iterator[Alert]:
    """Nothing happens in a stalled task, so a job is left behind to look again."""
    given = Annotation.objects.filter(assignment__item__task=task, source__in=Annotation.BY_HAND)
    waiting = task.items.filter(Q(free__gt=0) | Q(assignments__state=Assignment.State.HELD))
    if task.project.archived or not waiting.exists() or not (last := given.aggregate(last=Max("created_at"))["last"]):
        return
    if (left := last + STALL - timezone.now()) > timedelta():
        enqueue("stalling", task.pk, left.total_seconds() + 1)
    else:
        yield Alert(kind=Kind.STALLED, figures={"since": timezone.localdate(last).isoformat()})


def stalling_job(task_id: int, progress: Progress) -> None:
    if task := Task.objects.filter(pk=task_id, project__deleted=False).first():
        update(task, on_stalling(task), [Kind.STALLED])
        mail(task.project)


def update(task: Task, found: Iterable[Alert], kinds: Iterable[str] = Kind.values) -> None:
    """`found` are all alerts of these kinds that hold now."""

    def identity(alert: Alert) -> tuple[Any, ...]:
        return alert.kind, alert.layer_id, alert.member_id, alert.number

    holding, now = {identity(each): each for each in found}, timezone.now()
    with transaction.atomic():
        list(Task.objects.select_for_update(no_key=True).filter(pk=task.pk).values_list("id"))
        for stored in task.alerts.filter(Q(ended_at=None) | Q(ended_at__gt=now - QUIET), kind__in=kinds):
            if still := holding.pop(identity(stored), None):
                stored.figures, stored.ended_at = still.figures, None
            else:
                stored.ended_at = stored.ended_at or now
            stored.save(update_fields=["figures", "ended_at"])
        for alert in holding.values():
            alert.task = task
            alert.save()


def open_alerts(project: Project) -> QuerySet[Alert]:
    found = Alert.objects.filter(task__project=project, ended_at=None, dismissed=False)
    return found.select_related("task", "layer", "member").order_by("-id")


def dismiss(project: Project, alert_id: int) -> None:
    found = get_object_or_404(Alert, pk=alert_id, task__project=project)
    Alert.objects.filter(pk=found.pk).update(dismissed=True)


def described(alert: Alert, project: Project) -> dict[str, Any]:
    figures = {name: 100 * value if name in ("before", "after") else value for name, value in alert.figures.items()}
    names = {"task": alert.task, "layer": alert.layer, "name": alert.member}
    if alert.layer_id:
        chosen = {"annotator": alert.member.name} if alert.member else {}
        link = f"{reverse('layer-agreement', args=[project.slug, alert.layer_id])}?{urlencode(chosen)}".rstrip("?")
    elif alert.member_id:
        link = reverse("person", args=[project.slug, alert.member_id])
    elif alert.kind in (Kind.UNCHECKED, Kind.UNTAUGHT):
        link = reverse("training", args=[project.slug, alert.task_id])
    else:
        link = reverse("team", args=[project.slug])
    text = WORDING[Kind(alert.kind)] % (figures | names | {"labels": figures.get("labels") or _("Nothing here")})
    return {
        "id": alert.pk,
        "kind": alert.kind,
        "text": text,
        "link": link,
        "figures": alert.figures,
        "created_at": alert.created_at,
    }


def _letter(alerts: list[Alert], project: Project, lead: User) -> tuple[str, str, None, list[str]]:
    with speaking(lead.mail_language or "en"):
        told = [described(each, project) for each in alerts]
        subject = " ".join((_("Hakam: alerts in %(name)s") % {"name": project.name}).split())
    body = "\n\n".join(f"{each['text']}\n{settings.HAKAM_ADDRESS}{each['link']}" for each in told)
    return subject, body, None, [lead.email]


def mail(project: Project) -> None:
    """Tell each lead who has an address. If the mail server cannot be reached, the next refresh tries again."""
    leads = project.members.filter(lead=True, user__is_active=True).exclude(user__email="")
    new = list(open_alerts(project).filter(mailed=False))
    if not (settings.HAKAM_MAILS and new):
        return
    claimed = [each for each in new if Alert.objects.filter(pk=each.pk, mailed=False).update(mailed=True)]
    try:
        send_mass_mail(
            [_letter(claimed, project, each) for each in User.objects.filter(pk__in=leads.values("user")) if claimed]
        )
    except OSError as error:
        logger.warning("Alerts could not be mailed: %s", error)
        Alert.objects.filter(pk__in=[each.pk for each in claimed]).update(mailed=False)
