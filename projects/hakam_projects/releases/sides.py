"""The side that releases have given each sentence. It is stored with the sentence, so that it follows mending."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from hakam_corpus.document import Boundary
from hakam_projects.database import chunks
from hakam_projects.projects.models import STEP, Project

NOWHERE = "none"  # in no split, since it shares text with one


def unit_id(position: int) -> str:
    """A sentence's number in the corpus. One that was split off later has a fraction."""
    number, rest = divmod(position, STEP)
    return f"{number}+{rest}" if rest else str(number)


def given(project: Project) -> dict[str, Any]:
    """By unit id."""
    rows = project.sentences.exclude(side__in=["", NOWHERE]).values_list("position", "side")
    return {unit_id(position): side for position, side in rows.iterator(5000)}


def store(project: Project, placed: Mapping[str, str]) -> None:
    """The rest of a document goes with its released part. Train, dev and test are for good."""
    rows = project.sentences.order_by("position").values_list("position", "document", "document__boundary", "side")
    changes = defaultdict(list)
    for _key, group in groupby(rows.iterator(5000), lambda row: -row[0] if row[2] == Boundary.NONE else row[1]):
        own = [(position, old, placed.get(unit_id(position), "")) for position, _document, _boundary, old in group]
        usual = max((new for _position, _old, new in own), key=lambda side: (side not in ("", NOWHERE), side))
        for position, old, new in own:
            if old in ("", NOWHERE) and (new or usual) not in ("", old):
                changes[new or usual].append(position)
    for side, positions in changes.items():
        for part in chunks(positions):
            project.sentences.filter(position__in=part).update(side=side)
