from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An administrator is a superuser, and may act as a lead of every project."""

    can_lead = models.BooleanField(default=False, help_text="May create projects.")
    language = models.CharField(max_length=10, blank=True, default="")  # empty until they choose one
    browser_language = models.CharField(max_length=10, blank=True, default="")  # when they last signed in

    @property
    def mail_language(self) -> str:
        """Empty for someone who has not come yet."""
        return self.language or self.browser_language

    @property
    def may_create_projects(self) -> bool:
        return self.can_lead or self.is_superuser


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=6)
    created_at = models.DateTimeField(auto_now_add=True)


class Identity(models.Model):
    """The university account that someone signs in with."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    provider = models.CharField(max_length=255)  # "ldap", or an OpenID issuer
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provider", "subject"], name="one_identity")]


class Attempt(models.Model):
    """A recent sign-in that did not succeed. Both values are hashed, since people type passwords as names."""

    name = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
