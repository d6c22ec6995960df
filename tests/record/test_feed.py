"""The feed's real client, against a server on loopback that follows its contract."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.utils import timezone

from predictability.errors import UserError
from predictability.models.fixtures import FeedRequest
from predictability.models.ratings import RatingSet
from predictability.models.record import Entry
from predictability.pipeline.poll_feed import poll_feed
from tests.record.helpers import ANA, BEA, CAT, DEE, text_of

FIRST = {
    "id": 1,
    "event_date": "2024-03-05",
    "start_time": "2024-03-05T12:00:00Z",
    "tour": "opaque",
    "tournament": "Harbour Open",
    "round": "1/16-finals",
    "round_code": "R32",
    "surface": "hard",
    "player1_id": None,
    "player1_name": ANA,
    "player2_name": BEA,
    "status": "scheduled",
}
SECOND = FIRST | {"start_time": None, "player1_name": CAT, "player2_name": DEE}


class Feed(BaseHTTPRequestHandler):
    def do_GET(self):
        feed, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        feed.asked.append((url.path, query))
        offset = int(query["offset"])
        page = {
            "data": feed.fixtures[offset : offset + 1],
            "meta": {"has_more": offset + 1 < len(feed.fixtures)},
        }
        status, body, headers = feed.replies.get(len(feed.asked), (200, page, {}))
        if self.headers["Authorization"] != "Bearer test-key":
            status, body = 401, {"error": "unauthorized"}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def feed(ratings, settings):
    with HTTPServer(("127.0.0.1", 0), Feed) as server:
        server.fixtures, server.asked, server.replies = [FIRST, SECOND], [], {}
        settings.LIVETENNISAPI_URL = f"http://127.0.0.1:{server.server_port}"
        settings.LIVETENNISAPI_KEY = "test-key"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_every_page_is_published_and_the_tour_is_filtered_in_the_request(feed):
    assert poll_feed().counts == {"published": 2}
    assert [(path, q["tour"], q["offset"]) for path, q in feed.asked] == [
        ("/fixtures", "atp", "0"),
        ("/fixtures", "atp", "1"),
    ]
    assert Entry.objects.get(player1=CAT).starts_at is None
    assert poll_feed().counts == {"unchanged": 2}


@pytest.mark.parametrize(
    "odd",
    [
        {"status": "live"},
        {"status": "cancelled"},
        {"player1_name": "A. Orv / B. Selv"},
        {"player2_name": None},
        {"start_time": "tomorrow"},
    ],
)
def test_a_fixture_that_cannot_be_used_does_not_stop_the_rest(feed, odd):
    feed.fixtures = [FIRST | odd, SECOND | {"status": "not_started"}]
    assert poll_feed().counts == {"set aside": 1, "published": 1}


def test_without_a_key_nothing_is_contacted(feed, settings):
    settings.LIVETENNISAPI_KEY = ""
    with pytest.raises(UserError, match="not set"):
        poll_feed()
    assert feed.asked == []


def test_a_refused_key_is_reported_once_and_never_shown(feed, settings):
    settings.LIVETENNISAPI_KEY = "wrong-key"
    report = poll_feed()
    assert report.problems == ["The fixtures feed refused the key. Check LIVETENNISAPI_KEY."]
    assert len(feed.asked) == 1


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ({"error": "rate_limited"}, {"Retry-After": "3600"}),
        ({"error": "rate_limited", "scope": "day", "resets_at": "2024-03-04T10:00:00Z"}, {}),
        ({"error": "abuse_throttled", "retry_at_epoch": 1709546400}, {}),
    ],
)
def test_a_refusal_keeps_what_came_and_is_honoured_until_it_ends(feed, clock, body, headers):
    feed.replies[2] = 429, body, headers
    report = poll_feed()
    assert report.counts == {"published": 1}
    assert "until 04 March 10:00 UTC" in text_of(report)
    clock("2024-03-04T09:59Z")
    assert poll_feed().refused
    assert len(feed.asked) == 2
    clock("2024-03-04T10:00Z")
    assert poll_feed().counts == {"unchanged": 1, "published": 1}


@pytest.mark.parametrize(("spent", "ago"), [(99, timedelta(hours=23)), (29, timedelta(seconds=50))])
def test_the_quota_is_never_passed(feed, spent, ago):
    FeedRequest.objects.bulk_create(FeedRequest(sent_at=timezone.now() - ago) for _ in range(spent))
    assert "quota is spent" in text_of(poll_feed())
    assert len(feed.asked) == 1


@pytest.mark.parametrize(("status", "body"), [(200, "<html>"), (200, "7"), (200, {}), (503, "")])
def test_a_broken_reply_is_a_failure_and_not_an_empty_day(feed, status, body):
    feed.replies[1] = status, body, {}
    assert poll_feed().refused
    assert len(feed.asked) == 1


def test_a_tour_that_has_lost_its_ratings_fails_the_poll_and_spends_no_quota(feed):
    RatingSet.objects.all().delete()
    assert "that tour has no ratings" in poll_feed().problems[0]
    assert feed.asked == []
