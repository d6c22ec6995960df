"""One tour's players, season after season.

Chance never depends on the calendar year, so the same seed plays the same matches whichever year
the last season falls in. Skill is in the forecast model's units, where 1 is a clear favourite.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count
from random import Random
from typing import NamedTuple

from predictability.simulation import names
from predictability.simulation.play import Contest
from predictability.simulation.schedule import WEEKS, Tournament, tournaments
from predictability.tennis import Tour

SERVE_POINTS_WON = {Tour.ATP: 0.635, Tour.WTA: 0.565}
SERVE_PER_SKILL = 0.04
TURNOUT = {"G": 0.97, "M": 0.8, "A": 0.4, "C": 0.9}
POINTS_A_WIN = {"G": 200, "M": 120, "A": 45, "C": 8}
# A few players are far more, or far less, the same from one day to the next.
DAY_TO_DAY = (0.1, 0.55, 0.55, 0.55, 0.55, 0.55, 0.55, 1.3)
INJURY_CHANCE, INJURY_WEEKS, INJURY_COST = 0.004, 4, 2.0
WALKOVER_CHANCE, RETIREMENT_CHANCE = 0.005, 0.022
# The first season opens late, so that one board has few verdicts and may well be quiet.
OPENING_WEEK = 43


@dataclass(frozen=True)
class Size:
    """A season has about 1,600 matches at a draw of 32, and as many for each weekly Challenger."""

    seasons: int = 7
    draw: int = 32
    """8, 16 or 32 players in an ordinary event, and twice that in a Slam."""
    challengers: int = 0
    """Lower-level events a week."""

    @property
    def players(self) -> int:
        return self.draw * (3 + self.challengers) + self.draw // 2


@dataclass(eq=False)
class Athlete:
    id: int
    name: str
    country: str
    age: float
    skill: float
    surfaces: dict[str, float]
    day_to_day: float
    points: float
    form: float = 0
    injured_weeks: int = 0
    rank: int = 0


class Side(NamedTuple):
    """A player as they were in one match."""

    id: int
    name: str
    country: str
    age: float
    rank: int
    points: int
    entry: str
    served: int
    served_won: int


class Played(NamedTuple):
    event: Tournament
    round: str
    day: date
    best_of: int
    score: str
    winner: Side
    loser: Side


class Circuit:
    def __init__(self, tour: Tour, size: Size, seed: int) -> None:
        self.tour, self.size = tour, size
        self.random = Random(f"{tour} {seed}")
        self.names = names.player_names(tour, self.random)
        self.ids = count(900_001)
        self.athletes = [self._newcomer(oldest=33) for _ in range(size.players)]
        self.wild_cards: list[Athlete] = []

    def seasons(self, last: int) -> Iterator[tuple[int, list[Played]]]:
        """Each season up to `last`, played to its end."""
        first = last - self.size.seasons + 1
        for season in range(first, last + 1):
            weeks = range(OPENING_WEEK if season == first else 0, WEEKS)
            yield season, [match for week in weeks for match in self._week(season, week)]
            self.athletes = [
                self._newcomer(oldest=22) if athlete.age > self.random.uniform(31, 38) else athlete
                for athlete in self.athletes
            ]

    def _newcomer(self, oldest: int) -> Athlete:
        random = self.random
        skill = random.gauss(0, 0.6)
        return Athlete(
            id=next(self.ids),
            name=next(self.names),
            country=random.choice(names.COUNTRIES.split()),
            age=random.uniform(18, oldest),
            skill=skill,
            surfaces={"Hard": 0, "Clay": random.gauss(0, 0.35), "Grass": random.gauss(0, 0.3)},
            day_to_day=random.choice(DAY_TO_DAY),
            points=500 * 3 ** random.gauss(skill, 0.3),
        )

    def _week(self, season: int, week: int) -> Iterator[Played]:
        self.athletes.sort(key=lambda athlete: -athlete.points)
        for rank, athlete in enumerate(self.athletes, 1):
            athlete.rank = rank
            self._grow_a_week_older(athlete)
        free = self.athletes.copy()
        for event in tournaments(season, week, self.size.draw, self.size.challengers):
            yield from self._knock_out(event, self._take_entrants(event, free))

    def _grow_a_week_older(self, athlete: Athlete) -> None:
        gauss = self.random.gauss
        athlete.age += 1 / WEEKS
        athlete.skill += (26 - athlete.age) * 0.02 / WEEKS + gauss(0, 0.035)
        athlete.form = 0.85 * athlete.form + gauss(0, 0.12)
        athlete.points = athlete.points * 0.98 + 2
        athlete.injured_weeks = max(athlete.injured_weeks - 1, 0)
        if self.random.random() < INJURY_CHANCE:
            athlete.injured_weeks = INJURY_WEEKS

    def _take_entrants(self, event: Tournament, free: list[Athlete]) -> list[Athlete]:
        """The best-ranked who turn out, then wild cards. The injured play on regardless."""
        entrants: list[Athlete] = []
        for athlete in free:
            if len(entrants) == event.draw - event.draw // 8:
                break
            if athlete.injured_weeks or self.random.random() < TURNOUT[event.level]:
                entrants.append(athlete)
        for athlete in entrants:
            free.remove(athlete)
        self.wild_cards = [
            free.pop(self.random.randrange(len(free))) for _ in range(event.draw - len(entrants))
        ]
        return entrants + self.wild_cards

    def _knock_out(self, event: Tournament, entrants: list[Athlete]) -> Iterator[Played]:
        seeds, standing = entrants[: event.draw // 4], entrants[event.draw // 4 :]
        self.random.shuffle(seeds)
        self.random.shuffle(standing)
        for quartet, seed in enumerate(seeds):
            standing.insert(quartet * 4, seed)
        for stage, round_code in enumerate(event.rounds):
            pairs = list(zip(standing[::2], standing[1::2], strict=True))
            standing = []
            for number, pair in enumerate(pairs):
                day = event.day_of(stage, number / len(pairs))
                winner, played = self._match(event, round_code, day, pair)
                winner.points += POINTS_A_WIN[event.level]
                standing.append(winner)
                yield played

    def _match(
        self, event: Tournament, round_code: str, day: date, pair: tuple[Athlete, Athlete]
    ) -> tuple[Athlete, Played]:
        random = self.random
        best_of = 5 if event.level == "G" and self.tour is Tour.ATP else 3
        first, second = (self._level_today(athlete, event.surface) for athlete in pair)
        edge = max(-0.25, min(0.25, (first - second) * SERVE_PER_SKILL))
        usual = SERVE_POINTS_WON[self.tour]
        contest = Contest(random, (usual + edge, usual - edge), server=random.getrandbits(1))
        mishap = random.random()
        if mishap < WALKOVER_CHANCE:
            won, score = random.getrandbits(1), "W/O"
        elif mishap < WALKOVER_CHANCE + RETIREMENT_CHANCE:
            won = contest.play(sets_to_win=1)
            score = f"{contest.score(won)} RET"
        else:
            won = contest.play(sets_to_win=best_of // 2 + 1)
            score = contest.score(won)
        winner, loser = (self._side(pair[side], contest, side) for side in (won, 1 - won))
        return pair[won], Played(event, round_code, day, best_of, score, winner, loser)

    def _level_today(self, athlete: Athlete, surface: str) -> float:
        level = athlete.skill + athlete.form + athlete.surfaces[surface]
        injury = INJURY_COST if athlete.injured_weeks else 0
        return self.random.gauss(level - injury, athlete.day_to_day)

    def _side(self, athlete: Athlete, contest: Contest, side: int) -> Side:
        return Side(
            athlete.id,
            athlete.name,
            athlete.country,
            round(athlete.age, 1),
            athlete.rank,
            int(athlete.points),
            "WC" if athlete in self.wild_cards else "",
            contest.served[side],
            contest.served_won[side],
        )
