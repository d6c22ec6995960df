"""Players and their seasons. Nothing here adds one season to another."""

from typing import Any

from rest_framework import serializers as s
from rest_framework.exceptions import NotFound

from predictability import wording
from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import find_player, find_verdict
from predictability.api.paging import Page, Paged, page_of
from predictability.api.rows import Match, PlayerSeason, match_rows, verdict_row
from predictability.db.columns import keys_of
from predictability.models.players import Player as StoredPlayer
from predictability.queries.boards import seasons_of
from predictability.queries.matches import HAD_A_FAVOURITE, by_surface, matches_of, predictions_of
from predictability.queries.search import MAX_QUERY_LENGTH, Found, directory
from predictability.tennis import Surface, Tour


class Player(s.Serializer[Any]):
    tour = s.ChoiceField(Tour.values())
    id = s.CharField(help_text="As in the exports. The two tours can share an id.")
    name = s.CharField()
    slug = s.CharField()
    country = s.CharField(allow_blank=True)
    first_season = s.IntegerField()
    last_season = s.IntegerField()
    url = s.URLField(help_text="The player's seasons in this API.")


def _player_row(player: Found | StoredPlayer, first: int, last: int, origin: str) -> Json:
    return {
        "tour": player.tour,
        "id": player.public_id,
        "name": player.name,
        "slug": player.slug,
        "country": player.country,
        "first_season": first,
        "last_season": last,
        "url": f"{origin}/api/v1/players/{player.tour}/{player.slug}/",
    }


class PlayerQuery(Paged):
    search = s.CharField(
        max_length=MAX_QUERY_LENGTH,
        required=False,
        help_text="A name or its beginning. Accents, word order and a typo are forgiven.",
    )
    tour = inputs.tour_filter()
    country = inputs.country_filter()


class PlayerPage(Page):
    results = Player(many=True)


class ListPlayers(PublicView):
    """Everyone who is on some board.

    The closest names come first, then those who played most and most lately.
    """

    query, reply = PlayerQuery(), PlayerPage

    def read(self, query: Query) -> Json:
        everyone, origin = directory(), self.origin
        found = everyone.players
        if "search" in query:
            found = everyone.search(query["search"], query.get("tour", ""), limit=len(found))
        elif tour := query.get("tour"):
            found = [player for player in found if player.tour == tour]
        if country := query.get("country", "").upper():
            found = [player for player in found if player.country == country]

        def rows(part: slice) -> list[Json]:
            return [_player_row(p, p.first_season, p.last_season, origin) for p in found[part]]

        return page_of(self.request, query, len(found), rows)


class PlayerDetail(Player):
    seasons = PlayerSeason(many=True)


class GetPlayer(PublicView):
    """A player's seasons, newest first.

    A verdict belongs to one season, so there is no career figure.
    """

    reply = PlayerDetail

    def read(self, query: Query, tour: str, player: str) -> Json:
        found, origin = find_player(tour, player), self.origin
        verdicts = seasons_of(tour.lower(), found.pk)
        if not verdicts:
            raise NotFound(f"{found.name} has no counted match on any board.")
        first, last = verdicts[-1].board.season, verdicts[0].board.season
        row = _player_row(verdicts[0].player, first, last, origin)
        return row | {"seasons": [verdict_row(verdict, origin) for verdict in verdicts]}


class SurfaceSplit(s.Serializer[Any]):
    surface = s.ChoiceField([*Surface.values(), "unknown"])
    matches = s.IntegerField()
    upsets = s.IntegerField()
    expected = s.FloatField()


class Profile(PlayerSeason):
    summary = s.CharField(help_text="The verdict in a sentence, fit to quote.")
    reason = s.CharField(help_text="Why the season got it.")
    surfaces = SurfaceSplit(many=True)


class GetPlayerSeason(PublicView):
    """One player's season, in figures and in words, with its split by surface."""

    reply = Profile

    def read(self, query: Query, tour: str, player: str, season: int) -> Json:
        verdict = find_verdict(tour, player, season)
        surfaces = [
            {"surface": surface, "matches": matches, "upsets": upsets, "expected": expected}
            for surface, matches, upsets, expected in by_surface(matches_of(verdict))
        ]
        return verdict_row(verdict, self.origin) | {
            "summary": wording.summary(verdict),
            "reason": wording.reason(verdict),
            "surfaces": surfaces,
        }


class Point(s.Serializer[Any]):
    matches = s.IntegerField(help_text="Like the next four: so far, with this match.")
    upsets = s.IntegerField()
    expected = s.FloatField()
    band_low = s.IntegerField()
    band_high = s.IntegerField()
    match = Match()


class Series(PlayerSeason):
    points = Point(many=True)


class GetSeries(PublicView):
    """The chart of a player's season, one point a match.

    The last point has the season's own figures. A match priced at exactly 50/50 has no point.
    """

    reply = Series

    def read(self, query: Query, tour: str, player: str, season: int) -> Json:
        verdict = find_verdict(tour, player, season)
        priced = keys_of(predictions_of(verdict).filter(HAD_A_FAVOURITE))
        matches = match_rows(verdict.board, priced)
        points: list[Json] = []
        upsets, expected = 0, 0.0
        for match, (low, high) in zip(matches, verdict.band_path, strict=True):
            upsets += match["upset"]
            expected += min(match["p_winner"], 1 - match["p_winner"])
            so_far = {"matches": len(points) + 1, "upsets": upsets, "expected": expected}
            points.append(so_far | {"band_low": low, "band_high": high, "match": match})
        return verdict_row(verdict, self.origin) | {"points": points}
