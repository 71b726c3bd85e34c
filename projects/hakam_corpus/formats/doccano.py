"""doccano's JSON Lines, whose offsets are UTF-16 units. Read only."""

import re
from collections.abc import Iterator
from typing import Any

from hakam_corpus.document import Document, code_points
from hakam_corpus.errors import InputError
from hakam_corpus.formats import jsonl, records
from hakam_corpus.formats.base import Format, Source
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _

_SIGNS = re.compile(r'"Comments": ?\[|"start_offset":|"labels?": ?\[\[\d+, ?\d+, ?"')


class Doccano(Format):
    name = "doccano"
    title = "doccano"
    shapes = frozenset()

    def recognises(self, head: list[str]) -> bool:
        return any(line.startswith("{") and '"tokens":' not in line and _SIGNS.search(line) for line in head)

    def read(self, source: Source) -> Iterator[Document]:
        return records.to_documents(
            ((line, _record(line, found)) for line, found in jsonl.objects(source, "data")), source
        )


def _record(line: int, record: Record) -> Record:
    try:
        point, ends = code_points(record.get("text") or ""), {}
        for key in ("label", "labels", "entities"):
            for index, each in enumerate(record[key] if isinstance(record.get(key), list) else []):
                if isinstance(each, dict):
                    ends[each.get("id")] = [point(each["start_offset"]), point(each["end_offset"])]
                    record[key][index] = [*ends[each.get("id")], each["label"]]
                elif isinstance(each, list):
                    record[key][index] = [point(each[0]), point(each[1]), each[2]]
        relations: list[Any] | None = record.get("relations")
        if relations:
            record["relations"] = [
                {"source": ends[each["from_id"]], "target": ends[each["to_id"]], "label": each["type"]}
                for each in relations
            ]
    except (KeyError, IndexError, TypeError, AttributeError):
        raise InputError(_("This record's spans or relations are not as doccano writes them."), line) from None
    return {key: value for key, value in record.items() if key != "Comments" or value}
