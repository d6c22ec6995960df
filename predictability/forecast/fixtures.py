"""Pricing matches to come from stored ratings, by the steps that the backtest compiles."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np

from predictability.forecast import context, entrants, features, rating, tallies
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
    structure,
    structures,
    venue_key,
)
from predictability.forecast.regions import COUNTRY_CODES
from predictability.forecast.storage import from_bytes
from predictability.forecast.vintages import MODEL, digest
from predictability.seasons import season_of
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
        saved = from_bytes(state)
        self.season = int(saved["season"])
        self.world = np.asarray(saved["world"])
        self.date = date.fromordinal(self.world["day"][0])
        self.venues, self.ballots = Table(saved["venues"]), Table(saved["ballots"])
        self.tallies = Table(saved["tallies"])
        self.versions = saved["versions"].tolist()
        self.parameters = [structure(PARAMETERS)(*values) for values in saved["parameters"]]
        self.coefficients = saved["coefficients"]

    def forecast(self, fixtures: Sequence[Fixture], players: Mapping[int, bytes]) -> list[Forecast]:
        """Price each fixture on its own: none affects another."""
        return [self.price(fixture, players) for fixture in fixtures]

    def price(self, fixture: Fixture, players: Mapping[int, bytes]) -> Forecast:
        day = fixture.day or self.date + timedelta(7)
        season = fixture.season or season_of(day)
        edition = int(season > self.season)
        careers, ratings = np.zeros(2, CAREER), np.zeros(2, RATING)
        for index, player in enumerate((fixture.player1, fixture.player2)):
            if player is not None and player in players:
                stored = players[player]
                careers[index] = np.frombuffer(stored, CAREER, count=1)[0]
                each = np.frombuffer(stored, RATING, offset=CAREER.itemsize)
                ratings[index] = each[-1 if edition else 0]

        match, opinion = self.describe(fixture, day, edition, careers), structure(OPINION)()
        a, b = structures(ratings)
        scratch: Any = [0.0] * COMPONENTS
        rating.predict(self.parameters[edition], match, a, b, opinion, scratch, scratch.copy())
        keys, loads = tallies.keys_and_loads(match)
        before = self.tallies.look_up(keys)
        if edition:
            tallies.fade(before, self.season + 1)
        inputs = features.inputs(match, opinion, tallies.leanings(before, loads))
        coefficients = self.coefficients[edition, period_of(match.day, season)]
        return Forecast(
            p_player1=float(probability(opinion.logit, inputs, coefficients)),
            model_version=self.versions[edition],
            rated1=fixture.player1 in players,
            rated2=fixture.player2 in players,
            ratings_date=self.date,
        )

    def describe(self, fixture: Fixture, day: date, edition: int, careers: Records) -> Record:
        """The match as the backtest would come to see it."""
        match, pair = structure(MATCH)(), structures(careers)
        match.level = LEVELS[fixture.level]
        match.surface = SURFACES.get(fixture.surface, 0)
        match.round_order = ROUND_ORDER.get(fixture.round, MAIN_DRAW)
        match.five_sets = fixture.best_of == 5
        match.day = day.toordinal()
        match.event, match.start, match.place = event_of(fixture, match, pair)
        worlds, venues = self.world.copy(), self.venues.look_up([match.place])
        match.a.country, match.b.country = countries = [career.country for career in pair]
        ballots = self.ballots.look_up(np.add(match.place * COUNTRY_CODES, countries))
        if edition:
            context.fade(worlds, careers, venues, ballots)

        (world,), (venue,) = structures(worlds), structures(venues)
        context.describe(match, world, venue)
        given = (
            (match.a, fixture.player1, fixture.rank1, fixture.points1, fixture.entry1),
            (match.b, fixture.player2, fixture.rank2, fixture.points2, fixture.entry2),
        )
        for (side, player, rank, points, entry), career, ballot in zip(
            given, pair, structures(ballots), strict=True
        ):
            side.player, side.row_rank, side.row_points = player or 0, rank or 0, points or 0
            side.entry = ENTRIES.get(entry.upper(), 0)
            if fixture.day:  # A match-up with no date is imaginary, and implies no draw.
                ranks_given = bool(fixture.rank1 or fixture.rank2)
                entrants.presume(match, side, career, ranks_given=ranks_given)
            context.describe_side(match, side, career, world, venue, ballot)
        return match


class Table:
    """Records in the order of their keys."""

    def __init__(self, records: Records) -> None:
        self.records = np.append(records, np.zeros(1, records.dtype))
        self.keys = self.records["key"][:-1].copy()

    def look_up(self, keys: Any) -> Records:
        """Copies of the records with these keys, blank where there is none."""
        slots = np.searchsorted(self.keys, keys)
        return self.records[np.where(self.records["key"][slots] == keys, slots, -1)]


def event_of(fixture: Fixture, match: Record, careers: Records) -> tuple[int, int, int]:
    """The event, its start and its venue: one that a player is already at, or else a new one.

    Sources name events differently, so a player who is still in the draw of an event of this kind,
    and has yet to play this round, is taken to be there.
    """
    start = fixture.event_start.toordinal() if fixture.event_start else match.day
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
            under_way.append((career.start, career.event, career.place))
    start, event, place = max(under_way, default=(start, NEW_EVENT, place))
    return event, start, place
