"""The shapes of the coaching calls. The pages' forms post the same values."""

from rest_framework import serializers

from hakam_projects.annotation.models import Key
from hakam_projects.annotation.serializers import identifier
from hakam_projects.coaching import pilots

TEACHING = [(each.value, each.label) for each in Key.Use if each != Key.Use.EXAMPLE]


class RecordsSerializer(serializers.Serializer):
    results = serializers.ListField(child=serializers.DictField())


class DrawSerializer(serializers.Serializer):
    use = serializers.ChoiceField(TEACHING)
    count = serializers.IntegerField(min_value=1, max_value=2000)
    seed = identifier(default=0)


class KeySerializer(serializers.Serializer):
    use = serializers.ChoiceField(TEACHING, required=False)
    explanation = serializers.CharField(required=False, allow_blank=True, max_length=5000)


class KeysSerializer(serializers.Serializer):
    use = serializers.ChoiceField(Key.Use.choices, default=Key.Use.PRACTICE.value)
    after = identifier(default=0, help_text="The id of the last one that you have.")


class UseSerializer(serializers.Serializer):
    use = serializers.ChoiceField(Key.Use.choices)


class RoundSerializer(serializers.Serializer):
    size = serializers.IntegerField(min_value=2, max_value=pilots.MOST_ITEMS, default=50)
    threshold = serializers.FloatField(min_value=0, max_value=1, default=0.8)
    seed = identifier(default=0)


class RuleSerializer(serializers.Serializer):
    layer = serializers.CharField(max_length=60)
    label = serializers.CharField(max_length=500)  # type: ignore[assignment]
    requires = serializers.BooleanField(help_text="False: it forbids.")
    other = serializers.CharField(max_length=60, help_text="The layer of `labels`.")
    labels = serializers.ListField(child=serializers.CharField(max_length=500), min_length=1, max_length=200)
    blocking = serializers.BooleanField(help_text="False: the answer is saved, and flagged.")


class RulesSerializer(serializers.Serializer):
    rules = RuleSerializer(many=True)


class ScreeningSerializer(serializers.Serializer):
    checked = serializers.IntegerField()
    counts = serializers.DictField(help_text="Breaches by rule.")
    findings = serializers.ListField(child=serializers.DictField(), help_text="The first of them.")
    made_at = serializers.DateTimeField(allow_null=True)
    refreshing = serializers.BooleanField()


class ResendingSerializer(serializers.Serializer):
    labels = serializers.ListField(child=serializers.CharField(), default=list, max_length=1000)
    comment = serializers.CharField(allow_blank=True, default="", max_length=1000)


class ActionSerializer(serializers.Serializer):
    task = identifier(help_text="Its id.")
    action = serializers.ChoiceField(["retrain", "admit", "quota"])
    quota = identifier(required=False, allow_null=True, help_text="With the action quota. Null: the task's.")
