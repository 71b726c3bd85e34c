"""Values in places that hold only text: table cells and CoNLL-U comments."""

from typing import Any

import msgspec


def to_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def from_cell(cell: str) -> Any:
    """A JSON list is read as one. All else stays text, so that 007 keeps its zeros."""
    if cell.startswith("["):
        try:
            return msgspec.json.decode(cell)
        except (msgspec.DecodeError, RecursionError):
            pass
    return cell
