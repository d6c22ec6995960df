"""The operations page. Its buttons queue runs; htmx polls their progress."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST, require_safe

from predictability import runs
from predictability.admin import operations_forms as forms
from predictability.admin.operators import View, for_operators
from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.runs import Run
from predictability.models.sync import SyncState
from predictability.pipeline.switch_builds import go_back
from predictability.queries import operations
from predictability.sources.files import MAX_FILE_BYTES, MEGABYTE
from predictability.tennis import FIRST_BOARD_SEASON, Tour


def urls() -> list[URLPattern]:
    views = {
        "": require_safe(page),
        "activity/": require_safe(activity),
        "recompute/": _button(forms.RecomputeForm, recompute),
        "upload/": _button(forms.UploadForm, upload),
        "pin/": _button(forms.PinForm, pin),
        "go_back/": _button(forms.TourForm, show_previous),
        "sync/": _button(forms.SyncForm, sync),
    }
    return [
        path(f"operations/{route}", for_operators(view), name=f"operations_{route}".rstrip("_/"))
        for route, view in views.items()
    ]


def page(request: HttpRequest) -> HttpResponse:
    context = {
        **admin.site.each_context(request),
        **_activity(),
        **_seasons(),
        "title": "Operations",
        "is_nav_sidebar_enabled": False,
        "upload": forms.UploadForm(),
        "file_limit": MAX_FILE_BYTES // MEGABYTE,
        "upload_limit": settings.MAX_UPLOAD_BYTES // MEGABYTE,
        "sync": SyncState.current(),
        "sync_hours": settings.SYNC_EVERY // timedelta(hours=1),
        "source": settings.TENNIS_RESULTS_URL,
    }
    return render(request, "admin/operations/page.html", context)


def activity(request: HttpRequest) -> HttpResponse:
    context = _activity()
    if not context["busy"]:
        context |= _seasons() | {"swap_seasons": True}
    return render(request, "admin/operations/activity.html", context)


def recompute(request: HttpRequest, form: Form) -> str:
    chosen = form.cleaned_data
    return _queued(*runs.request_recompute(chosen["tour"], chosen["season"], request.user))


def upload(request: HttpRequest, form: Form) -> str:
    params = dict(form.cleaned_data)
    files = params.pop("results")
    return _queued(runs.request("import_results", params, request.user, files))


@transaction.atomic
def pin(request: HttpRequest, form: Form) -> str:
    scope = dict(form.cleaned_data)
    source = scope.pop("source")
    season = Season.objects.filter(tour=scope["tour"], year=scope["season"])
    if not season.exclude(pinned_source=source).update(pinned_source=source):
        return "That season's source was set so already."
    return f"Source saved. {_queued(runs.queue('recompute', scope, request.user))}"


def show_previous(request: HttpRequest, form: Form) -> str:
    return f"Visitors now see the {go_back(form.cleaned_data['tour'])}."


def sync(request: HttpRequest, form: Form) -> str:
    if settings.DEMO:
        raise UserError("The demo never syncs.")
    if form.cleaned_data["do"] == "now":
        return _queued(runs.request("sync", user=request.user))
    SyncState.change(enabled=form.cleaned_data["do"] == "on", chosen_by_staff=True)
    return f"{SyncState.current()}."


def _button(form_class: type[Form], act: Callable[[HttpRequest, Any], str]) -> View:
    """A view that checks the form, acts, and returns to the page with the outcome."""

    @require_POST
    def view(request: HttpRequest) -> HttpResponse:
        form = form_class(request.POST, request.FILES)
        try:
            if not form.is_valid():
                raise UserError(" ".join(str(e) for errors in form.errors.values() for e in errors))
            messages.success(request, act(request, form))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("admin:operations")

    return view


def _queued(*queued: Run) -> str:
    return f"Queued: {'; '.join(map(str, queued))}."


def _activity() -> dict[str, Any]:
    recent = operations.recent_runs()
    busy = any(run.finished_at is None for run, _ in recent)
    return {
        "runs": recent,
        "busy": busy,
        "problems": operations.problems(),
        "waiting": operations.waiting_for_staff(),
    }


def _seasons() -> dict[str, Any]:
    return {
        "tours": [operations.tour_state(tour) for tour in Tour],
        "sources": forms.SOURCES,
        "first_season": FIRST_BOARD_SEASON,
    }
