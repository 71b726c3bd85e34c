"""The menu beside a project's pages, in the order of the work, and the administrator's."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from hakam_projects.projects.models import Member

register = template.Library()


@dataclass(frozen=True)
class Entry:
    title: str
    page: str  # the name of its URL, and of its icon
    under: str = ""  # the names of the other pages that belong to it
    shown: bool = True


Groups = list[tuple[str, list[Entry]]]


def _of_project(member: Member, own_page: bool) -> Groups:
    leads, judges = member.may_lead, member.may_adjudicate
    ranks, active = member.project.ranks, not member.project.archived
    writing = "earlier-guidelines edit-guidelines label-guidelines guidelines-effect layer-guidelines-effect"
    own_work = "feedback person" if own_page else "feedback"
    prepare = [
        Entry(_("Import"), "imports", "import", leads),
        Entry(_("Text"), "sentences", "sentence corpus-check", leads and not ranks),
        Entry(_("Guidelines"), "guidelines", writing),
        Entry(_("People"), "people", "invite-class project-log", leads),
    ]
    annotate = [
        Entry(_("My answers"), "own-work", own_work, member.annotator and active),
        Entry(_("Quality control"), "team", "person training pilot rules", leads),
        Entry(_("Difficult cases"), "cases"),
    ]
    review = [
        Entry(_("Agreement"), "agreement", "layer-agreement agreement-items", judges and not ranks),
        Entry(_("Disputes"), "disputes", "concordance history", judges and active and not ranks),
        Entry(_("Ranking"), "ranking", "layer-ranking ranking-design", judges and ranks),
        Entry(_("Search"), "search", "consistency layer-consistency", member.annotator or not ranks),
    ]
    publish = [
        Entry(_("Export"), "exports", "export", leads),
        Entry(_("Releases"), "releases", "release", not ranks),
    ]
    overview = Entry(_("Overview"), "dashboard", "skipped")
    if not leads:  # their few entries need no headings
        return [("", [overview, *prepare, *annotate, *review, *publish])]
    return [
        ("", [overview, Entry(_("Settings"), "settings", "task layer new-layer relabel mend")]),
        (_("Preparation"), prepare),
        (_("Annotation"), annotate),
        (_("Review"), review),
        (_("Results"), publish),
    ]


def _drawn(name: str, groups: Groups, request: HttpRequest, *arguments: str) -> dict[str, Any]:
    here = request.resolver_match.url_name if request.resolver_match else ""
    shown = [entry for _title, entries in groups for entry in entries if entry.shown]
    return {
        "name": name,
        "current": next((entry for entry in shown if here in (entry.page, *entry.under.split())), None),
        "groups": [
            (title, [(entry, reverse(entry.page, args=arguments)) for entry in entries if entry.shown])
            for title, entries in groups
        ],
    }


@register.inclusion_tag("parts/menu.html")
def project_menu(request: HttpRequest, member: Member) -> dict[str, Any]:
    own_page = bool(request.resolver_match and request.resolver_match.kwargs.get("member_id") == member.pk)
    return _drawn(_("Project"), _of_project(member, own_page), request, member.project.slug)


@register.inclusion_tag("parts/menu.html")
def administration_menu(request: HttpRequest) -> dict[str, Any]:
    entries = [
        Entry(_("Server"), "administration"),
        Entry(_("Accounts"), "administer-accounts", "administer-account"),
        Entry(_("Audit log"), "audit-log"),
    ]
    return _drawn(_("Administration"), [("", entries)], request)
