"""The fictional calendar: play on every day, and each event on the same date every year."""

from dataclasses import dataclass
from datetime import date, timedelta

from predictability.simulation.names import place

WEEKS = 52
SLAM_WEEKS = (2, 20, 26, 34)
MASTERS_WEEKS = (9, 12, 15, 18, 31, 40, 43)
CLAY_WEEKS, GRASS_WEEKS = range(13, 22), range(22, 28)
ROUNDS = ("R64", "R32", "R16", "QF", "SF", "F")


@dataclass(frozen=True)
class Tournament:
    id: str
    name: str
    level: str
    """The archive's code: G for a Slam, M for a Masters, A for the rest, C for a Challenger."""
    surface: str
    start: date
    days: int
    draw: int

    @property
    def rounds(self) -> tuple[str, ...]:
        return ROUNDS[1 - self.draw.bit_length() :]

    def day_of(self, stage: int, share: float) -> date:
        """The last three rounds take a day each, and the earlier ones share the other days."""
        early = len(self.rounds) - 3
        if stage >= early:
            return self.start + timedelta(self.days - 3 + stage - early)
        return self.start + timedelta(int((stage + share) / early * (self.days - 3)))


def first_day(season: int, week: int) -> date:
    if week >= WEEKS:
        return date(season + 1, 1, 1)
    return (date(2001, 1, 1) + timedelta(weeks=week)).replace(year=season)


def tournaments(season: int, week: int, draw: int, challengers: int) -> list[Tournament]:
    """The events that start in a week, the most important first."""
    surface = "Clay" if week in CLAY_WEEKS else "Grass" if week in GRASS_WEEKS else "Hard"
    start = first_day(season, week)

    def tournament(number: int, title: str, level: str, weeks: int = 1) -> Tournament:
        days = (first_day(season, week + weeks) - start).days
        name = f"{place(week)} {title}"
        key = f"{season}-{number * 100 + week + 1}"
        return Tournament(key, name, level, surface, start, days, draw * weeks)

    lower = [tournament(number, f"{number} CH", "C") for number in range(1, challengers + 1)]
    if week in SLAM_WEEKS:
        return [tournament(0, "Championships", "G", weeks=2), *lower]
    if week - 1 in SLAM_WEEKS:
        return lower
    if week in MASTERS_WEEKS:
        return [tournament(0, "Masters", "M"), *lower]
    return [tournament(0, "Open", "A"), *lower]
