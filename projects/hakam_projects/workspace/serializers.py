from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from hakam_corpus.kinds import KINDS
from hakam_projects.projects.api import Strict
from hakam_projects.projects.models import Layer, Member, Project, Task
from hakam_projects.projects.presets import PRESETS

LAYER_KINDS = list(KINDS)


class LabelSerializer(Strict):
    name = serializers.CharField()
    description = serializers.CharField(required=False, allow_blank=True)
    colour = serializers.CharField(required=False, help_text="Like #2f7ed8. Chosen for you if left out.")
    key = serializers.CharField(
        required=False, allow_blank=True, help_text="Chosen for you if left out; empty for none."
    )

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({"name": data} if type(data) in (str, int) else data)


class LayerSerializer(Strict, serializers.ModelSerializer):
    kind = serializers.ChoiceField(LAYER_KINDS)
    labels = LabelSerializer(many=True, required=False, help_text="In the order shown. A name alone will do for each.")
    options = serializers.ListField(child=serializers.CharField(), required=False)
    wording = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="For a best-worst layer: its question, and those for the best and the worst.",
    )

    class Meta:
        model = Layer
        fields = ["id", "name", "kind", "labels", "options", "wording"]


class NewLayerSerializer(LayerSerializer):
    task = serializers.CharField(required=False, help_text="The name of a task. By default the layer gets a new one.")
    size = serializers.ChoiceField(Task.Size.choices, required=False, help_text="That of the new task's items.")

    class Meta(LayerSerializer.Meta):
        fields = [*LayerSerializer.Meta.fields, "task", "size"]


class _Annotators(serializers.SlugRelatedField):
    def get_queryset(self) -> QuerySet[Member]:
        return Member.objects.filter(project=self.context.get("project"))


class TaskSerializer(Strict, serializers.ModelSerializer):
    annotators = _Annotators(
        slug_field="name", many=True, required=False, help_text="Member names. They count if it is restricted."
    )
    shows = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="The ids of other tasks' layers whose gold annotators may read.",
    )
    layers = LayerSerializer(many=True, read_only=True)

    class Meta:
        model = Task
        fields = [
            "id",
            "name",
            "size",
            "overlap",
            "consensus",
            "overlap_share",
            "audit_share",
            "seed",
            "quota",
            "training",
            "pass_mark",
            "check_rate",
            "warn_below",
            "pause_below",
            "pilot",
            "restricted",
            "annotators",
            "suggestions",
            "shows",
            "layers",
        ]
        read_only_fields = ["size", "pilot"]


class ProjectSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["slug", "name", "language", "self_adjudication", "show_names", "trend_step", "archived"]
        read_only_fields = ["slug"]


class ProjectDetailSerializer(ProjectSerializer):
    tasks = TaskSerializer(many=True, read_only=True)

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "tasks"]


class NewProjectSerializer(Strict, serializers.ModelSerializer):
    template = serializers.ChoiceField(list(PRESETS), required=False)
    layers = LayerSerializer(
        many=True, required=False, allow_empty=False, help_text="In place of a template. They share one task."
    )
    size = serializers.ChoiceField(
        Task.Size.choices,
        required=False,
        help_text="That of the items, with layers. By default a document if they all label whole items.",
    )
    overlap = serializers.IntegerField(required=False, help_text="How many people answer each item. By default 2.")

    class Meta:
        model = Project
        fields = ["name", "slug", "language", "template", "layers", "size", "overlap"]
        extra_kwargs = {"slug": {"required": False}, "name": {"required": False}}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("template" in attrs) == ("layers" in attrs):
            cause = _("Give either layers or one of these templates: %(names)s.") % {"names": ", ".join(PRESETS)}
            raise serializers.ValidationError({"template": cause})
        if "template" in attrs and "size" in attrs:
            raise serializers.ValidationError({"size": _("A template has its own size of item.")})
        return attrs


class NewStudySerializer(Strict, serializers.ModelSerializer):
    config = serializers.FileField(help_text="Potato's config.yaml.")
    file = serializers.ListField(child=serializers.FileField(), allow_empty=False, help_text="Its data_files.")
    overlap = serializers.IntegerField(required=False)

    class Meta:
        model = Project
        fields = ["name", "slug", "language", "overlap", "config", "file"]
        extra_kwargs = {"slug": {"required": False}, "name": {"required": False}}


class StartedStudySerializer(serializers.Serializer):
    project = ProjectDetailSerializer()
    import_id = serializers.IntegerField(help_text="That of the items' import, which is under way.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="Such as the keys that are not used.")


class DeletionSerializer(serializers.Serializer):
    confirm = serializers.CharField(help_text="The project's slug.")
