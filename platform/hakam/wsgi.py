import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from hakam import collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hakam.settings")

try:
    application = get_wsgi_application()
except ImproperlyConfigured as error:
    print(error, file=sys.stderr)
    sys.exit(3)  # on which Gunicorn stops, instead of starting another worker
get_resolver().reverse_dict  # noqa: B018 - loads every view now, and not for the first person who comes
collector.for_requests()
