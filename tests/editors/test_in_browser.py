"""The editor's job, and the pages that they write, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from predictability.models.copy import Page
from tests.editors.staff import change_url, save, sign_in
from tests.seasons import WILD

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def desk(page, editor, live_server):
    sign_in(page, editor, live_server)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_editor_drafts_previews_publishes_and_restores(desk, client, prices):
    desk.goto("/how-to-read/")
    desk.get_by_role("link", name="Edit “How to read: introduction”").click()
    preview = desk.frame_locator("#preview")
    expect(preview.get_by_text("Favourites lose all the time")).to_be_visible()

    desk.get_by_label("Text:").fill("So far **{{ upset atp }}**")
    expect(desk.locator("#problems")).to_contain_text("Did you mean upsets?")
    desk.get_by_label("Text:").fill("<script>document.title = 'ran'</script> Matches: ")
    press(desk, "{{ matches tour [season] }}")
    press(desk, "{{ patterns }}")
    expect(preview.get_by_text(f"</script> Matches: {len(prices)}")).to_be_visible()
    expect(preview.locator(".plot")).to_have_count(3)

    press(desk, "Save draft and see it on the site")
    expect(desk.locator(".draft")).to_contain_text(f"Matches: {len(prices)}")
    assert desk.title().startswith("How to read")
    assert "Matches: " not in client.get(desk.url).text

    desk.locator(".draft .edit a").click()
    press(desk, "Publish")
    expect(desk.get_by_text("Visitors see it now")).to_be_visible()
    assert f"Matches: {len(prices)}" in client.get("/how-to-read/").text

    desk.get_by_role("link", name="History").click()
    expect(desk.locator(".version").first).to_contain_text("Published, by edith")
    desk.get_by_role("link", name="Restore this version").click()
    press(desk, "Publish")
    expect(desk.get_by_text("Visitors see it now")).to_be_visible()
    assert "Favourites lose all the time" in client.get("/how-to-read/").text


def test_a_conflict_keeps_the_words_in_the_box(desk, colleague, intro):
    desk.goto(change_url(intro))
    desk.get_by_label("Text:").fill("Mine")
    save(colleague, change_url(intro), body="Theirs")
    press(desk, "Publish")
    expect(desk.locator("#conflict del").last).to_have_text("Theirs")
    expect(desk.get_by_label("Text:")).to_have_value("Mine")
    press(desk, "Publish")
    expect(desk.get_by_text("Visitors see it now")).to_be_visible()


def test_an_editor_adds_a_page_to_the_navigation(desk):
    desk.goto("/admin/predictability/page/add/")
    desk.get_by_label("Title:").press_sequentially("About us")
    expect(desk.get_by_label("Address:")).to_have_value("about-us")
    desk.get_by_label("Menu label:").fill("About")
    press(desk, "Publish")
    expect(desk.get_by_text("Visitors see it now")).to_be_visible()
    desk.context.clear_cookies()
    desk.goto("/how-to-read/")
    desk.get_by_role("navigation").get_by_role("link", name="About").click()
    expect(desk.get_by_role("heading", level=1)).to_have_text("About us")


def test_an_editor_finds_a_player_and_adds_a_note(desk, prices):
    desk.goto("/atp/2024/evan-even/")
    desk.get_by_role("link", name="Add a note").click()
    expect(desk.get_by_label("Season:")).to_have_value("2024")
    desk.locator(".select2-selection", has_text="Evan Even").click()
    desk.locator(".select2-search__field").fill("wilde willem")
    desk.get_by_role("option", name=WILD).click()
    desk.get_by_label("Text:").fill("A wrist injury in May.")
    press(desk, "Publish")
    desk.get_by_role("link", name="See the saved draft on the site").click()
    expect(desk.locator(".season-note")).to_contain_text("A wrist injury in May.")
    assert "/atp/2024/willem-de-wilde/" in desk.url


def test_the_calculator_answers_in_place_and_the_back_button_works(page):
    page.goto("/how-to-read/")
    page.get_by_label("Upsets", exact=True).fill("6")
    press(page, "Work it out")
    expect(page.locator("#reading")).to_contain_text("Wild card")
    expect(page.locator("#reading")).to_be_in_viewport()
    assert "upsets=6" in page.url
    page.go_back()
    expect(page.locator("#reading")).to_contain_text("A count of 2")


def test_the_calculator_works_without_javascript(browser, live_server):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{live_server.url}/how-to-read/")
        page.get_by_label("Upsets", exact=True).fill("0")
        press(page, "Work it out")
        expect(page.locator("#reading")).to_contain_text("Straight sets")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_of_wide_markup_passes_axe_and_fits_a_phone(page, prices, scheme):
    wide = "|" + "heading|" * 12 + "\n|" + "--:|" * 12 + "\n|" + "1|" * 12
    body = f"# A\n\n> B\n\n```\n{'c' * 200}\n```\n\n{wide}\n\n{{{{ extreme_chart atp most }}}}"
    Page(slug="all", title="All", menu_label="All", body=body).publish()
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/pages/all/")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert Axe().run(page).response["violations"] == []
