"""A whole tour, season by season: its upsets and its flags, each against what chance predicts."""

from collections.abc import Sequence

from predictability import wording
from predictability.charts.bars import bar
from predictability.charts.plot import Plot, round_ticks
from predictability.models.results import Board
from predictability.stats.calibration import Assessment

HEIGHT = 320


def _seasons_plot(boards: Sequence[Board], low: float, high: float, title: str) -> Plot:
    first, last = boards[0].season - 0.6, boards[-1].season + 0.6
    plot = Plot((first, last), (low, high), HEIGHT)
    plot.y_axis(round_ticks(low, high, 7, 1), title)
    plot.x_axis(round_ticks(first, last, 6, 1), "Season")
    return plot


def upsets_chart(seasons: Sequence[tuple[Board, Assessment]], chosen: int | None) -> Plot:
    reach = 1.15 * max(max(abs(s.upsets - s.expected), s.margin, 1) for _, s in seasons)
    boards = [board for board, _ in seasons]
    plot = _seasons_plot(boards, -reach, reach, "Upsets more or fewer than expected")
    for board, scored in seasons:
        bar(plot, board.season, -scored.margin, scored.margin, "band")
    plot.segment((boards[0].season - 0.6, 0), (boards[-1].season + 0.6, 0), "expected")
    for board, scored in seasons:
        at = (board.season, scored.upsets - scored.expected)
        caption = f"{board.season}: {wording.finding(scored.upsets, scored.expected)}"
        plot.dot(at, "red", 6 if board.season == chosen else 4, caption)
        if board.season == chosen:
            plot.label(at, str(chosen), "strong middle halo", dy=-11)
    inside = sum(scored.within_chance for _, scored in seasons)
    return plot.described(
        f"Upsets against expected. {inside} of {wording.counted(len(seasons), 'season')} "
        "ended inside the 90% range of chance."
    )


def flags_chart(boards: Sequence[Board], chosen: int | None) -> Plot:
    top = 1.15 * max(max(board.flagged, board.flagged_by_chance, 1) for board in boards)
    plot = _seasons_plot(boards, 0, top, "Players flagged")
    chance = []
    for board in boards:
        bar(
            plot,
            board.season,
            0,
            board.flagged,
            "red" if board.season == chosen else "faint",
        )
        chance += [(board.season + side, board.flagged_by_chance) for side in (-0.5, 0.5)]
    plot.path(chance, "expected")
    plot.label(
        (boards[-1].season + 0.5, top), "- - Expected by luck alone", "blue strong end", dy=4
    )
    above = sum(board.flagged > board.flagged_by_chance for board in boards)
    return plot.described(
        f"Players flagged each season. In {above} of {wording.counted(len(boards), 'season')} "
        "there were more than luck alone would flag on average."
    )
