from typing import Any

import msgspec
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from hakam_projects.annotation.models import Item
from hakam_projects.annotation.serializers import ItemSerializer
from hakam_projects.exchange import listing, transfers
from hakam_projects.exchange.forms import CHOICES, EXPORT_FORMATS, IMPORT_FORMATS, MODES
from hakam_projects.exchange.models import Export, Import, Transfer
from hakam_projects.exchange.options import Mode
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import Strict, checked
from hakam_projects.projects.models import Role
from hakam_projects.refusals import Conflict

TAGS = ["files"]


def _text(most: int, help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=most, help_text=help_text)


class _Columns(serializers.DictField):
    def get_value(self, dictionary: Any) -> Any:
        """A form holds it as JSON, or as columns.LAYER=NAME."""
        if isinstance(given := dictionary.get(self.field_name), str):
            try:
                return msgspec.json.decode(given or "{}", type=dict[str, str])
            except msgspec.DecodeError:
                return given
        return super().get_value(dictionary)


class ImportOptionsSerializer(Strict):
    mode = serializers.ChoiceField(
        MODES, required=False, help_text="What the files' annotations are. A model's predictions are suggestions."
    )
    annotator = _text(150, "Whose work it is, in the mode annotator.")
    format = serializers.ChoiceField(IMPORT_FORMATS, required=False)
    encoding = _text(40)
    text_column = _text(200)
    whole_files = serializers.BooleanField(required=False, help_text="A file without document marks is one item.")
    columns = _Columns(child=serializers.CharField(), required=False, help_text="Layer name -> the file's name for it.")
    address = _text(500)
    version = _text(100)
    licence = _text(200)
    id_column = _text(200, "In a best-worst study: the column with the items' ids.")
    group_column = _text(200, "Likewise: only items that agree in this column meet, and people are shown it.")
    tuples = _text(255, "Likewise: the name of the file of tuples, if its header does not tell.")
    choices = serializers.ChoiceField(CHOICES, required=False, help_text="Likewise: how judgments give their choices.")
    dimension = _text(60, "Likewise: the dimension of judgments that name none.")
    preview = serializers.BooleanField(default=False, help_text="Read the files and report, but store nothing.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("annotator"):
            attrs.setdefault("mode", Mode.ANNOTATOR.value)
        if "mode" in attrs and (attrs["mode"] == Mode.ANNOTATOR) != bool(attrs.get("annotator")):
            raise serializers.ValidationError(
                {"annotator": _("A name goes with the mode annotator, and only with it.")}
            )
        return attrs


class UploadSerializer(ImportOptionsSerializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class ExportOptionsSerializer(Strict):
    format = serializers.ChoiceField(EXPORT_FORMATS)
    layers = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default, all that the format holds."
    )
    annotator = _text(160, "Export this person's work instead of the gold.")
    columns = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="Layer name -> the column to write it to."
    )
    allow_loss = serializers.BooleanField(default=False)


class TransferSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Transfer.State.choices, source="status")
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(source="problem", allow_blank=True)
    report = serializers.DictField(help_text="Its `summary` says in sentences what was done.")
    url = serializers.SerializerMethodField(help_text="Where to ask again. An export's file is under it, at file/.")

    def get_url(self, transfer: Import | Export) -> str:
        name = "api-import" if isinstance(transfer, Import) else "api-export"
        path = reverse(name, args=[transfer.member.project.slug, transfer.pk])
        return str(self.context["request"].build_absolute_uri(path))


def _state(request: Request, transfer: Import | Export, status: int = 200) -> Response:
    return Response(TransferSerializer(transfer, context={"request": request}).data, status=status)


class ItemQuerySerializer(Strict):
    task = serializers.CharField(required=False, help_text="Its name. Needed where the project has several.")
    limit = serializers.IntegerField(min_value=1, max_value=listing.MOST_ITEMS, default=200)
    after = serializers.IntegerField(min_value=0, max_value=2**62, required=False, help_text="As `next` gives it.")


class AnsweredItemSerializer(ItemSerializer):
    state = serializers.ChoiceField(Item.State.choices)
    answers = serializers.DictField(help_text="Each annotator's latest answer, by their name.")
    gold = serializers.DictField(help_text="By layer, for those that have it.")
    suggestion = serializers.DictField(help_text="What was imported as suggestions, by layer.")


class ItemPageSerializer(serializers.Serializer):
    items = AnsweredItemSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="The address of the next page.")
    refreshing = serializers.BooleanField(help_text="Whether some of these answers have yet to be made into gold.")


@extend_schema(
    summary="Read the items, with everyone's answers, the gold and the suggestions",
    parameters=[ItemQuerySerializer],
    responses=ItemPageSerializer,
    tags=TAGS,
)
@api_view(["GET"])
def item_list(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    given, tasks = checked(ItemQuerySerializer, request.query_params), member.project.tasks.all()
    name = given.pop("task", None)
    if len(chosen := [each for each in tasks if name in (None, each.name)]) != 1:
        names = ", ".join(each.name for each in tasks)
        raise serializers.ValidationError({"task": [_("Choose one of: %(names)s.") % {"names": names}]})
    found = listing.page(member, chosen[0], **given)
    following = None if found.after is None else replace_query_param(request.build_absolute_uri(), "after", found.after)
    return Response({"items": found.items, "next": following, "refreshing": found.refreshing})


@extend_schema(
    summary="Upload files and start importing them",
    request=UploadSerializer,
    responses={202: TransferSerializer},
    tags=TAGS,
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def imports(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    given = checked(UploadSerializer, request.data)
    files, preview = given.pop("file"), given.pop("preview")
    return _state(request, transfers.upload(member, files, given, preview=preview), 202)


@extend_schema(methods=["GET"], summary="Follow an import", responses=TransferSerializer, tags=TAGS)
@extend_schema(
    methods=["POST"],
    operation_id="projects_imports_start",
    summary="Start a previewed or refused import, perhaps with other options",
    request=ImportOptionsSerializer,
    responses={202: TransferSerializer, 409: OpenApiResponse(description="It is running or done.")},
    tags=TAGS,
)
@api_view(["GET", "POST"])
def import_detail(request: Request, slug: str, import_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    transfer = get_object_or_404(Import, pk=import_id, member__project=member.project)
    if request.method == "GET":
        return _state(request, transfer)
    given = checked(ImportOptionsSerializer, request.data)
    preview = given.pop("preview")
    return _state(request, transfers.start(transfer, member, transfer.options | given, preview=preview), 202)


@extend_schema(
    summary="Start an export", request=ExportOptionsSerializer, responses={202: TransferSerializer}, tags=TAGS
)
@api_view(["POST"])
def exports(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    transfer = transfers.request_export(member, **checked(ExportOptionsSerializer, request.data))
    return _state(request, transfer, 202)


@extend_schema(summary="Follow an export", responses=TransferSerializer, tags=TAGS)
@api_view(["GET"])
def export_detail(request: Request, slug: str, export_id: int) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    return _state(request, get_object_or_404(Export, pk=export_id, member__project=project))


@extend_schema(
    summary="Download a finished export", responses={(200, "application/octet-stream"): OpenApiTypes.BINARY}, tags=TAGS
)
@api_view(["GET"])
def download(request: Request, slug: str, export_id: int) -> FileResponse:
    member = enter(request.user, slug, Role.LEAD)
    transfer = get_object_or_404(Export, pk=export_id, member__project=member.project)
    if transfer.status != Transfer.State.DONE:
        raise Conflict(transfer.problem or _("This export is still being written. Ask again shortly."))
    return transfers.download(member, transfer)
