"""Ids that are held outside foreign keys, and so must be rewritten by hand when a project gets new ones."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any

from hakam_projects.guidelines.showing import IMAGE

# Jobs make these again, except the invitations, whose links are for the installation that gave them.
LEFT_BEHIND = (
    "projects.invitation",
    "adjudication.dispute",
    "adjudication.hold",
    "searching.entry",
    "searching.survey",
    "quality.report",
    "quality.measurement",
    "quality.profile",
    "coaching.screening",
)


class Ids:
    """For each table, the new id of each old one. They keep their order."""

    def __init__(self, tables: dict[str, dict[int, int]]) -> None:
        self.tables = tables
        self._sorted = cache(lambda label: sorted(tables[label]))

    def one(self, label: str, old: int | None) -> int:
        """0 stands for a row that had been deleted."""
        return self.tables[label].get(old or 0, 0)

    def all(self, label: str, old: list[int]) -> list[int]:
        return [new for each in old if (new := self.one(label, each))]

    def up_to(self, label: str, old: int) -> int:
        """For a bound between rows."""
        keys = self._sorted(label)
        return self.one(label, keys[at - 1]) if (at := bisect_right(keys, old)) else 0


def _images(text: str, ids: Ids) -> str:
    return re.sub(
        rf"\b{IMAGE}([0-9]{{1,18}})\b", lambda found: f"{IMAGE}{ids.one('guidelines.image', int(found[1]))}", text
    )


def _notes(notes: dict[str, Any], ids: Ids) -> dict[str, Any]:
    return {
        str(layer): {label: {part: _images(text, ids) for part, text in note.items()} for label, note in own.items()}
        for old, own in notes.items()
        if (layer := ids.one("projects.layer", int(old)))
    }


def _change(change: dict[str, Any], ids: Ids) -> dict[str, Any]:
    return change | {
        name: ids.one(f"projects.{name}", change[name]) for name in ("layer", "sentence") if name in change
    }


# By table and column: what takes the decoded value, and gives it with the new ids.
REWRITTEN: dict[str, dict[str, Callable[[Any, Ids], Any]]] = {
    "projects.task": {"shows": lambda shows, ids: ids.all("projects.layer", shows)},
    "projects.document": {"units": lambda units, ids: ids.all("projects.unit", units)},
    "guidelines.guideline": {"text": _images, "notes": _notes},
    "guidelines.draft": {"text": _images, "notes": _notes},
    "annotation.item": {"indexed": lambda _version, _ids: 0},
    "annotation.standing": {"checks_after": lambda after, ids: ids.up_to("annotation.assignment", after)},
    "adjudication.gold": {"sources": lambda sources, ids: [ids.one("annotation.annotation", each) for each in sources]},
    "adjudication.decision": {
        "votes": lambda votes, ids: [[side, ids.all("projects.member", people)] for side, people in votes]
    },
    "mending.mend": {"change": _change},
}
