from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from hakam_projects.adjudication import concordances, feedback, precedents, provenance, referrals
from hakam_projects.adjudication import serializers as shapes
from hakam_projects.adjudication.api import item_of
from hakam_projects.adjudication.models import Batch, Gold, Referral
from hakam_projects.adjudication.queue import KINDS, Queue, QueueForm, commonest
from hakam_projects.annotation import editors
from hakam_projects.projects.access import page
from hakam_projects.projects.api import posted
from hakam_projects.projects.models import Member, Role
from hakam_projects.refusals import refusals_as_messages


@page(Role.ADJUDICATOR)
def adjudicate(request: HttpRequest, member: Member) -> HttpResponse:
    tasks = member.project.tasks.prefetch_related("layers")
    return render(request, "adjudication/adjudicate.html", editors.context(request, member, tasks))


@page(Role.ADJUDICATOR)
def waiting(request: HttpRequest, member: Member) -> HttpResponse:
    """The page asks for its counts again every few seconds."""
    form = QueueForm(request.GET, member.project)
    if not form.is_valid():
        return render(request, "adjudication/queue.html", {"form": form})
    queue = Queue(member, **form.cleaned_data)
    counts = queue.counts(window := queue.window())
    context: dict[str, Any] = {
        "counts": counts,
        "kinds": [(name, KINDS[name], n) for name, n in counts["kinds"].items()],
    }
    if "HX-Request" in request.headers:
        return render(request, "adjudication/counts.html", context)
    batches = member.batches.filter(undone=False).order_by("-id")[:5]
    context |= {"form": form, "queue": queue, "lines": concordances.first_lines(queue, window), "batches": batches}
    return render(request, "adjudication/queue.html", context)


def _next_pattern(member: Member, done: int) -> int | None:
    """The commonest, as addresses have it, if it has more than one point to settle."""
    common = commonest((each.pattern for each in Queue(member).window() if each.pattern != done), 1)
    return next((key % 2**64 for key, count in common if key and count > 1), None)


@page(Role.ADJUDICATOR)
def concordance(request: HttpRequest, member: Member, pattern: int) -> HttpResponse:
    key = concordances.signed(pattern)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "points" not in request.POST:
                raise ValidationError(_("Tick at least one line."))
            given = posted(shapes.SettlementSerializer, request)
            count = concordances.settle(member, key, given["side"], given["points"], given["reason"]).count
            done = ngettext("Settled %(count)d point.", "Settled %(count)d points.", count) % {"count": count}
            if changed := len(given["points"]) - count:
                done += " " + _("Changed meanwhile, and left open: %(count)d.") % {"count": changed}
            messages.success(request, done)
        return redirect(request.path)
    found = concordances.of(member, key)
    first = found["points"][0] if found["points"] else None
    context = {
        "found": found,
        "first": first,
        "sides": first
        and [*zip("123456789", sorted(first["options"][:-1]), strict=False), ("0", first["options"][-1])],
        "following": None if first else _next_pattern(member, key),
        "precedent": precedents.of(member, key),
        "guidance": first and concordances.guidance(member, key),
        "batches": member.batches.filter(pattern=key, undone=False).order_by("-id")[:5],
    }
    return render(request, "adjudication/concordance.html", context)


@page(Role.ADJUDICATOR)
@require_POST
def undo(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=batch_id, member__project=member.project)
    kept = concordances.undo(member, batch)
    stays = _("Points that stay, since their items have been decided since: %(count)d.") % {"count": kept}
    messages.success(request, _("Undone.") + f" {stays}" * bool(kept))
    return redirect("concordance", member.project.slug, batch.pattern % 2**64)


@page(Role.ADJUDICATOR)
def history(request: HttpRequest, member: Member, item_id: int) -> HttpResponse:
    item = item_of(member, item_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "gold" in request.POST:
                given = posted(shapes.RevertSerializer, request)
                referrals.revert(member, item, get_object_or_404(item.gold, pk=given.pop("gold")), **given)
                messages.success(request, _("The earlier gold is back."))
            else:
                given = posted(shapes.ReferralSerializer, request)
                referrals.refer(member, item, given["action"], given["comment"])
                messages.success(request, Referral.Action(given["action"]).label)
        return redirect(request.path)
    found = provenance.history(member, item)
    for gold in (each for layer in found["layers"] for each in layer["gold"]):
        gold["title"] = Gold.How(gold["how"]).label
    for referral in found["referrals"]:
        referral["title"] = Referral.Action(referral["action"]).label
    return render(request, "adjudication/history.html", {"found": found})


@page(Role.ANNOTATOR)
def own_feedback(request: HttpRequest, member: Member) -> HttpResponse:
    before = request.GET.get("before", "")
    found = feedback.page(member, int(before) if before.isdecimal() and len(before) < 19 else None)
    return render(request, "adjudication/feedback.html", {"found": found})
