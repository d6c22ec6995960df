"""Operators send fixtures, and a worker publishes them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from predictability import runs
from predictability.api import inputs
from predictability.api.base import OperatorView, operator_replies
from predictability.api.runs import RunReply, describe_run
from predictability.record import entries
from predictability.record.announcements import MAX_FIXTURES, START_HELP, WORST_RANK, as_file
from predictability.record.timing import Start
from predictability.tennis import Level, Tour


class FixtureRequest(inputs.Strict):
    tour = inputs.Choice(Tour.values())
    event = s.CharField(max_length=entries.EVENT_LENGTH)
    round = s.CharField(max_length=60, required=False, allow_blank=True, help_text="Such as R32.")
    surface = inputs.surface_filter()
    starts_at = s.CharField(max_length=40, help_text=START_HELP)
    player1 = s.CharField(max_length=entries.NAME_LENGTH)
    player2 = s.CharField(max_length=entries.NAME_LENGTH)
    level = inputs.Choice(Level.values(), required=False)
    best_of = s.ChoiceField([3, 5], required=False)
    rank1 = s.IntegerField(min_value=1, max_value=WORST_RANK, required=False)
    rank2 = s.IntegerField(min_value=1, max_value=WORST_RANK, required=False)
    entry1 = s.CharField(max_length=4, required=False, help_text="Such as Q, WC or LL.")
    entry2 = s.CharField(max_length=4, required=False)

    def validate_starts_at(self, text: str) -> str:
        try:
            return str(Start.from_iso(text))
        except ValueError as error:
            raise s.ValidationError(f"This is not an ISO 8601 start. {START_HELP}") from error


class SendFixtures(OperatorView):
    @extend_schema(
        operation_id="send_fixtures",
        tags=["operators"],
        summary="Publish probabilities for upcoming matches",
        request=FixtureRequest(many=True),
        responses=operator_replies({202: RunReply}),
    )
    def post(self, request: Request) -> Response:
        """The run's report says what became of each fixture. It calls the first one line 2."""
        given = [request.data] if isinstance(request.data, dict) else request.data
        expected = s.ListSerializer[None](
            child=FixtureRequest(), allow_empty=False, max_length=MAX_FIXTURES
        )
        file = as_file("api.csv", expected.run_validation(given))
        run = runs.request("import_fixtures", user=request.user, files=[file])
        return Response(describe_run(request, run), status=202)
