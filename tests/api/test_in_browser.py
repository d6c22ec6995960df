import pytest
from axe_playwright_python.sync_playwright import Axe

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


@pytest.mark.parametrize(("width", "theme"), [(1200, "light"), (360, "dark")])
def test_the_reference_loads_offline_tries_a_request_and_is_accessible(prices, page, width, theme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=theme)
    page.goto("/api/v1/docs/")
    operation = page.locator("#operations-boards-get_latest_board")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_label("tour", exact=True).select_option("atp")
    operation.get_by_role("button", name="Execute").click()
    assert '"verdict": "wild_card"' in operation.locator(".live-responses-table").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert [each["id"] for each in Axe().run(page, options=WCAG).response["violations"]] == []


def test_a_page_on_another_origin_can_read_but_not_operate(
    prices, browser, live_server, as_operator
):
    blog = browser.new_page()
    # The same server under its other name is another origin. A static file has no CSP.
    blog.goto(live_server.url.replace("localhost", "127.0.0.1") + "/static/theme.js")
    ask = """([url, options]) => fetch(url, options).then(
        (reply) => [reply.status, reply.headers.get("ETag")], () => "blocked")"""
    api = f"{live_server.url}/api/v1/"
    status, etag = blog.evaluate(ask, [api + "seasons/", {}])
    assert status == 200
    assert blog.evaluate(ask, [api + "seasons/", {"headers": {"If-None-Match": etag}}])[0] == 304
    assert blog.evaluate(ask, [api + "runs/", {"headers": as_operator}]) == "blocked"
    blog.close()


def test_an_operator_gets_a_working_token_in_the_admin(page, operator, live_server):
    operator.set_password("fictional")
    operator.save()
    page.goto("/admin/")
    page.get_by_label("Username").fill(operator.username)
    page.get_by_label("Password").fill("fictional")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="API token", exact=True).click()
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Bearer {page.get_by_label('Token', exact=True).input_value()}"}
    assert [each["id"] for each in Axe().run(page, options=WCAG).response["violations"]] == []
    assert page.request.get("/api/v1/runs/", headers=headers).status == 200
    page.get_by_role("button", name="Revoke my token").click()
    page.get_by_text("You have no token").wait_for()
    assert page.request.get("/api/v1/runs/", headers=headers).status == 401
