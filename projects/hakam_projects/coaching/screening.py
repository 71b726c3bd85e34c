"""A task's rules: keeping them, and running them over its gold and imported answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus import concordance, rules
from hakam_corpus.progress import Progress, silent
from hakam_corpus.rules import Rule
from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, blindness, items
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.audit import log
from hakam_projects.coaching.models import Screening
from hakam_projects.jobs.queue import busy
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Member, Task

BATCH = 2000
MOST_FINDINGS = 200


def _checked(rule: Rule, task: Task) -> Rule:
    schemes = {each.name: each for each in task.schemes()}

    def label(layer: str, name: str) -> str:
        if layer not in schemes:
            raise ValidationError({"rules": _("This task's layers are: %(names)s.") % {"names": ", ".join(schemes)}})
        scheme = schemes[layer]
        known = [*scheme.labels, *(each.partition("=")[0] for each in scheme.labels), *scheme.renamed]
        found = name if name in known else next((each for each in known if each.casefold() == name.casefold()), None)
        open_ended = not scheme.kind.labelled or "open" in scheme.options or name.partition(":")[0] in known
        if not found and not open_ended:
            raise ValidationError({"rules": _("%(layer)s has no label “%(name)s”.") % {"layer": layer, "name": name}})
        return found or name

    return rule._replace(label=label(rule.layer, rule.label), labels=[label(rule.other, each) for each in rule.labels])


@transaction.atomic
def keep(task: Task, given: Sequence[Rule]) -> None:
    """Replace the task's rules."""
    corpus.lock(task.project)
    if len(given) > rules.MOST_RULES:
        raise ValidationError({"rules": _("A task holds at most %(most)d rules.") % {"most": rules.MOST_RULES}})
    stored = task.screens()
    checked = [each if each in stored else _checked(each, task) for each in given]
    task.rules = [each._asdict() for at, each in enumerate(checked) if each not in checked[:at]]
    task.save(update_fields=["rules"])
    log.record("scheme", task.project, f"task {task.name}: {len(task.rules)} rules")


def findings(task: Task, counted: Counter[str], progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """Each breach of a rule, and of the layers' own constraints. `counted` gets the number of what was checked."""
    consensus.catch_up(task.project)
    schemes, screens = task.schemes(), task.screens()
    touched = task.items.filter(version__gt=0).exclude(state=Item.State.ASIDE)
    for batch in items.batches(touched, size=BATCH, progress=progress):
        keys = [row[0] for row in batch]
        given: dict[int, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
        for item, layer, value in Gold.objects.filter(item__in=keys, current=True).values_list(
            "item", "layer__name", "value"
        ):
            given[item][""][layer] = value
        imported = answers.current().filter(assignment__item__in=keys).exclude(source__in=Annotation.BY_HAND)
        for item, name, answer in imported.values_list("assignment__item", "assignment__member__name", "answer"):
            given[item][name] = answer
        for item, text in zip(keys, items.passages([row[2:] for row in batch]), strict=True):
            for name, answer in given[item].items():
                counted["checked"] += 1
                found = [(str(each.rule), each.extent) for each in rules.breaches(answer, text, schemes, screens)]
                for scheme in (each for each in schemes if each.name in answer):
                    found += [
                        (f"{scheme.name}: {what}", None) for what in scheme.kind.irregular(answer[scheme.name], text)
                    ]
                for rule, extent in found:
                    said = {"item": item, "name": text.name, "annotator": name or None, "rule": rule}
                    yield said | concordance.line(text.text, extent)._asdict()


def report(member: Member, task: Task) -> dict[str, Any]:
    refreshing = busy(task.pk, "screening")  # asked first, or a run that ends meanwhile would be missed for good
    stored = Screening.objects.filter(task=task).first() or Screening(checked=0, counts={}, findings=[])
    held = member.assignments.filter(state=Assignment.State.HELD).values("item")
    listed = task.items.filter(pk__in={each["item"] for each in stored.findings}).exclude(pk__in=held)
    shown = set(listed.values_list("id", flat=True))
    blindness.saw_items(member, shown)
    return {
        "checked": stored.checked,
        "counts": stored.counts,
        "findings": [each for each in stored.findings if each["item"] in shown],
        "made_at": stored.made_at,
        "refreshing": refreshing,
    }


def screening_job(task_id: int, progress: Progress) -> None:
    if task := Task.objects.filter(pk=task_id, project__deleted=False).first():
        counted, counts, first = Counter[str](), Counter[str](), list[dict[str, Any]]()
        for each in findings(task, counted, progress):
            counts[each["rule"]] += 1
            first += [each] * (len(first) < MOST_FINDINGS and counts[each["rule"]] <= MOST_FINDINGS // 4)
        made = {"checked": counted["checked"], "counts": dict(counts.most_common()), "findings": first}
        Screening.objects.update_or_create(task=task, defaults=made)
