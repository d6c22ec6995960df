"""Operators start a recompute, and watch it or any other run."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from predictability import runs
from predictability.api import inputs
from predictability.api.base import Json, OperatorView, operator_replies
from predictability.api.paging import Page, Paged, page_of
from predictability.models.runs import Run, Status
from predictability.runs import pulse
from predictability.runs.kinds import KINDS
from predictability.tennis import FIRST_BOARD_SEASON


class RunReply(s.Serializer[Any]):
    id = s.IntegerField()
    url = s.URLField(help_text="Ask it again until `finished_at` is set.")
    kind = s.CharField()
    title = s.CharField()
    status = s.ChoiceField(Status.values())
    message = s.CharField(allow_blank=True, help_text="What it is doing, or why it waits.")
    progress = s.FloatField(allow_null=True, help_text="From 0 to 1, while a worker is on it.")
    created_at = s.DateTimeField()
    started_at = s.DateTimeField(allow_null=True)
    finished_at = s.DateTimeField(allow_null=True)
    report = s.ListField(child=s.CharField(allow_blank=True), help_text="What changed.")
    error = s.CharField(allow_blank=True)


STORED = ("kind", "title", "status", "created_at", "started_at", "finished_at", "report", "error")


def describe_run(request: Request, run: Run) -> Json:
    message, progress = _pulse_of(run)
    return {
        "id": run.pk,
        "url": request.build_absolute_uri(reverse("api:run", args=[run.pk])),
        **{name: getattr(run, name) for name in STORED},
        "message": message,
        "progress": progress,
    }


def _pulse_of(run: Run) -> tuple[str, float | None]:
    if run.finished_at:
        return "", None
    if latest := pulse.progress_of(run.pk):
        return latest
    if pulse.broker_is_down():
        return "The broker is down. The run is kept, and starts when it is back.", None
    return "Waiting for a worker.", None


class RecomputeRequest(inputs.Strict):
    tour = inputs.tour_filter()
    season = s.IntegerField(min_value=FIRST_BOARD_SEASON, max_value=9999, required=False)


class QueuedRuns(s.Serializer[Any]):
    runs = RunReply(many=True, help_text="One for each tour.")


class Recompute(OperatorView):
    @extend_schema(
        operation_id="recompute",
        tags=["operators"],
        summary="Queue a recompute",
        request=RecomputeRequest,
        examples=[OpenApiExample("One season", {"tour": "atp", "season": 2024}, request_only=True)],
        responses=operator_replies({202: QueuedRuns}),
    )
    def post(self, request: Request) -> Response:
        """With no body, of everything. If the same work is under way, that run is returned."""
        if request.query_params:
            # Ignoring ?season= would recompute everything instead.
            raise s.ValidationError({min(request.query_params): ["Send it in the JSON body."]})
        scope = RecomputeRequest().run_validation(request.data)
        queued = runs.request_recompute(scope.get("tour"), scope.get("season"), request.user)
        return Response({"runs": [describe_run(request, run) for run in queued]}, status=202)


class RunQuery(Paged):
    status = inputs.Choice(Status.values(), required=False)
    kind = inputs.Choice(KINDS, required=False)


class RunPage(Page):
    results = RunReply(many=True)


class ListRuns(OperatorView):
    @extend_schema(
        operation_id="list_runs",
        tags=["operators"],
        summary="Background runs, newest first",
        parameters=[RunQuery],
        responses=operator_replies({200: RunPage}),
    )
    def get(self, request: Request) -> Response:
        query = RunQuery().read_query(request.query_params)
        found = Run.objects.filter(**inputs.lookups(query, status="status", kind="kind"))

        def rows(part: slice) -> list[Json]:
            return [describe_run(request, run) for run in found.order_by("-pk")[part]]

        return Response(page_of(request, query, found.count(), rows))


class GetRun(OperatorView):
    @extend_schema(
        operation_id="get_run",
        tags=["operators"],
        summary="A run's progress, then its report or its error",
        responses=operator_replies({200: RunReply}),
    )
    def get(self, request: Request, run: int) -> Response:
        if found := Run.objects.filter(pk=run).first():
            return Response(describe_run(request, found))
        raise NotFound("There is no run with this number.")
