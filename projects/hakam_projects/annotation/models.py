import secrets

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from hakam_projects.database import PackedField
from hakam_projects.projects.models import STEP, Document, Layer, Member, Sentence, Task


class Item(models.Model):
    """What one task asks about one sentence, document or tuple."""

    class State(models.TextChoices):
        OPEN = "open"
        DISPUTED = "disputed"
        GOLD = "gold"
        JUDGED = "judged"  # it has all its answers, in a task that makes no gold
        ASIDE = "aside"  # no part of the corpus

    FINISHED = (State.GOLD, State.JUDGED, State.ASIDE)

    task = models.ForeignKey(Task, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveBigIntegerField()  # that of its first sentence
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="items")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="items", db_index=False)
    overlap = models.PositiveSmallIntegerField()
    free = models.PositiveSmallIntegerField()  # seats; a lease takes one, and the database refuses to go below 0
    returned = models.BooleanField(default=False)  # a seat came free after people had passed it
    closed = models.BooleanField(default=False)  # its gold was imported or adjudicated, so it needs no more answers
    pending = models.BooleanField(default=False)  # consensus has not seen its latest answers
    review = models.BooleanField(default=False)  # mending may have changed what its answers mean
    reopened = models.BooleanField(default=False, db_default=False)  # it needs a decision, even if its answers agree
    audit = models.BooleanField(default=False, db_default=False)  # its only answer goes to an adjudicator
    sealed = models.BooleanField(default=False, db_default=False)  # in a test set that only leads may see
    deferred = models.BooleanField(default=False, db_default=False)  # an adjudicator has put it off
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    version = models.PositiveIntegerField(default=0)  # counts changes to its answers and decisions
    indexed = models.PositiveIntegerField(default=0, db_default=0)  # the version that search knows

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "position"], name="one_item_position"),
            models.CheckConstraint(condition=Q(free__lte=F("overlap")), name="seats_within_overlap"),
            models.CheckConstraint(
                condition=Q(sentence__isnull=True, document__isnull=False)
                | Q(sentence__isnull=False, document__isnull=True),
                name="item_is_sentence_or_document",
            ),
        ]
        indexes = [
            models.Index(fields=["document"], condition=Q(document__isnull=False), name="items_by_document"),
            models.Index(fields=["task", "position"], condition=Q(free__gt=0), name="free_items"),
            models.Index(fields=["task", "position"], condition=Q(free__gt=0, returned=True), name="returned_items"),
            models.Index(fields=["task", "position"], condition=Q(sealed=True), name="sealed_items"),
            models.Index(fields=["task", "position"], condition=Q(pending=True), name="pending_items"),
            models.Index(fields=["task", "position"], condition=Q(indexed__lt=F("version")), name="unindexed_items"),
        ]

    @property
    def place(self) -> str:
        """A name that holds when the project is moved, as its id does not."""
        return f"{self.task.name} of sentence {self.position // STEP}"


class Standing(models.Model):
    """A person's place in a task: how far they have got, and whether they may go on."""

    class Gate(models.TextChoices):
        NEW = "", pgettext_lazy("a person", "Working")  # or about to train, where the task asks for that
        TRAINING = "training", _("Training")
        QUALIFIED = "qualified", _("Qualified")
        FAILED = "failed", _("Failed the test")
        PAUSED = "paused", _("Paused")

    STOPPED = (Gate.FAILED, Gate.PAUSED)

    task = models.ForeignKey(Task, models.CASCADE, related_name="standings", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="standings")
    position = models.PositiveBigIntegerField(default=0)  # a bookmark, so that no search rereads what they have passed
    left_from = models.PositiveBigIntegerField(null=True)  # where they first left items to others
    taken = models.PositiveIntegerField(default=0, db_default=0)  # main items and checks, whatever became of them
    quota = models.PositiveIntegerField(null=True)  # in place of the task's
    gate = models.CharField(max_length=10, choices=Gate, blank=True, default="", db_default="")
    attempt = models.PositiveSmallIntegerField(default=0, db_default=0)  # the round of their training
    warned = models.BooleanField(default=False, db_default=False)
    checks_after = models.BigIntegerField(default=0, db_default=0)  # the assignment after which their checks count

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "member"], name="one_bookmark")]


class Event(models.Model):
    """A change in a person's standing."""

    class Kind(models.TextChoices):
        TRAINING = "training", _("Began retraining")
        QUALIFIED = "qualified", _("Qualified")
        FAILED = "failed", _("Failed the test")
        WARNED = "warned", _("Warned")
        RECOVERED = "recovered", _("Warning lifted")
        PAUSED = "paused", _("Paused")
        ADMITTED = "admitted", _("Let in by a lead")

    member = models.ForeignKey(Member, models.CASCADE, related_name="events")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    figure = models.FloatField(null=True)  # the test's result, or their running accuracy
    created_at = models.DateTimeField(default=timezone.now)


