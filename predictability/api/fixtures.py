"""Operators send fixtures, and a worker publishes them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.authentication import TokenAuthentication
from rest_framework.parsers import JSONParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from predictability import runs
from predictability.record import entries
from predictability.record.announcements import MAX_FIXTURES, START_HELP, WORST_RANK, as_file
from predictability.record.timing import Start
from predictability.tennis import Level, Surface, Tour


class IsOperator(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.has_perm("predictability.operate")


class AnyCaseChoice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data).strip().lower())


class FixtureSerializer(serializers.Serializer[Any]):
    tour = AnyCaseChoice(Tour.values())
    event = serializers.CharField(max_length=entries.EVENT_LENGTH)
    round = serializers.CharField(max_length=60, required=False, allow_blank=True)
    surface = AnyCaseChoice(Surface.values(), required=False, allow_blank=True)
    starts_at = serializers.CharField(max_length=40, help_text=START_HELP)
    player1 = serializers.CharField(max_length=entries.NAME_LENGTH)
    player2 = serializers.CharField(max_length=entries.NAME_LENGTH)
    level = AnyCaseChoice(Level.values(), required=False)
    best_of = serializers.ChoiceField([3, 5], required=False)
    rank1 = serializers.IntegerField(min_value=1, max_value=WORST_RANK, required=False)
    rank2 = serializers.IntegerField(min_value=1, max_value=WORST_RANK, required=False)
    entry1 = serializers.CharField(max_length=4, required=False, help_text="Such as Q, WC or LL.")
    entry2 = serializers.CharField(max_length=4, required=False)

    def validate_starts_at(self, text: str) -> str:
        try:
            return str(Start.from_iso(text))
        except ValueError as error:
            raise serializers.ValidationError(f"Not an ISO 8601 start. {START_HELP}") from error


class QueuedFixturesSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(help_text="The run whose report says what became of each.")
    fixtures = serializers.IntegerField()


class FixturesView(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = [IsOperator]
    parser_classes = [JSONParser]

    @extend_schema(
        summary="Publish probabilities for upcoming matches",
        request=FixtureSerializer(many=True),
        responses={202: QueuedFixturesSerializer},
    )
    def post(self, request: Request) -> Response:
        """Takes a list of fixtures. In the run's report, the first of them is line 2."""
        given = [request.data] if isinstance(request.data, dict) else request.data
        fixtures = FixtureSerializer(
            data=given, many=True, allow_empty=False, max_length=MAX_FIXTURES
        )
        fixtures.is_valid(raise_exception=True)
        file = as_file("api.csv", fixtures.validated_data)
        run = runs.request("import_fixtures", user=request.user, files=[file])
        return Response({"run": run.pk, "fixtures": len(given)}, status.HTTP_202_ACCEPTED)
