"""The settings of `Installation.prepared`. Its processes have this folder on their path."""

from hakam.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
