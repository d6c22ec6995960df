import re
import struct
from datetime import date
from html import unescape
from xml.etree import ElementTree

import pytest

from predictability.pipeline.import_results import import_results
from predictability.pipeline.recompute import recompute
from predictability.queries.boards import extremes, latest_board
from predictability.queries.matchup import Fixture, forecast_fixtures
from predictability.queries.search import Directory, Found
from predictability.simulation.files import TINY, results_files
from predictability.wording import percent
from tests import factories
from tests.seasons import WILD

NAMES = ["Žofia Van der Ström", "Calum O'Calm", "Cal Umber", "Jo-Anne Tarrasque", "Cal Umberto"]
DIRECTORY = Directory(
    Found(i, "atp", str(i), name, "", "", 2024, 2024) for i, name in enumerate(NAMES)
)


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("zofia", 0),
        ("STRÖM žof", 0),
        ("stron", 0),
        ("ocalm", 1),
        ("o'calm calum", 1),
        ("tarasque", 3),
        ("tarrsaq", 3),
        ("anne jo", 3),
    ],
)
def test_search_forgives_accents_word_order_and_a_typo(text, index):
    assert DIRECTORY.search(text)[0].name == NAMES[index]


@pytest.mark.parametrize("text", ["", "  ", "%", "\0", "quixote", "zofia umber"])
def test_search_finds_nobody_for_what_is_no_name(text):
    assert DIRECTORY.search(text) == []


def test_a_whole_name_picks_its_owner_and_a_part_offers_the_choice():
    assert [found.id for found in DIRECTORY.pick("umber cal")] == [2]
    assert [found.id for found in DIRECTORY.pick("umber")] == [2, 4]


def test_suggestions_link_to_the_players_page(prices, client):
    assert 'href="/players/atp/willem-de-wilde/"' in client.get("/search/suggest/?q=wilde wil").text


def test_shocks_come_least_likely_first(prices, client):
    page = client.get("/shocks/atp/2024/").text
    assert re.findall(r'<td class="num">(\d+)%', page) == ["10"] * 6 + ["30"] * 4
    assert client.get("/shocks/atp/2024/?page=2").status_code == 404


def test_an_event_has_its_upsets_against_expected(prices, client):
    page = client.get("/events/atp/2024/may-open/").text
    assert "May Open 2024: 7 upsets where the model expected 2.0" in page
    assert "above the noise band of 0 to 4" in page
    assert "<td>10<td>7<td>2.0<td>+5.0" in client.get("/events/atp/2024/").text


def test_two_seasons_are_compared_on_one_page(prices, client):
    prices.season(2023).recompute()
    page = client.get("/compare/?player1=wilde&season1=2023&player2=atp/evan-even").text
    assert f"<h1>{WILD} 2023 and Evan Even 2024</h1>" in page
    assert page.count("Brier delta</dt>") == 2
    assert "no counted match in 2001" in client.get("/compare/?player1=wilde&season1=2001").text


def test_namesakes_are_offered_and_never_guessed(prices, client):
    prices.season(tour="wta").recompute()
    page = unescape(client.get("/compare/?player1=Evan Even&player2=atp/calum-ocalm").text)
    assert "Which “Evan Even”?" in page
    assert "?player1=wta/evan-even&player2=atp/calum-ocalm" in page


def test_the_match_up_uses_the_current_ratings(db, client):
    import_results(list(results_files(date(2025, 12, 1), TINY)))
    recompute()
    first, second = (verdict.player for verdict in extremes(latest_board("wta")))
    (forecast,) = forecast_fixtures("wta", [Fixture(first.pk, second.pk, surface="clay")])
    page = client.get(
        "/match-up/", {"player1": first.name, "player2": second.name, "surface": "clay"}
    )
    odds = [percent(forecast.p_player1), percent(1 - forecast.p_player1)]
    assert re.findall(r"<dd>([\d.]+%)</dd>", page.text) == odds

    man = extremes(latest_board("atp"))[0].player
    for other, message in ((first, "two different players"), (man, "ratings are separate")):
        assert (
            message in client.get("/match-up/", {"player1": first.name, "player2": other.name}).text
        )


@pytest.mark.parametrize("url", ["/atp/2024/", "/atp/2024/willem-de-wilde/"])
def test_a_shared_link_has_a_canonical_url_and_a_preview(prices, client, url):
    page = client.get(f"{url}?utm=1").text
    assert f'<link rel="canonical" href="http://testserver{url}">' in page
    assert re.search(r'name="description" content="[^"]*upsets where the model expected', page)
    image = client.get(re.search(r'og:image" content="([^"]+)', page)[1])
    assert image["Content-Type"] == "image/png"
    assert struct.unpack(">II", image.content[16:24]) == (1200, 630)


def test_a_downloaded_chart_carries_season_sample_band_and_source(prices, client):
    svg = client.get("/atp/2024/willem-de-wilde/chart.svg").text
    words = ElementTree.fromstring(svg).findtext("{*}desc")
    assert all(
        part in words for part in ("ATP 2024", "20 matches", "0 to 4", "backtest", "Wild card")
    )
    assert "var(" not in svg


def test_every_page_in_the_sitemap_opens(prices, client):
    def locations(url):
        return [
            loc.text
            for loc in ElementTree.fromstring(client.get(url).content).iterfind(".//{*}loc")
        ]

    factories.player("Never Played")
    urls = [url for sitemap in locations("/sitemap.xml") for url in locations(sitemap)]
    assert "http://testserver/atp/2024/evan-even/" in urls
    assert dict.fromkeys(urls, 200) == {url: client.get(url).status_code for url in urls}
