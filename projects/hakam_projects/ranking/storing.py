"""Stores imported judgments as assignments. The same file again adds nothing."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _

from hakam_corpus.bestworst import Answer
from hakam_corpus.errors import InputError
from hakam_corpus.kinds.bestworst import stored
from hakam_corpus.progress import Progress, along, part, silent
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.imported import Imported, store_imported
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.database import chunks
from hakam_projects.projects.models import Member, Task

Question = tuple[str, ...]  # a tuple's items, in no order but that of their ids
_Said = tuple[str, tuple[str, ...], str, str]  # the dimension, the items as shown, the best and the worst

_NEARLY, _FEWEST = 0.9, 20


def question(names: Sequence[str]) -> Question:
    return tuple(sorted(names))


def values(answer: Answer) -> dict[str, Any]:
    return {name: stored(best, worst, answer.items) for name, (best, worst) in answer.choices.items()}


def unseen(given: Sequence[Answer], nobody: Member) -> list[Answer]:
    """Of judgments without an annotator, those that no earlier import brought.

    Two people may well judge a tuple alike, so single rows prove nothing. An earlier import counts as repeated only
    if the file has all of it, or if the file has nothing else. Only the file's own dimensions are compared.
    """
    names = {name for each in given for name in each.choices}
    imports: dict[Any, Counter[_Said]] = defaultdict(Counter)
    for at, answer in (
        answers.current().filter(assignment__member=nobody).values_list("created_at", "answer").iterator()
    ):
        own = ((name, each) for name, each in answer.items() if name in names)
        imports[at].update((name, tuple(each["order"]), each["best"], each["worst"]) for name, each in own)
    if not imports:
        return list(given)
    left = Counter((name, each.items, *sides) for each in given for name, sides in each.choices.items())
    if any(left <= earlier for earlier in imports.values()):
        return []
    repeated: Counter[_Said] = Counter()
    for _at, earlier in sorted(imports.items()):
        if earlier <= left:
            left -= earlier
            repeated += earlier
        elif (shared := (earlier & left).total()) >= max(_NEARLY * earlier.total(), _FEWEST):
            cause = _(
                "This file repeats %(shared)d of the %(all)d judgments of an earlier import, and names no annotators. "
                "Leave out the rows that are already in. If they are someone else's, import them under that name."
            )
            raise InputError(cause % {"shared": shared, "all": earlier.total()})
    found = []
    for each in given:
        choices = {}
        for name, sides in each.choices.items():
            repeated[said := (name, each.items, *sides)] -= 1
            if repeated[said] < 0:
                choices[name] = sides
        found += [each._replace(choices=choices)] * bool(choices)
    return found


@dataclass(slots=True)
class _Slot:
    """One person's one judgment of a tuple. Someone who judged a tuple again has another, in a later round."""

    member: int
    item: int
    round: int
    id: int = 0  # of its assignment, once there is one
    revision: int = 0
    earlier: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)


def store(
    task: Task,
    given: Sequence[tuple[int, Answer]],
    asked: Mapping[Question, list[int]],
    nobody: int | None,
    progress: Progress = silent,
) -> Counter[str]:
    """`given` has each judgment's member, and `asked` each question's items. Nobody's judgments replace nothing."""
    touched = [key for each in {question(answer.items) for _member, answer in given} for key in asked[each]]
    for some in chunks(sorted(touched)):
        items.lock(some)
    slots = _slots(task, {member for member, _answer in given}, asked)
    passed = {own: len(found) for own, found in slots.items() if own[0] == nobody}
    places = _places(given, {own: found for own, found in slots.items() if len(found) > 1 and own not in passed})
    seats = _seats([key for keys in asked.values() if len(keys) > 1 for key in keys])
    met: Counter[tuple[int, Question, str]] = Counter()
    filled = []
    for member, answer in along(part(progress, 0.2, 0.4), given, len(given)):
        about = question(answer.items)
        own = slots[member, about]
        for name, value in values(answer).items():
            at = passed.get((member, about), 0) + met[member, about, name]
            if (member, about, name) in places:
                at = places[member, about, name][at]
            met[member, about, name] += 1
            if at == len(own):
                own.append(_free(member, asked[about], own, seats, answer.line))
            if not own[at].given:
                filled.append(own[at])
            own[at].given[name] = value
    changed = [slot for slot in filled if slot.earlier | slot.given != slot.earlier]
    _write(task, changed, part(progress, 0.4, 1))
    replaced = sum(slot.given | slot.earlier != slot.earlier | slot.given for slot in changed if slot.earlier)
    return Counter(stored=len(changed), unchanged=len(filled) - len(changed), replaced=replaced)


