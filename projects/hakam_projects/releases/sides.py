"""The side that releases have given each sentence. It is stored with the sentence, so that it follows mending."""

from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import groupby
from pathlib import Path
from typing import Any

from django.db.models import Count, Q

from hakam_corpus.document import Boundary
from hakam_corpus.progress import Progress, along, part, steps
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


def loose(project: Project) -> set[int]:
    """Documents that are plain-text files with over a tenth of the corpus, or that an earlier release cut up.

    Such a file is a list of sentences that people pasted together, or else too large for dev or test.
    """
    files = project.documents.filter(boundary=Boundary.MARKED, origin__file__iregex=r"\.te?xt$")
    rows = files.values_list("id", "name", "origin__file").annotate(
        size=Count("sentences"),
        sides=Count("sentences__side", distinct=True, filter=~Q(sentences__side__in=["", NOWHERE])),
    )
    total = project.sentences.count()
    return {
        key for key, name, file, size, sides in rows if name == Path(file).stem and (sides > 1 or 10 * size > total)
    }


def store(project: Project, placed: Mapping[str, str], cut: Set[int], progress: Progress) -> None:
    """The rest of a document goes with its released part, unless it is `cut`. Train, dev and test are for good."""
    rows = project.sentences.order_by("position").values_list("position", "document", "document__boundary", "side")
    changes = defaultdict(list)
    for _key, group in groupby(
        along(part(progress, 0, 0.2), rows.iterator(5000), len(placed)),
        lambda row: -row[0] if row[2] == Boundary.NONE or row[1] in cut else row[1],
    ):
        own = [(position, old, placed.get(unit_id(position), "")) for position, _document, _boundary, old in group]
        usual = max((new for _position, _old, new in own), key=lambda side: (side not in ("", NOWHERE), side))
        for position, old, new in own:
            if old in ("", NOWHERE) and (new or usual) not in ("", old):
                changes[new or usual].append(position)
    updates = [(side, some) for side, positions in changes.items() for some in chunks(positions)]
    for (side, some), step in steps(part(progress, 0.2, 1), updates):
        project.sentences.filter(position__in=some).update(side=side)
        step(1)
