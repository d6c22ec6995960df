"""Turn an announced fixture into the question that the model answers."""

from datetime import date

from predictability.models.matches import Event
from predictability.queries.matchup import Fixture
from predictability.record.announcements import Announcement
from predictability.record.events import name_words, resemble, slam_named
from predictability.sources.codes import level_of
from predictability.tennis import MAIN_DRAW, ROUND_ORDER, TOUR_LEVELS, Level, Tour

CALENDAR_DRIFT_DAYS = 25
Players = tuple[int | None, int | None]


class Calendar:
    """Recent events, which tell the level and the venue that a fixture's name stands for."""

    def __init__(self, tour: str, today: date) -> None:
        self.tour = tour
        recent = Event.objects.filter(tour=tour, season__gte=today.year - 3, level__in=TOUR_LEVELS)
        self.events = list(recent.order_by("-start"))

    def fixture(self, announced: Announcement, players: Players) -> Fixture:
        slam = slam_named(announced.event)
        level = announced.level or level_of("", slam or announced.event, self.tour) or Level.TOUR
        name = slam or announced.event
        if level in TOUR_LEVELS and (edition := self._edition(announced)):
            name, level = edition.name, announced.level or edition.level
        main_draw = ROUND_ORDER[announced.round] >= MAIN_DRAW
        five_sets = self.tour == Tour.ATP and level == Level.SLAM and main_draw
        return Fixture(
            *players,
            day=announced.start.on,
            surface=announced.surface,
            best_of=announced.best_of or (5 if five_sets else 3),
            level=level,
            round=announced.round,
            event=name,
            rank1=announced.rank1,
            rank2=announced.rank2,
            entry1=announced.entry1,
            entry2=announced.entry2,
        )

    def _edition(self, announced: Announcement) -> Event | None:
        """The latest event of a like name at the same time of year."""
        words = name_words(announced.event)
        for event in self.events:
            apart = (announced.start.on - event.start).days % 365
            if min(apart, 365 - apart) <= CALENDAR_DRIFT_DAYS:
                theirs = name_words(event.name)
                if resemble(words, theirs) and (words <= theirs or theirs <= words):
                    return event
        return None
