"""Keeps a study's tuples in step with its items and settings. A tuple that anyone has been given never changes."""

import io
from collections import Counter
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError
from hakam_projects.annotation.models import Item
from hakam_projects.bulk import refresh_statistics
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Document, Project
from hakam_projects.ranking import tuples
from hakam_projects.ranking.models import Design
from hakam_projects.refusals import Conflict

SHAPING = ("tuple_size", "appearances", "design_seed")  # the settings that make tuples
SETTINGS = (*SHAPING, "method", "target")


def of(project: Project) -> Design:
    if not project.ranks:
        raise Conflict(_("This project is not a best-worst study."))
    task = project.tasks.get()
    design = Design.objects.defer("listing").get_or_create(task=task)[0]
    design.task = task
    return design


def locked(project: Project) -> Design:
    """Until the transaction ends, nobody else changes the study's items, tuples or settings."""
    corpus.lock(project)
    return of(project)


def extend(design: Design) -> int:
    """Add the tuples that the locked design lacks, and return how many. Raises `InputError` if it is impossible."""
    from hakam_corpus import bestworst  # web workers need no NumPy

    task = design.task
    rows = task.project.units.exclude(document=None).order_by("document").values_list("id", "name", "group")
    units = {key: bestworst.Item(name, group=group) for key, name, group in rows.iterator()}
    if not units:
        return 0
    listed, keys = list(units.values()), {unit.id: key for key, unit in units.items()}
    before = [tuple(units[key].id for key in each.units) for each in tuples.designed(task)]
    count = None if before else design.count
    added = bestworst.make_tuples(
        listed, design.tuple_size, appearances=design.fewest, count=count, seed=design.design_seed, existing=before
    )
    tuples.add(task, [tuple(map(keys.__getitem__, row)) for row in added])
    everything, out = before + added, io.StringIO()
    shown = Counter(name for row in everything for name in row).values()
    if count:  # items that are added later get as many as the count gave these
        design.appearances = min(shown)
    bestworst.write_tuples(everything, out, listed)
    design.listing = out.getvalue()
    design.figures = {"units": len(units), "tuples": len(everything), "fewest": min(shown), "most": max(shown)}
    design.save(update_fields=["appearances", "listing", "figures"])
    if len(added) >= 2000:
        refresh_statistics(Document, Item)
    return len(added)


def _set(design: Design, changes: dict[str, Any]) -> dict[str, Any]:
    """Check the changes and put them on the design, unsaved. Gives those that call for other tuples."""
    shaping = {name: value for name, value in changes.items() if name in SHAPING and value != getattr(design, name)}
    for name, value in changes.items():
        setattr(design, name, value)
    design.clean_fields(exclude=["task", "listing"])
    if "tuple_size" in shaping and (design.task.keys.exists() or tuples.begun(design.task)):
        raise ValidationError({"tuple_size": _("The size stays as it is once a study has answers or checks.")})
    return shaping


def change(project: Project, **changes: Any) -> int:
    """Make the change now, or none if its design is impossible. Gives the number of new tuples.

    Asking for more only adds tuples. So does any other change once someone has begun; until then it makes them afresh.
    """
    with transaction.atomic():
        design = locked(project)
        fewest, shaping = design.fewest, _set(design, changes)
        more = shaping.keys() == {"appearances"} and design.fewest >= fewest
        design.count = None if "appearances" in shaping else design.count
        design.wishes = {name: value for name, value in design.wishes.items() if name not in changes}
        design.problem = ""
        design.save()
        if not shaping:
            return 0
        if not more and not tuples.begun(design.task):
            tuples.withdraw(design.task, tuples.designed(design.task))
        try:
            return extend(design)
        except InputError as error:
            raise ValidationError({"design": str(error)}) from None


def request(project: Project, **changes: Any) -> None:
    """`change` for a request, which leaves making the tuples to the ranking job."""
    with transaction.atomic():
        design = locked(project)
        waiting = {name: value for name, value in design.wishes.items() if name not in changes}
        design.wishes, design.problem = waiting | _set(design, changes), ""
        design.save(update_fields=["wishes", "problem", *(name for name in changes if name not in SHAPING)])


def grant(project: Project) -> None:
    """Carry out what `request` left, or note why it cannot be."""
    if not of(project).wishes:
        return
    with transaction.atomic():
        design, problem = locked(project), ""
        try:
            change(project, **design.wishes)
        except ValidationError as error:
            problem = " ".join(error.messages)
        Design.objects.filter(pk=design.pk).update(wishes={}, problem=problem)
    enqueue("refresh", project.pk)
