import csv
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from tests import factories
from tests.record.helpers import ANA, BEA, bring


def posters(client, page):
    """By chart, the stated text of each SVG that the page links to. Each has a PNG too."""
    html, found = client.get(page).text, {}
    for url, name in re.findall(r'<a href="(/\w+/(\w+)\.svg[^"]*)"', html):
        png = url.replace(".svg", ".png")
        assert png in html
        assert client.get(unescape(png)).content.startswith(b"\x89PNG")
        found[name] = ElementTree.fromstring(client.get(unescape(url)).content).findtext("{*}desc")
    return found


def test_each_chart_of_the_model_page_downloads_with_its_own_sample(client, tour):
    found = posters(client, "/model/?season=2024&surface=clay")
    assert set(found) == {"calibration", "seasons", "flags", "brier", "next_season"}
    assert "ATP 2024, clay, 66 matches (2024 backtest)" in found["calibration"]
    assert "ATP 2023–2024, clay, 132 matches (2023–2024 backtest)" in found["seasons"]
    assert "24 verdicts (2023–2024 backtest)" in found["flags"]
    assert "ATP 2024, all surfaces and rounds (2024 backtest)" in found["brier"]
    assert "from 12 player-seasons" in found["brier"]


def test_the_records_charts_and_calibration_table_download(client, db):
    factories.match(ANA, BEA)
    bring({})
    found = posters(client, "/performance/?tour=atp")
    assert set(found) == {"calibration", "upsets"}
    for text in found.values():
        assert "ATP, Mar 2024, 1 match (as published, 1 of them imported)" in text
    table = client.get("/performance/?table=calibration&format=csv").content.decode("utf-8-sig")
    [group] = csv.DictReader(table.splitlines())
    assert (group["matches"], float(group["forecast"])) == ("1", pytest.approx(0.7))


def test_a_chart_with_nothing_to_show_is_not_found(client, db):
    for chart in ("calibration", "seasons", "flags", "brier", "upsets", "unknown"):
        for page in ("model", "performance"):
            assert client.get(f"/{page}/{chart}.svg").status_code == 404
    assert "There is no surface" in client.get("/model/flags.svg?surface=ice").text
