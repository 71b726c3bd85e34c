from typing import Any

from django import template

from hakam_projects.projects.models import Member
from hakam_projects.workspace import background

register = template.Library()


@register.inclusion_tag("parts/background.html")
def background_work(member: Member) -> dict[str, Any]:
    return {"project": member.project, "jobs": background.under_way(member.project)}
