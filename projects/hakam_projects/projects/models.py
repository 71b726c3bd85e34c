from enum import StrEnum
from functools import cached_property
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from hakam_corpus.document import Boundary, Markup, Words
from hakam_corpus.formats.records import RESERVED
from hakam_corpus.kinds import KINDS, Scheme
from hakam_corpus.rules import Rule
from hakam_projects.database import PackedField

MOST_OVERLAP = 50
STEP = 2**20  # between the positions of imported sentences, which leaves room for splitting them

# What files call the text and its structure, and so no layer can be called.
RESERVED_NAMES = (*RESERVED, "sent_id", "newdoc", "newpar", "head", "deprel", "deps", "misc")

plain_name = RegexValidator(
    r"\A\w(?:[\w '’-]*\w)?\Z", _("Use letters, digits, spaces and hyphens, and begin and end with a letter or digit.")
)


class Role(StrEnum):
    LEAD = "lead"
    ADJUDICATOR = "adjudicator"
    ANNOTATOR = "annotator"


ROLE_CHOICES = [("annotator", _("Annotator")), ("adjudicator", _("Adjudicator")), ("lead", _("Lead"))]


class Project(models.Model):
    slug = models.SlugField(
        _("short name"),
        max_length=60,
        unique=True,
        error_messages={"unique": _("A project with this short name already exists.")},
    )
    name = models.CharField(_("name"), max_length=120)
    language = models.CharField(
        _("language of the texts"),
        max_length=20,
        blank=True,
        validators=[RegexValidator(r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]+)*\Z", _("Give a language code, such as uz or en."))],
        help_text=_("A code, such as uz, ru, ar or en."),
    )
    self_adjudication = models.BooleanField(
        _("People may adjudicate items that they answered themselves"), default=False
    )
    show_names = models.BooleanField(_("Adjudicators see who gave which answer"), default=False)
    trend_step = models.PositiveIntegerField(
        _("compared items for each point of the agreement trend"),
        default=100,
        validators=[MinValueValidator(5), MaxValueValidator(100_000)],
    )
    guideline_version = models.PositiveIntegerField(default=0)  # the latest
    edition = models.PositiveIntegerField(default=0, db_default=0)  # how often its text or layers were amended
    archived = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)  # its rows wait for a job to remove them
    carried = models.JSONField(default=list, blank=True)  # [name, shape] of all that its files held besides text
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def ranks(self) -> bool:
        """Whether it is a best-worst study. That has one task, of tuples, and makes scores instead of gold."""
        return any(task.size == Task.Size.TUPLE for task in self.tasks.all())


class Member(models.Model):
    """A person in a project. One without an account stands for imported work; one without a role has left."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=160)
    lead = models.BooleanField(default=False)
    adjudicator = models.BooleanField(default=False)
    annotator = models.BooleanField(default=False)
    acknowledged = models.PositiveIntegerField(null=True)  # the version of the guidelines that they work under

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership"),
            models.UniqueConstraint(fields=["project", "name"], name="one_member_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, role)]

    @property
    def behind(self) -> bool:
        """Whether they annotate, and have yet to read a change of the guidelines."""
        return self.annotator and self.acknowledged is not None and self.acknowledged < self.project.guideline_version

    @property
    def may_lead(self) -> bool:
        return self.lead or bool(self.user and self.user.is_superuser)

    @property
    def may_adjudicate(self) -> bool:
        return self.adjudicator or self.may_lead


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(_("role"), max_length=12, choices=ROLE_CHOICES)
    secret = models.CharField(max_length=40, unique=True)
    expires_at = models.DateTimeField()

    @property
    def reusable(self) -> bool:
        """A whole class can share one link. Roles that see other people's answers are given one at a time."""
        return self.role == Role.ANNOTATOR


def _share(title: Any, default: float, help_text: Any = "") -> "models.FloatField[float, float]":
    return models.FloatField(title, default=default, validators=[_check_share], help_text=help_text)


def _check_share(value: float) -> None:
    if not 0 <= value <= 1:
        raise ValidationError(_("Give a share from 0 to 1, such as 0.2."))


class _Present(models.Manager["Task"]):
    def get_queryset(self) -> models.QuerySet["Task"]:
        return super().get_queryset().filter(removed=False)


