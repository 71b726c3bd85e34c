"""Drafting, publishing and acknowledging guidelines."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q

from hakam_projects.guidelines.models import Draft, Guideline
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Member, Project


def numbered(project: Project, version: int) -> Guideline:
    """Version 0, with no text, stands for the time before a lead wrote any."""
    return project.guidelines.filter(version=version).first() or Guideline(project=project, version=0)


def current(project: Project) -> Guideline:
    return numbered(project, project.guideline_version)


def draft(project: Project) -> Draft:
    """It starts as the current version, and is stored once it differs."""
    if found := Draft.objects.filter(project=project).first():
        return found
    last = current(project)
    return Draft(project_id=project.pk, text=last.text, notes=last.notes)


@contextmanager
def drafting(project: Project) -> Iterator[Draft]:
    with transaction.atomic():
        corpus.lock(project)
        yield (found := draft(project))
        found.text, last = found.text.replace("\r\n", "\n"), current(project)
        found.full_clean()
        if (found.text, found.notes) != (last.text, last.notes):
            found.save()
        elif found.pk:
            found.delete()


def append(project: Project, paragraph: str) -> None:
    with drafting(project) as found:
        if paragraph not in found.text:
            found.text = f"{found.text.rstrip()}\n\n{paragraph}\n".lstrip()


@transaction.atomic
def publish(project: Project, text: str | None, author: Member | None, summary: str = "") -> Guideline:
    """Make the draft, with this text if one is given, the next version. With no change there is none."""
    with drafting(project) as found:
        found.text = found.text if text is None else text
    if not found.pk:
        return current(project)
    found.delete()
    project.guideline_version += 1
    project.save(update_fields=["guideline_version"])
    if author:
        acknowledge(author, project.guideline_version)
    return project.guidelines.create(
        version=project.guideline_version, text=found.text, notes=found.notes, author=author, summary=summary
    )


def acknowledge(member: Member, version: int) -> None:
    """`version` is the one that was shown. A newer one may have come out meanwhile, and is still to be read."""
    behind = Q(acknowledged=None) | Q(acknowledged__lt=version)
    Member.objects.filter(behind, pk=member.pk, project__guideline_version__gte=version).update(acknowledged=version)
