"""The shapes of the calls on the corpus check and releases. The pages' forms post the same values."""

from typing import Any

from rest_framework import serializers

from hakam_projects.annotation.serializers import identifier
from hakam_projects.exchange.forms import EXPORT_FORMATS
from hakam_projects.releases.checking import PROBLEMS
from hakam_projects.releases.models import Release, Trial


def _window() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=2, max_value=50, default=8, help_text="Words that make a near-duplicate.")


def _names(help_text: str) -> serializers.ListField:
    child = serializers.CharField(max_length=200, allow_blank=True)
    return serializers.ListField(child=child, default=list, max_length=50, help_text=help_text)


class CheckOptionsSerializer(serializers.Serializer):
    window = _window()
    script = serializers.CharField(max_length=30, allow_blank=True, default="", help_text="By default the commonest.")
    script_share = serializers.FloatField(min_value=0, max_value=1, default=0.5)


class FindingsSerializer(serializers.Serializer):
    problem = serializers.ChoiceField(list(PROBLEMS), required=False)
    after = serializers.IntegerField(min_value=0, max_value=2**62, required=False, help_text="From the last reply.")


class CheckSerializer(serializers.Serializer):
    counts = serializers.DictField(help_text="By problem: how many are open, and how many set aside.")
    findings = serializers.ListField(child=serializers.DictField(), help_text="Texts come in marked and plain pieces.")
    problem = serializers.CharField()
    after = serializers.IntegerField(allow_null=True)
    items = serializers.IntegerField(required=False)
    script = serializers.CharField(required=False, allow_blank=True)
    apostrophes = serializers.DictField(required=False)
    error = serializers.CharField(allow_blank=True)
    made_at = serializers.DateTimeField(allow_null=True)
    refreshing = serializers.BooleanField()


class MoveSerializer(serializers.Serializer):
    problem = serializers.ChoiceField(list(PROBLEMS))
    aside = serializers.BooleanField(help_text="False brings them back.")
    findings = serializers.ListField(
        child=identifier(), required=False, max_length=1000, help_text="By default all that have no answers or gold."
    )


class MovedSerializer(serializers.Serializer):
    moved = serializers.IntegerField()
    spared = serializers.IntegerField(help_text="Left in the corpus, since they have answers or gold.")


class SharingSerializer(serializers.Serializer):
    sharing = serializers.ChoiceField(Release.Sharing.choices, default=Release.Sharing.LEADS.value)


class NewReleaseSerializer(SharingSerializer):
    name = serializers.RegexField(r"\A\w[\w .'’-]*\Z", max_length=60)
    formats = serializers.ListField(child=serializers.ChoiceField(EXPORT_FORMATS), min_length=1)
    layers = _names("By default all that the formats can hold.")
    ratios = serializers.ListField(
        child=serializers.FloatField(min_value=0, max_value=100), min_length=3, max_length=3, default=[80, 10, 10]
    )
    seed = identifier(default=0)
    window = _window()
    groups = _names("Fields whose items stay on one side, such as author, or file.")
    stratify = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="A field or a label layer."
    )
    normalise = serializers.BooleanField(default=False, help_text="Add a copy in the normalised Uzbek spelling.")
    licence = serializers.CharField(max_length=200, allow_blank=True, default="")
    allow_loss = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {
            name: list(dict.fromkeys(filter(None, attrs[name]))) for name in ("formats", "layers", "groups")
        }


class WorkSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField(source="status", help_text="running, done or failed.")
    error = serializers.CharField(source="problem", allow_blank=True)
    by = serializers.CharField(source="member.name", allow_null=True)
    created_at = serializers.DateTimeField()
    result = serializers.JSONField(allow_null=True)


class ReleaseSerializer(WorkSerializer):
    name = serializers.CharField()
    sharing = serializers.ChoiceField(Release.Sharing.choices)


class TrialSerializer(WorkSerializer):
    kind = serializers.ChoiceField(Trial.Kind.choices)
    file = serializers.CharField(allow_blank=True)


class ReleaseDetailSerializer(serializers.Serializer):
    release = ReleaseSerializer(help_text="Its result is the manifest, with long lists cut short.")
    trials = TrialSerializer(many=True)
    downloads = serializers.ListField(child=serializers.DictField(), help_text="Who has had the test set.")


class NewTrialSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Trial.Kind.choices)
    file = serializers.FileField(required=False, help_text="Predictions, outside training text, or a tokenizer.")
    vocab_size = serializers.IntegerField(min_value=256, max_value=1_000_000, default=8000)


class PartSerializer(serializers.Serializer):
    test = serializers.BooleanField(default=False, help_text="With the test set's gold. That is logged.")
