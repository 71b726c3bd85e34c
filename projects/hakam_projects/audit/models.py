from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Record(models.Model):
    """One act. Names are kept beside their keys, so that it still reads when its project is deleted or moved."""

    class Action(models.TextChoices):
        ROLES = "roles", _("Roles")
        SCHEME = "scheme", _("Scheme")
        GOLD = "gold", _("Gold")
        EXPORT = "export", _("Export")
        PROJECT = "project", _("Project")
        ACCOUNT = "account", _("Account")
        SERVER = "server", _("Server")

    action = models.CharField(max_length=10, choices=Action)
    detail = models.TextField()
    project = models.ForeignKey("projects.Project", models.SET_NULL, null=True, related_name="+")
    slug = models.CharField(max_length=60, blank=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=150, blank=True)  # empty for a command
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    person_name = models.CharField(max_length=150, blank=True)  # whom it was done to
    created_at = models.DateTimeField(default=timezone.now)
