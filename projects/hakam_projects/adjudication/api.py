from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.adjudication import disputes
from hakam_projects.annotation.models import Item
from hakam_projects.annotation.serializers import ItemSerializer, answer_field, identifier
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Member, Role

TAGS = ["adjudication"]


def _extent() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Start and end; null for the whole item."
    )


class MarkSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    extent = _extent()


class OptionSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="The layer's value, for this point alone.")
    votes = serializers.IntegerField()
    earlier = serializers.BooleanField(help_text="Whether it was chosen when the item was last decided.")
    marks = MarkSerializer(many=True)


class PointSerializer(serializers.Serializer):
    positions = serializers.ListField(child=serializers.JSONField(), help_text="What it is about, such as word ids.")
    layer = serializers.CharField()
    extent = _extent()
    options = OptionSerializer(many=True, help_text='The last is "nothing here".')


class DisputeSerializer(serializers.Serializer):
    item = ItemSerializer()
    task = serializers.CharField()
    state = serializers.ChoiceField(Item.State.choices)
    version = serializers.IntegerField()
    answers = serializers.IntegerField(help_text="How many people answered.")
    review = serializers.BooleanField(help_text="Its text or labels were mended, and it needs another look.")
    context = serializers.DictField(help_text="Other layers' gold, as for an assignment.")  # type: ignore[assignment]
    agreed = answer_field()
    points = PointSerializer(many=True)
    waiting = serializers.IntegerField(help_text=f"The caller's open disputes, counted up to {disputes.MOST_COUNTED}.")


class NextDisputeSerializer(serializers.Serializer):
    after = identifier(required=False, allow_null=True, help_text="An item to pass over.")


class DecisionSerializer(serializers.Serializer):
    version = identifier(help_text="The version of the item that was shown.")
    answer = answer_field()
    reason = serializers.CharField(max_length=1000, allow_blank=True, default="")


class DecidedSerializer(serializers.Serializer):
    next = DisputeSerializer(allow_null=True)


def _shown(member: Member, item: Item | None) -> dict[str, Any] | None:
    return disputes.show(member, item) | {"waiting": disputes.waiting(member)} if item else None


def _entered(request: Request, slug: str, item_id: int) -> tuple[Member, Item]:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    return member, get_object_or_404(Item.objects.select_related("task"), pk=item_id, task__project=member.project)


@extend_schema(
    summary="Get the next dispute",
    request=NextDisputeSerializer,
    responses={200: DisputeSerializer, 204: None},
    tags=TAGS,
)
@api_view(["POST"])
def next_dispute(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    found = _shown(member, disputes.next_item(member, checked(NextDisputeSerializer, request.data).get("after")))
    return Response(found, status=200 if found else 204)


@extend_schema(summary="Compare the answers to any item", responses=DisputeSerializer, tags=TAGS)
@api_view(["GET"])
def dispute(request: Request, slug: str, item_id: int) -> Response:
    return Response(_shown(*_entered(request, slug, item_id)))


@extend_schema(
    summary="Decide an item's gold and get the next dispute",
    request=DecisionSerializer,
    responses={200: DecidedSerializer, 409: OpenApiResponse(description="The item has changed since it was shown.")},
    tags=TAGS,
)
@api_view(["POST"])
def decide(request: Request, slug: str, item_id: int) -> Response:
    member, item = _entered(request, slug, item_id)
    disputes.decide(member, item, **checked(DecisionSerializer, request.data))
    return Response({"next": _shown(member, disputes.next_item(member, item.pk))})
