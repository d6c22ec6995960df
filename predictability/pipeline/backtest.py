"""Forecast every counted match from what came before it.

Reads the tour's matches a season at a time, from the newest checkpoint that is still true. Writes
nothing until `Backtest.save`, which belongs in the transaction that makes the forecasts live.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import polars as pl

from predictability.db.bulk import fetch_frame, insert_rows
from predictability.db.wide import fetch_columns
from predictability.forecast import snapshot
from predictability.forecast.encode import EVENT_COLUMNS, MATCH_COLUMNS
from predictability.forecast.fixtures import FORMAT
from predictability.forecast.history import FORECAST_COLUMNS, History
from predictability.forecast.vintages import digest, fingerprint, shipped
from predictability.models.matches import Event, Match, Season
from predictability.models.ratings import Checkpoint, Rating, RatingSet
from predictability.progress import Progress, silent

# The latest season changes weekly, and the one before is revised for a while yet. The state is
# kept from which each of the two starts.
RESUMABLE = slice(-3, -1)


@dataclass
class Backtest:
    tour: str
    all_forecasts: pl.DataFrame  # every tour-level main-draw match, counted or not
    bases: dict[int, str] = field(repr=False)
    replayed: list[Checkpoint] = field(repr=False)
    ratings: snapshot.Snapshot | None = field(repr=False)

    @property
    def forecasts(self) -> pl.DataFrame:
        """Counted matches: match_id, season, p_winner, p_elo, p_rank and model_version."""
        return self.all_forecasts.filter("counted").drop("counted")

    def save(self) -> None:
        stored = Checkpoint.objects.filter(tour=self.tour)
        stored.exclude(basis__in=self.bases.values()).delete()
        stored.filter(season__in=[each.season for each in self.replayed]).delete()
        stale = stored.exclude(season__in=list(self.bases)[RESUMABLE])
        stale.filter(state__isnull=False).update(state=None)
        Checkpoint.objects.bulk_create(self.replayed, batch_size=1)
        self.save_ratings()

    def save_ratings(self) -> None:
        if self.ratings is None:
            RatingSet.objects.filter(tour=self.tour).delete()
            return
        state, players = self.ratings.state, self.ratings.players
        content = digest(b"".join([state, *(row for _, row in players)]))
        if RatingSet.objects.filter(tour=self.tour, format=FORMAT, digest=content).exists():
            return
        Rating.objects.filter(rating_set=self.tour).delete()
        insert_rows(
            Rating,
            ["rating_set_id", "player_id", "state"],
            ((self.tour, *player) for player in players),
        )
        RatingSet(tour=self.tour, format=FORMAT, digest=content, state=state).save()


def season_rows(tour: str, season: int) -> pl.DataFrame:
    """A season's matches with their events, as the model reads them."""
    matches = fetch_columns(Match.objects.filter(tour=tour, season=season), MATCH_COLUMNS)
    events = fetch_frame(Event.objects.filter(tour=tour, season=season), EVENT_COLUMNS)
    return matches.join(events, left_on="event_id", right_on="id")


def season_bases(tour: str) -> dict[int, str]:
    """For each season that the model reads, a digest of all that its forecasts depend on."""
    seasons = Season.objects.filter(tour=tour, year__gte=shipped(tour)[0].first_replayed)
    bases, basis = {}, fingerprint()
    for year, revision in seasons.order_by("year").values_list("year", "revision"):
        if Match.objects.filter(tour=tour, season=year).exists():
            bases[year] = basis = digest(f"{basis} {year} {revision}".encode())
    return bases


def resume(tour: str, bases: dict[int, str]) -> tuple[History, list[pl.DataFrame]] | None:
    """The newest saved history that is still true, with the forecasts that it had made."""
    true = Checkpoint.objects.filter(tour=tour, basis__in=list(bases.values())[:-1])
    newest = true.filter(state__isnull=False).order_by("season").last()
    if newest is None or newest.state is None:
        return None
    earlier = true.filter(season__lte=newest.season).order_by("season")
    forecasts = [pl.read_ipc(bytes(each)) for each in earlier.values_list("forecasts", flat=True)]
    if len(forecasts) != sum(year <= newest.season for year in bases):
        return None
    return History.from_bytes(tour, bytes(newest.state)), forecasts


def backtest(tour: str, progress: Progress = silent, *, full: bool = False) -> Backtest:
    """Forecast every season from 2000. `full` ignores the checkpoints, for the same numbers."""
    tour = str(tour)
    bases = season_bases(tour)
    resumed = None if full else resume(tour, bases)
    history, forecasts = resumed or (History(tour, min(bases, default=0)), [])
    years = [year for year in bases if year > history.season]
    replayed = []

    def play(rows: pl.DataFrame, year: int) -> None:
        forecasts.append(history.play(rows, year))
        replayed.append(
            Checkpoint(
                tour=tour,
                season=year,
                basis=bases[year],
                forecasts=forecasts[-1].write_ipc(None, compression="lz4").getvalue(),
                state=history.to_bytes() if year in list(bases)[RESUMABLE] else None,
            )
        )

    # Each season is played on another thread while this one, which has the connection, reads on.
    seasons = (season_rows(tour, year) for year in years)
    rows = next(seasons, pl.DataFrame())
    with ThreadPoolExecutor(1) as worker:
        for done, year in enumerate(years):
            progress(f"Forecasting {tour.upper()} {year}", done / len(years))
            playing = worker.submit(play, rows, year)
            rows = next(seasons, pl.DataFrame())
            playing.result()
    every = pl.concat([pl.DataFrame(schema=FORECAST_COLUMNS), *forecasts], rechunk=True)
    return Backtest(tour, every, bases, replayed, snapshot.take(history))
