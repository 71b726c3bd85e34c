"""Which tables an archive holds, and their rows in a form that is the same for both databases."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.apps import apps as installed
from django.apps.registry import Apps
from django.db import connection
from django.db.models import Field, Model, QuerySet
from msgspec import Raw

from hakam_projects.bulk import insert
from hakam_projects.database import PackedField, query, still_packed

Table = type[Model]
Row = list[Any]

PROJECT = "projects.project"
_DJANGOS = ("auth", "contenttypes", "sessions")
_PASSING = ("accounts.attempt", "accounts.user_groups", "accounts.user_user_permissions")
# JSON has no such values, so they are written as text.
_TYPES: dict[str, Any] = {"DateTimeField": datetime, "DateField": date, "UUIDField": UUID, "BinaryField": bytes}


def every(apps: Apps = installed) -> dict[str, Table]:
    found = apps.get_models(include_auto_created=True)
    own = {each._meta.label_lower: each for each in found if each._meta.app_label not in _DJANGOS}
    return {label: table for label, table in own.items() if label not in _PASSING}


def fields(table: Table) -> list[Field]:
    """The primary key comes first."""
    return sorted(table._meta.concrete_fields, key=lambda each: (not each.primary_key, each.attname))


def columns(table: Table) -> list[str]:
    return [each.attname for each in fields(table)]


def target(field: Field) -> str | None:
    """The table that a foreign key points to."""
    return field.remote_field.model._meta.label_lower if field.remote_field else None


def counts_itself(table: Table) -> bool:
    return table._meta.auto_field is not None


def paths_to_project() -> dict[str, str]:
    """For each table that belongs to a project, the lookup of that project's id."""
    paths, tables = {PROJECT: "pk"}, every()
    for optional in (False, True):  # a key that may be empty would miss rows, so it is the last resort
        while found := {
            label: f"{each.name}__{paths[goal]}"
            for label, table in tables.items()
            for each in fields(table)
            if label not in paths and (goal := target(each) or "") in paths and (optional or not each.null)
        }:
            paths |= found
    return paths


def read(rows: QuerySet) -> Iterator[tuple[Any, ...]]:
    """Packed JSON stays the text that it is."""
    wanted = [
        still_packed(each.attname) if isinstance(each, PackedField) else each.attname for each in fields(rows.model)
    ]
    return rows.order_by("pk").values_list(*wanted).iterator(2000)


def shape(table: Table) -> Any:
    """The type that a row is decoded as."""
    types = (
        str if isinstance(field, PackedField) else own | None if (own := _TYPES.get(field.get_internal_type())) else Any
        for field in fields(table)
    )
    return tuple[tuple(types)]  # type: ignore[misc]


def write(table: Table, rows: Iterable[Sequence[Any]]) -> None:
    adapted = {*_TYPES, "JSONField"} - {"BinaryField"}
    special = [(at, each) for at, each in enumerate(fields(table)) if each.get_internal_type() in adapted]
    packed = [at for at, each in enumerate(fields(table)) if isinstance(each, PackedField)]

    def prepared(given: Sequence[Any]) -> Row:
        row = list(given)
        for at, field in special:
            row[at] = field.get_db_prep_save(row[at], connection)
        for at in packed:
            row[at] = Raw(row[at])
        return row

    insert(table, [str(each.column) for each in fields(table)], map(prepared, rows))


def last_id(table: Table) -> int:
    """The highest ever given. JSON may still name a deleted row, so its id must not be given again."""
    if not counts_itself(table):
        return 0
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    else:
        sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    return int(query(sql, [table._meta.db_table])[0][0] or 0)


def count_from(table: Table, last: int) -> None:
    name = table._meta.db_table
    if last <= last_id(table):
        return
    if connection.vendor == "postgresql":
        query("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [name, last])
    else:
        query("DELETE FROM sqlite_sequence WHERE name = %s", [name])
        query("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
