"""Best-worst studies by the items' own ids, and their files. `hakam_scoring.bestworst` has the arithmetic."""

from hakam_corpus.bestworst.answers import UNNAMED, Answer, contents, read_answers, write_answers
from hakam_corpus.bestworst.items import Item, read_items
from hakam_corpus.bestworst.study import Study, write_scores
from hakam_corpus.bestworst.tuples import make_tuples, read_tuples, write_tuples

__all__ = [
    "UNNAMED",
    "Answer",
    "Item",
    "Study",
    "contents",
    "make_tuples",
    "read_answers",
    "read_items",
    "read_tuples",
    "write_answers",
    "write_scores",
    "write_tuples",
]
