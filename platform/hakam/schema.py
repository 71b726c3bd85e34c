"""The OpenAPI schema."""

from functools import cache
from typing import Any

from django.utils import translation
from drf_spectacular import generators


class SchemaGenerator(generators.SchemaGenerator):
    """The schema is the same for every caller, for as long as the process runs."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _schema()


@cache
def _schema() -> Any:
    with translation.override("en"):
        return generators.SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


def with_refusals(result: dict[str, Any], **_context: Any) -> dict[str, Any]:
    """Adds to the OpenAPI schema what any call may answer, and that a download has the type of its file."""
    body = {"application/json": {"schema": {"type": "object"}}}
    shared = {
        "4XX": {"description": "Refused. `detail` says why, or each field at fault does.", "content": body},
        "503": {"description": "The database is away or the disk is full. Repeat the call.", "content": body},
    }
    for path in result["paths"].values():
        for operation in path.values():
            for content in (each.get("content", {}) for each in operation["responses"].values()):
                for kind in ("application/json", "application/octet-stream"):
                    if content.get(kind, {}).get("schema", {}).get("format") == "binary":
                        content["*/*"] = content.pop(kind)
            operation["responses"] |= shared
    return result
