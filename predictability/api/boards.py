"""Seasons, and the board of each."""

from django.db.models import Expression, F
from rest_framework import serializers as s

from predictability import wording
from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import find_board
from predictability.api.paging import Page, Paged, page_of
from predictability.api.rows import (
    PlayerSeason,
    Provenance,
    provenance,
    verdict_row,
    verdict_rows,
)
from predictability.db.columns import keys_of
from predictability.models.results import Board, Verdict
from predictability.queries.boards import extremes, live_boards
from predictability.tennis import Reading, Source, Tour

SORTS: dict[str, F | Expression] = {
    **{name: F(name) for name in ("rank", "matches", "upsets", "expected", "brier_delta")},
    "extra": F("upsets") - F("expected"),
}
TOTALS = (
    *("data_through", "counted", "covered", "imported", "upsets", "expected"),
    *("ranked", "flagged", "outside_band", "flagged_by_chance"),
)


class Season(Provenance):
    data_through = s.DateField(help_text="The date of the latest counted match.")
    counted = s.IntegerField(help_text="Counted matches.")
    covered = s.IntegerField(help_text="Those that the source priced.")
    imported = s.IntegerField(help_text="Those covered by an imported prediction.")
    upsets = s.IntegerField()
    expected = s.FloatField()
    ranked = s.IntegerField(help_text="Players who have a verdict.")
    flagged = s.IntegerField(help_text="Wild cards and Straight sets.")
    outside_band = s.IntegerField(help_text="Ranked players who left their band.")
    flagged_by_chance = s.FloatField(help_text="How many a calibrated model would flag by luck.")
    page = s.URLField(help_text="The board on the site.")


def season_row(board: Board, origin: str) -> Json:
    totals = {name: getattr(board, name) for name in TOTALS}
    return provenance(board) | totals | {"page": origin + board.get_absolute_url()}


class SeasonQuery(Paged):
    tour = inputs.tour_filter()
    season = inputs.season_filter()
    source = inputs.Choice(Source.values(), required=False)  # type: ignore[assignment]


class SeasonPage(Page):
    results = Season(many=True)


class ListSeasons(PublicView):
    """Every season that has a board, newest first."""

    query, reply = SeasonQuery(), SeasonPage

    def read(self, query: Query) -> Json:
        boards = [
            board
            for tour in ([query["tour"]] if "tour" in query else Tour.values())
            for board in live_boards(tour).values()
            if query.get("season") in (None, board.season)
            and query.get("source") in (None, board.source)
        ]
        boards.sort(key=lambda board: -board.season)
        origin = self.origin
        rows = [season_row(board, origin) for board in boards]
        return page_of(self.request, query, len(rows), rows.__getitem__)


class SeasonDetail(Season):
    headline = s.CharField()
    chance_line = s.CharField()
    extremes = PlayerSeason(many=True, help_text="The board's first and last: two, one or none.")


class GetSeason(PublicView):
    """A season's totals, its two extremes and its chance line."""

    reply = SeasonDetail

    def read(self, query: Query, tour: str, season: int) -> Json:
        board = find_board(tour, season)
        ends = extremes(board)
        return season_row(board, self.origin) | {
            "headline": wording.headline(board, ends),
            "chance_line": wording.chance_line(board),
            "extremes": [verdict_row(verdict, self.origin) for verdict in ends],
        }


class BoardQuery(Paged):
    verdict = inputs.Choice(Reading.values(), required=False)
    country = inputs.country_filter()
    min_matches = s.IntegerField(min_value=0, max_value=1000, required=False)
    ranked = s.BooleanField(
        default=True, help_text="False lists instead those with too few matches for a verdict."
    )
    sort = inputs.sort_by(SORTS, default="rank")


class BoardPage(Season, Page):
    results = PlayerSeason(many=True)


class GetBoard(PublicView):
    """A season's board.

    By rank, it runs from Straight sets through On serve to Wild card.
    """

    query, reply = BoardQuery(), BoardPage

    def read(self, query: Query, tour: str, season: int | None = None) -> Json:
        board, origin = find_board(tour, season), self.origin
        narrowed = inputs.lookups(
            query, verdict="verdict", country="player__country__iexact", min_matches="matches__gte"
        )
        verdicts = Verdict.objects.filter(
            board_id=board.pk, rank__isnull=not query["ranked"], **narrowed
        )
        keys = keys_of(verdicts.order_by(inputs.ordering(query, SORTS), "rank", "pk"))
        return season_row(board, origin) | page_of(
            self.request, query, len(keys), lambda part: verdict_rows(board, keys[part], origin)
        )


class GetLatestBoard(GetBoard):
    """The board of the latest season that has verdicts."""
