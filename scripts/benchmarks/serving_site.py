"""The site with a bare view beside it, as serving.py has it served.

The bare view has the site's middleware, except the page cache and the API's gate.
"""

import gc
import time
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponse
from django.test.utils import override_settings
from django.urls import path

from tennis_site.wsgi import application as site

# isort: split
from predictability import caching, warming

NOT_BARE = ("PageCacheMiddleware", "GateMiddleware")

bare_reply = {"content": b""}


def bare_view(request: HttpRequest) -> HttpResponse:
    return HttpResponse(bare_reply["content"])


urlpatterns = [path("bare/", bare_view)]


class BareHandler(WSGIHandler):
    def get_response(self, request: Any) -> Any:
        request.urlconf = __name__
        return super().get_response(request)


with override_settings(MIDDLEWARE=[m for m in settings.MIDDLEWARE if not m.endswith(NOT_BARE)]):
    bare = BareHandler()


warmed = warming.warm()
caching.clear()
gc.freeze()


def application(environ: dict[str, Any], start_response: Any) -> Any:
    address, forget = environ["PATH_INFO"], environ.get("HTTP_FORGET")
    if address == "/bare/":
        return bare(environ, start_response)
    if address == "/cpu/":
        if content := environ["wsgi.input"].read():
            bare_reply["content"] = content
        start_response("200 OK", [])
        return [str(time.process_time()).encode()]
    if forget == "everything":
        caching.clear()
    elif forget == "requests":
        caching._latest = caching.Generation(warmed.version, lookups=dict(warmed.lookups))
    return site(environ, start_response)
