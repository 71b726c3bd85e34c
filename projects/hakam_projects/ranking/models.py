from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Layer, Task, Unit


class Method(models.TextChoices):
    COUNTING = "counting", _("Counting")
    BRADLEY_TERRY = "bradley_terry", _("Bradley-Terry")
    PLACKETT_LUCE = "plackett_luce", _("Plackett-Luce")


class Design(models.Model):
    """How a study's tuples are made, and how they are scored."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="design")
    tuple_size = models.PositiveSmallIntegerField(
        _("items in a tuple"),
        default=4,
        validators=[MinValueValidator(2), MaxValueValidator(8)],
        help_text=_("From 2, which is plain pairwise comparison, to 8."),
    )
    appearances = models.PositiveSmallIntegerField(
        _("fewest tuples for each item"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text=_("By default twice the size. Raising it adds tuples, and leaves the judgments as they are."),
    )
    design_seed = models.BigIntegerField(
        _("seed"), default=42, help_text=_("The same seed and list of items give the same tuples.")
    )
    count = models.PositiveIntegerField(null=True, blank=True)  # of tuples, where a config gave that instead
    method = models.CharField(_("method"), max_length=20, choices=Method, default=Method.COUNTING)
    target = models.FloatField(
        _("reliability to reach"), default=0.9, validators=[MinValueValidator(0.5), MaxValueValidator(0.99)]
    )
    columns = PackedField(default=dict, blank=True)  # those in which its files of items have the id, text and group
    config_path = models.TextField(blank=True)
    config_sha256 = models.CharField(max_length=64, blank=True)
    wishes = PackedField(default=dict, blank=True)  # settings that wait for a job to make their tuples
    problem = models.TextField(blank=True)  # why the last wishes were refused
    figures = PackedField(default=dict, blank=True)  # its items, its tuples, and the fewest and most appearances
    listing = models.TextField(blank=True)  # its tuples as CSV

    @property
    def fewest(self) -> int:
        return self.appearances or 2 * self.tuple_size


class Ranking(models.Model):
    """The latest scoring of one dimension."""

    layer = models.OneToOneField(Layer, models.CASCADE, related_name="ranking")
    method = models.CharField(max_length=20, choices=Method)
    figures = PackedField(default=dict)
    table = models.TextField(blank=True)  # the scores as TSV
    error = models.TextField(blank=True)  # why there are none
    scored_at = models.DateTimeField()


class Score(models.Model):
    """One row of a ranking, for paging and searching. An unjudged item has no figures."""

    # A ranking's rows are written and removed together, and a check for each would slow that.
    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="scores", db_index=False, db_constraint=False)
    unit = models.ForeignKey(Unit, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    place = models.PositiveIntegerField()  # in the list, from 1
    part = models.PositiveIntegerField(null=True)
    rank = models.PositiveIntegerField(null=True)  # within the part
    score = models.FloatField(null=True)
    se = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    best_count = models.PositiveIntegerField()
    worst_count = models.PositiveIntegerField()
    appearances = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ranking", "place"], name="one_place")]
