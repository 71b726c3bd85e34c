from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.adjudication import concordances, decisions, disputes, feedback, precedents, provenance, referrals
from hakam_projects.adjudication import serializers as shapes
from hakam_projects.adjudication.holds import hold, keep_holds
from hakam_projects.adjudication.models import Batch
from hakam_projects.adjudication.queue import Queue
from hakam_projects.annotation import blindness
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Member, Role

TAGS = ["adjudication"]
FILTERS = [shapes.QueueSerializer]
CHANGED = OpenApiResponse(description="The item has changed since it was shown.")


def item_of(member: Member, item_id: int) -> Item:
    return get_object_or_404(
        Item.objects.select_related("task"), pk=item_id, task__project=member.project, task__removed=False
    )


def _queue(request: Request, slug: str) -> Queue:
    return Queue.checked(enter(request.user, slug, Role.ADJUDICATOR), request.query_params)


def _shown(queue: Queue, item: Item | None) -> dict[str, Any] | None:
    return disputes.show(queue.member, item) | {"waiting": queue.waiting()} if item else None


@extend_schema(summary="Count and list disputes", parameters=FILTERS, responses=shapes.CountsSerializer, tags=TAGS)
@api_view(["GET"])
def waiting(request: Request, slug: str) -> Response:
    queue = _queue(request, slug)
    window = queue.window()
    return Response(queue.counts(window) | {"first": concordances.first_lines(queue, window)})


@extend_schema(
    summary="Hold the next dispute",
    parameters=FILTERS,
    request=shapes.NextDisputeSerializer,
    responses={
        200: shapes.DisputeSerializer,
        204: OpenApiResponse(description="None is free. The header Hakam-Held counts those that others hold."),
    },
    tags=TAGS,
)
@api_view(["POST"])
def next_dispute(request: Request, slug: str) -> Response:
    queue = _queue(request, slug)
    if found := _shown(queue, queue.take(checked(shapes.NextDisputeSerializer, request.data).get("after"))):
        return Response(found)
    return Response(status=204, headers={"Hakam-Held": str(queue.held_by_others())})


@extend_schema(
    summary="Renew some holds and end the rest", request=shapes.HoldsSerializer, responses={204: None}, tags=TAGS
)
@api_view(["PUT"])
def holds(request: Request, slug: str) -> Response:
    keep_holds(enter(request.user, slug, Role.ADJUDICATOR), checked(shapes.HoldsSerializer, request.data)["items"])
    return Response(status=204)


@extend_schema(
    summary="Compare the answers to any item",
    operation_id="projects_dispute_retrieve",
    parameters=FILTERS,
    responses=shapes.DisputeSerializer,
    tags=TAGS,
)
@api_view(["GET"])
def dispute(request: Request, slug: str, item_id: int) -> Response:
    queue = _queue(request, slug)
    found = _shown(queue, item_of(queue.member, item_id))
    hold(queue.member, item_id)
    return Response(found)


@extend_schema(
    summary="Decide an item's gold and hold the next dispute",
    parameters=FILTERS,
    request=shapes.DecisionSerializer,
    responses={200: shapes.DecidedSerializer, 409: CHANGED},
    tags=TAGS,
)
@api_view(["POST"])
def decide(request: Request, slug: str, item_id: int) -> Response:
    queue = _queue(request, slug)
    item, given = item_of(queue.member, item_id), checked(shapes.DecisionSerializer, request.data)
    after = given.pop("after", None)
    decisions.decide(queue.member, item, **given)
    return Response({"next": _shown(queue, queue.take(after or item.pk))})


