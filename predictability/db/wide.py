"""Reading a wide table by the column, with no Python object for each value."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from django.db.models import Aggregate, IntegerField, QuerySet, TextField
from django.db.models.functions import Cast


class JsonArray(Aggregate):
    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = "COALESCE(JSON_AGG(%(expressions)s), '[]')::text"
        return self.as_sql(compiler, connection, template=template)


def fetch_columns(queryset: QuerySet[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """As `fetch_frame`, in half the time. Rows come in no order, and floats keep 15 digits."""
    arrays = queryset.aggregate(
        **{
            f"all_{name}": JsonArray(Cast(name, IntegerField()) if kind == pl.Boolean else name)
            for name, kind in schema.items()
        }
    )
    columns = {}
    for name, kind in schema.items():
        sent = {pl.Boolean: pl.Int8, pl.Date: pl.String}.get(kind, kind)
        values = pl.Series([arrays[f"all_{name}"]]).str.json_decode(pl.List(sent))[0]
        columns[name] = values.str.to_date("%F") if kind == pl.Date else values.cast(kind)
    return pl.DataFrame(columns)
