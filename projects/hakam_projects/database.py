"""What the ORM is too slow for: compact JSON columns and prepared queries."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import connection, models

T = TypeVar("T")
Params = Sequence[Any] | dict[str, Any]


def pack(value: Any) -> str:
    return msgspec.json.encode(value).decode()


class PackedField(models.Field):
    """JSON kept as text. JSONB would reorder keys, refuse NUL and slow down loading, and nothing queries inside."""

    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder()

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else self.decoder.decode(value)

    def get_prep_value(self, value: Any) -> str:
        return pack(value)


def query(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """For what runs on every submit, where building and planning a query costs several times as much as running it."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            import psycopg

            cursor.cursor = psycopg.Cursor(connection.connection)  # unlike Django's, this one prepares its statements
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def fetch(source: str, params: Params, **tables: type[models.Model]) -> list[list[Any]]:
    """`query` for model instances: those of `tables`, by their aliases in `source`, which is all that follows FROM."""
    columns = ", ".join(f'{alias}."{each.column}"' for alias, model in tables.items() for each in _fetched(model))
    rows = map(iter, query(f"SELECT {columns} FROM {source}", params))
    return [[_instance(model, row) for model in tables.values()] for row in rows]


@cache
def _fetched(model: type[models.Model]) -> list[models.Field]:
    """Dates and JSON come differently from each database, so they are left for the ORM to load on first use."""
    return [each for each in model._meta.concrete_fields if not isinstance(each, models.DateField | models.JSONField)]


def _instance(model: type[models.Model], row: Iterator[Any]) -> models.Model:
    values = {
        each.attname: each.decoder.decode(value) if isinstance(each, PackedField) else value
        for each, value in zip(_fetched(model), row, strict=False)
    }
    return model.from_db(connection.alias, list(values), list(values.values()))


def chunks(values: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """For IN lists, whose length SQLite limits."""
    rest = iter(values)
    return iter(lambda: list(islice(rest, size)), [])


def timestamp(moment: Any) -> Any:
    """A datetime as `query` and `insert` take it."""
    return connection.ops.adapt_datetimefield_value(moment)
