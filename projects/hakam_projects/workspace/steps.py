"""Where a project stands, and what its lead should do next."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from hakam_projects.projects.models import Project


@dataclass(frozen=True)
class Step:
    name: str  # workspace/next_step.html has the words for each
    stage: int  # its place among the `stages`, from 1


def stages(project: Project) -> list[str]:
    ending = [_("Rank the items")] if project.ranks else [_("Settle disputes"), _("Take the gold")]
    return [_("Import text"), _("Invite people"), _("Collect answers"), *ending]


def next_step(project: Project, counts: dict[str, Any], annotators: int, overlap: int, *, invited: bool) -> Step:
    """`counts` are the stored progress. `invited` says that a link for annotators is open."""
    if not counts["items"]:
        return Step("import", 1)
    if project.ranks and not counts["awaited"]:
        return Step("rank", 4)
    if counts["gold"] == counts["items"] and not counts["review"]:
        return Step("export", 5)
    stage = 3 if counts["awaited"] else 4
    if counts["disputed"] or counts["review"]:
        return Step("adjudicate", stage)
    if annotators < overlap and counts["free"]:
        return Step("join" if invited else "invite", 2)
    if counts["skipped"] and counts["awaited"] <= counts["skipped"] * overlap:  # perhaps nothing else is left
        return Step("skipped", stage)
    if not (counts["annotations"] or project.guideline_version):
        return Step("guidelines", stage)
    return Step("wait", stage)
