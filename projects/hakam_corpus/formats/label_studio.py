"""Label Studio's JSON export, which holds several people's work. Read only."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from hakam_corpus.document import Document, code_points
from hakam_corpus.errors import InputError
from hakam_corpus.formats import records
from hakam_corpus.formats.base import Format, Source
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _


class _Result(msgspec.Struct):
    type: str
    id: str = ""
    from_name: str = ""
    value: dict[str, Any] = {}
    from_id: str = ""
    to_id: str = ""
    direction: str = "right"
    labels: list[str] | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    completed_by: Any = None
    was_cancelled: bool = False

    @property
    def annotator(self) -> str:
        person = self.completed_by
        return str(person.get("email") or person.get("id") if isinstance(person, dict) else person or 1)


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []

    def latest(self) -> dict[str, _Annotation]:
        return {each.annotator: each for each in self.annotations if not each.was_cancelled}


class LabelStudio(Format):
    name = "label-studio"
    title = "Label Studio"
    shapes = frozenset()

    def recognises(self, head: list[str]) -> bool:
        start = "".join(head).lstrip()
        return start.startswith("[") and '"annotations"' in start

    def annotators(self, source: Source) -> list[str]:
        return list(dict.fromkeys(name for task in _tasks(source) for name in task.latest()))

    def read(self, source: Source) -> Iterator[Document]:
        return records.to_documents(_records(source), source)


def _tasks(source: Source) -> list[_Task]:
    try:
        return msgspec.json.decode("".join(source.lines()), type=list[_Task])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(_("This is not Label Studio's JSON export (%(why)s).") % {"why": error}) from None


def _records(source: Source) -> Iterator[tuple[int, Record]]:
    """Numbered by task, in place of lines."""
    tasks = _tasks(source)
    results = [result for task in tasks for annotation in task.annotations for result in annotation.result]
    empty = {
        each.from_name if each.type == "labels" else "relations"
        for each in results
        if each.type in ("labels", "relation")
    }
    unread: Counter[str] = Counter()
    for number, task in enumerate(tasks, 1):
        key = records.text_key(list(task.data), source.text_column, number)
        base = {name: value for name, value in task.data.items() if name not in (key, *records.RESERVED)}
        base |= {"id": task.id, "text": task.data[key]}
        try:
            answers: dict[str, Record] = {
                name: {layer: [] for layer in empty} | _answer(each, task.data[key], unread)
                for name, each in task.latest().items()
            }
        except (KeyError, IndexError, TypeError, AttributeError):
            raise InputError(_("The results of task %(id)s do not fit its text.") % {"id": task.id}) from None
        # Everyone's copy of the text is cut into the same sentences.
        base[records.KEEP_WHOLE] = [
            span for answer in answers.values() for layer in empty - {"relations"} for span in answer[layer]
        ]
        if source.annotator is None and answers:
            yield from ((number, base | {"annotator": name} | answer) for name, answer in answers.items())
        else:
            yield number, base | answers.get(source.annotator or "", {})
    if unread and source.annotator in (None, "", next((name for task in tasks for name in task.latest()), "")):
        kinds = ", ".join(f"{kind} ({count})" for kind, count in unread.items())
        source.notes.append(
            _("%(file)s: these kinds of result were not read: %(kinds)s.") % {"file": source.name, "kinds": kinds}
        )


def _answer(annotation: _Annotation, text: str, unread: Counter[str]) -> Record:
    answer: Record = {}
    ends = {}
    for result in sorted(annotation.result, key=lambda each: each.type == "relation"):
        value = result.value
        if result.type == "labels":
            ends[result.id] = _extent(value, text)
            answer.setdefault(result.from_name, []).extend([*ends[result.id], label] for label in value["labels"])
        elif result.type == "relation":
            pair = [ends[result.from_id], ends[result.to_id]]
            pairs = {"left": [pair[::-1]], "bi": [pair, pair[::-1]]}.get(result.direction, [pair])
            found = [
                {"source": a, "target": b, "label": label} for a, b in pairs for label in result.labels or ["related"]
            ]
            answer.setdefault("relations", []).extend(found)
        elif result.type == "taxonomy" and "start" not in value:
            answer[result.from_name] = [" / ".join(path) for path in value["taxonomy"]]
        elif result.type in ("choices", "rating", "number") and "start" not in value:
            answer[result.from_name] = value[result.type]
        else:
            unread[result.type] += 1
    return answer


def _extent(value: dict[str, Any], text: str) -> list[int]:
    """Its versions differ in what they count, so the quoted text decides."""
    start, end = value["start"], value["end"]
    if "text" not in value or text[start:end].split() == value["text"].replace("\\n", "\n").split():
        return [start, end]
    point = code_points(text)
    if (
        text[point(start) : point(end)].split() != value["text"].replace("\\n", "\n").split()
        and text[start:end] != value["text"]
    ):
        raise IndexError
    return [start, end] if text[start:end] == value["text"] else [point(start), point(end)]
