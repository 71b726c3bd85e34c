from django.db import models
from django.utils import timezone

from hakam_projects.annotation.models import Item
from hakam_projects.database import PackedField
from hakam_projects.projects.models import Layer, Member


class Gold(models.Model):
    """The right value for one item and layer. Rows that are no longer current are its history."""

    class How(models.TextChoices):
        UNANIMOUS = "unanimous"
        SINGLE = "single"
        ADJUDICATED = "adjudicated"
        IMPORTED = "imported"

    item = models.ForeignKey(Item, models.CASCADE, related_name="gold")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="gold")
    value = PackedField()
    current = models.BooleanField(default=True)
    how = models.CharField(max_length=12, choices=How)
    sources = PackedField(default=list)  # the ids of the annotations that it rests on
    decided_by = models.ForeignKey(Member, models.SET_NULL, null=True, db_index=False)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "layer"], condition=models.Q(current=True), name="one_current_gold")
        ]
