"""/healthz says that the process answers. /readyz says that the whole site is in working order."""

import logging
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.log import log_response

from predictability.queries.freshness import staleness
from predictability.runs import pulse

NO_STORE = {"Cache-Control": "no-store"}

logger = logging.getLogger(__name__)


class HealthMiddleware:
    """Probes use plain HTTP and a bare address, so they are answered before either is refused."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path in ("/healthz", "/healthz/"):
            return HttpResponse("ok\n", content_type="text/plain", headers=NO_STORE)
        if request.path in ("/readyz", "/readyz/"):
            return readiness(request)
        return self.get_response(request)


def readiness(request: HttpRequest) -> JsonResponse:
    try:
        checks = {
            "database": "ok",
            "data": " ".join(staleness()) or "ok",
            "worker": "ok" if pulse.worker_is_alive() else "No worker has reported lately.",
        }
    except Error as error:
        logger.error("The readiness check cannot reach the database: %s", error)
        checks = {"database": "It cannot be reached.", "data": "unknown", "worker": "unknown"}
    faults = " ".join(f"{name}: {state}" for name, state in checks.items() if state != "ok")
    response = JsonResponse({"ready": not faults, **checks}, headers=NO_STORE)
    if faults:
        response.status_code = 503
        # In place of Django's own line, which gives no cause.
        log_response("Not ready. %s", faults, response=response, request=request)
    return response
