"""Changing and removing a layer. Where stored annotations must be checked first, a large task leaves that to a job."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.progress import Progress, silent
from hakam_projects.annotation.models import Assignment
from hakam_projects.audit import log
from hakam_projects.database import pack
from hakam_projects.jobs.queue import enqueue
from hakam_projects.mending.following import Affected
from hakam_projects.mending.models import Mend
from hakam_projects.projects import access, corpus
from hakam_projects.projects.models import Layer, Member, Task
from hakam_projects.workspace import removal, scheme, stranding
from hakam_projects.workspace.stranding import Check

AT_ONCE, ANSWERED_AT_ONCE = 1000, 100  # the items of a task that one request may check

Changes = dict[str, Any] | None  # None removes the layer, and with its last layer a task


def request(layer: Layer, member: Member, changes: Changes) -> Mend | None:
    """Returns the record to follow, unless the change has been made."""
    revision = _Revision(layer.pk, member, changes)
    if check := revision.begin():
        items = layer.task.items.order_by()
        if items[AT_ONCE:].exists() or items.filter(version__gt=0)[ANSWERED_AT_ONCE:].exists():
            with transaction.atomic():
                change = {"layer": layer.pk, "set": changes}
                mend = layer.project.mends.create(member=member, change=change, before=revision.before)
                mend.job_id = enqueue("layer change", mend.pk)
                mend.save()
            return mend
        revision.finish(check, silent)
    _follow_up(member, changes)
    return None


def layer_job(mend_id: int, progress: Progress) -> None:
    if not (mend := Mend.objects.filter(pk=mend_id).first()) or not mend.member:
        return
    if mend.affected is None:
        access.still_leads(mend.member)
        revision = _Revision(mend.change["layer"], mend.member, mend.change["set"], mend)
        try:
            if check := revision.begin():
                revision.finish(check, progress)
        except ValidationError as error:
            Mend.objects.filter(pk=mend_id).update(error=" ".join(error.messages))
    _follow_up(mend.member, mend.change["set"])


def _follow_up(member: Member, changes: Changes) -> None:
    if changes is None:
        enqueue("removal", member.project_id)
    enqueue("refresh", member.project_id)


class _Revision:
    """Saves go on during the check, and wait only for that of the answers which came meanwhile."""

    def __init__(self, layer_id: int, member: Member, changes: Changes, mend: Mend | None = None) -> None:
        self._layer_id, self._member, self._changes, self._mend = layer_id, member, changes, mend
        self._project = member.project
        self.before: dict[str, Any] | None = mend.before if mend else None  # the layer as the lead saw it

    @transaction.atomic
    def begin(self) -> Check | None:
        """Make the change, or else return the check that it has to pass first."""
        if check := self._tried():
            self._edition, self._newest = self._project.edition, stranding.newest()
            transaction.set_rollback(True)
        else:
            self._done()
        return check

    def finish(self, check: Check, progress: Progress) -> None:
        check.everything(progress)
        with transaction.atomic():
            self._tried()
            if self._project.edition == self._edition:
                check.since(self._newest, progress)
            else:
                check.everything(progress)
            self._done()

    def _tried(self) -> Check | None:
        corpus.amend(self._project)
        layer, by = self._project.layers.filter(pk=self._layer_id).first(), self._member.user
        stored = {name: getattr(layer, name, None) for name in ("name", "kind", "labels", "options", "wording")}
        if not layer or self.before not in (None, stored):
            raise ValidationError({"name": _("The layer has changed since you opened it. Look at it, and try again.")})
        self._layer, self.before, before = layer, stored, layer.scheme()
        if self._changes is None:
            if not self._project.layers.exclude(pk=layer.pk).exists():
                raise ValidationError({"name": _("A project needs a layer. Add another one first.")})
            log.record("scheme", self._project, f"layer {layer.name} removed", by=by)
            return Check(layer, before.name, "name", _("The layer cannot be removed."))
        scheme.save_layer(layer, self._changes, by)
        after = layer.scheme()
        if after.name != before.name or after.kind is not before.kind:
            return Check(layer, before.name, "name", _("The layer keeps its name and kind."))
        if before.options - after.options or after.options.difference(before.options, after.kind.widening):
            return Check(layer, before.name, "options", _("They would no longer fit the layer."), after)
        removed = [label for label in before.labels if label not in after.labels]
        if removed and after.kind.bounded(after):  # values lie between the labels, and do not name them
            return Check(layer, before.name, "labels", _("They would no longer fit the layer."), after)
        if removed:
            cause = _("To change %(names)s, use “Rename, merge or retire a label”.") % {"names": ", ".join(removed)}
            return Check(layer, before.name, "labels", cause, after, removed)
        return None

    def _done(self) -> None:
        layer, before = self._layer, self.before or {}
        if self._changes is None:
            _remove(layer)
        elif (layer.name, layer.kind) != (before["name"], before["kind"]):
            _drop_rules(layer, before["name"])
            _move_drafts(layer, before["name"], layer.name if layer.kind == before["kind"] else None)
            layer.former_names = [*layer.former_names, before["name"]]
            layer.save()
        if self._mend:
            Mend.objects.filter(pk=self._mend.pk).update(affected=vars(Affected()))


def _remove(layer: Layer) -> None:
    layer.delete()
    if layer.task.layers.exists():
        _drop_rules(layer, layer.name)
        _move_drafts(layer, layer.name, None)
        layer.task.items.filter(version__gt=0).update(pending=True)
    else:
        removal.delete_task(layer.task)


def _drop_rules(layer: Layer, name: str) -> None:
    kept = [each for each in layer.task.rules if name not in (each["layer"], each["other"])]
    Task.objects.filter(pk=layer.task_id).update(rules=kept)


def _move_drafts(layer: Layer, old: str, new: str | None) -> None:
    drafts = Assignment.objects.filter(item__task=layer.task_id, draft__contains=pack(old) + ":")
    for key, draft in drafts.values_list("id", "draft"):
        if old in draft:
            value = draft.pop(old)
            Assignment.objects.filter(pk=key).update(draft=draft | ({new: value} if new else {}) or None)
