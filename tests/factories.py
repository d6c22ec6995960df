"""Stored matches between fictional players."""

from datetime import date

from django.utils.text import slugify

from predictability.models.matches import Event, Match, Season
from predictability.models.players import Player
from predictability.tennis import ROUND_ORDER


def player(name, tour="atp", **fields):
    slug = slugify(name)
    defaults = {"name": name, "public_id": slug, **fields}
    return Player.objects.get_or_create(tour=tour, slug=slug, defaults=defaults)[0]


def event(name="Harbour Open", start=date(2024, 3, 4), tour="atp", level="tour"):
    slug = slugify(name)
    defaults = {"name": name, "slug": slug, "public_id": slug, "start": start, "level": level}
    return Event.objects.get_or_create(tour=tour, season=start.year, key=slug, defaults=defaults)[0]


def match(winner, loser, at=None, round="R32", **fields):
    at = at or event()
    Season.objects.touch(at.tour, at.season)
    defaults = {
        "surface": "hard",
        "best_of": 3,
        "score": "6-4 6-4",
        "winner_games": 12,
        "loser_games": 8,
        "outcome": "completed",
        "counted": True,
    }
    return Match.objects.create(
        tour=at.tour,
        season=at.season,
        event=at,
        round=round,
        round_order=ROUND_ORDER[round],
        winner=player(winner, at.tour),
        loser=player(loser, at.tour),
        **defaults | fields,
    )
