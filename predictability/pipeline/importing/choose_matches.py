"""Reduce a season's rows, from all of its files, to one standing version of each match."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from predictability.models.imports import ResultsFile
from predictability.pipeline.importing import link_events as linking
from predictability.pipeline.importing.link_events import PROOF, SAME_WEEK, Event
from predictability.pipeline.importing.store_files import rows_of
from predictability.sources.codes import GROUP_ROUNDS
from predictability.sources.providers import Provider, Role
from predictability.sources.results import SIDES
from predictability.tennis import ROUND_ORDER, Level

DUPLICATE = "a duplicate of another row"
COPIED = "the same match under another event id"
OUTRANKED = "already known from a file that takes precedence"
WITHDRAWN = "removed by staff"
HARMLESS = (DUPLICATE, COPIED, OUTRANKED, WITHDRAWN)
ONE_PLAYER = "the winner and the loser are the same player"
CONTRADICTED = "another row gives this match to the other player"

PAIR = ["low", "high"]
IN_GROUP = col("round").is_in(GROUP_ROUNDS)
IN_TEAM = col("level").is_in([Level.TEAM_CUP.value, Level.TEAM_TIE.value])
# In a club's league, a pair can play again another day with the same score.
IS_PLAIN = col("provider") == Provider.OTHER.value
Pass = tuple[Sequence[str], pl.Expr]
"""Columns that must be equal, and a further test on a pair, whose other half ends in `_right`."""
ALWAYS = pl.lit(True)


@dataclass
class Choice:
    rows: pl.DataFrame
    events: dict[str, Event]
    left_out: list[pl.DataFrame]
    """The `file`, `line`, `carried` and `reason` of every row that does not stand."""

    def leave_out(self, which: pl.Expr | pl.Series, reason: str | pl.Expr) -> None:
        if isinstance(which, pl.Series):
            which = col("row").is_in(which.implode())
        why = pl.lit(reason) if isinstance(reason, str) else reason
        marked = self.rows.with_columns(reason=pl.when(which).then(why))
        self.left_out.append(marked.select("file", "line", "carried", "reason").drop_nulls())
        if len(self.left_out[-1]):
            self.rows = marked.filter(col("reason").is_null()).drop("reason")


def choose_matches(season: int, files: Sequence[ResultsFile], credited: pl.DataFrame) -> Choice:
    """`credited` gives the `player`, or else the `fault`, for each provider, id and name."""
    choice = Choice(_load(season, files, credited), {}, [])
    fault = pl.coalesce("winner_fault", "loser_fault")
    choice.leave_out(fault.is_not_null(), fault)
    choice.leave_out(col("winner") == col("loser"), ONE_PLAYER)
    choice.rows = linking.with_nodes(linking.with_sets(choice.rows))
    _drop_repeats(choice)
    choice.leave_out(linking.copied_rows(choice.rows), COPIED)
    choice.rows, choice.events = linking.link_events(choice.rows)
    event_surface = pl.when(col("surface") != "").then("surface").min().over("event_key")
    choice.rows = choice.rows.with_columns(
        surface=pl.when(col("surface") != "").then("surface").otherwise(event_surface.fill_null(""))
    )
    for layer in choice.rows["layer"].unique().sort()[1:]:
        above, own = choice.rows.filter(col("layer") < layer), choice.rows.filter(layer=layer)
        choice.leave_out(_outranked(own, above), OUTRANKED)
    return choice


def layer_of(file: ResultsFile) -> tuple[int, int, float]:
    """The provider first, then the file's role, and then the later import."""
    recency = 0 if file.role == Role.SEASON else -file.imported_at.timestamp()
    return Provider(file.provider).rank, list(Role).index(Role(file.role)), recency


def _load(season: int, files: Sequence[ResultsFile], credited: pl.DataFrame) -> pl.DataFrame:
    layers = sorted({layer_of(file) for file in files})
    rows = pl.concat(
        rows_of(file)
        .filter(season=season)
        .with_columns(
            file=pl.lit(file.pk, pl.Int64),
            provider=pl.lit(file.provider),
            # What a file lists now outranks what it listed before.
            layer=col("carried").cast(pl.Int32) + 2 * layers.index(layer_of(file)),
            ongoing=pl.lit(file.role == Role.ONGOING),
        )
        for file in files
    )
    for side in SIDES:
        names = {"id": f"{side}_id", "name": f"{side}_name", "player": side}
        rows = rows.join(
            credited.rename(names | {"fault": f"{side}_fault"}),
            on=["provider", f"{side}_id", f"{side}_name"],
            maintain_order="left",
        )
    return rows.with_row_index("row").with_columns(
        round_order=col("round").replace_strict(ROUND_ORDER, return_dtype=pl.Int16),
        low=pl.min_horizontal(SIDES),
        high=pl.max_horizontal(SIDES),
    )


