from django.db import models
from django.db.models import Q
from django.db.models.functions import NullIf
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hakam_projects.annotation.models import Item
from hakam_projects.database import PackedField
from hakam_projects.projects.models import Layer, Member, Project


class Gold(models.Model):
    """The right value for one item and layer. Rows that are no longer current are its history."""

    class How(models.TextChoices):
        UNANIMOUS = "unanimous", _("All answers agreed")
        MAJORITY = "majority", _("By majority")
        SINGLE = "single", _("The only answer")
        ADJUDICATED = "adjudicated", _("Adjudicated")
        IMPORTED = "imported", _("Imported")

    DECIDED = (How.ADJUDICATED, How.IMPORTED)  # by a person, so that no policy changes it

    item = models.ForeignKey(Item, models.CASCADE, related_name="gold", db_index=False)
    # Whoever writes gold keeps `corpus.amend` waiting, and a check for each row would slow imports.
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="gold", db_constraint=False)
    value = PackedField()
    current = models.BooleanField(default=True)
    kept = models.BooleanField(default=False)  # a withdrawn decision, which is filled in when the item is next opened
    assembled = models.BooleanField(default=False)  # from points that were settled in concordances
    outdated = models.BooleanField(default=False)  # it is about the text as it was before mending
    how = models.CharField(max_length=12, choices=How)
    sources = PackedField(default=list)  # the ids of the annotations that it rests on
    decided_by = models.ForeignKey(Member, models.SET_NULL, null=True, db_index=False)
    reason = models.TextField(blank=True)
    guideline_version = models.PositiveIntegerField(null=True)  # under which a person decided it
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        # Nulls never clash, so this one index also finds an item's history.
        constraints = [models.UniqueConstraint("item", "layer", NullIf("current", False), name="one_current_gold")]
        # Without it, deleting each member of a project reads all gold on the server.
        indexes = [models.Index(fields=["decided_by"], condition=Q(decided_by__isnull=False), name="gold_by_decider")]


LIVE = Q(current=True) | Q(kept=True)


class Dispute(models.Model):
    """An open point, as consensus last found it. An item that only needs a look has one without a layer."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DEFERRED = "deferred", _("Deferred")
        RETURNED = "returned", _("Sent back")

    REVIEW = "review"

    # The item's key already guards the other two, and a check for each row would slow imports.
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    layer = models.ForeignKey(
        Layer, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False, null=True
    )
    item = models.ForeignKey(Item, models.CASCADE, related_name="disputes")
    position = models.PositiveBigIntegerField()  # the item's
    certainty = models.FloatField()  # the item's: the product of each point's largest share of votes
    status = models.CharField(max_length=10, choices=Status)
    kind = models.CharField(max_length=10)  # a key of DIFFERENCES, or REVIEW
    labels = models.TextField()  # those that compete, each between line breaks
    authors = models.TextField(default="")  # the ids of the members who answered the item, likewise
    names = models.TextField(default="")  # of its file, document and sentence, likewise
    digest = models.BigIntegerField()  # of its place and options
    pattern = models.BigIntegerField()  # of its words and competing answers
    shown = PackedField()  # its extent, its words, and each side with its votes

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "position"], name="disputes_in_order"),
            models.Index(fields=["project", "status", "certainty", "position"], name="disputes_by_certainty"),
            models.Index(fields=["pattern", "position"], name="disputes_by_pattern"),
        ]


class Hold(models.Model):
    """An adjudicator has an item on screen, or next in line, so the queue gives it to nobody else."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="hold")
    member = models.ForeignKey(Member, models.CASCADE, related_name="holds")
    until = models.DateTimeField()


class Batch(models.Model):
    """Points of one pattern that were settled at once."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="batches")
    pattern = models.BigIntegerField()
    words = models.TextField(blank=True)
    side = models.TextField()
    count = models.PositiveIntegerField(default=0)
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class Decision(models.Model):
    """What a person made of one point. Its words and sides are kept as they read at the time."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="decisions", db_index=False)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="decisions")
    standing = models.BooleanField(default=True)  # neither undone nor replaced
    partial = models.BooleanField(default=False)  # it waits for the layer's other points
    digest = models.BigIntegerField()
    pattern = models.BigIntegerField()
    kind = models.CharField(max_length=10)
    extent = PackedField()
    words = models.TextField(blank=True)
    votes = PackedField()  # each side with the ids of the members who took it
    side = models.TextField()  # the one chosen, which may be nobody's
    choice = models.BigIntegerField(null=True)  # the digest of the chosen option's claims, for a partial decision
    decided_by = models.ForeignKey(Member, models.SET_NULL, null=True, db_index=False)
    reason = models.TextField(blank=True)
    guideline_version = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["pattern", "id"], condition=Q(standing=True), name="precedents"),
            models.Index(fields=["layer", "id"], name="decisions_by_layer"),
        ]


class Referral(models.Model):
    """An adjudicator put an item off, sent it back or reopened it."""

    class Action(models.TextChoices):
        DEFERRED = "deferred", _("Deferred")
        RETURNED = "returned", _("Sent back")
        REOPENED = "reopened", _("Reopened")

    item = models.ForeignKey(Item, models.CASCADE, related_name="referrals")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, db_index=False)
    action = models.CharField(max_length=10, choices=Action)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
