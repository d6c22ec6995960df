"""What a web server or proxy would otherwise have to be configured to do."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from filelock import FileLock
from whitenoise.middleware import WhiteNoiseMiddleware

View = Callable[[HttpRequest], HttpResponseBase]
UNUSED_STATIC = ["redoc"]


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Serves compressed files under hashed names, and collects them itself when they change."""

    def __init__(self, get_response: View) -> None:
        sources = sorted(
            (name, storage.size(name), storage.get_modified_time(name).timestamp())
            for finder in finders.get_finders()
            for name, storage in finder.list(UNUSED_STATIC)
        )
        fingerprint = hashlib.sha256(repr(sources).encode()).hexdigest()
        stamp = Path(settings.STATIC_ROOT) / "collected"
        with FileLock(settings.TENNIS_HOME / "locks" / "static.lock"):
            if not stamp.exists() or stamp.read_text() != fingerprint:
                # Earlier hashed files stay, for pages that a browser opened before the upgrade.
                call_command("collectstatic", interactive=False, verbosity=0, ignore=UNUSED_STATIC)
                stamp.write_text(fingerprint)
            super().__init__(get_response)


class UploadLimitMiddleware:
    """Refuses an oversized request by its header, before any of it is read."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            return HttpResponse(
                f"An upload may be {settings.MAX_UPLOAD_BYTES // 2**20} MB at most, all files "
                "together. Nothing was imported. Go back and send fewer files at a time.",
                content_type="text/plain",
                status=413,
            )
        return self.get_response(request)


def client_address(request: HttpRequest) -> str:
    """Only the entries that our own proxies appended to X-Forwarded-For can be believed."""
    peer: str = request.META.get("REMOTE_ADDR", "")
    if not settings.PROXY_COUNT:
        return peer
    hops: list[str] = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    return hops[-settings.PROXY_COUNT :][0].strip() or peer


def origin(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"
