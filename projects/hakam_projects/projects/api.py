from collections.abc import Mapping
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.accounts import links
from hakam_projects.projects import classes, members
from hakam_projects.projects.access import enter
from hakam_projects.projects.models import ROLE_CHOICES, Invitation, Member, Role


@cache
def _reused(serializer: type[serializers.Serializer], language: str) -> serializers.Serializer:
    """Making its fields costs more than checking a save does. They keep the language of their first messages."""
    return serializer()


def checked(serializer: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
    """The request's values, or a 400 that names each field at fault."""
    shape = serializer(**options) if options else _reused(serializer, get_language())
    try:
        return dict(shape.run_validation(data))
    except serializers.ValidationError as error:
        errors: dict[str, Any] = serializers.as_serializer_error(error)
    for name, field in shape.fields.items():
        if name in errors and isinstance(field, serializers.ChoiceField):
            names = ", ".join(str(each) for each in field.choices if each != "")
            errors[name] = [*errors[name], _("Choose one of: %(names)s.") % {"names": names}]
    raise serializers.ValidationError(errors)


class Strict(serializers.Serializer):
    """Refuses a key that it does not know, which would otherwise seem to have been obeyed."""

    def to_internal_value(self, data: Any) -> Any:
        keys = data if isinstance(data, Mapping) else ()
        # A form gives the entries of a list or a dictionary as name[0] and name.key.
        if unknown := [key for key in keys if key.partition(".")[0].partition("[")[0] not in self.fields]:
            names = ", ".join(name for name, field in self.fields.items() if not field.read_only)
            cause = _("This call has no such field. It takes: %(names)s.") % {"names": names}
            raise serializers.ValidationError({key[:60]: [cause] for key in unknown[:10]})
        return super().to_internal_value(data)


def posted(serializer: type[serializers.BaseSerializer], request: HttpRequest) -> dict[str, Any]:
    """`checked` for a page's form, which takes the same values as its call."""
    given = serializer(data=MultiValueDict(dict(request.POST.lists()) | dict(request.FILES.lists())))
    if not given.is_valid():
        raise ValidationError([str(cause) for causes in dict(given.errors).values() for cause in causes])
    return dict(given.validated_data)


class MemberSerializer(Strict, serializers.ModelSerializer):
    roles = serializers.ListField(child=serializers.ChoiceField(ROLE_CHOICES))

    class Meta:
        model = Member
        fields = ["id", "name", "roles"]
        read_only_fields = ["name"]


class NewMemberSerializer(Strict):
    name = serializers.CharField(help_text="The name of an existing account.")
    role = serializers.ChoiceField(ROLE_CHOICES)


class InvitationSerializer(Strict, serializers.ModelSerializer):
    link = serializers.SerializerMethodField()

    class Meta:
        model = Invitation
        fields = ["id", "role", "link", "expires_at"]
        read_only_fields = ["expires_at"]

    def get_link(self, invitation: Invitation) -> str:
        return links.site(self.context["request"]) + reverse("join", args=[invitation.secret])


@extend_schema(methods=["GET"], summary="List the members", responses=MemberSerializer(many=True), tags=["people"])
@extend_schema(
    methods=["POST"],
    summary="Give an account a role",
    request=NewMemberSerializer,
    responses=MemberSerializer,
    tags=["people"],
)
@api_view(["GET", "POST"])
def member_list(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    if request.method == "POST":
        given = checked(NewMemberSerializer, request.data)
        return Response(MemberSerializer(members.add(project, given["name"], Role(given["role"]))).data)
    return Response(MemberSerializer(project.members.order_by("name"), many=True).data)


@extend_schema(
    summary="Set a member's roles; none removes them",
    request=MemberSerializer,
    responses=MemberSerializer,
    tags=["people"],
)
@api_view(["PUT"])
def member_roles(request: Request, slug: str, member_id: int) -> Response:
    person = get_object_or_404(enter(request.user, slug, Role.LEAD).project.members, pk=member_id, user__isnull=False)
    return Response(MemberSerializer(members.set_roles(person, checked(MemberSerializer, request.data)["roles"])).data)


@extend_schema(
    summary="Make an invitation link",
    request=InvitationSerializer,
    responses={201: InvitationSerializer},
    tags=["people"],
)
@api_view(["POST"])
def invitations(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    invitation = members.invite(project, Role(checked(InvitationSerializer, request.data)["role"]))
    return Response(InvitationSerializer(invitation, context={"request": request}).data, status=201)


class ClassSerializer(Strict):
    people = serializers.CharField(
        trim_whitespace=False, help_text="A table or list with mail addresses, or one account name on each line."
    )


class InvitedSerializer(serializers.Serializer):
    name = serializers.CharField()
    email = serializers.CharField(allow_blank=True)
    new = serializers.BooleanField()
    mailed = serializers.BooleanField()
    link = serializers.SerializerMethodField(help_text="Where a new person who got no mail chooses a password.")

    def get_link(self, invited: classes.Invited) -> str:
        return invited.path and f"{links.site(self.context['request'])}/{invited.path}"


@extend_schema(
    summary="Make a whole class annotators",
    request=ClassSerializer,
    responses=InvitedSerializer(many=True),
    tags=["people"],
)
@api_view(["POST"])
def invite_class(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    invited = classes.invite(project, checked(ClassSerializer, request.data)["people"])
    return Response(InvitedSerializer(invited, many=True, context={"request": request}).data)
