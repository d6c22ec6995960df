import logging
from collections.abc import Callable

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

View = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(__name__)


def for_operators(view: View) -> View:
    """An admin page that visitors must sign in to, and that other staff are refused."""

    @permission_required("predictability.operate", raise_exception=True)
    def guarded(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except OperationalError as error:
            if request.method != "POST":
                raise
            # A full disk refuses writes while pages can still be read.
            logger.error("%s was not carried out: %s", request.path, error)
            messages.error(request, f"Nothing was queued or saved. The database failed: {error}")
            return redirect("admin:operations")

    return admin.site.admin_view(guarded)
