"""The layer kinds. Each is a module here or in another package, with an editor module."""

from hakam_corpus import extensions
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.kinds.bestworst import BestWorst
from hakam_corpus.kinds.coreference import Coreference
from hakam_corpus.kinds.dependencies import Dependencies
from hakam_corpus.kinds.features import Features
from hakam_corpus.kinds.labels import Labels
from hakam_corpus.kinds.relations import Relations
from hakam_corpus.kinds.scales import Scales
from hakam_corpus.kinds.spans import Spans
from hakam_corpus.kinds.tags import Tags
from hakam_corpus.kinds.texts import Texts

__all__ = ["KINDS", "Claims", "Kind", "Scheme"]

KINDS: extensions.Registry[Kind] = extensions.Registry(
    extensions.KINDS,
    Kind,
    (
        Labels(),
        Scales(),
        Tags(),
        Texts(),
        Features(),
        Dependencies(),
        Spans(),
        Relations(),
        Coreference(),
        BestWorst(),
    ),
)
