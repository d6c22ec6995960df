"""The Live Tennis API's fixtures, through its own client."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta

from livetennisapi import Fixture, LiveTennisAPI, errors

from predictability.errors import UserError
from predictability.record.announcements import Announcement
from predictability.record.reports import Report
from predictability.record.timing import in_utc
from predictability.sources.fixtures import SET_ASIDE, Unusable, announced

PAGE_SIZE, MOST_PAGES = 200, 10
TIMEOUT_SECONDS = 20
USUAL_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(days=1)
NOT_AHEAD = re.compile(
    r"live|progress|(?<!not.)(?<!not)started|complete|finish|ended|cancel|walkover|retire|"
    r"withdr|suspend|interrupt|abandon|postpone",
    re.IGNORECASE,
)


class Throttled(UserError):
    def __init__(self, resume_at: datetime) -> None:
        super().__init__(f"The fixtures feed's quota is spent until {resume_at:%d %B %H:%M} UTC.")
        self.resume_at = resume_at


def connect(key: str, base_url: str) -> LiveTennisAPI:
    # The client's own retries would spend quota unseen.
    return LiveTennisAPI(key, base_url=base_url or None, timeout=TIMEOUT_SECONDS, max_retries=0)


def upcoming(
    client: LiveTennisAPI, tour: str, spend: Callable[[], datetime], report: Report
) -> Iterator[Announcement]:
    """A tour's singles, page by page. `spend` is called before each request, and gives the time."""
    offset = 0
    for _ in range(MOST_PAGES):
        fixtures, more = _page(client, tour, offset, spend())
        for fixture in fixtures:
            where = f"Feed, {fixture.player1_name!s:.60} v {fixture.player2_name!s:.60}"
            try:
                yield _announcement(where, tour, fixture)
            except Unusable as error:
                report.note(SET_ASIDE, where, str(error))
        if not (more and fixtures):
            return
        offset += len(fixtures)
    raise UserError(f"The fixtures feed has more than {MOST_PAGES} pages. The rest were left.")


def _page(
    client: LiveTennisAPI, tour: str, offset: int, now: datetime
) -> tuple[list[Fixture], bool]:
    try:
        page = client.list_fixtures(tour=tour, draw="singles", limit=PAGE_SIZE, offset=offset)
    except errors.RateLimited as error:
        raise Throttled(min(_resume_at(error, now), now + LONGEST_WAIT)) from error
    except (errors.Unauthorized, errors.UpgradeRequired) as error:
        raise UserError("The fixtures feed refused the key. Check LIVETENNISAPI_KEY.") from error
    except errors.LiveTennisAPIError as error:
        raise UserError(f"The fixtures feed failed: {error}") from error
    except TypeError as error:  # The client's reaction to a bare number or other stray JSON.
        raise UserError("The fixtures feed sent something other than fixtures.") from error
    # The client turns a reply that is not JSON into an empty page with no `meta`.
    is_page = isinstance(page.raw.get("data"), list) and (page.data or page.meta)
    if not is_page or not all(isinstance(fixture, Fixture) for fixture in page):
        raise UserError("The fixtures feed sent something other than fixtures.")
    more = page.meta.has_more if page.meta else None
    return page.data, len(page) >= PAGE_SIZE if more is None else more


def _resume_at(error: errors.RateLimited, now: datetime) -> datetime:
    if isinstance(error, errors.AbuseThrottled):
        return error.retry_at or now + LONGEST_WAIT
    if error.scope == "day":
        return in_utc(error.resets_at) if error.resets_at else now + LONGEST_WAIT
    seconds = min(error.retry_after or 0, LONGEST_WAIT.total_seconds())
    return now + (timedelta(seconds=seconds) or USUAL_WAIT)


def _announcement(where: str, tour: str, fixture: Fixture) -> Announcement:
    if NOT_AHEAD.search(str(fixture.status)):
        raise Unusable(f"its status is {fixture.status!s:.40}")
    start = fixture.start_time or fixture.event_date
    if not isinstance(start, date):
        raise Unusable("it has no date")
    cells: Mapping[str, object] = {
        "tour": tour,
        "event": fixture.tournament,
        "round": fixture.round_code or fixture.round,
        "surface": fixture.surface,
        "player1": fixture.player1_name,
        "player2": fixture.player2_name,
    }
    return announced(where, {name: str(cell or "") for name, cell in cells.items()}, start)
