from django.db import models

from hakam_projects.annotation.models import Item
from hakam_projects.database import PackedField
from hakam_projects.projects.models import Layer

GOLD = 0


class Entry(models.Model):
    """One layer of an item's gold, or of one person's answer, in the form of `hakam_corpus.searching`."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="entries")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="entries", db_index=False, db_constraint=False)
    owner = models.BigIntegerField()  # a member's id, or GOLD; NULL would keep the index from giving the order
    position = models.PositiveBigIntegerField()  # the item's; for an answer its assignment's id, which hides checks
    terms = models.TextField()
    irregular = models.TextField(blank=True)  # such as several roots, one on each line

    class Meta:
        indexes = [
            models.Index(fields=["layer", "owner", "position"], name="entries_in_order"),
            models.Index(fields=["layer", "position"], condition=~models.Q(irregular=""), name="irregular_entries"),
        ]


class Survey(models.Model):
    """The latest search of a layer's gold for inconsistencies."""

    layer = models.OneToOneField(Layer, models.CASCADE, related_name="survey")
    count = models.PositiveIntegerField()
    variations = PackedField()  # the commonest: for each labelling, its count and some [item id, word index]
    made_at = models.DateTimeField()
