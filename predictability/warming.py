"""Load what pages share after each change, so that no visitor has to wait for it."""

import logging
import time
from collections.abc import Iterator
from typing import NoReturn

from django.db import Error, connection
from django.http import HttpRequest, QueryDict
from django.urls import resolve

from predictability import caching
from predictability.queries.boards import extremes, live_boards
from predictability.queries.matchup import forecast_fixtures, has_ratings
from predictability.tennis import Tour

CHECK_SECONDS = 5

logger = logging.getLogger(__name__)


def _addresses() -> Iterator[str]:
    """The most visited first."""
    yield from ("/", "/search/?q=a", "/how-to-read/", "/performance/")
    boards = [board for tour in Tour.values() for board in live_boards(tour).values()]
    boards.sort(key=lambda board: -board.season)
    yield from (verdict.get_absolute_url() for board in boards[:2] for verdict in extremes(board))
    yield from (board.get_absolute_url() for board in boards)
    yield from (f"/model/?tour={tour}" for tour in Tour.values())
    yield from (f"/model/?tour={board.tour}&season={board.season}" for board in boards)


def warm() -> caching.Generation:
    """Render pages for the lookups that they leave behind. A reply depends on its host."""
    with caching.pinned(caching.current_generation()) as generation:
        for address in _addresses():
            request = HttpRequest()
            request.method, request.META = "GET", {"HTTP_HOST": "localhost"}
            request.path, _, query = address.partition("?")
            request.GET = QueryDict(query)
            view, _, parts = resolve(request.path)
            view(request, **parts)
    for tour in filter(has_ratings, Tour.values()):
        forecast_fixtures(tour, [])
    return generation


def keep_warm() -> NoReturn:
    """For a thread of each web process."""
    warmed = None
    while True:
        try:
            if caching.current_generation() is not warmed:
                warmed = warm()
        except Error as error:
            logger.debug("Pages were not warmed: %s", error)
            connection.close()
        except Exception:
            logger.exception("Pages were not warmed.")
        time.sleep(CHECK_SECONDS)
