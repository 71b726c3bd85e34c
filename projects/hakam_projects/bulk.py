"""The one bulk writer: COPY on PostgreSQL, and one prepared INSERT on SQLite."""

import io
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import repeat
from typing import Any

import msgspec
from django.db import connection, models

from hakam_projects.database import PackedField, chunks, query

FULL = 4_000_000  # bytes of rows that are sent together, since each COPY has a cost of its own
MOST_WAITING = 8  # statements and loads, which bounds the memory that they hold
MANY = 2000  # rows, after which the planner should look at a table again
MOST_IDS = 20_000  # that are reserved ahead
_RESERVING = (
    "SELECT array_agg(nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))) FROM generate_series(1, %s)"
)
_encode = msgspec.json.Encoder().encode
Rows = list[Sequence[Any]]


class _Layout:
    """The columns that are sent to a table: the given ones, then constants that differ from its defaults."""

    def __init__(self, model: type[models.Model], columns: tuple[str, ...], **same: Any) -> None:
        template, fields = model(**same), {each.attname: each for each in model._meta.concrete_fields}
        self.model, self.fields, self._constants = model, [fields[name] for name in columns], []
        self._packed = [isinstance(each, PackedField) for each in self.fields]
        for field in (each for name, each in fields.items() if name not in columns and not each.primary_key):
            value = field.pre_save(template, True)
            value = _encode(value) if isinstance(field, PackedField) else field.get_db_prep_save(value, connection)
            if value != (field.db_default if field.has_db_default() else None):
                self.fields.append(field)
                self._constants.append(repeat(value))
        names = ", ".join(f'"{each.column}"' for each in self.fields)
        self.target = f"{model._meta.db_table} ({names})"

    def filled(self, rows: Rows) -> Rows:
        given = zip(self._packed, zip(*rows, strict=True), strict=True)
        cells = [map(_encode, column) if packed else column for packed, column in given]
        return list(zip(*cells, *self._constants, strict=False))


class _Load:
    """Rows on their way to PostgreSQL, for any number of tables."""

    def __init__(self) -> None:
        self.copies: dict[str, tuple[Any, io.BytesIO]] = {}
        connection.ensure_connection()
        self._raw = connection.connection

    def add(self, layout: _Layout, rows: Rows) -> None:
        if layout.target not in self.copies:
            from psycopg.copy import Copy, FileWriter
            from psycopg.types.string import BytesBinaryDumper

            cursor = self._raw.cursor()
            cursor.adapters.register_dumper(bytes, BytesBinaryDumper)  # the one that it would choose is not compiled
            copy = Copy(cursor, binary=True, writer=FileWriter(packed := io.BytesIO()))
            copy.set_types(list(map(_wire_type, layout.fields)))
            self.copies[layout.target] = copy, packed
        write = self.copies[layout.target][0].write_row
        for row in layout.filled(rows):
            write(row)

    def is_full(self) -> bool:
        return sum(packed.tell() for _copy, packed in self.copies.values()) >= FULL

    def send(self) -> None:
        for target, (rows, packed) in self.copies.items():
            rows.finish(None)
            with self._raw.cursor().copy(f"COPY {target} FROM STDIN (FORMAT BINARY)") as copy:
                copy.write(packed.getvalue())


