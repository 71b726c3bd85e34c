"""Speaking one of the interface's languages. Whatever is outside `speaking` is in English."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils import translation
from django.utils.module_loading import import_string

_loaded = {"en"}


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """A catalogue is read when a process first needs it, so commands never pay for one."""
    if language not in _loaded:
        import_string(settings.HAKAM_CATALOGUE)(language)
        _loaded.add(language)
    with translation.override(language):
        yield
