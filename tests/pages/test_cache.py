import gzip

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from predictability import caching, warming
from tests.seasons import CALM, WILD

URL = "/atp/2024/"


def test_a_warm_page_costs_only_the_version_query(prices, client, django_assert_num_queries):
    first = client.get(URL)
    with django_assert_num_queries(1):
        second = client.get(URL)
    assert (second.content, dict(second.headers)) == (first.content, dict(first.headers))


def test_a_recompute_shows_at_once(prices, client):
    assert "in 16 matches" in client.get(URL).text
    prices.play(CALM, "New Rival", 0.6)
    prices.recompute()
    assert "in 17 matches" in client.get(URL).text


def test_an_unchanged_page_is_not_sent_again(prices, client):
    tag = client.get(URL)["ETag"]
    assert client.get(URL, headers={"If-None-Match": tag}).status_code == 304
    prices.play(CALM, "New Rival", 0.6)
    prices.recompute()
    assert client.get(URL, headers={"If-None-Match": tag}).status_code == 200


def test_pages_are_compressed_only_for_those_who_ask(prices, client):
    packed = client.get(URL, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.content) == client.get(URL).content
    assert int(packed["Content-Length"]) == len(packed.content)


def test_nothing_that_staff_see_is_kept(prices, admin_client):
    assert "private" in admin_client.get(URL)["Cache-Control"]
    admin_client.get("/admin/")
    assert not caching.current_generation().replies


def test_a_kept_page_is_never_served_under_another_host(prices, client):
    client.get(URL)
    assert client.get(URL, headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_the_cache_is_bounded(prices, client, monkeypatch):
    monkeypatch.setattr(caching, "MAX_BYTES", 100_000)
    for number in range(12):
        client.get(f"{URL}?n={number}")
    replies = caching.current_generation().replies
    assert 50_000 < sum(len(body) for body, *_ in replies.values()) <= 100_000


@pytest.mark.parametrize(
    "url",
    [
        *("/", URL, f"{URL}willem-de-wilde/", "/players/atp/willem-de-wilde/", "/search/?q=riv"),
        *("/shocks/atp/2024/", "/events/atp/2024/", "/events/atp/2024/march-open/"),
        "/compare/?player1=wilde&player2=even",
    ],
)
def test_a_first_view_has_a_fixed_number_of_queries(prices, client, url):
    def queries():
        caching.clear()
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    before = queries()
    for turn in range(30):
        prices.play(WILD, f"Another Rival {turn % 2}-{turn}", 0.3)
    prices.season(2023).recompute()
    assert queries() == before


def test_a_connection_that_died_between_requests_is_replaced(transactional_db, client):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no server to lose")
    assert client.get("/").status_code == 200
    connection.connection.close()
    assert client.get("/").status_code == 200


@pytest.mark.parametrize("url", [URL, f"{URL}?sort=-extra", "/search/?q=riv", "/model/"])
def test_after_warming_a_first_view_costs_only_the_version_query(
    prices, client, django_assert_num_queries, url
):
    unwarmed = client.get(url).content
    caching.clear()
    warming.warm()
    with django_assert_num_queries(1):
        assert client.get(url).content == unwarmed


def test_an_empty_site_can_be_warmed(db):
    assert warming.warm() is caching.current_generation()
