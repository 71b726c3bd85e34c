"""A best-worst study's judgments by the items' own ids, for export and for scoring."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hakam_corpus.formats import replacing
from hakam_projects.annotation import answers
from hakam_projects.projects.models import Member, Project

if TYPE_CHECKING:
    from hakam_corpus.bestworst import Answer

NOBODY = "(unnamed)"  # the member who holds the judgments that came without an annotator
FORMS: tuple[Literal["csv", "tsv", "jsonl"], ...] = ("csv", "tsv", "jsonl")


def read(project: Project, layers: Sequence[str], work_of: Member | None = None) -> list["Answer"]:
    """The main phase's, in the order in which they were begun. Checks, training and pilots are no part of the study."""
    from hakam_corpus.bestworst import Answer  # web workers need no NumPy

    names = {key: "" if name == NOBODY else name for key, name in project.members.values_list("id", "name")}
    given = answers.current().filter(assignment__member__in=[work_of.pk] if work_of else list(names))
    found = []
    for member, answer in given.order_by("assignment").values_list("assignment__member", "answer").iterator():
        # Dimensions that were imported apart may have been shown in different orders.
        by_order: dict[tuple[str, ...], dict[str, tuple[str, str]]] = {}
        for name in layers:
            if (value := answer.get(name)) and value["best"] is not None:
                by_order.setdefault(tuple(value["order"]), {})[name] = value["best"], value["worst"]
        found += [Answer(order, choices, names[member]) for order, choices in by_order.items()]
    return found


def form(name: str) -> Literal["csv", "tsv", "jsonl"]:
    if found := next((each for each in FORMS if each == name), None):
        return found
    raise ValidationError({"format": _("Judgments are written as CSV, TSV or JSON Lines.")})


def write(project: Project, path: Path, format: str, layers: Sequence[str], work_of: Member | None) -> int:
    """How many there were."""
    from hakam_corpus.bestworst import write_answers

    found = read(project, layers, work_of)
    with replacing(path) as out:
        write_answers(found, out, form(format))
    return len(found)
