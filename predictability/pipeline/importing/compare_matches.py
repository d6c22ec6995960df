"""Evidence about who is who, from seasons that several providers cover."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl
from polars import col

from predictability.models.imports import ResultsFile
from predictability.pipeline.importing.credit_rows import Identity
from predictability.pipeline.importing.link_events import event_number, with_sets
from predictability.pipeline.importing.store_files import rows_of
from predictability.sources import cells
from predictability.sources.names import name_key
from predictability.sources.results import SIDES

Pair = tuple[Identity, Identity]


def in_order(one: Identity, other: Identity) -> Pair:
    return (one, other) if one.precedence < other.precedence else (other, one)


def compare_matches(files: Sequence[ResultsFile], identities: dict[str, Identity]) -> Counter[Pair]:
    """How often two providers' ids fill the same place in what is otherwise the same match."""
    providers = defaultdict(set)
    for file in files:
        for season in file.seasons:
            providers[season].add(file.provider)
    shared: Counter[Pair] = Counter()
    named = {mention[:3] for i in identities.values() for mention in i.mentions}
    for season in (season for season, present in providers.items() if len(present) > 1):
        places = pl.concat(_places(file, season) for file in files if season in file.seasons)
        near = (col("date") - col("date_right")).dt.total_days().abs() <= 10
        pairs = (
            places.join(places, on=["side", "round", "sets", "opponent"])
            .filter(col("provider") < col("provider_right"))
            .filter(near | (col("event") == col("event_right")))
            .unique(["ref", "ref_right", "event", "round", "opponent"])
        )
        columns = ("provider", "id", "name", "ref")
        for row in pairs.select(*columns, *(f"{c}_right" for c in columns)).iter_rows():
            if row[:3] in named and row[4:7] in named:
                shared[in_order(identities[row[3]], identities[row[7]])] += 1
    return shared


def _places(file: ResultsFile, season: int) -> pl.DataFrame:
    players = [f"{side}_{part}" for side in SIDES for part in ("id", "name")]
    rows = rows_of(file, ["season", "date", "event_id", "round", "score", *players])
    rows = with_sets(rows.filter(season=season)).filter(col("sets") != "")
    return pl.concat(
        rows.with_columns(opponent=cells.each_value(rows[f"{other}_name"], name_key, pl.String))
        .with_columns(
            event=event_number(col("event_id")),
            side=pl.lit(side),
            provider=pl.lit(file.provider),
            id=f"{side}_id",
            name=f"{side}_name",
            ref=f"{file.provider}:" + col(f"{side}_id").str.to_uppercase(),
        )
        .filter(col("id") != "")
        .drop(*players, "event_id", "season", "score")
        for side, other in (SIDES, SIDES[::-1])
    )
