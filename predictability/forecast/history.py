"""The walk through a tour's seasons: price each one, then learn from it.

A `History` between two seasons is a checkpoint. Carrying on from a saved one gives the same
numbers as never having stopped.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np
import polars as pl

from predictability.forecast import features, kernels, tallies
from predictability.forecast.blas import one_thread
from predictability.forecast.encode import Circuit, grown, in_order_of_play, seat
from predictability.forecast.layer import Layer, lesson_weights, probability
from predictability.forecast.parameters import pack
from predictability.forecast.periods import EMBARGO_DAYS, PERIODS, period_of
from predictability.forecast.records import (
    COMPONENTS,
    ELO,
    ELO_OPINION,
    OPINION,
    RATING,
    TALLY,
    TOUR,
    Floats,
    Mask,
    Records,
    blank,
)
from predictability.forecast.storage import from_bytes, to_bytes
from predictability.forecast.vintages import Vintage, shipped, vintage_for

FORECAST_COLUMNS: dict[str, Any] = {
    "match_id": pl.Int64,
    "season": pl.Int32,
    "counted": pl.Boolean,
    "p_winner": pl.Float64,
    "p_elo": pl.Float64,
    "p_rank": pl.Float64,
    "model_version": pl.String,
}
KEEP_EACH_SEASON = 0.9
SCALE = features.NAMES.index("scale")
YEARLY_SCALE_DRIFT = 0.03
# Any fit is a little too sure of matches that it has not seen.
CAUTION = 0.97
# A vintage that joins a history under way starts from nothing. Its layer waits for it to settle.
SETTLING_SEASONS = 3
BASELINE_SPREADS = np.array([0.5, 0.25])


@dataclass
class Filter:
    """One vintage's ratings and layer."""

    ratings: Records = field(default_factory=lambda: blank(RATING, 0))
    layer: Layer = field(default_factory=lambda: Layer.untrained(len(features.SPREADS)))
    # The coefficients in force in each period of the season last played, (periods, inputs).
    coefficients: Floats = field(default_factory=lambda: np.zeros((PERIODS, len(features.SPREADS))))

    def replay(self, vintage: Vintage, matches: Records, players: int) -> Records:
        self.ratings = grown(self.ratings, players)
        opinions = blank(OPINION, len(matches))
        loads, gain = np.empty((2, COMPONENTS))
        kernels.replay(pack(vintage.values), matches, self.ratings, opinions, loads, gain)
        return opinions

    def in_force(self) -> Floats:
        """The layer's coefficients, set to give `CAUTION` times the corrected logit."""
        coefficients = CAUTION * self.layer.coefficients(features.SPREADS)
        coefficients[SCALE] += CAUTION - 1
        return coefficients

    def refit(self, matches: Records, logit: Floats, inputs: Floats, season: int) -> None:
        """Teach the layer a season, noting the coefficients that each period began with."""
        weights = lesson_weights(matches)
        known = period_of(matches["day"] + EMBARGO_DAYS, season)
        edges = np.searchsorted(known, np.arange(PERIODS + 1))
        for period in range(PERIODS):
            self.coefficients[period] = self.in_force()
            part = slice(edges[period], edges[period + 1])
            if part.start < part.stop:
                self.layer = self.layer.taught(
                    logit[part], inputs[:, part], weights[part], features.SPREADS
                )
            self.layer = self.layer.loosened(SCALE, YEARLY_SCALE_DRIFT**2 / PERIODS)
        self.layer = self.layer.faded(KEEP_EACH_SEASON)


@dataclass
class Baseline:
    """A simple logit's scale, in best of three and of five, fitted on earlier seasons."""

    layer: Layer = field(default_factory=lambda: Layer.untrained(len(BASELINE_SPREADS)))

    def recalibrate(self, logit: Floats, matches: Records) -> Floats:
        inputs = np.array([logit, logit * matches["five_sets"]])
        chances = probability(logit, inputs, self.layer.coefficients(BASELINE_SPREADS))
        taught = self.layer.taught(logit, inputs, lesson_weights(matches), BASELINE_SPREADS)
        self.layer = taught.faded(KEEP_EACH_SEASON)
        return chances


