"""The shapes of the annotation calls. Responses are built as plain dictionaries; their classes document them."""

from typing import Any

from rest_framework import serializers

from hakam_projects.annotation.models import Assignment


def identifier(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**31 - 1, **options)


def answer_field() -> serializers.DictField:
    return serializers.DictField(help_text="A value for each of the task's layers, by name.")


class TokenSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="Stable. Answers on words use it.")
    form = serializers.CharField()
    start = serializers.IntegerField(help_text="In code points.")
    end = serializers.IntegerField(help_text="Exclusive.")


class UnitSerializer(serializers.Serializer):
    id = serializers.CharField(help_text="Its id in the file that it came from. Answers use it.")
    text = serializers.CharField()


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(allow_blank=True, help_text="Its id in the file that it came from.")
    text = serializers.CharField()
    edition = serializers.IntegerField(help_text="Changes when a lead mends its text.")
    others = serializers.ListField(
        child=serializers.DictField(), help_text="The CoNLL-U id and form of multiword tokens and empty nodes."
    )
    tokens = TokenSerializer(many=True)
    units = UnitSerializer(many=True, required=False, help_text="A tuple's texts, in the order in which you see them.")
    group = serializers.CharField(required=False, allow_blank=True, help_text="What a tuple's texts have in common.")


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    task = serializers.CharField()
    state = serializers.ChoiceField(Assignment.State.choices)
    revision = serializers.IntegerField(help_text="How many times it has been submitted.")
    answer = answer_field()
    draft = serializers.BooleanField(help_text="Whether the answer has changes that were not submitted.")
    comment = serializers.CharField(allow_blank=True, help_text="Why it has been sent back, if it has.")
    final = serializers.BooleanField(help_text="You have been shown the right answer, so yours cannot change.")
    stage = serializers.CharField(help_text="practice, test, pilot or main.")
    notice = serializers.CharField(allow_blank=True, help_text="Such as a warning, or the result of the test.")
    item = ItemSerializer()
    context = serializers.DictField(help_text="Other layers' gold, by name, as marks with a label and an extent.")  # type: ignore[assignment]
    suggestion = serializers.DictField(help_text="Values that may be accepted, by layer.")


class NextSerializer(serializers.Serializer):
    after = identifier(required=False, allow_null=True, help_text="An assignment already on screen: return another.")
    task = serializers.CharField(required=False, help_text="Take the next item from this task only.")


class EarlierSerializer(serializers.Serializer):
    task = serializers.CharField(required=False)
    before = identifier(required=False, help_text="Only assignments with a smaller id.")
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)


class SaveSerializer(serializers.Serializer):
    revision = identifier(help_text="The revision that this builds on.")
    answer = answer_field()
    edition = identifier(required=False, help_text="The item's, as you saw it.")


class DraftSerializer(SaveSerializer):
    replaces = serializers.DictField(
        required=False, help_text="The draft that you last read or saved. Another gets 409."
    )


class SubmissionSerializer(SaveSerializer, NextSerializer):
    pass


class SkipSerializer(NextSerializer):
    reason = serializers.CharField(max_length=1000)


class OutcomeSerializer(serializers.Serializer):
    revision = serializers.IntegerField()
    lesson = serializers.DictField(
        required=False, allow_null=True, help_text="After practice: the right answer, the differences and why."
    )
    next = AssignmentSerializer(allow_null=True)