def _lot() -> int:
    return secrets.randbelow(2**31)


class Key(models.Model):
    """The right answer to an item, for teaching or for checking people. It is never gold itself."""

    class Use(models.TextChoices):
        PRACTICE = "practice", _("Practice")
        TEST = "test", _("Test")
        CHECK = "check", _("Hidden check")
        EXAMPLE = "example", _("Example in the guidelines")

    item = models.OneToOneField(Item, models.CASCADE, related_name="key")
    task = models.ForeignKey(Task, models.CASCADE, related_name="keys", db_index=False)
    use = models.CharField(max_length=10, choices=Use)
    answer = PackedField()
    explanation = models.TextField(blank=True)
    from_gold = models.BooleanField(default=False)  # it is an item of the corpus, and follows its gold
    quoted_at = models.DateTimeField(null=True)  # in the guidelines; later answers are not blind
    lot = models.PositiveIntegerField(default=_lot)  # orders the pool at random

    class Meta:
        indexes = [models.Index(fields=["task", "use", "lot"], name="keys_by_use")]


class Round(models.Model):
    """A pilot: a sample that everyone annotates."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    seed = models.PositiveIntegerField()
    threshold = models.FloatField()
    guideline_version = models.PositiveIntegerField()
    items = models.ManyToManyField(Item, related_name="rounds")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_round")]


class Assignment(models.Model):
    """One person's lease on one item."""

    class State(models.TextChoices):
        HELD = "held"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        LAPSED = "lapsed"

    class Purpose(models.TextChoices):
        MAIN = "main"  # only these take seats, make gold and count in the project's agreement
        PILOT = "pilot"
        PRACTICE = "practice"
        TEST = "test"
        CHECK = "check"

    WORK = (Purpose.MAIN, Purpose.CHECK)  # an annotator cannot tell them apart

    SEATED = (State.HELD, State.SUBMITTED)

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.MAIN)
    round = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State)
    expires_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0)  # of its latest annotation
    draft = PackedField(default=None)
    suggestion = PackedField(default=None)  # what the person was offered
    skip_reason = models.TextField(blank=True)
    recalled = models.BooleanField(default=False, db_default=False)  # submitted, and sent back for another look
    comment = models.TextField(blank=True, default="", db_default="")  # why it was last sent back
    final = models.BooleanField(
        default=False, db_default=False
    )  # its author has seen more about the item, or its round is over
    score = models.FloatField(null=True)  # against the item's key
    flagged = models.TextField(blank=True, default="", db_default="")  # the rules that its answer breaks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member", "purpose", "round"], name="one_assignment")]
        indexes = [
            models.Index(fields=["member", "id"], name="assignments_by_member"),
            models.Index(fields=["member", "id"], condition=Q(state="held"), name="held_assignments"),
            models.Index(fields=["member", "id"], condition=Q(purpose="check"), name="check_assignments"),
            models.Index(fields=["member", "id"], condition=~Q(flagged=""), name="flagged_assignments"),
            models.Index(fields=["member", "id"], condition=Q(recalled=True), name="recalled_assignments"),
            models.Index(fields=["member", "id"], condition=Q(state="skipped"), name="skipped_assignments"),
        ]


class Annotation(models.Model):
    """One submitted revision of the whole answer to an assignment."""

    class Source(models.TextChoices):
        TYPED = "typed"
        ASSISTED = "assisted"
        IMPORTED = "imported"
        MENDED = "mended"

    BY_HAND = (Source.TYPED.value, Source.ASSISTED.value)

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="annotations", db_index=False)
    revision = models.PositiveIntegerField()
    answer = PackedField()  # layer name -> value; it never changes
    accepted = PackedField(default=None)  # the part that came from a suggestion; None if there was none
    carried = PackedField(default=None)  # a superseded answer as it reads after mending, for agreement
    source = models.CharField(max_length=10, choices=Source)
    guideline_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "revision"], name="one_revision")]


class Exposure(models.Model):
    """A person saw other people's answers or the gold: of one item or, by a download, of all there were until then."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="exposures")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="exposures", db_index=False)
    work_of = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")  # a download that was not gold
    first_at = models.DateTimeField(default=timezone.now)
    as_of = models.DateTimeField(null=True)  # when the download was made

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="one_exposure")]


class Suggestion(models.Model):
    """An imported answer, such as a tagger's, that annotators may accept."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="+")
    answer = PackedField()


class Analysis(models.Model):
    """What the gold most often says of a word, by its match key."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    claim = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "key"], name="one_analysis")]
