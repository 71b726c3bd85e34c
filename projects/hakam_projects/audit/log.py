"""Writing to the audit log."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from hakam_projects.accounts.models import User
from hakam_projects.audit.models import Record

LONGEST = 2000  # characters of a detail

_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


def record(action: str, project: Any, detail: str, *, by: User | None = None, person: User | None = None) -> None:
    """Call it in the transaction of the change. `action` is one of `Record.Action`, and `project` may be None.

    The actor is whoever sent the current request. Only a job needs `by`. People go in `person` and never in
    `detail`, so that anonymising finds them.
    """
    unsaved(action, project, detail, by=by, person=person).save()


def unsaved(action: str, project: Any, detail: str, *, by: User | None = None, person: User | None = None) -> Record:
    """For a caller that stores many at once."""
    caller = by or getattr(_request.get(), "user", None)
    actor = caller if isinstance(caller, User) else None
    return Record(
        action=Record.Action(action),
        detail=detail.replace("\0", "")[:LONGEST],
        project=project,
        slug=project.slug if project else "",
        actor=actor,
        actor_name=actor.username if actor else "",
        person=person,
        person_name=person.username if person else "",
    )


def middleware(respond: Callable[[HttpRequest], HttpResponseBase]) -> Callable[[HttpRequest], HttpResponseBase]:
    def attributed(request: HttpRequest) -> HttpResponseBase:
        earlier = _request.set(request)
        try:
            return respond(request)
        finally:
            _request.reset(earlier)

    return attributed
