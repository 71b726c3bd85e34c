from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Document, Layer, Member, Sentence, Task


class Item(models.Model):
    """What one task asks about one sentence or document."""

    class State(models.TextChoices):
        OPEN = "open"
        DISPUTED = "disputed"
        GOLD = "gold"

    task = models.ForeignKey(Task, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveBigIntegerField()  # that of its first sentence
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="items")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="items")
    overlap = models.PositiveSmallIntegerField()
    free = models.PositiveSmallIntegerField()  # seats; a lease takes one, and the database refuses to go below 0
    returned = models.BooleanField(default=False)  # a seat came free after people had passed it
    closed = models.BooleanField(default=False)  # its gold was imported or adjudicated, so it needs no more answers
    pending = models.BooleanField(default=False)  # consensus has not seen its latest answers
    review = models.BooleanField(default=False)  # mending may have changed what its answers mean
    reopened = models.BooleanField(default=False, db_default=False)  # it needs a decision, even if its answers agree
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
            models.Index(fields=["task", "position"], condition=Q(free__gt=0), name="free_items"),
            models.Index(fields=["task", "position"], condition=Q(free__gt=0, returned=True), name="returned_items"),
            models.Index(fields=["task", "position"], condition=Q(pending=True), name="pending_items"),
            models.Index(fields=["task", "position"], condition=Q(indexed__lt=F("version")), name="unindexed_items"),
        ]


class Bookmark(models.Model):
    """How far a person has got in a task, so that finding their next item never rereads what they have passed."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="bookmarks", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="bookmarks")
    position = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "member"], name="one_bookmark")]


class Assignment(models.Model):
    """One person's lease on one item."""

    class State(models.TextChoices):
        HELD = "held"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        LAPSED = "lapsed"

    class Purpose(models.TextChoices):
        MAIN = "main"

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
    final = models.BooleanField(default=False, db_default=False)  # its author has been shown the right answer

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member", "purpose", "round"], name="one_assignment")]
        indexes = [
            models.Index(fields=["member", "id"], name="assignments_by_member"),
            models.Index(fields=["member", "id"], condition=Q(state="held"), name="held_assignments"),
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