class _Backlog:
    """What a second thread does on the connection, in order."""

    def __init__(self) -> None:
        self.thread, self.awaited = ThreadPoolExecutor(1), True
        self.layout = cache(_Layout)  # an import comes in thousands of small batches
        self.added: Counter[type[models.Model]] = Counter()
        self._load, self._raw = _Load(), connection.connection
        self._waiting: deque[Future[Any]] = deque()
        self._ids: dict[type[models.Model], list[int]] = defaultdict(list)  # reserved, and not yet handed out
        self._next_ids: dict[type[models.Model], Future[Any]] = {}

    def add(self, layout: _Layout, rows: Rows) -> None:
        self._load.add(layout, rows)
        self.added[layout.model] += len(rows)
        if self._load.is_full():
            self.send()

    def send(self) -> None:
        """Keys are checked after each load, or the checks would pile up until the commit."""
        if self._load.copies:
            load, self._load = self._load, _Load()
            self._start(load.send)
            self._start(self._raw.execute, "SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")

    def ids(self, model: type[models.Model], count: int) -> list[int]:
        """The next ones are asked for in advance, since the answer waits for the loads."""
        spare, table = self._ids[model], model._meta.db_table
        while len(spare) < count:
            asked = self._next_ids.get(model) or self._start(self._raw.execute, _RESERVING, [table, count])
            while asked in self._waiting:
                self.finish(leaving=len(self._waiting) - 1)
            spare += asked.result().fetchone()[0]
            ahead = max(count, min(4 * self.added[model], MOST_IDS))
            self._next_ids[model] = self._start(self._raw.execute, _RESERVING, [table, ahead])
        taken, spare[:count] = spare[:count], []
        return taken

    def _start(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self.finish(leaving=MOST_WAITING)
        self._waiting.append(self.thread.submit(work, *arguments))
        return self._waiting[-1]

    def finish(self, leaving: int = 0) -> None:
        with connection.wrap_database_errors:
            while len(self._waiting) > leaving:
                self._waiting.popleft().result()

    def in_turn(self, execute: Callable[..., Any], sql: str, params: Any, *rest: Any) -> Any:
        self.send()
        if not self.awaited:
            return self._start(self._raw.execute, sql, params)
        self.finish()
        return execute(sql, params, *rest)


_backlog: ContextVar[_Backlog | None] = ContextVar("backlog", default=None)


@contextmanager
def writing_behind() -> Iterator[None]:
    """Inside a transaction: PostgreSQL stores what `insert` was given while the caller prepares the next rows.

    Any other statement waits for them first. Rows must follow those that they point to.
    """
    if connection.vendor != "postgresql":
        yield
        return
    backlog, interval = _Backlog(), sys.getswitchinterval()
    token = _backlog.set(backlog)
    sys.setswitchinterval(interval / 20)  # or each step of a COPY would wait 5 ms for the interpreter
    try:
        with backlog.thread, connection.execute_wrapper(backlog.in_turn):
            yield
            backlog.send()
            backlog.finish()
        refresh_statistics(*(each for each, rows in backlog.added.items() if rows >= MANY or _outgrown(each, rows)))
    finally:
        sys.setswitchinterval(interval)
        _backlog.reset(token)


@contextmanager
def unawaited() -> Iterator[None]:
    """While `writing_behind`, these updates go behind too. Nothing may read their results."""
    if backlog := _backlog.get():
        backlog.awaited = False
    try:
        yield
    finally:
        if backlog:
            backlog.awaited = True


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for rows that the current transaction inserts before it reserves any more of this model's."""
    table = model._meta.db_table
    if not count:
        return []
    if connection.vendor != "postgresql":  # SQLite has one writer at a time
        last = query("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])[0][0]
        return range(last + 1, last + 1 + count)
    backlog = _backlog.get()
    return backlog.ids(model, count) if backlog else list(query(_RESERVING, [table, count])[0][0])


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Insert rows of database values for `columns`. Other columns take their value from `same`, or their default.

    A packed field takes its value unpacked, or as `msgspec.Raw`.
    """
    backlog = _backlog.get()
    layout = (backlog.layout if backlog else _Layout)(model, tuple(columns), **same)
    for some in chunks(rows, 5000):
        with connection.wrap_database_errors:
            if backlog:
                backlog.add(layout, some)
            elif connection.vendor == "postgresql":
                load = _Load()
                load.add(layout, some)
                load.send()
            else:
                places = ("CAST(%s AS TEXT)" if isinstance(each, PackedField) else "%s" for each in layout.fields)
                with connection.cursor() as cursor:
                    cursor.executemany(f"INSERT INTO {layout.target} VALUES ({', '.join(places)})", layout.filled(some))


def _wire_type(field: models.Field) -> str:
    """Packed values are already UTF-8, which is how text travels."""
    return "bytea" if isinstance(field, PackedField) else str(field.db_type(connection)).partition("(")[0]


def _outgrown(model: type[models.Model], added: int) -> bool:
    """Whether so many rows are over a tenth of what PostgreSQL's planner believes the table to hold."""
    believed = "SELECT reltuples FROM pg_class WHERE oid = CAST(%s AS regclass)"
    return bool(query(believed, [model._meta.db_table])[0][0] < 10 * added)


def refresh_statistics(*tables: type[models.Model]) -> None:
    """After a bulk load, so that PostgreSQL does not plan for tables that it believes empty."""
    if connection.vendor == "postgresql":
        for model in tables:
            columns = [
                f'"{each.column}"' for each in model._meta.concrete_fields if each.get_internal_type() != "TextField"
            ]
            query(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({', '.join(columns)})", [])
