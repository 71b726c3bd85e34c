"""What the ORM is too slow for: compact JSON columns, prepared queries, and the one bulk writer."""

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


def over(rows: models.QuerySet, sql: str) -> list[tuple[Any, ...]]:
    """Run `sql` with the rows as the table `{}`, for the ORM cannot group what it has sliced."""
    inner, params = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(sql.replace("{}", f"({inner}) AS given"), params)
        return list(cursor.fetchall())


def chunks(values: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """For IN lists, whose length SQLite limits."""
    rest = iter(values)
    return iter(lambda: list(islice(rest, size)), [])


def timestamp(moment: Any) -> Any:
    """A datetime as `query` and `insert` take it."""
    return connection.ops.adapt_datetimefield_value(moment)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for rows that the current transaction inserts before it reserves any more of this model's."""
    table = model._meta.db_table
    if not count:
        return []
    if connection.vendor == "postgresql":
        sql = "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) FROM generate_series(1, %s)"
        return [row[0] for row in query(sql, [table, count])]
    # SQLite has one writer at a time.
    last = query("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])[0][0]
    return range(last + 1, last + 1 + count)


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Insert rows of database values for `columns`. Other columns take their value from `same`, or their default."""
    template = model(**same)
    others = [each for each in model._meta.concrete_fields if each.attname not in columns and not each.primary_key]
    rest = tuple(each.get_db_prep_save(each.pre_save(template, True), connection) for each in others)
    names = ", ".join(f'"{name}"' for name in [*columns, *(each.column for each in others)])
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {model._meta.db_table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *rest))
        else:
            marks = ", ".join(["%s"] * (len(columns) + len(others)))
            cursor.executemany(
                f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({marks})", [(*row, *rest) for row in rows]
            )


def outgrown(model: type[models.Model], added: int) -> bool:
    """Whether so many rows are over a tenth of what PostgreSQL's planner believes the table to hold."""
    believed = "SELECT reltuples FROM pg_class WHERE oid = CAST(%s AS regclass)"
    return connection.vendor == "postgresql" and query(believed, [model._meta.db_table])[0][0] < 10 * added


def refresh_statistics(*tables: type[models.Model]) -> None:
    """After a bulk load, so that PostgreSQL does not plan for tables that it believes empty."""
    if connection.vendor == "postgresql":
        for model in tables:
            columns = [
                f'"{each.column}"' for each in model._meta.concrete_fields if each.get_internal_type() != "TextField"
            ]
            query(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({', '.join(columns)})", [])
