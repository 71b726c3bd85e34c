"""What an import is asked to do, and what it reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from hakam_projects.annotation.models import Key


class Mode(StrEnum):
    TEXT = "text"
    GOLD = "gold"
    ANNOTATOR = "annotator"
    SUGGESTIONS = "suggestions"
    CHECKS = "checks"
    PRACTICE = "practice"
    TEST = "test"


KEYED = {Mode.CHECKS.value: Key.Use.CHECK, Mode.PRACTICE.value: Key.Use.PRACTICE, Mode.TEST.value: Key.Use.TEST}


@dataclass
class Options:
    mode: str = Mode.TEXT
    annotator: str = ""
    format: str = ""
    encoding: str = ""
    text_column: str = ""
    whole_files: bool = False  # where items are documents, a file without marks is one, not each line or sentence
    columns: dict[str, str] = field(default_factory=dict)  # layer -> the file's name for it
    address: str = ""
    version: str = ""
    licence: str = ""
    # For a best-worst study alone.
    id_column: str = ""
    group_column: str = ""
    tuples: str = ""  # the file that has them, if its header does not tell
    choices: str = ""
    dimension: str = ""  # that of judgments which name none


@dataclass
class Report:
    formats: list[str] = field(default_factory=list)
    sentences: int = 0
    words: int = 0
    added: int = 0  # sentences; the others were there already
    annotated: int = 0  # items
    stored: int = 0
    unchanged: int = 0
    replaced: int = 0
    annotators: list[str] = field(default_factory=list)  # those whom the files name
    found: dict[str, str] = field(default_factory=dict)  # what the files hold besides text, with its shape
    columns: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)  # what was found, and belongs to no layer
    irregular: dict[str, list[Any]] = field(default_factory=dict)  # what -> how many items, and where the first are
    new_labels: dict[str, list[str]] = field(default_factory=dict)
    respelled: dict[str, str] = field(default_factory=dict)
    new_options: dict[str, list[str]] = field(default_factory=dict)
    sample: list[list[dict[str, Any]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
