"""The layer kinds. Adding one takes a module here, an entry in `KINDS` and an editor module."""

from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.kinds.labels import Labels
from hakam_corpus.kinds.spans import Spans
from hakam_corpus.kinds.tags import Tags

__all__ = ["KINDS", "Claims", "Kind", "Scheme"]

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Labels(), Tags(), Spans())}
