"""The rows of long tables, formatted here because a template loop is several times slower."""

from collections.abc import Iterable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from predictability.caching import per_version
from predictability.charts.strip import strip, strip_scale
from predictability.models.results import Board, Verdict
from predictability.queries.boards import Standing, standings
from predictability.queries.matches import EventTally, Result, Tally
from predictability.wording import ROUND_NAMES, VERDICT_NAMES, percent, short_day, signed, source

BADGES = {
    verdict: f'<span class="badge {verdict}">{name}</span>'
    for verdict, name in VERDICT_NAMES.items()
}


def _tally_row(row: Standing | Verdict | Tally, heading: str, css: str = "") -> str:
    return (
        f'<tr class="{css}"><th scope="row">{heading}<td>{row.matches}<td>{row.upsets}'
        f"<td>{row.expected:.1f}<td>{signed(row.extra)}"
    )


def _season_row(row: Standing | Verdict, heading: str, scale: float) -> str:
    return (
        f"{_tally_row(row, heading, row.verdict)}<td>{strip(row, scale)}<td>{BADGES[row.verdict]}"
    )


def _player_link(board_url: str, row: Standing) -> str:
    link = f'<a href="{board_url}{row.slug}/">{escape(row.name)}</a>'
    return f"{link} <small>{escape(row.country)}</small>"


@per_version
def _board_rows(board: Board) -> dict[str, str]:
    """By slug. Every filter and order of a board shows these same rows."""
    url, everyone = board.get_absolute_url(), standings(board.pk)
    scale = strip_scale(everyone[: board.ranked])
    return {
        row.slug: _season_row(row, f"<i>{row.rank}</i> {_player_link(url, row)}", scale)
        if row.rank
        else _tally_row(row, _player_link(url, row))
        for row in everyone
    }


def standing_rows(board: Board, rows: Iterable[Standing]) -> SafeString:
    by_slug = _board_rows(board)
    return _joined([by_slug[row.slug] for row in rows])


def surface_rows(profile_url: str, surfaces: Iterable[Tally]) -> SafeString:
    return _joined(
        _tally_row(row, f'<a href="{profile_url}?show={row.name}#matches">{row.name.title()}</a>')
        for row in surfaces
    )


def career_rows(seasons: Sequence[Verdict], slug: str) -> SafeString:
    scale = strip_scale(seasons)
    return _joined(
        _season_row(
            season,
            f'<a href="{season.board.get_absolute_url()}{slug}/">{season.board.season}</a> '
            f"<small>{source(season.board)}</small>",
            scale,
        )
        for season in seasons
    )


def _where(board: Board, match: Result) -> str:
    return (
        f'<a href="/events{board.get_absolute_url()}{match.event_slug}/">{escape(match.event)}</a> '
        f"<small>{escape(ROUND_NAMES.get(match.round, match.round))}</small>"
    )


def _upset_mark(match: Result) -> str:
    if not match.had_favourite:
        return " <small>no favourite</small>"
    return ' <span class="upset">Upset</span>' if match.upset else ""


def player_match_rows(verdict: Verdict, matches: Iterable[Result]) -> SafeString:
    url = verdict.board.get_absolute_url()
    sides = ((match, match.side_of(verdict.player_id)) for match in matches)
    return _joined(
        f'<tr><td class="wide">{short_day(match.date)}<td>{_where(verdict.board, match)}'
        f'<td class="wide">{match.surface.capitalize()}<td>{"Beat" if side.won else "Lost to"} '
        f'<a href="{url}{side.opponent_slug}/">{escape(side.opponent)}</a>{_upset_mark(match)} '
        f'<small>{escape(match.score)}</small><td class="num">{percent(side.p_win)}'
        for match, side in sides
    )


def result_rows(board: Board, matches: Iterable[Result], *, mark_upsets: bool) -> SafeString:
    url = board.get_absolute_url()
    return _joined(
        f'<tr><td class="wide">{short_day(match.date)}<td>{_where(board, match)}'
        f'<td><a href="{url}{match.winner_slug}/">{escape(match.winner)}</a> beat '
        f'<a href="{url}{match.loser_slug}/">{escape(match.loser)}</a>'
        f"{_upset_mark(match) if mark_upsets else ''} <small>{escape(match.score)}</small>"
        f'<td class="num">{percent(match.p_winner)}'
        for match in matches
    )


def event_rows(board: Board, events: Iterable[EventTally]) -> SafeString:
    url = board.get_absolute_url()
    return _joined(
        _tally_row(
            tally,
            f'<a href="/events{url}{slug}/">{escape(tally.name)}</a> '
            f"<small>{short_day(start)}</small>",
        )
        for slug, start, tally in events
    )


def _joined(rows: Iterable[str]) -> SafeString:
    return mark_safe("\n".join(rows))
