"""The one bulk writer: COPY on PostgreSQL, and one prepared INSERT on SQLite."""

import io
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, models

from hakam_projects.database import chunks, query

MOST_WAITING = 8  # inserts, which bounds the memory that they hold
MANY = 2000  # rows, after which the planner should look at a table again
IDS_AHEAD = 16  # times as many as are asked for, since asking waits for the inserts


class _Backlog:
    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1)
        self.waiting: deque[Future[None]] = deque()
        self.added: Counter[type[models.Model]] = Counter()
        self.ids: dict[str, list[int]] = defaultdict(list)  # by table: reserved, and not yet handed out

    def add(self, work: Callable[[], None]) -> None:
        self.finish(leaving=MOST_WAITING)
        self.waiting.append(self.thread.submit(work))

    def finish(self, leaving: int = 0) -> None:
        with connection.wrap_database_errors:
            while len(self.waiting) > leaving:
                self.waiting.popleft().result()

    def in_turn(self, execute: Callable[..., Any], *statement: Any) -> Any:
        self.finish()
        return execute(*statement)


_backlog: ContextVar[_Backlog | None] = ContextVar("backlog", default=None)


@contextmanager
def writing_behind() -> Iterator[None]:
    """Inside a transaction: PostgreSQL stores what `insert` was given while the caller prepares the next rows.

    Any other statement waits for them first. Keys are checked at once, so rows must follow those that they point to.
    """
    if connection.vendor != "postgresql":
        yield
        return
    query("SET CONSTRAINTS ALL IMMEDIATE", [])
    backlog, interval = _Backlog(), sys.getswitchinterval()
    token = _backlog.set(backlog)
    sys.setswitchinterval(interval / 20)  # or each step of a COPY would wait 5 ms for the interpreter
    try:
        with backlog.thread, connection.execute_wrapper(backlog.in_turn):
            yield
            query("SET CONSTRAINTS ALL DEFERRED", [])
        refresh_statistics(*(each for each, rows in backlog.added.items() if rows >= MANY or _outgrown(each, rows)))
    finally:
        sys.setswitchinterval(interval)
        _backlog.reset(token)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for rows that the current transaction inserts before it reserves any more of this model's."""
    table = model._meta.db_table
    if not count:
        return []
    if connection.vendor != "postgresql":  # SQLite has one writer at a time
        last = query("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])[0][0]
        return range(last + 1, last + 1 + count)
    backlog = _backlog.get()
    spare = backlog.ids[table] if backlog else []
    if len(spare) < count:
        sql = """SELECT array_agg(nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)))
                 FROM generate_series(1, %s)"""
        spare += query(sql, [table, count * (IDS_AHEAD if backlog else 1)])[0][0]
    taken, spare[:count] = spare[:count], []
    return taken


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Insert rows of database values for `columns`. Other columns take their value from `same`, or their default."""
    template, fields = model(**same), {each.attname: each for each in model._meta.concrete_fields}
    others = [each for name, each in fields.items() if name not in columns and not each.primary_key]
    rest = tuple(each.get_db_prep_save(each.pre_save(template, True), connection) for each in others)
    written = [*(fields[name] for name in columns), *others]
    write = _copy if connection.vendor == "postgresql" else _insert
    for some in chunks(rows, 5000):
        with connection.cursor() as cursor, connection.wrap_database_errors:
            write(cursor, written, [(*row, *rest) for row in some])


def _target(fields: Sequence[models.Field]) -> str:
    names = ", ".join(f'"{each.column}"' for each in fields)
    return f"{fields[0].model._meta.db_table} ({names})"


def _insert(cursor: Any, fields: Sequence[models.Field], rows: list[tuple[Any, ...]]) -> None:
    cursor.executemany(f"INSERT INTO {_target(fields)} VALUES ({', '.join(['%s'] * len(fields))})", rows)


def _copy(cursor: Any, fields: Sequence[models.Field], rows: list[tuple[Any, ...]]) -> None:
    from psycopg.copy import Copy, FileWriter

    with Copy(cursor.cursor, binary=True, writer=FileWriter(packed := io.BytesIO())) as copy:
        copy.set_types([str(each.db_type(connection)).partition("(")[0] for each in fields])
        for row in rows:
            copy.write_row(row)
    raw, statement = connection.connection, f"COPY {_target(fields)} FROM STDIN (FORMAT BINARY)"

    def send() -> None:
        with raw.cursor().copy(statement) as copy:
            copy.write(packed.getvalue())

    if backlog := _backlog.get():
        backlog.added[fields[0].model] += len(rows)
        backlog.add(send)
    else:
        send()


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