def _drop_repeats(choice: Choice) -> None:
    """A pair meets once in a knockout round. In a group, another score is another match."""
    day = pl.when(IS_PLAIN).then(pl.coalesce("day", "date"))
    occasion = pl.when(IN_GROUP).then(
        pl.concat_str("winner", "sets", day, separator="|", ignore_nulls=True)
    )
    slot = ["node", "round", *PAIR, "occasion"]
    rows = choice.rows.with_columns(occasion=occasion)
    repeats = rows.filter(pl.len().over(slot) > 1)
    if repeats.is_empty():
        return
    played = col("sets") != ""
    # The fullest version stays. Its values settle ties, so that the order of rows cannot.
    values = [c for c in rows.columns if c not in ("row", "line", "file", *SIDES, *PAIR)]
    gaps = pl.sum_horizontal(col(values).is_null())
    repeats = repeats.sort(~played, gaps, -col("score").str.len_chars().cast(int), *values, "line")
    deciding = played | ~played.any().over(slot)
    disputed = pl.when(deciding).then("winner")
    contradicted = disputed.min().over(slot) != disputed.max().over(slot)
    choice.leave_out(repeats.filter(contradicted)["row"], CONTRADICTED)
    choice.leave_out(repeats.filter(~pl.struct(slot).is_first_distinct())["row"], DUPLICATE)


def _outranked(own: pl.DataFrame, above: pl.DataFrame) -> pl.Series:
    """The `row` of each match in `own` that the layers above already speak for."""
    # Dates can be wrong, but two events do not share many results by chance.
    same_time = ((col("date") - col("date_right")).dt.total_days().abs() <= SAME_WEEK) | (
        col("sets").n_unique().over("event_key", "event_key_right") >= PROOF
    )
    other_provider = col("provider") != col("provider_right")
    both_knockout = ~IN_GROUP & ~col("round_right").is_in(GROUP_ROUNDS)
    no_round = (col("round") == "") | (col("round_right") == "")
    same_day = (col("day") == col("day_right")).fill_null(True)
    same_occasion = ~(IN_GROUP & IS_PLAIN) | other_provider | same_day
    passes: list[Pass] = [
        (["event_key", "round", *PAIR, "sets", "day"], ALWAYS),
        (["event_key", "round", *PAIR, "sets"], same_occasion),
        (["event_key", "round", *PAIR, "day"], ALWAYS),
        (["event_key", "round", *PAIR], same_occasion),
        (["event_key", "qualifying", *PAIR], both_knockout),
        (["event_key", *PAIR, "sets"], other_provider),
        (["round", *PAIR, "sets"], same_time & (col("sets") != "") & other_provider),
        *((["event_key", "round", side, "sets"], other_provider) for side in SIDES),
        (["event_key", *PAIR], other_provider & (IN_TEAM | no_round)),
    ]
    found = [pair_off(own, above, passes)["row"]]

    # Nobody plays twice in one knockout round, so another opponent is a disagreement.
    def places(rows: pl.DataFrame) -> pl.DataFrame:
        knockout = rows.filter(~IN_GROUP, ~IN_TEAM)
        return knockout.unpivot(SIDES, index=["row", "event_key", "round"])

    taken = places(own).join(places(above), on=["event_key", "round", "value"], how="semi")
    # Once the season file has moved past a round, what an ongoing file once said of it is void.
    stage = ["event_key", "qualifying"]
    reached = (
        above.filter(~col("ongoing"))
        .group_by(*stage, "provider")
        .agg(reached=col("round_order").max())
    )
    stale = own.filter("carried", "ongoing").join(reached, on=[*stage, "provider"])
    return pl.concat(
        [*found, taken["row"], stale.filter(col("reached") > col("round_order"))["row"]]
    )


def pair_off(left: pl.DataFrame, right: pl.DataFrame, passes: Iterable[Pass]) -> pl.DataFrame:
    """Pair rows one to one, each pass taking what the earlier ones left: `row`, `row_right`."""
    pairs = [left.select("row").clear().hstack(right.select(row_right="row").clear())]
    for keys, test in passes:
        if left.is_empty() or right.is_empty():
            break
        nth = pl.int_range(pl.len()).over(keys).alias("nth")
        wanted = {"row", *keys, *(c.removesuffix("_right") for c in test.meta.root_names())}
        ours, theirs = left.select(*wanted, nth), right.select(*wanted, nth)
        joined = ours.join(theirs, on=[*keys, "nth"], nulls_equal=True, coalesce=False)
        pairs.append(joined.filter(test).select("row", "row_right"))
        left = left.join(pairs[-1], on="row", how="anti", maintain_order="left")
        right = right.join(
            pairs[-1], left_on="row", right_on="row_right", how="anti", maintain_order="left"
        )
    return pl.concat(pairs)
