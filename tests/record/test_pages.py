import csv
import io
import math
import re
from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from django.test.utils import CaptureQueriesContext

from predictability import caching
from predictability.models.players import Player
from predictability.models.results import Board
from predictability.pipeline.load_demo import load_demo
from predictability.queries.performance import Selection, grouped, overall
from predictability.queries.record import grades_where
from predictability.simulation.circuit import Size
from tests import factories
from tests.record.helpers import ANA, BEA, CAT, DEE, announce, bring, statuses
from tests.seasons import CALM, WILD

PAGES = (
    "/predictions/",
    "/predictions/2024-03-05/",
    "/predictions/record/",
    "/performance/",
    "/performance/?tour=atp&season=2024&month=2024-03&surface=hard&level=tour",
    "/performance/predictions/",
    "/performance/predictions/?day=2024-03-05",
)


@pytest.fixture
def scored(players):
    """A favourite at 70% wins, one at 80% loses, and a Challenger is off the boards."""
    factories.match(ANA, BEA)
    factories.match(DEE, CAT)
    lower = factories.event("Lake CH", date(2024, 4, 1), level="challenger")
    factories.match(ANA, DEE, lower, counted=False, surface="clay")
    bring(
        {},
        {"player1": CAT, "player2": DEE, "p_player1": "0.8"},
        {"event": "Lake CH", "player2": DEE, "starts_at": "2024-04-02", "surface": "clay"},
    )


def download(client, url):
    return list(csv.DictReader(io.StringIO(client.get(url).content.decode("utf-8-sig"))))


def test_without_fixtures_the_page_says_how_to_get_them(db, client):
    assert "import_fixtures" in client.get("/predictions/").text
    assert "No prediction has been scored" in client.get("/performance/").text
    assert "Nothing has been recorded" in client.get("/predictions/record/").text


def test_upcoming_predictions_show_at_once_by_day_and_event(ratings, client):
    client.get("/predictions/")
    today = {"event": "<b>Lake</b>", "starts_at": "2024-03-04T15:00Z", "player1": CAT}
    announce({}, today)
    page = client.get("/predictions/").text
    order = ["4 March 2024", "ATP &lt;b&gt;Lake", CAT, "5 March 2024", "ATP Harbour Open", ANA]
    assert sorted(order, key=page.index) == order
    assert "import_fixtures" not in page
    home = client.get("/").text
    assert "ATP &lt;b&gt;Lake" in home
    assert "Harbour" not in home


def test_only_players_who_have_a_page_are_linked(prices, client):
    factories.player(ANA)
    factories.player(BEA)
    factories.player(ANA, "wta")
    factories.player(CALM, "wta")
    bring(
        {"player2": CALM},
        {"player1": "Rival 1-0", "event": "Lake Open"},
        {"player2": CALM, "tour": "wta"},
    )
    Player.objects.filter(name=BEA).update(merged_into=factories.player(WILD))
    page = client.get("/predictions/2024-03-05/").text
    links = re.findall(r'href="(/players/\w+/[\w-]+/)"', page)
    assert sorted(links) == [
        f"/players/atp/{slug}/" for slug in ("bea-dravholm", "calum-ocalm", "rival-1-0")
    ]
    assert {client.get(link, follow=True).status_code for link in links} == {200}


def test_the_headline_for_several_days_counts_only_what_is_pending(players, clock, client):
    clock("2024-03-05T20:00Z")
    factories.match(BEA, ANA)
    factories.match(CAT, DEE, outcome="walkover", score="W/O", counted=False)
    ahead = {"event": "Lake Open", "player2": DEE, "starts_at": "2024-03-06T12:00Z"}
    bring({}, {"player1": CAT, "player2": DEE}, ahead | {"p_player1": "0.6"})
    assert statuses() == ["scored", "void", "pending"]
    assert "Expect 0.4 upsets in 1 match in the days ahead" in client.get("/predictions/").text
    one_day = client.get("/predictions/2024-03-05/").text
    assert "1 upset where the model expected 0.3, on 5 March 2024" in one_day


def test_a_day_of_void_entries_expects_nothing(players, client):
    factories.match(ANA, BEA, outcome="walkover", score="W/O", counted=False)
    bring()
    assert "No predictions await a result on 5 March" in client.get("/predictions/").text


def test_the_figures_are_those_worked_by_hand(scored, client):
    (row,) = download(client, "/performance/?by=season&format=csv")
    figures = [float(row[name]) for name in ("hit_rate", "brier", "log_loss", "upsets", "expected")]
    assert figures == pytest.approx([0.5, (0.09 + 0.64) / 2, -math.log(0.7 * 0.2) / 2, 1, 0.5])
    page = client.get("/performance/").text
    assert "1 upset where the model expected 0.5" in page
    assert "too few matches" in page
    assert "2 of these were imported" in page


def test_lower_levels_are_left_out_until_asked_for(scored, client):
    assert len(download(client, "/performance/predictions/?format=csv")) == 2
    rows = download(client, "/performance/?uncounted=true&by=level&format=csv")
    assert [(row["level"], row["matches"]) for row in rows] == [("challenger", "1"), ("tour", "2")]


@pytest.mark.parametrize(
    "url",
    [
        "/predictions/2024-02-30/",
        "/predictions/record/2001-01-01.csv",
        "/predictions/record/2001-01/",
        "/performance/?season=soon",
        "/performance/?month=2024-13",
        "/performance/?by=player&format=csv",
        "/performance/predictions/?page=2",
        "/performance/predictions/?day=%00",
    ],
)
def test_an_address_that_means_nothing_is_not_found(scored, client, url):
    assert client.get(url).status_code == 404


def test_more_predictions_take_no_more_queries(scored, client):
    def queries(url):
        caching.clear()
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    before = list(map(queries, PAGES))
    pairs = [(f"Ida Orv{n}", f"Joy Selv{n}") for n in "abcdef"]
    for pair in pairs:
        factories.match(*pair)
    bring(*({"player1": a, "player2": b} for a, b in pairs))
    assert list(map(queries, PAGES)) == before


def test_performance_agrees_with_the_boards_and_with_itself(db):
    load_demo(size=Size(seasons=3, draw=8), today=date(2024, 9, 1))
    boards = Board.objects.live().filter(source="published")
    assert len(boards) == 2
    for board in boards:
        selection = Selection(board.tour, board.season)
        cells = selection.cells()
        groups = [grouped(cells, by) for by in ("month", "surface", "level")]
        for parts in ([overall(cells)], *(g.values() for g in (*groups, selection.by_day()))):
            totals = [sum(getattr(p, f) for p in parts) for f in ("matches", "upsets", "expected")]
            assert totals == pytest.approx([board.covered, board.upsets, board.expected])
        assert set(grades_where(("match_id", "p_winner"), (), **selection.lookups())) == set(
            board.predictions.values_list("match_id", "p_winner")
        )


@pytest.mark.browser
def test_every_page_is_accessible_and_fits_a_phone(scored, page):
    page.set_viewport_size({"width": 360, "height": 740})
    for url in PAGES:
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url
        assert Axe().run(page).response["violations"] == [], url


@pytest.mark.browser
def test_a_filter_has_its_own_address_and_the_back_button_works(scored, page):
    from playwright.sync_api import expect

    page.goto("/performance/")
    page.get_by_label("Matches").select_option("true")
    expect(page.locator("h1")).to_contain_text("of 3 matches")
    assert "uncounted=true" in page.url
    page.go_back()
    expect(page.locator("h1")).to_contain_text("of 2 matches")
    page.get_by_role("link", name="5 Mar").click()
    expect(page.locator("tbody tr")).to_have_count(2)
