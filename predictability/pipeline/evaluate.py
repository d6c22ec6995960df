"""Score the models on a span of seasons, from the results as stored or with parts taken away.

Replays history in memory, and changes nothing.
"""

from dataclasses import dataclass

import polars as pl

from predictability.errors import UserError
from predictability.forecast.history import History
from predictability.forecast.thinning import THINNINGS
from predictability.pipeline.backtest import season_bases, season_rows
from predictability.pipeline.score import score_players, with_upsets
from predictability.progress import Progress, silent
from predictability.stats.calibration import assess
from predictability.tennis import Reading

MODELS = {"filter": "p_winner", "Elo": "p_elo", "rankings": "p_rank"}
REGULAR_MATCHES = 20


@dataclass(frozen=True)
class Experiment:
    first: int  # the seasons that are scored
    last: int
    history_from: int = 0
    thinning: str = "none"
    thin_from: int = 0


def forecast_matches(tour: str, experiment: Experiment, progress: Progress) -> pl.DataFrame:
    """The scored seasons' counted matches, with their forecasts."""
    years = [y for y in season_bases(tour) if experiment.history_from <= y <= experiment.last]
    history = History(tour, min(years, default=0))
    scored = []
    for done, year in enumerate(years):
        progress(f"Forecasting {tour.upper()} {year}", done / len(years))
        rows = season_rows(tour, year)
        if year >= experiment.thin_from:
            rows = THINNINGS[experiment.thinning](rows)
        forecasts = history.play(rows, year).filter("counted")
        if year >= experiment.first and len(forecasts):
            players = rows.select("winner_id", "loser_id", match_id="id", date="start")
            scored.append(forecasts.join(players, on="match_id", maintain_order="left"))
    if not scored:
        raise UserError(
            f"No counted {tour.upper()} matches can be forecast "
            f"from {experiment.first} to {experiment.last}."
        )
    return pl.concat(scored).with_row_index("sequence")


def verdict_shares(matches: pl.DataFrame) -> str:
    """The shares of Wild card and Straight sets among the seasons of regular players."""
    seasons = with_upsets(matches).partition_by("season")
    verdicts = [
        verdict
        for season in seasons
        for verdict in score_players(season).filter(pl.col("matches") >= REGULAR_MATCHES)["verdict"]
    ]
    if not verdicts:
        return ""
    wild, straight = (
        verdicts.count(reading) / len(verdicts)
        for reading in (Reading.WILD_CARD, Reading.STRAIGHT_SETS)
    )
    return f"{wild:11.1%}{straight:15.1%}"


def evaluate(tour: str, experiment: Experiment, progress: Progress = silent) -> list[str]:
    """A table with a line for each model."""
    matches = forecast_matches(tour, experiment, progress)
    first, last = matches["season"][0], matches["season"][-1]
    lines = [
        f"{tour.upper()} {first}–{last}, {len(matches):,} counted matches",
        "          log loss   Brier  accuracy  upsets/expected  Wild card  Straight sets",
    ]
    for name, column in MODELS.items():
        if scores := assess(matches[column].to_numpy()):
            ratio = "none" if scores.ratio is None else f"{scores.ratio:.3f}"
            lines.append(
                f"{name:10}{scores.log_loss:8.4f}{scores.brier:8.4f}{scores.accuracy:10.1%}"
                f"{ratio:>17}{verdict_shares(matches.with_columns(p_winner=column))}"
            )
    return lines
