"""Time each kind of reply against a bare Django view that returns the same bytes, in one run.

    python scripts/benchmarks/serving.py [--seed N] [--only TEXT]

It reads the site in TENNIS_HOME and changes nothing. Requests go through the WSGI application in
this process and ask for gzip. Times are the median CPU time over seasons and players drawn by the
seed. The bare view has the site's middleware, except the page cache and the API's gate.

    warm    the reply is in the page cache
    first   it is not, but the lookups that replies share are
    cold    nothing is: the very first request of a process after a recompute
"""

import argparse
import io
import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import unquote

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.test.utils import CaptureQueriesContext, override_settings
from django.urls import path

SAMPLES, REPEATS = 8, 5
NOT_BARE = ("PageCacheMiddleware", "GateMiddleware")

bare_reply = {"content": b""}


def bare_view(request: HttpRequest) -> HttpResponse:
    return HttpResponse(bare_reply["content"])


urlpatterns = [path("bare/", bare_view)]


class BareHandler(WSGIHandler):
    def get_response(self, request: Any) -> Any:
        request.urlconf = __name__
        return super().get_response(request)


def fetch(application: WSGIHandler, url: str) -> bytes:
    address, _, query = url.partition("?")
    environ = {
        "REQUEST_METHOD": "GET",
        "PATH_INFO": unquote(address, "latin-1"),
        "QUERY_STRING": query,
        "HTTP_HOST": "127.0.0.1",
        "HTTP_ACCEPT_ENCODING": "gzip",
        "REMOTE_ADDR": "127.0.0.1",
        "wsgi.input": io.BytesIO(),
        "wsgi.url_scheme": "http",
    }
    response = application(environ, lambda status, headers: None)
    content = b"".join(response)
    response.close()
    if response.status_code != 200:
        sys.exit(f"{url} gave {response.status_code}.")
    return content


def seconds(application: WSGIHandler, url: str, before: Callable[[], None]) -> float:
    times = []
    for _ in range(REPEATS):
        before()
        start = time.process_time()
        fetch(application, url)
        times.append(time.process_time() - start)
    return median(times)


def measure(site: WSGIHandler, bare: WSGIHandler, url: str) -> tuple[float, ...]:
    from predictability import caching

    def forget_replies() -> None:
        generation = caching.current_generation()
        generation.replies.clear()
        generation.size = 0

    caching.clear()
    with CaptureQueriesContext(connection) as queries:
        bare_reply["content"] = fetch(site, url)
        count = len(queries)
    base = seconds(bare, "/bare/", lambda: None)
    warm, first, cold = (
        seconds(site, url, before) for before in (lambda: None, forget_replies, caching.clear)
    )
    return len(bare_reply["content"]), count, base, base / warm, first / base, cold / base


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="Only the addresses that contain this.")
    options = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).parents[2]))
    os.environ["DJANGO_SETTINGS_MODULE"] = "tennis_site.settings"
    # The throttle stays on, so that its cost is counted.
    os.environ["TENNIS_API_RATE"] = str(10**9)
    django.setup()
    from serving_urls import URLS, draw_subjects

    site = WSGIHandler()
    plain = [name for name in settings.MIDDLEWARE if not name.endswith(NOT_BARE)]
    with override_settings(MIDDLEWARE=plain):
        bare = BareHandler()
    subjects = draw_subjects(random.Random(options.seed), SAMPLES)
    print("   KB queries  bare ms  warm rate  first cost  cold cost")
    for url in (url for url in URLS if options.only in url):
        rows = [measure(site, bare, url.format_map(subject)) for subject in subjects]
        size, _, base, warm, first, cold = map(median, zip(*rows, strict=True))
        queries = max(row[1] for row in rows)
        print(
            f"{size / 1024:5.1f} {queries:7} {base * 1000:8.2f} {warm:10.0%} "
            f"{first:10.1f}x {cold:9.1f}x  {url}"
        )


if __name__ == "__main__":
    main()
