from django.db import models

from hakam_projects.annotation.models import Item
from hakam_projects.database import PackedField
from hakam_projects.projects.models import Member


class Thread(models.Model):
    """A difficult case: an item that someone flagged, or some words of it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="threads")
    member = models.ForeignKey(Member, models.CASCADE, related_name="threads")
    extent = PackedField(default=None)
    words = models.TextField(blank=True)  # as they read when it was opened
    resolved = models.BooleanField(default=False)
    outcome = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Comment(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    member = models.ForeignKey(Member, models.CASCADE, related_name="comments")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
