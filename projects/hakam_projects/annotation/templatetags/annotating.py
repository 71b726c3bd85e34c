from typing import Any

from django import template

from hakam_projects.annotation import leases
from hakam_projects.projects.models import Member

register = template.Library()


@register.inclusion_tag("parts/annotate_buttons.html")
def annotate_buttons(member: Member) -> dict[str, Any]:
    """The way to the editor, for a page of an app that knows nothing of annotating."""
    return {"project": member.project, "tasks": leases.open_tasks(member)}
