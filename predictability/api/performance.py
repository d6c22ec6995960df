"""How the published record scored."""

from typing import Any

from rest_framework import serializers as s

from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.paging import Page, Paged, page_of
from predictability.api.predictions import KINDS
from predictability.api.scores import BinnedScores, Scores, binned_scores, scores
from predictability.queries import performance
from predictability.queries.boards import live_boards
from predictability.queries.performance import GROUPINGS, Selection
from predictability.record.scorecards import Cells
from predictability.tennis import Level, Source, Tour


class PerformanceQuery(Paged):
    by = inputs.Choice(GROUPINGS, default="season", help_text="By day needs a month.")
    tour = inputs.tour_filter()
    season = inputs.season_filter()
    month = s.RegexField(
        "^[12][0-9]{3}-(0[1-9]|1[0-2])$",
        required=False,
        help_text="Such as 2024-05.",
        error_messages={"invalid": "Write it like 2024-05."},
    )
    surface = inputs.surface_filter()
    level = inputs.Choice(Level.values(), required=False)
    kind = inputs.Choice(KINDS, required=False)
    uncounted = s.BooleanField(
        default=False, help_text="Also take the matches that boards leave out, such as qualifying."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["by"] == "day" and "month" not in attrs:
            raise s.ValidationError({"month": ["Give one, to group by day."]})
        return attrs


class Group(Scores):
    group = s.CharField(allow_blank=True, help_text="The season, month, day, surface or level.")


class RecordCoverage(s.Serializer[Any]):
    tour = s.ChoiceField(Tour.values())
    season = s.IntegerField()
    coverage = s.FloatField(help_text="The share of its counted matches that the record scored.")
    board_source = s.ChoiceField(Source.values(), help_text="What the season's board is made of.")


class Performance(Page):
    source = s.ChoiceField([Source.PUBLISHED.value])  # type: ignore[assignment]
    by = s.ChoiceField(GROUPINGS)
    total = BinnedScores(allow_null=True, help_text="Null where nothing scored passes the filters.")
    seasons = RecordCoverage(many=True, help_text="Those that `total` draws on.")
    results = Group(many=True)


class GetPerformance(PublicView):
    """How the published record scored, in all and by group."""

    query, reply = PerformanceQuery(), Performance

    def read(self, query: Query) -> Json:
        by = query["by"]
        filters = query.keys() - {"by", "page", "page_size"}
        selection = Selection(**{name: query[name] for name in filters})
        cells = selection.cells()
        groups = [*(selection.by_day() if by == "day" else performance.grouped(cells, by)).items()]

        def rows(part: slice) -> list[Json]:
            return [{"group": str(label)} | scores(found) for label, found in groups[part]]

        return {
            "source": Source.PUBLISHED.value,
            "by": by,
            "total": binned_scores(performance.overall(cells)),
            "seasons": _coverage(cells),
            **page_of(self.request, query, len(groups), rows),
        }


def _coverage(cells: Cells) -> list[Json]:
    drawn_on = set(zip(cells["tour"].tolist(), cells["season"].tolist(), strict=True))
    return [
        {
            "tour": tour,
            "season": season,
            "coverage": found.matches / board.counted,
            "board_source": board.source,
        }
        for tour in Tour.values()
        for season, found in performance.grouped(Selection(tour).cells(), "season").items()
        if (tour, season) in drawn_on and (board := live_boards(tour).get(season))
    ]
