"""Pricing matches to come from stored ratings, by the steps that the backtest compiles."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from predictability.forecast import context, entrants, features, rating
from predictability.forecast.layer import probability
from predictability.forecast.parameters import GUESSES, PARAMETERS
from predictability.forecast.periods import period_of
from predictability.forecast.records import (
    CAREER,
    COMPONENTS,
    ENTRIES,
    LAYOUTS,
    LEVELS,
    MATCH,
    OPINION,
    RATING,
    SURFACES,
    Record,
    Records,
    blank,
    venue_key,
)
from predictability.forecast.regions import COUNTRY_CODES
from predictability.forecast.storage import from_bytes
from predictability.forecast.vintages import MODEL, digest
from predictability.tennis import MAIN_DRAW, ROUND_ORDER, Level

# Ratings that were stored under another format cannot be read, and must be recomputed.
FORMAT = digest(json.dumps([MODEL, str(LAYOUTS), list(GUESSES), features.NAMES]).encode())
NEW_EVENT = -1
LONGEST_EVENT_DAYS = 15


@dataclass(frozen=True)
class Fixture:
    """A match to come. A player who is None, or has no rating, is priced as a newcomer."""

    player1: int | None
    player2: int | None
    day: date | None = None  # None is the week after the latest results
    surface: str = ""
    best_of: int = 3
    level: str = Level.TOUR
    round: str = ""
    event: str = ""
    rank1: int | None = None
    rank2: int | None = None
    entry1: str = ""
    entry2: str = ""
    points1: int | None = None
    points2: int | None = None
    event_start: date | None = None
    season: int | None = None


@dataclass(frozen=True)
class Forecast:
    p_player1: float
    model_version: str
    rated1: bool
    rated2: bool
    ratings_date: date


class Forecaster:
    """The model as the latest results left it. `snapshot.take` writes what this reads.

    It has two editions, for the season of those results and for later ones, because a new season
    brings a refitted layer and sometimes a new vintage.
    """

    def __init__(self, state: bytes) -> None:
        self.saved: dict[str, Any] = from_bytes(state)
        self.season = int(self.saved["season"])
        self.date = date.fromordinal(self.saved["world"][0].day)

    def forecast(self, fixtures: Sequence[Fixture], players: Mapping[int, bytes]) -> list[Forecast]:
        """Price each fixture on its own: none affects another."""
        matches, opinions = blank(MATCH, len(fixtures)), blank(OPINION, len(fixtures))
        coefficients = np.empty((len(features.NAMES), len(fixtures)))
        editions = []
        for index, fixture in enumerate(fixtures):
            day = fixture.day or date.fromordinal(self.date.toordinal() + 7)
            # A season's first events start in the last days of December.
            season = fixture.season or day.year + ((day.month, day.day) >= (12, 26))
            edition = int(season > self.season)
            self.assess(fixture, day, edition, players, matches[index], opinions[index])
            period = period_of(matches["day"][index], season)
            coefficients[:, index] = self.saved["coefficients"][edition, period]
            editions.append(edition)
        chances = probability(opinions["logit"], features.inputs(matches, opinions), coefficients)
        return [
            Forecast(
                p_player1=chance,
                model_version=str(self.saved["versions"][edition]),
                rated1=fixture.player1 in players,
                rated2=fixture.player2 in players,
                ratings_date=self.date,
            )
            for fixture, chance, edition in zip(fixtures, chances.tolist(), editions, strict=True)
        ]

    def assess(
        self, fixture: Fixture, day: date, edition: int, players: Mapping[int, bytes],
        match: Record, opinion: Record,
    ) -> None:  # fmt: skip
        careers, ratings = blank(CAREER, 2), blank(RATING, 2)
        for index, player in enumerate((fixture.player1, fixture.player2)):
            if player is not None and player in players:
                stored = players[player]
                careers[index] = np.frombuffer(stored, CAREER, count=1)[0]
                each = np.frombuffer(stored, RATING, offset=CAREER.itemsize)
                ratings[index] = each[-1 if edition else 0]

        match.level = LEVELS[fixture.level]
        match.surface = SURFACES.get(fixture.surface, 0)
        match.round_order = ROUND_ORDER.get(fixture.round, MAIN_DRAW)
        match.five_sets = fixture.best_of == 5
        match.day = day.toordinal()
        match.event, match.start, place = event_of(fixture, match, careers)
        venues = look_up(self.saved["venues"], [place])
        ballots = look_up(
            self.saved["ballots"], place * COUNTRY_CODES + careers.country.astype(int)
        )
        world = self.saved["world"].copy()
        if edition:
            context.fade(world, careers, venues, ballots)

        context.describe(match, world[0], venues[0])
        for index, (side, rank, points, entry) in enumerate(
            (
                (match.a, fixture.rank1, fixture.points1, fixture.entry1),
                (match.b, fixture.rank2, fixture.points2, fixture.entry2),
            )
        ):
            side.row_rank, side.row_points = rank or 0, points or 0
            side.entry = ENTRIES.get(entry.upper(), 0)
            if fixture.day:  # A match-up with no date is imaginary, and implies no draw.
                ranks_given = bool(fixture.rank1 or fixture.rank2)
                entrants.presume(match, side, careers[index], ranks_given=ranks_given)
            context.describe_side(match, side, careers[index], world[0], venues[0], ballots[index])
        parameters = self.saved["parameters"][edition].view(PARAMETERS, np.recarray)[0]
        loads, gain = np.empty((2, COMPONENTS))
        rating.predict(parameters, match, ratings[0], ratings[1], opinion, loads, gain)


def look_up(table: Records, keys: Any) -> Records:
    """Copies of the records with these keys, blank where there is none. `table` is sorted."""
    found = blank(table.dtype, len(keys))
    for index, slot in enumerate(np.searchsorted(table["key"], keys)):
        if slot < len(table) and table["key"][slot] == keys[index]:
            found[index] = table[slot]
    return found


def event_of(fixture: Fixture, match: Record, careers: Records) -> tuple[int, int, int]:
    """The event, its start and its venue: one that a player is already at, or else a new one.

    Sources name events differently, so a player who is still in the draw of an event of this kind,
    and has yet to play this round, is taken to be there.
    """
    start = fixture.event_start.toordinal() if fixture.event_start else int(match.day)
    place = venue_key(fixture.event)
    under_way = []
    for career in careers if fixture.day else ():
        in_group = career.round_order == ROUND_ORDER["RR"]
        onward = career.round_order < match.round_order or (
            in_group and match.round_order == career.round_order
        )
        in_draw = in_group or not career.beaten
        alike = career.level == match.level and career.surface == match.surface
        recent = -7 <= start - career.start <= (0 if fixture.event_start else LONGEST_EVENT_DAYS)
        if recent and onward and (career.place == place or (in_draw and alike)):
            under_way.append((int(career.start), int(career.event), int(career.place)))
    start, event, place = max(under_way, default=(start, NEW_EVENT, place))
    return event, start, place
