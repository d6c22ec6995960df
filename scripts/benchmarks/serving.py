"""Time each kind of reply against a bare Django view that returns the same bytes, in one run.

    python scripts/benchmarks/serving.py [--seed N] [--only TEXT] [--clock]

It serves the site in TENNIS_HOME with one granian worker on loopback, and asks for gzip. Each
figure is a median over seasons and players that the seed draws.

    warm    the reply is in the page cache
    first   the process holds only what it loads by itself after a change
    cold    it holds nothing, as in the seconds between a change and that loading
"""

import argparse
import gzip
import os
import random
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

HERE = Path(__file__).parent
SAMPLES = 7
QUICK_REQUESTS, SLOW_REQUESTS = 50, 4
ASSET = re.compile(r'(?:href|src)="(/static/[^"]+)"')


class Server:
    def __init__(self, port: int, *, by_clock: bool) -> None:
        self.http, self.by_clock = HTTPConnection("127.0.0.1", port), by_clock

    def fetch(self, url: str, forget: str = "", body: bytes | None = None) -> bytes:
        self.http.request("GET", url, body, {"Accept-Encoding": "gzip", "Forget": forget})
        response = self.http.getresponse()
        if response.status != 200:
            sys.exit(f"{url} gave {response.status}.")
        return response.read()

    def now(self) -> float:
        return time.perf_counter() if self.by_clock else float(self.fetch("/cpu/"))

    def seconds(self, url: str, forget: str = "") -> float:
        requests = SLOW_REQUESTS if forget else QUICK_REQUESTS
        start = self.now()
        for _ in range(requests):
            self.fetch(url, forget)
        return (self.now() - start) / requests

    def measure(self, url: str) -> tuple[float, ...]:
        content = self.fetch(url)
        self.fetch("/cpu/", body=content)
        bare, warm = self.seconds("/bare/"), self.seconds(url)
        first, cold = self.seconds(url, "requests"), self.seconds(url, "everything")
        return len(content), bare, bare / warm, first / bare, cold / bare


@contextmanager
def granian() -> Iterator[int]:
    from predictability.management.commands.web import THREADS

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--interface wsgi --no-ws --no-log --host 127.0.0.1 --port {port}"
    command = f"-m granian {options} --blocking-threads {THREADS} serving_site:application"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, *command.split()], env=env) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield port
        finally:
            process.terminate()


def cold_queries(visitor: Client, url: str) -> int:
    from predictability import caching

    caching.clear()
    with CaptureQueriesContext(connection) as queries:
        visitor.get(url)
    return len(queries)


def report_heaviest(server: Server, boards: list[str]) -> None:
    pages = {url: server.fetch(url) for url in boards}
    url = max(pages, key=lambda each: len(pages[each]))
    assets = set(ASSET.findall(gzip.decompress(pages[url]).decode()))
    total = len(pages[url]) + sum(len(server.fetch(asset)) for asset in assets)
    print(
        f"\nThe heaviest board, {url}, is {len(pages[url]) / 1000:.1f} KB gzipped, "
        f"and {total / 1000:.1f} KB with its {len(assets)} assets."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="Only the addresses that contain this.")
    parser.add_argument(
        "--clock",
        action="store_true",
        help="Time round trips, not the server's CPU. They include the client and PostgreSQL.",
    )
    options = parser.parse_args()
    sys.path.insert(0, str(HERE.parents[1]))
    os.environ["DJANGO_SETTINGS_MODULE"] = "tennis_site.settings"
    # The throttle stays on, so that its cost is counted.
    os.environ["TENNIS_API_RATE"] = str(10**9)
    django.setup()
    from serving_urls import URLS, board_urls, draw_subjects

    subjects = draw_subjects(random.Random(options.seed), SAMPLES)
    visitor = Client(HTTP_HOST="127.0.0.1")
    with granian() as port:
        server = Server(port, by_clock=options.clock)
        print("| Address | KB | Bare, ms | Warm rate | First cost | Cold cost | Cold queries |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for kind in (kind for kind in URLS if options.only in kind):
            urls = [kind.format_map(subject) for subject in subjects]
            size, bare, warm, first, cold = map(
                median, zip(*map(server.measure, urls), strict=True)
            )
            queries = sorted({cold_queries(visitor, url) for url in urls})
            print(
                f"| `{kind}` | {size / 1000:.1f} | {bare * 1000:.2f} | {warm:.0%} | {first:.1f}× "
                f"| {cold:.1f}× | {', '.join(map(str, queries))} |",
                flush=True,
            )
        if not options.only:
            report_heaviest(server, board_urls())


if __name__ == "__main__":
    main()
