"""The API's rate limit and its openness to other origins.

Both stand ahead of the page cache, so that they apply to the replies that it serves.
"""

import ipaddress
import time
from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from tennis_site.middleware import client_address

PREFIX = "/api/"
WINDOW_SECONDS = 60
MAX_CLIENTS = 50_000
# Without POST and Authorization, a page on another origin can only read.
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Cache-Control, Content-Type, If-None-Match",
    "Access-Control-Max-Age": "86400",
}


class Throttle:
    """Counts each client's requests, and starts afresh every minute.

    It takes no lock: at worst, two threads that race let one more request through.
    """

    def __init__(self, rate: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.rate, self.clock = rate, clock
        self.counts: dict[str, int] = {}
        self.window_end = 0.0

    def wait(self, address: str) -> int:
        """Count a request. Returns 0 if it may pass, else the seconds until one may."""
        now = self.clock()
        if now >= self.window_end:
            self.counts, self.window_end = {}, now + WINDOW_SECONDS
        client = _subscriber(address) if ":" in address else address
        count = self.counts.get(client, 0)
        if count >= self.rate:
            return min(int(self.window_end - now) + 1, WINDOW_SECONDS)
        if not count and len(self.counts) >= MAX_CLIENTS:
            # Refusing newcomers instead would let a flood of addresses lock everyone out.
            self.counts = {}
        self.counts[client] = count + 1
        return 0


@lru_cache(maxsize=4096)
def _subscriber(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose addresses from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())


class GateMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.throttle = Throttle(settings.API_RATE)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(PREFIX):
            return self.get_response(request)
        response: HttpResponseBase
        if request.method == "OPTIONS":
            # Never refused: a browser would hide the 429 of the request that follows.
            response = HttpResponse(status=204, headers=PREFLIGHT)
        elif self.throttle.rate and (wait := self.throttle.wait(client_address(request))):
            detail = f"The limit is {self.throttle.rate} requests a minute. Try again in {wait} s."
            response = JsonResponse({"detail": detail}, status=429, headers={"Retry-After": wait})
        else:
            response = self.get_response(request)
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Expose-Headers"] = "ETag, Retry-After"
        return response
