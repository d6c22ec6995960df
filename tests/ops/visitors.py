"""Visitors who read without pause while staff keep putting new results live."""

import gzip
import hashlib
import http.client
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, islice

CONNECTIONS = 8
LEAST_SWITCHES = 3


@dataclass
class Seen:
    statuses: Counter = field(default_factory=Counter)
    versions: defaultdict = field(default_factory=lambda: defaultdict(set))
    seconds: list = field(default_factory=list)
    switches: int = 0


def fingerprint(page):
    return hashlib.sha256(page).hexdigest()


def read_while_switching(port, paths, requests, switch):
    """Read until `requests` are answered and `switch` has put new results live a few times."""
    seen = Seen()
    stopped = False

    def visit(offset):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        replies = Counter()
        for path in islice(cycle(paths), offset, None):
            if stopped or (len(seen.seconds) >= requests and seen.switches >= LEAST_SWITCHES):
                return replies
            start = time.perf_counter()
            connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
            reply = connection.getresponse()
            replies[path, reply.status, reply.read()] += 1
            seen.seconds.append(time.perf_counter() - start)
        raise AssertionError("There are no paths to visit")

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        visitors = [pool.submit(visit, offset) for offset in range(CONNECTIONS)]
        try:
            while not any(visitor.done() for visitor in visitors):
                switch()
                seen.switches += 1
        finally:
            stopped = True
    for visitor in visitors:
        for (path, status, body), times in visitor.result().items():
            seen.statuses[status] += times
            if status == 200:
                seen.versions[path].add(fingerprint(gzip.decompress(body)))
    return seen
