"""Where an item's gold came from: who answered what, and who decided, when and why."""

import csv
import io
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from hakam_corpus.comparison import changes, compare, marks, wording
from hakam_corpus.document import Passage
from hakam_corpus.formats.table import inert
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication import evidence, queue
from hakam_projects.adjudication.models import Decision, Gold
from hakam_projects.annotation import answers, blindness, items
from hakam_projects.annotation.models import Item, Key
from hakam_projects.database import pack
from hakam_projects.projects.models import Member, Project

MOST_LISTED = 200  # marks, points and changes of one layer
COLUMNS = ("item", "name", "layer", "kind", "start", "end", "words", "votes", "decision", "standing", "batch",
           "decided_by", "decided_at", "reason", "guideline_version")  # fmt: skip


def history(member: Member, item: Item) -> dict[str, Any]:
    """Names are withheld while the item waits for a decision, unless the lead shows them to adjudicators."""
    queue.admit(member, item)
    blindness.saw_items(member, [item.pk])
    text, found = items.passage(item), evidence.gather([item.pk])[item.pk]
    named = member.project.show_names or item.state == Item.State.GOLD
    names = dict(member.project.members.values_list("id", "name")) if named else {}
    given = answers.current().filter(assignment__item=item).order_by("assignment__member__name")
    columns = ("assignment__member__name", "revision", "source", "guideline_version", "created_at")
    golds = list(item.gold.select_related("decided_by").order_by("id"))
    decided = list(item.decisions.select_related("decided_by").order_by("id"))
    layers = []
    for layer in item.task.layers.all():
        scheme, values = layer.scheme(), found.values(layer.name)
        own = [each for each in golds if each.layer_id == layer.pk]
        gold = [each.value for each in own if each.current]
        voters = [names.get(found.authors[key]) for key in values]
        marked = [each for value in gold for each in marks(scheme.kind.claims(value), text, scheme)]
        layers.append({
            "name": layer.name,
            "marks": [each | {"words": _words(each["extent"], text)} for each in marked[:MOST_LISTED]],
            "points": list(islice(_points([*values.values(), *gold], voters, text, scheme), MOST_LISTED)),
            "decisions": [_decision(each, names) for each in decided if each.layer_id == layer.pk][-MOST_LISTED:],
            "gold": [_gold(each, earlier, text, scheme) for earlier, each in pairwise([None, *own]) if each][::-1],
        })  # fmt: skip
    referrals = item.referrals.order_by("-id").values_list("action", "member__name", "comment", "created_at")
    return {
        "item": items.describe(item.pk, text),
        "state": item.state,
        "version": item.version,
        "use": Key.objects.filter(item=item).values_list("use", flat=True).first(),
        "answers": [dict(zip(("by", *columns[1:]), row, strict=True)) for row in given.values_list(*columns) if named],
        "layers": layers,
        "referrals": [dict(zip(("action", "by", "comment", "created_at"), row, strict=True)) for row in referrals],
    }


def _words(extent: tuple[int, int] | None, text: Passage) -> str:
    return text.text[slice(*extent)] if extent else ""


def _points(values: list[Any], voters: list[str | None], text: Passage, scheme: Scheme) -> Iterator[dict[str, Any]]:
    """Wherever the answers differ from each other or from the gold, which follows them in `values`."""
    for point in compare(values, scheme).points if len(values) > 1 else ():
        extent = point.extent(text, scheme)
        sides = [
            {
                "answer": wording(option.claims, extent, text, scheme),
                "votes": sum(voter < len(voters) for voter in option.voters),
                "names": sorted(filter(None, (voters[voter] for voter in option.voters if voter < len(voters)))),
                "gold": len(voters) in option.voters,
            }
            for option in point.options
            if option.voters
        ]
        yield {"extent": extent, "words": _words(extent, text), "sides": sides}


def _gold(gold: Gold, earlier: Gold | None, text: Passage, scheme: Scheme) -> dict[str, Any]:
    comparable = earlier and not (earlier.outdated or gold.outdated)
    return {
        "id": gold.pk,
        "value": gold.value,
        "how": gold.how,
        "current": gold.current,
        "outdated": gold.outdated,
        "decided_by": gold.decided_by and gold.decided_by.name,
        "reason": gold.reason,
        "guideline_version": gold.guideline_version,
        "created_at": gold.created_at,
        "changes": changes(earlier.value, gold.value, text, scheme) if earlier and comparable else [],
    }


def _decision(decision: Decision, names: dict[int, str]) -> dict[str, Any]:
    start, end = decision.extent or (None, None)
    return {
        "kind": decision.kind,
        "start": start,
        "end": end,
        "words": decision.words,
        "votes": [
            {"answer": side, "votes": len(people), "names": sorted(names[key] for key in people if key in names)}
            for side, people in decision.votes
        ],
        "decision": decision.side,
        "standing": decision.standing,
        "batch": decision.batch_id,
        "decided_by": decision.decided_by and decision.decided_by.name,
        "decided_at": decision.created_at.isoformat(timespec="seconds"),
        "reason": decision.reason,
        "guideline_version": decision.guideline_version,
    }


def _records(project: Project) -> Iterator[dict[str, Any]]:
    names = dict(project.members.values_list("id", "name"))
    for layer in project.layers.all():
        rows, last = layer.decisions.select_related("decided_by").order_by("id"), 0
        while batch := list(rows.filter(pk__gt=last)[:2000]):
            last = batch[-1].pk
            owners = Item.objects.filter(pk__in={each.item_id for each in batch})
            titles = {key: a or b or "" for key, a, b in owners.values_list("id", "sentence__name", "document__name")}
            for each in batch:
                yield {"item": each.item_id, "name": titles[each.item_id], "layer": layer.name} | _decision(each, names)


def as_jsonl(project: Project) -> Iterator[str]:
    return (pack(record) + "\n" for record in _records(project))


def as_csv(project: Project) -> Iterator[str]:
    def row(cells: Any) -> str:
        out = io.StringIO()
        csv.writer(out).writerow([inert(cell) if isinstance(cell, str) else cell for cell in cells])
        return out.getvalue()

    yield "\ufeff" + row(COLUMNS)
    for record in _records(project):
        record["votes"] = "; ".join(f"{each['answer']}: {', '.join(each['names'])}" for each in record["votes"])
        yield row(record[name] for name in COLUMNS)


WRITERS = {"csv": as_csv, "jsonl": as_jsonl}
