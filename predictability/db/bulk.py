"""Moving many rows between the database and data frames, without model instances."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Model, QuerySet

CHUNK_ROWS = 50_000


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write rows, in the caller's transaction. Django's field defaults do not apply."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as wrapper, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with wrapper.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            wrapper.cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)


def insert_frame(model: type[Model], frame: pl.DataFrame) -> None:
    """Write a frame whose columns are named as in the model's table."""
    # ISO text is what both databases take, and it spares a Python object for each date.
    plain = frame.with_columns(pl.col(pl.Date).cast(pl.String))
    insert_rows(model, plain.columns, plain.iter_rows(buffer_size=CHUNK_ROWS))


def fetch_frame(queryset: QuerySet[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Read the fields that `schema` names, such as `event__start`, as its polars types."""
    sql, params = queryset.values_list(*schema).query.sql_with_params()
    chunks = [pl.DataFrame(schema=schema)]
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        while rows := cursor.fetchmany(CHUNK_ROWS):
            chunks.append(pl.DataFrame(rows, schema=schema, orient="row"))
    return pl.concat(chunks, rechunk=True)
