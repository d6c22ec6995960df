import re
from datetime import UTC, datetime

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from predictability.models.results import Prediction
from predictability.pipeline.load_demo import load_demo
from predictability.queries.boards import extremes, latest_board
from predictability.simulation.files import TINY
from tests.seasons import CALM, EVEN, WILD, Prices

pytestmark = pytest.mark.browser
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
PROFILE = "/atp/2024/willem-de-wilde/"


@pytest.fixture
def seasons(transactional_db):
    Prices().season(2023).season(2024).recompute()


def names(page):
    return page.locator(".standings tbody th a")


def test_sorting_filtering_and_changing_season_can_each_be_undone_with_back(seasons, page):
    page.goto("/atp/2024/")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="Expected", exact=True).click()
    expect(page).to_have_url(re.compile(r"/atp/2024/\?sort=-expected"))
    page.get_by_role("combobox", name="Country").select_option("IRL")
    expect(names(page)).to_have_text([CALM, EVEN])
    expect(page.get_by_role("combobox", name="Country")).to_have_value("IRL")
    page.get_by_role("combobox", name="ATP season").select_option("2023")
    expect(page).to_have_url(re.compile("/atp/2023/$"))
    expect(page).to_have_title(re.compile("in 2023"))
    assert page.evaluate("window.sameDocument")

    page.go_back()
    expect(names(page)).to_have_text([CALM, EVEN])
    expect(page.get_by_role("combobox", name="ATP season")).to_have_value("2024")
    page.go_back()
    expect(names(page)).to_have_text([CALM, EVEN, WILD])
    expect(page.locator("[aria-sort]")).to_have_text("Expected")
    page.go_back()
    expect(page.locator("[aria-sort]")).to_have_text("Verdict")


def test_a_profiles_match_filter_can_be_undone_with_back(seasons, page):
    page.goto(PROFILE)
    page.get_by_role("link", name="Suffered (6)").click()
    expect(page.locator("#matches tbody tr")).to_have_count(6)
    page.go_back()
    expect(page.locator("#matches tbody tr")).to_have_count(20)


def test_everything_works_without_javascript(seasons, browser, live_server):
    with browser.new_context(base_url=live_server.url, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/atp/")
        page.get_by_role("combobox", name="ATP season").select_option("2023")
        page.get_by_role("button", name="Show").click()
        page.get_by_role("combobox", name="Country").select_option("IRL")
        page.get_by_role("button", name="Filter").click()
        page.get_by_role("link", name="Upsets", exact=True).click()
        expect(page).to_have_url(re.compile(r"/atp/2023/\?country=IRL&sort=-upsets"))
        expect(names(page)).to_have_text([EVEN, CALM])
        page.get_by_role("searchbox").fill("wilde")
        page.keyboard.press("Enter")
        page.get_by_role("link", name=WILD).click()
        page.get_by_role("link", name="2024", exact=True).click()
        page.locator(".step").nth(8).hover()
        expect(page.locator(".step text:visible")).to_contain_text("lost to Rival 5-0")


def test_a_step_names_its_match_on_hover_and_keyboard_focus(seasons, page):
    page.goto(PROFILE)
    shown = page.locator(".step text:visible")
    expect(shown).to_have_count(0)
    page.locator(".step").nth(8).hover()
    expect(shown).to_contain_text("Upset: lost to Rival 5-0")
    page.get_by_role("link", name="backtest").focus()
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(shown).to_contain_text("Beat Rival 1-1")


def test_a_step_names_its_match_on_a_tap(seasons, browser, live_server):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=live_server.url, **phone) as context:
        page = context.new_page()
        page.goto(PROFILE)
        page.locator(".step").nth(9).tap()
        expect(page.locator(".step text:visible")).to_contain_text("lost to Rival 5-1")


def test_search_suggests_as_you_type(seasons, page):
    page.goto("/how-to-read/")
    page.get_by_role("searchbox").press_sequentially("wilem")
    expect(page.locator("#suggestions a")).to_contain_text([WILD])
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_contain_text(f"{WILD}, season by season")


def test_a_name_field_offers_names(seasons, page):
    page.goto("/compare/")
    page.get_by_label("Player 2").press_sequentially("ocalm")
    expect(page.locator("#names2 option")).to_have_attribute("value", CALM)


def test_the_chosen_theme_lasts(seasons, page):
    page.goto("/")
    page.get_by_role("button", name="Switch theme").click()
    page.goto("/atp/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")


def test_every_kind_of_page_is_accessible_in_both_themes_and_fits_a_phone(transactional_db, page):
    load_demo(size=TINY)
    board = latest_board("wta")
    season, (first, last) = board.get_absolute_url(), extremes(board)
    event = Prediction.objects.filter(board=board).first().event
    pair = f"?player1=wta/{first.player.slug}&player2=wta/{last.player.slug}"
    urls = [
        *("/", season, f"/wta/{datetime.now(UTC).year}/", last.get_absolute_url(), "/nowhere/"),
        *(f"/players/wta/{last.player.slug}/", "/search/?q=a", f"/compare/{pair}"),
        *(f"/match-up/{pair}", "/match-up/?player1=a&player2=zzz", f"/shocks{season}"),
        *(f"/events{season}", f"/events{season}{event.slug}/", "/how-to-read/", "/model/"),
        *("/predictions/", "/predictions/record/", "/performance/"),
    ]
    faults = []
    for theme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 800})
        for url in urls:
            assert page.goto(url).status == (404 if url == "/nowhere/" else 200), url
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((url, width, "overflows"))
            found = Axe().run(page, options={"runOnly": WCAG, "resultTypes": ["violations"]})
            faults += [
                (url, theme, violation["id"], violation["nodes"][0]["html"])
                for violation in found.response["violations"]
            ]
    assert faults == []
