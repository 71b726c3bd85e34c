from django.db import models
from django.utils.translation import gettext_lazy as _

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Member, Project


class Wording(models.Model):
    text = models.TextField(
        _("guidelines"), blank=True, max_length=500_000, help_text=_("Markdown, with tables and images.")
    )
    notes = PackedField(default=dict, blank=True)  # layer id -> label -> its definition, examples and edge cases

    class Meta:
        abstract = True


class Guideline(Wording):
    """One published version, which never changes. Each answer records the version that its author had read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    summary = models.CharField(_("what has changed"), max_length=1000, blank=True, default="")
    author = models.ForeignKey(Member, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_guideline_version")]


class Draft(Wording):
    """The next version, which only leads see."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="draft")


class Image(models.Model):
    """Kept in the database, so that it is wherever the guidelines are."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="images")
    kind = models.CharField(max_length=10)  # png or jpeg
    content = models.BinaryField()
