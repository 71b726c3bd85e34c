"""For `celery -A hakam`."""

import os

from hakam_projects.jobs.tasks import app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hakam.settings")

__all__ = ["app"]