@extend_schema(
    summary="Defer an item, send it back or reopen it, and hold the next dispute",
    parameters=FILTERS,
    request=shapes.ReferralSerializer,
    responses={200: shapes.DecidedSerializer, 409: CHANGED},
    tags=TAGS,
)
@api_view(["POST"])
def refer(request: Request, slug: str, item_id: int) -> Response:
    queue = _queue(request, slug)
    item, given = item_of(queue.member, item_id), checked(shapes.ReferralSerializer, request.data)
    referrals.refer(queue.member, item, given["action"], given["comment"])
    return Response({"next": _shown(queue, queue.take(given.get("after") or item.pk))})


@extend_schema(summary="Read where an item's gold came from", responses=shapes.HistorySerializer, tags=TAGS)
@api_view(["GET"])
def history(request: Request, slug: str, item_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    return Response(provenance.history(member, item_of(member, item_id)))


@extend_schema(
    summary="Make an earlier gold current again",
    request=shapes.RevertSerializer,
    responses={200: shapes.HistorySerializer, 409: CHANGED},
    tags=TAGS,
)
@api_view(["POST"])
def revert(request: Request, slug: str, item_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    item, given = item_of(member, item_id), checked(shapes.RevertSerializer, request.data)
    referrals.revert(member, item, get_object_or_404(item.gold, pk=given.pop("gold")), **given)
    return Response(provenance.history(member, item_of(member, item_id)))


@extend_schema(
    summary="Read how a pattern was decided before",
    parameters=[shapes.BesidesSerializer],
    responses=shapes.PrecedentSerializer,
    tags=TAGS,
)
@api_view(["GET"])
def precedent(request: Request, slug: str, pattern: int) -> Response:
    member, given = enter(request.user, slug, Role.ADJUDICATOR), checked(shapes.BesidesSerializer, request.query_params)
    return Response(precedents.of(member, concordances.signed(pattern), **given))


@extend_schema(
    methods=["GET"], summary="List a pattern's open points", responses=shapes.ConcordanceSerializer, tags=TAGS
)
@extend_schema(
    methods=["POST"],
    summary="Settle some of them at once",
    request=shapes.SettlementSerializer,
    responses={201: shapes.BatchSerializer, 409: CHANGED},
    tags=TAGS,
)
@api_view(["GET", "POST"])
def concordance(request: Request, slug: str, pattern: int) -> Response:
    member, key = enter(request.user, slug, Role.ADJUDICATOR), concordances.signed(pattern)
    if request.method == "GET":
        return Response(concordances.of(member, key))
    given = checked(shapes.SettlementSerializer, request.data)
    batch = concordances.settle(member, key, given["side"], given["points"], given["reason"])
    return Response({"id": batch.pk, "count": batch.count}, status=201)


@extend_schema(summary="Undo what was settled at once", request=None, responses=shapes.UndoneSerializer, tags=TAGS)
@api_view(["POST"])
def undo(request: Request, slug: str, batch_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    batch = get_object_or_404(Batch, pk=batch_id, member__project=member.project)
    return Response({"kept": concordances.undo(member, batch)})


@extend_schema(
    summary="Download every decision, as csv or jsonl", responses={(200, "*/*"): OpenApiTypes.BINARY}, tags=TAGS
)
@api_view(["GET"])
def decisions_file(request: Request, slug: str, extension: str) -> StreamingHttpResponse:
    member = enter(request.user, slug, Role.LEAD)
    if extension not in provenance.WRITERS:
        raise Http404
    blindness.saw_download(member, timezone.now(), None)
    log.record("export", member.project, f"decisions as {extension}")
    return StreamingHttpResponse(
        provenance.WRITERS[extension](member.project),
        content_type="text/csv; charset=utf-8" if extension == "csv" else "application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{slug}-decisions.{extension}"'},
    )


@extend_schema(
    summary="See where your answers differ from the gold; those shown become final",
    parameters=[shapes.BeforeSerializer],
    responses=shapes.FeedbackSerializer,
    tags=["annotation"],
)
@api_view(["GET"])
def own_feedback(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.ANNOTATOR)
    return Response(feedback.page(member, **checked(shapes.BeforeSerializer, request.query_params)))