@dataclass
class History:
    tour: str
    first_season: int
    season: int = 0  # the last that was played
    circuit: Circuit = field(default_factory=Circuit)
    tallies: Records = field(default_factory=lambda: blank(TALLY, 0))
    elo_ratings: Records = field(default_factory=lambda: blank(ELO, 0))
    by_elo: Baseline = field(default_factory=Baseline)
    by_rank: Baseline = field(default_factory=Baseline)
    filters: dict[int, Filter] = field(default_factory=dict)  # by their vintage's stamp

    @one_thread()
    def play(self, rows: pl.DataFrame, season: int) -> pl.DataFrame:
        """Forecast a season's tour-level main draws, and learn from every match.

        Seasons come in order. One that no vintage precedes is only learned from.
        """
        self.season = season
        rows = in_order_of_play(rows)
        matches = self.circuit.survey(rows, season)
        listed = matches.counted | (matches.tier == TOUR)
        p_winner = self.run_filters(matches, listed)
        p_elo, p_rank = self.run_baselines(matches, listed)
        scoring = vintage_for(self.tour, season)
        if scoring is None:
            return pl.DataFrame(schema=FORECAST_COLUMNS)
        forecasts = rows.filter(listed).select(
            match_id="id",
            season=season,
            counted="counted",
            p_winner=p_winner,
            p_elo=p_elo,
            p_rank=p_rank,
            model_version=pl.lit(scoring.version),
        )
        return forecasts.cast(pl.Schema(FORECAST_COLUMNS))

    def run_filters(self, matches: Records, listed: Mask) -> Floats:
        """Advance every vintage in play. Return the listed matches' chances, if one may score."""
        season, chances = self.season, np.empty(0)
        used = listed | (lesson_weights(matches) > 0)
        # `compress` copies whole records, where indexing would copy them field by field.
        lessons, wanted = matches.compress(used), listed[used]
        leanings = None
        for vintage in self.vintages_in_play(season):
            rater = self.filters[vintage.through]
            opinions = rater.replay(vintage, matches, len(self.circuit.careers))
            joined_late = vintage.first_replayed > self.first_season
            if joined_late and season < vintage.first_replayed + SETTLING_SEASONS:
                continue
            opinions = opinions.compress(used)
            if leanings is None:  # The oldest vintage's errors serve every layer.
                leanings = self.tally(lessons, opinions)
            logit, inputs = opinions.logit, features.inputs(lessons, opinions, leanings)
            rater.refit(lessons, logit, inputs, season)
            if vintage.through < season:
                coefficients = rater.coefficients[period_of(lessons["day"][wanted], season)]
                chances = probability(logit[wanted], inputs[:, wanted], coefficients.T)
        return chances

    def tally(self, matches: Records, opinions: Records) -> Floats:
        """Add a season's errors to the tallies. Return what those said before each match."""
        tallies.fade(self.tallies, self.season)
        keys, loads = tallies.keys_and_loads(matches)
        self.tallies, slots = seat(self.tallies, keys.ravel(), self.season)
        errors, before = tallies.errors(matches, opinions, loads), blank(TALLY, keys.size)
        rows = (each.reshape(2 * len(tallies.KINDS), -1) for each in (slots, errors, before))
        kernels.tally(matches, self.tallies, *rows)
        return tallies.leanings(before.reshape(keys.shape), loads)

    def run_baselines(self, matches: Records, listed: Mask) -> tuple[Floats, Floats]:
        """The listed matches' chances by Elo, and by rankings alone."""
        self.elo_ratings = grown(self.elo_ratings, len(self.circuit.careers))
        opinions = blank(ELO_OPINION, len(matches))
        kernels.replay_elo(matches, self.elo_ratings, opinions)
        chosen = matches.compress(listed)
        rank_gap = np.subtract(chosen.b.log_rank, chosen.a.log_rank, dtype=float)
        return (
            self.by_elo.recalibrate(opinions["logit"][listed], chosen),
            self.by_rank.recalibrate(rank_gap / 2, chosen),
        )

    def vintages_in_play(self, season: int) -> list[Vintage]:
        """The vintage that scores a season, and later ones that are warming up."""
        scoring = vintage_for(self.tour, season)
        vintages = [
            vintage
            for vintage in shipped(self.tour)
            if vintage.first_replayed <= season and vintage.through >= (scoring or vintage).through
        ]
        self.filters = {
            vintage.through: self.filters.get(vintage.through) or Filter() for vintage in vintages
        }
        return vintages

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(owner, attribute) for name, owner, attribute in self.arrays()}
        return to_bytes(
            seasons=[self.first_season, self.season], stamps=list(self.filters), **arrays
        )

    @classmethod
    def from_bytes(cls, tour: str, content: bytes) -> "History":
        saved = from_bytes(content)
        filters = {int(stamp): Filter() for stamp in saved["stamps"]}
        history = cls(tour, int(saved["seasons"][0]), int(saved["seasons"][1]), filters=filters)
        for name, owner, attribute in history.arrays():
            setattr(owner, attribute, saved[name])
        return history

    def arrays(self) -> Iterator[tuple[str, object, str]]:
        yield from arrays_of(self, "")
        for stamp, rater in self.filters.items():
            yield from arrays_of(rater, f"{stamp}.")


def arrays_of(owner: Any, prefix: str) -> Iterator[tuple[str, object, str]]:
    """The dotted name, owner and attribute of every array in nested dataclasses."""
    for member in fields(owner):
        value = getattr(owner, member.name)
        if isinstance(value, np.ndarray):
            yield prefix + member.name, owner, member.name
        elif is_dataclass(value):
            yield from arrays_of(value, f"{prefix}{member.name}.")