def _slots(
    task: Task, members: set[int], asked: Mapping[Question, list[int]]
) -> dict[tuple[int, Question], list[_Slot]]:
    questions = {item: about for about, keys in asked.items() for item in keys}
    slots: dict[tuple[int, Question], list[_Slot]] = defaultdict(list)
    for some in chunks(members):
        own = Assignment.objects.filter(member__in=some, purpose=Assignment.Purpose.MAIN)
        said = dict(
            answers.current().filter(assignment__member__in=some).values_list("assignment", "answer").iterator()
        )
        rows = own.order_by("id").values_list("member", "item", "round", "id", "revision")
        for member, item, round, key, revision in sorted(rows, key=lambda row: row[3] not in said):
            if item in questions:
                slots[member, questions[item]].append(_Slot(member, item, round, key, revision, said.get(key, {})))
    return slots


def _places(
    given: Sequence[tuple[int, Answer]], repeated: Mapping[tuple[int, Question], list[_Slot]]
) -> dict[tuple[int, Question, str], list[int]]:
    """Where someone has met a tuple several times, the slot for each of the file's values on a dimension."""
    said = defaultdict(list)
    for member, answer in given if repeated else ():
        if (member, about := question(answer.items)) in repeated:
            for name, value in values(answer).items():
                said[member, about, name].append(value)
    return {
        (member, about, name): _paired(new, [slot.earlier.get(name) for slot in repeated[member, about]])
        for (member, about, name), new in said.items()
    }


_LIKENESSES: tuple[Callable[[dict[str, Any]], Hashable], ...] = (
    lambda value: (value["best"], value["worst"], *value["order"]),
    lambda value: (value["best"], value["worst"]),
    lambda value: tuple(value["order"]),
    lambda value: None,
)


def _paired(new: Sequence[dict[str, Any]], earlier: Sequence[dict[str, Any] | None]) -> list[int]:
    """Each takes the place of the earlier value that is most like it, or else an empty place, or else a new one."""
    left = {at: value for at, value in enumerate(earlier) if value and value["best"] is not None}
    spare = chain([at for at in range(len(earlier)) if at not in left], count(len(earlier)))
    found: dict[int, int] = {}
    for likeness in _LIKENESSES:
        alike: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, value in left.items():
            alike[likeness(value)].append(at)
        for number, value in enumerate(new):
            if number not in found and (waiting := alike[likeness(value)]):
                found[number] = waiting.popleft()
                del left[found[number]]
    return [found[number] if number in found else next(spare) for number in range(len(new))]


def _seats(keys: list[int]) -> Counter[int]:
    rows = (Item.objects.filter(pk__in=some).values_list("id", "free") for some in chunks(keys))
    return Counter(dict(chain.from_iterable(rows)))


def _free(member: int, keys: list[int], own: list[_Slot], seats: Counter[int], line: int) -> _Slot:
    """Of a tuple's copies, the one with the most free seats."""
    if len(own) >= 1000 * len(keys):
        raise InputError(_("One annotator may judge a tuple at most 1,000 times, and so may the unnamed."), line)
    taken = {(slot.item, slot.round) for slot in own}
    if len(keys) > 1:
        keys = sorted(keys, key=seats.__getitem__, reverse=True)
    slot = next(_Slot(member, key, round) for round in count() for key in keys if (key, round) not in taken)
    if len(keys) > 1:
        seats[slot.item] -= 1
    return slot


def _write(task: Task, slots: list[_Slot], progress: Progress) -> None:
    given = [Imported(e.id, e.item, e.member, e.round, e.revision, e.earlier | e.given) for e in slots]
    store_imported(given, task.project.guideline_version)
    touched = {slot.item for slot in slots}
    for some in chunks(along(part(progress, 0.6, 1), touched, len(touched))):
        items.reseat(Item.objects.filter(pk__in=some), pending=True, version=F("version") + 1)
