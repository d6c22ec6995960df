"""Draft a tour's boards: each season's counted matches, priced from that season's one source."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from predictability import stats
from predictability.db.bulk import fetch_frame, insert_frame
from predictability.models.matches import Match, Season
from predictability.models.results import Board, Prediction, Verdict
from predictability.pipeline.assess import assess_board
from predictability.pipeline.score import score_players, with_upsets
from predictability.tennis import FIRST_BOARD_SEASON, Reading, Source

PUBLISHED_COVERAGE_PERCENT = 90
MATCH_FIELDS = {
    "id": pl.Int64,
    "season": pl.Int64,
    "event_id": pl.Int64,
    "event__start": pl.Date,
    "event__key": pl.String,
    "round": pl.String,
    "round_order": pl.Int64,
    "day": pl.Date,
    "surface": pl.String,
    "score": pl.String,
    "winner_id": pl.Int64,
    "loser_id": pl.Int64,
    "winner__public_id": pl.String,
    "loser__public_id": pl.String,
}
# The last three only make the order of simultaneous matches the same on every site.
ORDER_OF_PLAY = (
    *("event__start", "event__key", "round_order", "day"),
    *("winner__public_id", "loser__public_id", "score"),
)
PREDICTION_COLUMNS = (
    *("match_id", "event_id", "date", "round", "surface", "score", "winner_id", "loser_id"),
    *("p_winner", "p_elo", "p_rank", "model_version"),
)


@dataclass
class Draft:
    """An unsaved board. Its totals and verdicts are missing until `score`."""

    board: Board
    predictions: pl.DataFrame
    verdicts: pl.DataFrame | None = None

    def score(self) -> None:
        board, matches = self.board, with_upsets(self.predictions)
        board.upsets, board.expected = int(matches["y"].sum()), float(matches["q"].sum())
        board.ranked = board.flagged = board.outside_band = 0
        board.flagged_by_chance = 0
        if matches.is_empty():
            return
        self.verdicts = score_players(matches)
        ranked = self.verdicts.drop_nulls("rank")
        board.ranked = len(ranked)
        board.flagged = len(ranked.filter(pl.col("verdict") != Reading.ON_SERVE.value))
        board.outside_band = len(
            ranked.remove(pl.col("upsets").is_between("band_low", "band_high"))
        )
        board.flagged_by_chance = float(ranked["chance_outside"].sum())

    def save(self) -> None:
        self.board.save()
        insert_frame(Prediction, self.predictions, board_id=self.board.pk)
        assess_board(self.board, self.predictions)
        if self.verdicts is not None:
            insert_frame(Verdict, self.verdicts, board_id=self.board.pk)


def choose_source(pinned: str, counted: int, published: int) -> Source:
    if pinned:
        return Source(pinned)
    enough = 100 * published >= PUBLISHED_COVERAGE_PERCENT * counted
    return Source.PUBLISHED if enough else Source.BACKTEST


def draft_boards(tour: str, backtested: pl.DataFrame, published: pl.DataFrame) -> Iterator[Draft]:
    """Both frames give `p_winner` and `model_version` by `match_id`."""
    counted = Match.objects.filter(tour=tour, season__gte=FIRST_BOARD_SEASON, counted=True)
    matches = (
        fetch_frame(counted, MATCH_FIELDS)
        .rename({"id": "match_id"})
        .with_columns(date=pl.coalesce("day", "event__start"))
        .join(backtested.select("match_id", "p_elo", "p_rank"), on="match_id")
        .sort("season", *ORDER_OF_PLAY)
    )
    pins = dict(Season.objects.filter(tour=tour).values_list("year", "pinned_source"))
    for (year,), season in matches.group_by("season", maintain_order=True):
        on_record = published.join(season, on="match_id", how="semi")
        source = choose_source(pins.get(year, ""), len(season), len(on_record))
        imported = int(on_record["imported"].sum()) if source is Source.PUBLISHED else 0
        prices = published if source is Source.PUBLISHED else backtested
        predictions = (
            season.join(
                prices.select("match_id", "p_winner", "model_version"),
                on="match_id",
                maintain_order="left",
            )
            .select(PREDICTION_COLUMNS)
            .with_row_index("sequence")
        )
        through = season.select(pl.col("date").max()).item()
        contents = str(
            (_scoring_code(), source, len(season), imported, through, predictions.write_csv())
        )
        board = Board(
            tour=tour,
            season=year,
            source=source.value,
            digest=hashlib.sha256(contents.encode()).hexdigest(),
            data_through=through,
            counted=len(season),
            covered=len(predictions),
            imported=imported,
            coverage=len(predictions) / len(season),
        )
        yield Draft(board, predictions)


@cache
def _scoring_code() -> str:
    """A release that scores differently must not reuse the boards of the one before."""
    steps = [Path(__file__).with_stem(step) for step in ("draft_boards", "score", "assess")]
    files = [*sorted(Path(stats.__file__).parent.glob("*.py")), *steps]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