class Task(models.Model):
    class Size(models.TextChoices):
        SENTENCE = "sentence", _("A sentence")
        DOCUMENT = "document", _("A whole row, line or document")
        TUPLE = "tuple", _("A tuple of texts")

    class Suggestions(models.TextChoices):
        IMPORTED = "imported", _("From a file imported as suggestions")
        FREQUENT = "frequent", _("Each word's most frequent analysis in the gold")

    class Consensus(models.TextChoices):
        UNANIMOUS = "unanimous", _("What all answers agree on")
        MAJORITY = "majority", _("What more than half of them agree on")
        REVIEW = "review", _("Nothing: an adjudicator reviews every item")

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    name = models.CharField(_("name"), max_length=60, validators=[plain_name])
    size = models.CharField(_("one item is"), max_length=10, choices=Size, default=Size.SENTENCE)
    overlap = models.PositiveSmallIntegerField(
        _("annotators per item"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_OVERLAP)],
        help_text=_("Two or more let you measure agreement. With one, each answer becomes gold as it is."),
    )
    overlap_share = _share(
        _("share of items with that many"), 1, _("With 0.2, a fifth of the items get them, and the rest get one.")
    )
    audit_share = _share(
        _("share of single answers to audit"), 0, _("So much of each person's unshared work goes to an adjudicator.")
    )
    seed = models.PositiveIntegerField(_("seed"), default=0, help_text=_("It draws the shared and audited items."))
    quota = models.PositiveIntegerField(_("most items for one person"), null=True, blank=True)
    training = models.BooleanField(_("Annotators practise and pass the test before they start"), default=False)
    pass_mark = _share(_("pass mark"), 0.8)
    check_rate = _share(_("share of hidden checks"), 0, _("With 0.1, every tenth item or so is one."))
    warn_below = _share(_("warn below"), 0.8, _("Accuracy on a person's last 20 checks."))
    pause_below = _share(_("pause below"), 0.6)
    pilot = models.PositiveSmallIntegerField(default=0)  # the open round; 0 in the main phase
    rules = PackedField(default=list, blank=True)  # each as the fields of a Rule
    consensus = models.CharField(
        _("gold without an adjudicator"),
        max_length=10,
        choices=Consensus,
        default=Consensus.UNANIMOUS,
        help_text=_("It applies word by word and span by span. A change leaves people's decisions as they are."),
    )
    restricted = models.BooleanField(_("Only the annotators ticked below"), default=False)
    annotators = models.ManyToManyField(Member, blank=True, related_name="tasks", verbose_name=_("annotators"))
    suggestions = models.CharField(
        _("suggestions"),
        max_length=10,
        choices=Suggestions,
        blank=True,
        help_text=_("Agreement is then also shown for the answers given without them."),
    )
    shows = PackedField(default=list, blank=True)  # the ids of other tasks' layers, whose gold annotators may read
    synced = models.BooleanField(default=False)  # its items cover the corpus and have its overlap
    removed = models.BooleanField(default=False, db_default=False)  # only its bare items are left, for a job to delete

    objects = _Present()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"],
                name="one_task_name",
                violation_error_message=_("A task with this name already exists."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def screens(self) -> list[Rule]:
        return [Rule(**each) for each in self.rules]

    def schemes(self) -> list[Scheme]:
        return [layer.scheme() for layer in self.layers.all()]


def kind_choices() -> list[tuple[str, Any]]:
    return [(name, _(kind.title)) for name, kind in KINDS.items()]


class Layer(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="layers")
    task = models.ForeignKey(Task, models.CASCADE, related_name="layers", verbose_name=_("task"))
    name = models.CharField(
        _("name"), max_length=60, validators=[plain_name], help_text=_("Also its column or key in files.")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=kind_choices)
    labels = PackedField(default=list, blank=True)  # {name, description, colour, key}, in the order shown
    options = PackedField(default=list, blank=True)  # those of the kind's options that are on
    wording = PackedField(default=dict, blank=True)  # for those of the kind's prompts that a lead has worded
    renamed = PackedField(default=dict, blank=True)  # a former label -> the one that it has become
    former_names = PackedField(default=list, blank=True)  # under which files' hidden annotations may be stored

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"],
                name="one_layer_name",
                violation_error_message=_("A layer with this name already exists."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def scheme(self) -> Scheme:
        return Scheme(
            self.name, KINDS[self.kind], [label["name"] for label in self.labels], set(self.options), self.renamed
        )


class Document(models.Model):
    """Sentences that the source kept together. One with no boundary gathers sentences that each stand alone.

    A tuple is a document too, so that an item can be about it. It has units instead of sentences.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    name = models.TextField(blank=True)
    boundary = models.CharField(max_length=6, choices=[(each.value, each.value) for each in Boundary])
    fingerprint = models.BigIntegerField()
    fields = PackedField(default=dict)
    after = models.TextField(blank=True)
    last_word_id = models.PositiveIntegerField(default=0)
    units = PackedField(default=list)  # their ids
    origin = models.ForeignKey("Origin", models.CASCADE, related_name="documents")

    class Meta:
        indexes = [models.Index(fields=["project", "fingerprint"], name="documents_by_text")]


class Unit(models.Model):
    """A thing that a best-worst study ranks. One that only judgments have named has no text, and is shown by name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="units")
    name = models.TextField()  # its id in files and in answers
    group = models.TextField(blank=True)  # it meets only the units of this group, and people are shown it
    document = models.OneToOneField(Document, models.CASCADE, null=True, related_name="unit")


class FormerText(models.Model):
    """A sentence or document as it was before mending, so that importing its file again cannot add it twice."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="former_texts")
    fingerprint = models.BigIntegerField()
    name = models.TextField(blank=True)


class Origin(models.Model):
    """A file that text came from, with what a data card must say of it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="origins")
    file = models.TextField()
    sha256 = models.CharField(max_length=64)
    address = models.TextField(blank=True)
    version = models.TextField(blank=True)
    licence = models.TextField(blank=True)


class WordsField(PackedField):
    decoder = msgspec.json.Decoder(Words)


class MarkupField(PackedField):
    decoder = msgspec.json.Decoder(Markup)


class Sentence(models.Model):
    KNOWN = "known answer"  # aside, since it came only for checks or training

    # The document's key already guards this one, and a check for each row would slow imports.
    project = models.ForeignKey(
        Project, models.DO_NOTHING, related_name="sentences", db_constraint=False, db_index=False
    )
    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences")
    position = models.PositiveBigIntegerField()  # in the corpus
    edition = models.PositiveIntegerField(default=0)  # how often it has been mended
    name = models.TextField(blank=True)
    text = models.TextField()
    before = models.TextField(blank=True)
    start = models.PositiveIntegerField()
    aside = models.CharField(max_length=20, blank=True, default="", db_default="")  # why it is no part of the corpus
    side = models.CharField(max_length=5, blank=True, default="", db_default="")  # that releases gave it
    key = models.TextField()  # its match key, for searching
    words = WordsField()
    markup = MarkupField()  # what its file said and no answer holds; never shown to annotators
    fingerprint = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "position"], name="one_sentence_position")]
        indexes = [models.Index(fields=["project", "fingerprint"], name="sentences_by_text")]
