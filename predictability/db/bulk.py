"""Moving many rows between the database and data frames, without model instances."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Model, QuerySet

CHUNK_ROWS = 4096
ROWS_A_STATEMENT = 64  # The time that SQLite takes to prepare one grows with the square of this.


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write rows, in the caller's transaction. Django's field defaults do not apply."""
    target, remaining = _target(model, columns), iter(rows)
    with connection.cursor() as wrapper, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with wrapper.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in remaining:
                    copy.write_row(row)
        else:
            while values := list(chain.from_iterable(islice(remaining, CHUNK_ROWS))):
                _insert_into_sqlite(target, [], ["?"] * len(columns), values)


def insert_frame(model: type[Model], frame: pl.DataFrame, **shared: str | int) -> None:
    """As `insert_rows`, for a frame named as the table's columns, and values for all its rows."""
    target = _target(model, [*shared, *frame.columns])
    with connection.cursor() as wrapper, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            whole = frame.select(*(pl.lit(shared[name]).alias(name) for name in shared), pl.all())
            with wrapper.cursor.copy(f"COPY {target} FROM STDIN (FORMAT csv)") as copy:
                copy.write(whole.write_csv(include_header=False))
        else:
            for chunk in frame.cast({pl.Boolean: pl.Int8, pl.Date: pl.String}).iter_slices(
                CHUNK_ROWS
            ):
                _insert_into_sqlite(target, list(shared.values()), *_marks_and_values(chunk))


def _marks_and_values(frame: pl.DataFrame) -> tuple[list[str], list[Any]]:
    """Avoids None, which the driver is slow to pass. SQLite stores NaN as null, and 3.0 as 3."""
    marks = ["?" if column.null_count() < len(frame) else "NULL" for column in frame]
    width = marks.count("?")
    values: list[Any] = [None] * width * len(frame)
    for place, column in enumerate(c for c, mark in zip(frame, marks, strict=True) if mark == "?"):
        numeric = column.dtype.is_numeric()
        values[place::width] = column.to_numpy().tolist() if numeric else column.to_list()
    return marks, values


def _insert_into_sqlite(
    target: str, shared: list[Any], marks: list[str], values: list[Any]
) -> None:
    """Many rows to a statement, since the driver waits for other threads after each one."""
    # OR FAIL spares SQLite a journal of each statement, unless a default calls a function.
    insert = f"INSERT OR FAIL INTO {target} SELECT {'?, ' * len(shared)}* FROM"
    row, width = f"({', '.join(marks)})", marks.count("?")
    whole = len(values) - len(values) % (ROWS_A_STATEMENT * width)
    for rows, start, end in ((ROWS_A_STATEMENT, 0, whole), (1, whole, len(values))):
        if starts := range(start, end, rows * width):
            connection.connection.executemany(
                f"{insert} (VALUES {', '.join([row] * rows)})",
                (shared + values[at : at + rows * width] for at in starts),
            )


def _target(model: type[Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"


def fetch_frame(queryset: QuerySet[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Read the fields that `schema` names, such as `event__start`, as its polars types."""
    sql, params = queryset.values_list(*schema).query.sql_with_params()
    chunks = [pl.DataFrame(schema=schema)]
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        while rows := cursor.fetchmany(CHUNK_ROWS):
            chunks.append(pl.DataFrame(rows, schema=schema, orient="row"))
    return pl.concat(chunks, rechunk=True)
