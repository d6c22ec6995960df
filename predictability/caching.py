"""Replies and lookups, kept in each web process until the site's version or the date changes.

Every request reads the version from the database, so no process can serve anything stale.
"""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_safe
from isal import igzip

from predictability.models.version import SiteVersion

MAX_BYTES = 64 * 2**20
MAX_LOOKUPS = 2000
ENTRY_OVERHEAD = 2048
SECONDS_A_DAY = 86_400
NEVER_CACHED = ("/admin/", "/static/", "/healthz", "/readyz")
VERSION_SQL = f"SELECT token FROM {SiteVersion._meta.db_table}"

P = ParamSpec("P")
T = TypeVar("T")
Reply = TypeVar("Reply", bound=HttpResponseBase)


@dataclass
class Generation:
    """All that is kept for one version. The oldest entries go first."""

    version: str
    replies: OrderedDict[Hashable, tuple[bytes, dict[str, str], int]] = field(
        default_factory=OrderedDict
    )
    lookups: dict[Hashable, Any] = field(default_factory=dict)
    size: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def keep(self, key: tuple[Any, ...], response: HttpResponse) -> None:
        size = len(response.content) + len(str(key)) + ENTRY_OVERHEAD
        with self.lock:
            if key not in self.replies:
                self.replies[key] = (response.content, dict(response.items()), size)
                self.size += size
            while self.size > MAX_BYTES:
                self.size -= self.replies.popitem(last=False)[1][2]


_latest = Generation("")
_of_request: ContextVar[Generation | None] = ContextVar("generation", default=None)


def _read_version() -> str:
    with connection.cursor() as cursor:
        cursor.execute(VERSION_SQL)
        return f"{cursor.fetchone()} {time.time() // SECONDS_A_DAY}"


def current_generation() -> Generation:
    global _latest
    # This query is the connection's health check too, which halves a warm page's round trips.
    connection.health_check_done = True
    try:
        version = _read_version()
    except (InterfaceError, OperationalError):
        connection.close()
        version = _read_version()
    generation = _latest
    if generation.version != version:
        generation = _latest = Generation(version)
    return generation


@contextmanager
def pinned(generation: Generation) -> Iterator[Generation]:
    """Lookups made inside all belong to this one, and do not read the version again."""
    token = _of_request.set(generation)
    try:
        yield generation
    finally:
        _of_request.reset(token)


def clear() -> None:
    global _latest
    _latest = Generation("")


def per_version(lookup: Callable[P, T]) -> Callable[P, T]:
    """Share a small public result between requests. Callers must not change it."""

    @wraps(lookup)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        known = (_of_request.get() or current_generation()).lookups
        key = (lookup, args, *kwargs.items())
        try:
            value: T = known[key]
        except KeyError:
            if len(known) >= MAX_LOOKUPS:
                known.clear()
            value = known[key] = lookup(*args, **kwargs)
        return value

    return remembered


def mark_public(response: Reply) -> Reply:
    """Promise that, for a visitor, the reply depends only on its URL, the version and the date."""
    response.is_public = True  # type: ignore[attr-defined]
    return response


def public_page(
    view: Callable[Concatenate[HttpRequest, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    @wraps(view)
    def marked(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        return mark_public(view(request, *args, **kwargs))

    return require_safe(marked)


class PageCacheMiddleware:
    """Compresses, tags and keeps public replies. Anyone signed in gets a fresh one."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or request.path.startswith(NEVER_CACHED):
            return self.get_response(request)
        meta = request.META
        generation = current_generation()
        compress = "gzip" in meta.get("HTTP_ACCEPT_ENCODING", "")
        key = (
            request.scheme,
            meta.get("HTTP_HOST"),
            request.path,
            meta.get("QUERY_STRING"),
            compress,
        )
        visitor = not (
            settings.SESSION_COOKIE_NAME in meta.get("HTTP_COOKIE", "")
            or "HTTP_AUTHORIZATION" in meta
        )
        if visitor and (kept := generation.replies.get(key)):
            response = HttpResponse(kept[0], headers=kept[1])
        else:
            with pinned(generation):
                fresh = self.get_response(request)
            if not (isinstance(fresh, HttpResponse) and _is_shareable(fresh)):
                return fresh
            response = _prepared(fresh, compress=compress, visitor=visitor)
            if visitor:
                generation.keep(key, response)
        if "HTTP_IF_NONE_MATCH" in meta and response["ETag"] in meta["HTTP_IF_NONE_MATCH"]:
            return HttpResponseNotModified(
                headers={k: v for k, v in response.items() if not k.startswith("Content-")}
            )
        return response


def _is_shareable(response: HttpResponse) -> bool:
    return (
        getattr(response, "is_public", False)
        and response.status_code == 200
        and not response.cookies
        and "Cache-Control" not in response
    )


def _prepared(response: HttpResponse, *, compress: bool, visitor: bool) -> HttpResponse:
    if compress and response["Content-Type"] != "image/png":
        response.content = igzip.compress(response.content, mtime=0)
        response["Content-Encoding"] = "gzip"
        response["Content-Length"] = len(response.content)
    response["ETag"] = f'"{hashlib.sha1(response.content, usedforsecurity=False).hexdigest()}"'
    response["Cache-Control"] = "no-cache" if visitor else "private, no-cache"
    patch_vary_headers(response, ["Accept-Encoding", "Cookie"])
    return response
