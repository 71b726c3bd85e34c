from django.db import models
from django.utils.translation import gettext_lazy as _

from hakam_projects.projects.models import Member, Project


class Guideline(models.Model):
    """One version of a project's guidelines. Each answer records the version that was current."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(_("guidelines"), blank=True, max_length=500_000, help_text=_("Markdown, with tables."))
    author = models.ForeignKey(Member, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_guideline_version")]
