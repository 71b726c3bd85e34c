"""The shapes of the adjudication calls. Responses are built as plain dictionaries; their classes document them."""

from typing import Any

from rest_framework import serializers

from hakam_projects.adjudication import concordances, queue
from hakam_projects.adjudication.models import Dispute, Referral
from hakam_projects.annotation.models import Item
from hakam_projects.annotation.serializers import ItemSerializer, answer_field, identifier


def _extent() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Start and end; null for the whole item."
    )


def _records(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


def _reason(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=1000, allow_blank=True, **options)


class MarkSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    extent = _extent()


class OptionSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="The layer's value, for this point alone.")
    side = serializers.CharField(help_text="Its name in the pattern.")
    votes = serializers.IntegerField()
    names = serializers.ListField(child=serializers.CharField(), help_text="Empty unless the project shows names.")
    earlier = serializers.BooleanField(help_text="Whether it was chosen before.")
    marks = MarkSerializer(many=True)


class PointSerializer(serializers.Serializer):
    id = serializers.CharField()
    positions = serializers.ListField(child=serializers.JSONField(), help_text="What it is about, such as word ids.")
    layer = serializers.CharField()
    kind = serializers.CharField(help_text="label, boundary, missing, attachment or chain.")
    pattern = serializers.CharField(help_text="The same for all points with these words and competing answers.")
    labels = serializers.ListField(child=serializers.CharField(), help_text="Those that compete.")
    extent = _extent()
    options = OptionSerializer(many=True, help_text='The last is "nothing here".')


class DisputeSerializer(serializers.Serializer):
    item = ItemSerializer()
    task = serializers.CharField()
    state = serializers.ChoiceField(Item.State.choices)
    version = serializers.IntegerField()
    answers = serializers.IntegerField(help_text="How many people answered.")
    review = serializers.BooleanField(
        help_text="Its text, labels or guidelines have changed, and it needs another look."
    )
    held_by = serializers.CharField(allow_null=True, help_text="Another adjudicator who has it open.")
    referrals = _records("The last times that it was deferred, sent back or reopened, newest first.")
    context = serializers.DictField(help_text="Other layers' gold, as for an assignment.")  # type: ignore[assignment]
    agreed = answer_field()
    points = PointSerializer(many=True)
    waiting = serializers.IntegerField(help_text=f"Items in the caller's queue, counted up to {queue.MOST_COUNTED}.")


class QueueSerializer(serializers.Serializer):
    layer = serializers.CharField(required=False)
    kind = serializers.ChoiceField(list(queue.KINDS), required=False)
    first = serializers.CharField(required=False, help_text='A label that competes. ∅ is "nothing here".')
    second = serializers.CharField(required=False, help_text="Another.")
    annotator = serializers.CharField(required=False)
    document = serializers.CharField(required=False, help_text="The start of a document's, sentence's or file's name.")
    status = serializers.ChoiceField(Dispute.Status.choices, required=False)
    order = serializers.ChoiceField(list(queue.ORDERS), required=False)


class CountsSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    points = serializers.IntegerField()
    more = serializers.BooleanField(
        help_text=f"Only the first {queue.WINDOW} points were counted. `status/` has the total."
    )
    layers = serializers.DictField()
    kinds = serializers.DictField()
    pairs = _records("The labels that compete most often.")
    deferred = serializers.IntegerField()
    returned = serializers.IntegerField()
    first = _records("The first points in the chosen order, or one of each of the commonest patterns with its count.")


class NextDisputeSerializer(serializers.Serializer):
    after = identifier(required=False, allow_null=True, help_text="An item that is on screen: return another.")


class DecisionSerializer(NextDisputeSerializer):
    version = identifier(help_text="The version of the item that was shown.")
    answer = answer_field()
    reason = _reason(default="")
    reasons = serializers.DictField(child=_reason(), required=False, help_text="By the id of a point.")


class ReferralSerializer(NextDisputeSerializer):
    action = serializers.ChoiceField(Referral.Action.choices)
    comment = _reason(default="")


class DecidedSerializer(serializers.Serializer):
    next = DisputeSerializer(allow_null=True)


class RevertSerializer(serializers.Serializer):
    version = identifier()
    gold = identifier(help_text="The id of an earlier gold of the item.")
    reason = _reason(default="")


class HoldsSerializer(serializers.Serializer):
    items = serializers.ListField(child=identifier(), max_length=10, help_text="Those to keep for 10 more minutes.")


class BesidesSerializer(serializers.Serializer):
    besides = identifier(required=False, help_text="An item to leave out.")


class PrecedentSerializer(serializers.Serializer):
    sides = _records("Each side that was taken, with its count.")
    examples = _records("Some of those decisions, with their reasons.")
    open = serializers.IntegerField(help_text="Points of the pattern that still wait.")


class ConcordanceSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    points = _records(f"The first {concordances.MOST_LINES}, each with its id, its context and its options.")


class SettlementSerializer(serializers.Serializer):
    side = serializers.CharField(trim_whitespace=False, help_text="One of the points' options.")
    points = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**62), min_length=1, max_length=concordances.MOST_LINES
    )
    reason = _reason(default="")


class BatchSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    count = serializers.IntegerField(help_text="Points that changed after they were shown are left open.")


class UndoneSerializer(serializers.Serializer):
    kept = serializers.IntegerField(help_text="Points that stay, since their whole item has been decided since.")


class HistorySerializer(serializers.Serializer):
    item = ItemSerializer()
    state = serializers.ChoiceField(Item.State.choices)
    version = serializers.IntegerField()
    use = serializers.CharField(allow_null=True, help_text="practice, test, check or example, if it serves as one.")
    answers = _records("Who answered, when, and under which guidelines.")
    layers = _records("For each: the gold's marks, the points where answers differ, decisions, and every gold so far.")
    referrals = _records("Each time that it was deferred, sent back or reopened.")


class BeforeSerializer(serializers.Serializer):
    before = identifier(required=False, help_text="From the last reply, for older items.")


class FeedbackSerializer(serializers.Serializer):
    items = _records("Each has an assignment and its differences: the words, yours, gold and the reason.")
    before = serializers.IntegerField(allow_null=True)
