"""ETags, other origins and the rate limit."""

import pytest
from django.test import Client

from predictability.api import gate
from tests.seasons import CALM, WILD

BOARD = "/api/v1/boards/atp/2024/"


def test_a_warm_reply_only_reads_the_version(prices, client, django_assert_num_queries):
    first = client.get(BOARD)
    with django_assert_num_queries(1):
        assert client.get(BOARD).content == first.content


def test_an_etag_holds_until_the_results_change(prices, client):
    known = {"If-None-Match": client.get(BOARD)["ETag"]}
    unchanged = client.get(BOARD, headers=known)
    assert (unchanged.status_code, unchanged["Access-Control-Allow-Origin"]) == (304, "*")
    prices.play(WILD, CALM, 0.2, round="F")
    prices.recompute()
    assert client.get(BOARD, headers=known).json()["counted"] == 53


def test_a_browser_that_asks_for_html_puts_no_html_in_the_cache(prices, client):
    assert client.get(BOARD, headers={"Accept": "text/html"}).json()["count"] == 3


@pytest.mark.parametrize("url", [BOARD, BOARD + "?page=x", BOARD[:-1], "/api/v1/nothing/"])
def test_other_origins_can_read_every_reply(prices, client, url):
    for _ in ("first", "warm"):
        response = client.get(url, headers={"Origin": "https://blog.example"})
        assert response["Access-Control-Allow-Origin"] == "*"
        assert "ETag" in response["Access-Control-Expose-Headers"]


def test_pages_stay_closed_to_other_origins(prices, client):
    assert "Access-Control-Allow-Origin" not in client.get("/atp/2024/")


def test_a_missing_slash_keeps_the_method_and_the_query(db, client):
    response = client.post("/api/v1/recompute?a=1")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/recompute/?a=1")


def test_the_root_lists_endpoints_that_answer(record, get, as_operator):
    endpoints = get("")["endpoints"]
    assert endpoints["recompute"]["needs_token"]
    readable = [each for each in endpoints.values() if not each["needs_token"]]
    assert len(readable) == 15
    for each in readable:
        assert get(each["url"].format(tour="atp", season=2024, player="evan-even", entry=1))


@pytest.fixture
def statuses(db, settings):
    """Of a request from each address, under a limit of two."""
    settings.API_RATE = 2
    client = Client()

    def ask(*senders):
        return [
            client.get("/api/v1/seasons/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=sent).status_code
            for peer, sent in senders
        ]

    return ask


def test_warm_replies_are_throttled_and_pages_are_not(prices, settings, client):
    settings.API_RATE = 2
    *served, refused = [client.get(BOARD) for _ in range(3)]
    assert [each.status_code for each in (*served, refused)] == [200, 200, 429]
    assert 1 <= int(refused["Retry-After"]) <= 60
    assert refused["Access-Control-Allow-Origin"] == "*"
    assert "2 requests a minute" in refused.json()["detail"]
    assert client.options(BOARD).status_code == 204
    assert client.get("/atp/2024/").status_code == 200


def test_a_forged_header_does_not_lift_the_limit(statuses):
    assert statuses(*(("192.0.2.1", f"198.51.100.{n}") for n in range(3))) == [200, 200, 429]
    assert statuses(("192.0.2.2", "")) == [200]


def test_behind_a_proxy_each_visitor_has_their_own_limit(statuses, settings):
    settings.PROXY_COUNT = 1
    forged = (("127.0.0.1", f"198.51.100.{n}, 192.0.2.1") for n in range(3))
    assert statuses(*forged, ("127.0.0.1", "192.0.2.1, 192.0.2.2")) == [200, 200, 429, 200]


def test_one_ipv6_subscriber_is_one_client(statuses):
    assert statuses(*((f"2001:db8::{n}", "") for n in range(3))) == [200, 200, 429]
    assert statuses(*((f"::ffff:192.0.2.{n}", "") for n in range(3))) == [200, 200, 200]


def test_a_rate_of_zero_is_no_limit(db, settings, client):
    settings.API_RATE = 0
    assert client.get("/api/v1/seasons/").status_code == 200


def test_waiting_as_told_is_enough():
    now = 1000.0
    throttle = gate.Throttle(1, lambda: now)
    assert throttle.wait("192.0.2.1") == 0
    now += 20.5
    assert throttle.wait("192.0.2.1") == 40
    now += 39
    assert throttle.wait("192.0.2.1") == 1
    now += 1
    assert throttle.wait("192.0.2.1") == 0


def test_the_throttle_remembers_a_bounded_number_of_clients(monkeypatch):
    monkeypatch.setattr(gate, "MAX_CLIENTS", 10)
    throttle = gate.Throttle(1)
    assert not any(throttle.wait(f"192.0.2.{n}") for n in range(200))
    assert len(throttle.counts) <= 10
