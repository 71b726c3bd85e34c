from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.adjudication import queue
from hakam_projects.adjudication.api import item_of
from hakam_projects.annotation.api import own
from hakam_projects.annotation.models import Assignment
from hakam_projects.annotation.serializers import identifier
from hakam_projects.discussion import agenda, threads
from hakam_projects.discussion.models import Thread
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Member, Role

TAGS = ["discussion"]
LONGEST = 5000


class FlagSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=LONGEST)
    extent = serializers.ListField(
        child=identifier(), min_length=2, max_length=2, required=False, allow_null=True, help_text="Start and end."
    )


class ThreadSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    item = serializers.IntegerField(allow_null=True)
    left = serializers.CharField()
    words = serializers.CharField()
    right = serializers.CharField()
    comments = serializers.ListField(child=serializers.DictField())
    withheld = serializers.IntegerField(help_text="Replies that you cannot read while you can still answer the item.")
    resolved = serializers.BooleanField()
    outcome = serializers.CharField()


class ThreadsSerializer(serializers.Serializer):
    resolved = serializers.BooleanField(default=False)
    before = identifier(required=False, help_text="Only threads with a smaller id.")


class TurnSerializer(serializers.Serializer):
    step = serializers.ChoiceField(["comment", "reveal", "resolve"], help_text="Revealing makes your answer final.")
    text = serializers.CharField(max_length=LONGEST, allow_blank=True, default="", help_text="Or the outcome.")
    to_guidelines = serializers.BooleanField(default=False, help_text="Add the outcome to their draft.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["step"] == "comment" and not attrs["text"]:
            raise serializers.ValidationError({"text": self.fields["text"].error_messages["blank"]})
        return attrs


class AgendaSerializer(serializers.Serializer):
    flagged = serializers.ListField(child=serializers.DictField(), help_text="Answers that broke a flagging rule.")
    deferred = serializers.ListField(child=serializers.DictField())
    disputed = serializers.ListField(child=serializers.DictField(), help_text="The points of the least certain items.")


def take_turn(member: Member, thread: Thread, step: str, text: str, to_guidelines: bool) -> None:
    if step == "comment":
        threads.comment(member, thread, text)
    elif step == "reveal":
        threads.reveal(member, thread)
    else:
        threads.resolve(member, thread, text, to_guidelines)


def _shown(member: Member, thread: Thread, status: int = 200) -> Response:
    return Response(threads.described(member, threads.readable(member).filter(pk=thread.pk))[0], status=status)


@extend_schema(summary="Flag your item", request=FlagSerializer, responses={201: ThreadSerializer}, tags=TAGS)
@api_view(["POST"])
def flag_assignment(request: Request, assignment_id: int) -> Response:
    found = own(request, assignment_id)[0].assignment
    return _shown(found.member, threads.flag(found.member, found.item, **checked(FlagSerializer, request.data)), 201)


@extend_schema(summary="Flag any item", request=FlagSerializer, responses={201: ThreadSerializer}, tags=TAGS)
@api_view(["POST"])
def flag_item(request: Request, slug: str, item_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    queue.admit(member, item := item_of(member, item_id))
    return _shown(member, threads.flag(member, item, **checked(FlagSerializer, request.data)), 201)


@extend_schema(summary="List threads", parameters=[ThreadsSerializer], responses=ThreadSerializer(many=True), tags=TAGS)
@api_view(["GET"])
def thread_list(request: Request, slug: str) -> Response:
    return Response(threads.page(enter(request.user, slug), **checked(ThreadsSerializer, request.query_params)))


@extend_schema(
    summary="Comment, read the replies, or resolve", request=TurnSerializer, responses=ThreadSerializer, tags=TAGS
)
@api_view(["POST"])
def turn(request: Request, slug: str, thread_id: int) -> Response:
    member = enter(request.user, slug)
    thread = get_object_or_404(threads.readable(member), pk=thread_id)
    take_turn(member, thread, **checked(TurnSerializer, request.data))
    return _shown(member, thread)


@extend_schema(summary="List flagged answers and the most disputed items", responses=AgendaSerializer, tags=TAGS)
@api_view(["GET"])
def meeting(request: Request, slug: str) -> Response:
    return Response(agenda.of(enter(request.user, slug, Role.ADJUDICATOR)))


def unflag(member: Member, assignment_id: int) -> None:
    found = get_object_or_404(Assignment, pk=assignment_id, member__project=member.project_id)
    Assignment.objects.filter(pk=found.pk).update(flagged="")


@extend_schema(summary="Dismiss an answer's flag", responses={204: None}, tags=TAGS)
@api_view(["DELETE"])
def flagged(request: Request, slug: str, assignment_id: int) -> Response:
    unflag(enter(request.user, slug, Role.ADJUDICATOR), assignment_id)
    return Response(status=204)
