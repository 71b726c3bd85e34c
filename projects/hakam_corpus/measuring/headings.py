"""What a column of a table of ratings holds, going by its name."""

import re
from enum import StrEnum

from hakam_corpus.formats import records

TEXTS = (*records.TEXT_NAMES, *records.OTHER_TEXT_NAMES)
PREDICTIONS = ("prediction", "predicted", "pred", "predictedlabel", "predlabel", "ypred")
_IDS = ("item", "id", "task", "question", "unit", "instance", "example", "subject", "document", "doc")
_ITEMS = (*_IDS, "case", "#", "№", "no", "n", "index", "unnamed0", *TEXTS, "word", "token")
_ANNOTATORS = ("annotator", "worker", "rater", "coder", "judge", "labeler", "labeller", "observer", "reviewer", "user",
               "participant", "turker", "annotatsiyachi", "baholovchi", "аннотатор", "разметчик")  # fmt: skip
_LABELS = ("label", "answer", "rating", "score", "response", "annotation", "category", "class", "value", "tag", "code",
           "sentiment", "yorliq", "javob", "baho", "метка", "ответ", "оценка", *PREDICTIONS)  # fmt: skip
_DERIVED = ("gold", "golden", "truth", "final", "majority", "consensus", "adjudicated", "agreement", "mean", "avg",
            "average", "median", "sum", "total", "std", "sd", "confidence", "note", "notes", "comments", "date",
            "time", "timestamp")  # fmt: skip
# By which the header row is found below a title.
USUAL = tuple(name + end for name in (*_IDS, *_ANNOTATORS, *_LABELS, "text") for end in ("", "_id", " id", "id"))


class Role(StrEnum):
    ITEM = "item"
    ANNOTATOR = "annotator"
    LABEL = "label"
    ASIDE = "aside"
    UNKNOWN = "unknown"  # such as an annotator's name


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|[#№]", re.sub(r"(?<=\w)(?=Id\b)|(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def key(name: str) -> str:
    return re.sub(r"(?<=\w{3})(?:id|name)$", "", "".join(_words(name)))


def role(name: str) -> Role:
    """Crowd platforms write Input.text, OUTPUT:result and ASSIGNMENT:worker_id. A nameless column is pandas' index."""
    words = _words(name)
    if key(name).removeprefix("assignment") in _ANNOTATORS:
        return Role.ANNOTATOR
    if key(name) in _LABELS or re.match(r"(?i)answer\.|output:", name):
        return Role.LABEL
    if not words or key(name) in _ITEMS or words[-1] == "id" or words[0] == "input":
        return Role.ITEM
    return Role.UNKNOWN if set(words).isdisjoint(_DERIVED) else Role.ASIDE


def preference(name: str) -> int:
    """Among the columns that could name the items."""
    return _ITEMS.index(key(name)) if key(name) in _ITEMS else len(_IDS) if name else len(_ITEMS)
