import re
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.html import strip_tags

from predictability.copy.install import defaults
from predictability.copy.markdown import parse
from predictability.copy.places import shown_at
from predictability.copy.rendering import PLACEHOLDERS, problems, render
from predictability.models.results import Board
from tests import factories
from tests.seasons import CALM, WILD, Prices


def words(source):
    return strip_tags(render(parse(source))).strip()


def test_the_worked_example_has_the_figures_of_the_textbook_case(db):
    assert words("{{ example expected }}|{{ example band }}|{{ example too_many }}") == (
        "3.13|1 to 5|6"
    )
    assert words("{{ example chance_of_too_many }}") == "4.96%"


def test_the_three_patterns_get_the_three_verdicts(db):
    assert re.findall('badge (\\w+)"', render(parse("{{ patterns }}"))) == [
        "on_serve",
        "wild_card",
        "straight_sets",
    ]


def test_figures_follow_the_live_results(prices):
    before = Board.objects.live().get()
    assert words("{{ upsets atp 2024 }} in {{ matches atp }}") == (
        f"{before.upsets} in {len(prices)}"
    )
    prices.play(CALM, WILD, 0.2)
    prices.recompute()
    assert words("{{ upsets atp }}") == str(before.upsets + 1)
    assert words("{{ chance_line atp }}").startswith(
        f"2 of {before.ranked} verdicts flagged in 2024"
    )


@pytest.mark.parametrize("with_results", [False, True])
def test_every_listed_example_can_be_shown(db, with_results):
    if with_results:
        Prices().season().recompute()
    for placeholder in PLACEHOLDERS.values():
        shown = words(f"{{{{ {placeholder.example} }}}}")
        assert shown
        assert "{{" not in shown


def test_with_no_results_placeholders_say_so(db):
    assert words("{{ next_season_link wta }}") == "not enough results yet"
    assert (
        words("{{ extreme_chart wta most }}") == "No chart here: no WTA player has a verdict yet."
    )


def test_an_embedded_season_states_its_sample_band_and_source(prices):
    shown = words("{{ season_chart atp 2024 willem-de-wilde }}")
    assert f"{WILD}, ATP 2024: 6 upsets where the model expected 2.0, in 20 matches" in shown
    assert "Wild card (noise band 0 to 4; backtest)" in shown


def test_an_embedded_season_follows_a_merge(prices):
    factories.player("W Wilde", merged_into=factories.player(WILD))
    assert WILD in words("{{ season_chart atp 2024 w-wilde }}")


def test_the_default_copy_could_be_saved_as_it_is(db):
    assert [found for text in defaults().values() for found in problems(parse(text.body))] == []


def test_every_key_in_a_template_has_a_default():
    templates = "".join(
        path.read_text() for path in (settings.BASE_DIR / "templates").rglob("*.html")
    )
    used = set(re.findall(r'{% copy "([^"]+)"', templates))
    assert used == {key for key in defaults() if not key.startswith("verdict-")}


def test_every_text_can_be_previewed_at_a_real_address(prices, editor):
    # The performance page has no texts until there is a published record.
    keys = [key for key in defaults() if shown_at(key) != "/performance/"]
    missing = [
        key
        for key in keys
        if f"/text/{key}/change/" not in editor.get(shown_at(key), {"preview": ""}).text
    ]
    assert missing == []


def test_the_editors_manual_lists_every_placeholder():
    manual = (Path(__file__).parents[2] / "docs" / "editors.md").read_text()
    assert [name for name in PLACEHOLDERS if not re.search(f"`({{{{ )?{name}\\b", manual)] == []
