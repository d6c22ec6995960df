import os
import shutil

import pytest
from django.test import override_settings
from hypothesis import settings

from tests.frozen_record import _flush_the_record_too  # noqa: F401

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")
# Only a failing test waits this long, and a busy machine must not make one.
PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, live_server):
    """A tab on the live server. Script errors, policy violations and outside requests fail."""
    context = browser.new_context(base_url=live_server.url)
    context.set_default_timeout(PATIENCE_MS)
    tab = context.new_page()
    problems = []
    tab.on("pageerror", lambda error: problems.append(str(error)))
    tab.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
    tab.on(
        "request",
        lambda r: r.url.startswith((live_server.url, "data:")) or problems.append(r.url),
    )
    yield tab
    context.close()
    assert problems == []


@pytest.fixture(autouse=True)
def _empty_page_cache():
    # Rolling a test back restores the version too, which a real database never does.
    from predictability import caching

    caching.clear()


@pytest.fixture
def prices(db):
    """ATP 2024, live, with one player of each verdict."""
    from tests.seasons import Prices

    made = Prices().season()
    made.recompute()
    return made


@pytest.fixture(autouse=True)
def _heartbeats_in_memory(request):
    """On PostgreSQL, a heartbeat's thread could wait for ever on the test's own transaction.

    The tests on real processes keep the real store.
    """
    if request.node.get_closest_marker("slow"):
        yield
        return
    in_memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    pulse = in_memory | {"LOCATION": request.node.nodeid}
    with override_settings(CACHES={"default": in_memory, "pulse": pulse}):
        yield
