"""What the ORM is too slow for: compact JSON columns, long lists of ids, and prepared queries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

T = TypeVar("T")
Params = Sequence[Any] | dict[str, Any]


def pack(value: Any) -> str:
    return msgspec.json.encode(value).decode()


unpack = msgspec.json.Decoder().decode


class PackedField(models.Field):
    """JSON kept as text. JSONB would reorder keys, refuse NUL and slow down loading, and nothing queries inside."""

    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder()

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else self.decoder.decode(value)

    def get_prep_value(self, value: Any) -> str:
        return pack(value)


def still_packed(name: str) -> models.Expression:
    """For long readings. Values unpacked one by one stay in the processor's cache, as a batch of them cannot."""
    return models.ExpressionWrapper(models.F(name), models.TextField())


class _AmongNumbers(In):
    """Batches name thousands of ids. As one array they cost Django, psycopg and PostgreSQL a tenth of a list."""

    def get_prep_lookup(self) -> Any:
        given = self.rhs
        self.numbers = isinstance(given, list | set | dict) and len(given) > 10 and set(map(type, given)) == {int}
        return list(given) if self.numbers else super().get_prep_lookup()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        if not self.numbers or min(self.rhs) < -(2**63) or max(self.rhs) >= 2**63:
            return self.as_sql(compiler, connection)
        column, params = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s::bigint[])", [*params, f"{{{pack(self.rhs)[1:-1]}}}"]


models.BigIntegerField.register_lookup(_AmongNumbers)
models.ForeignKey.register_lookup(type("_AmongKeys", (_AmongNumbers, RelatedIn), {}))


def query(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """For what runs on every submit, where building and planning a query costs several times as much as running it."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        with database.cursor() as cursor:
            cursor.execute(sql, params)
            return cursor.fetchall() if cursor.description else []
    database.ensure_connection()
    with database.wrap_database_errors:
        prepared, sql = (_cursor if len(params) < 50 else _cursor.__wrapped__)(database.connection, sql)
        (database.make_debug_cursor if database.queries_logged else database.make_cursor)(prepared).execute(sql, params)
        if prepared.rownumber is None:
            return []
        rows: list[tuple[Any, ...]] = prepared.fetchall()
        prepared.pgresult.clear()  # or the cursor would hold them
        return rows


@lru_cache(500)
def _cursor(raw: Any, sql: str) -> tuple[Any, str]:
    """Unlike Django's, it prepares its statement. Given the very same string again, it keeps its converters too."""
    import psycopg

    return psycopg.Cursor(raw), sql


def fetch(source: str, params: Params, **tables: type[models.Model]) -> list[list[Any]]:
    """`query` for model instances: those of `tables`, by their aliases in `source`, which is all that follows FROM."""
    rows = map(iter, query(f"SELECT {_columns(*tables.items())} FROM {source}", params))
    return [[_instance(model, row) for model in tables.values()] for row in rows]


@cache
def _fetched(model: type[models.Model]) -> dict[str, Callable[[str], Any] | None]:
    """Each column's decoder. Dates and JSON come differently from each database, so the ORM loads them on first use."""
    return {
        each.attname: each.decoder.decode if isinstance(each, PackedField) else None
        for each in model._meta.concrete_fields
        if not isinstance(each, models.DateField | models.JSONField)
    }


@cache
def _columns(*tables: tuple[str, type[models.Model]]) -> str:
    return ", ".join(f'{alias}."{name}"' for alias, model in tables for name in _fetched(model))


def _instance(model: type[models.Model], row: Iterator[Any]) -> models.Model:
    fields = _fetched(model)
    values = [decode(value) if decode else value for decode, value in zip(fields.values(), row, strict=False)]
    return model.from_db(DEFAULT_DB_ALIAS, fields, values)


def chunks(values: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """For IN lists, whose length SQLite limits."""
    rest = iter(values)
    return iter(lambda: list(islice(rest, size)), [])


def timestamp(moment: Any) -> Any:
    """A datetime as `query` and `insert` take it."""
    return connection.ops.adapt_datetimefield_value(moment)
