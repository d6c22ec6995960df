"""The two kinds of endpoint, public and operators', and how each enters the schema.

Serializers describe replies but do not build them: plain rows are many times quicker. The schema
test keeps the two in step.
"""

from typing import Any

from django.http import HttpResponse
from django.utils.text import camel_case_to_spaces
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from predictability.api.access import IsOperator, TokenAuthentication
from predictability.api.encoding import json_response
from predictability.api.errors import Error
from predictability.api.inputs import Strict
from predictability.caching import mark_public
from predictability.tennis import Tour
from tennis_site.middleware import origin

Query = dict[str, Any]
Json = dict[str, Any]

ERRORS = {
    400: "A value cannot be used. The reply names it.",
    404: "There is no such thing, or no such page.",
    429: "Too many requests. Retry-After gives the seconds to wait.",
}
OPERATOR_ERRORS = {
    401: "The token is missing or unknown.",
    403: "The token is not an operator's.",
    413: "The body is too large.",
    415: "The body is not sent as JSON.",
}
PATH_PARAMETERS = [
    OpenApiParameter("tour", str, "path", enum=Tour.values()),
    OpenApiParameter("season", int, "path", description="A year, such as 2024."),
    OpenApiParameter("player", str, "path", description="A player's id, or their slug."),
]


def _described(errors: dict[int, str]) -> dict[int, Any]:
    return {status: OpenApiResponse(Error, text) for status, text in errors.items()}


def operator_replies(successes: dict[int, Any]) -> dict[int, Any]:
    return successes | _described(dict(sorted((ERRORS | OPERATOR_ERRORS).items())))


class PublicSchema(AutoSchema):
    """Reads a PublicView. Its docstring's first line is the summary, and its module the tag."""

    view: "PublicView"  # type: ignore[override]

    def get_operation_id(self) -> str:
        return camel_case_to_spaces(type(self.view).__name__).replace(" ", "_")

    def get_tags(self) -> list[str]:
        return [self.view.__module__.rpartition(".")[2]]

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n")[2].strip()

    def get_override_parameters(self) -> list[Any]:
        in_path = [each for each in PATH_PARAMETERS if f"{{{each.name}}}" in self.path]
        return [*in_path, self.view.query] if self.view.query.fields else in_path

    def get_response_serializers(self) -> Any:
        unchanged = OpenApiResponse(description="The ETag in If-None-Match is still current.")
        return {200: self.view.reply, 304: unchanged} | _described(ERRORS)


class PublicView(APIView):
    schema = PublicSchema()
    authentication_classes = ()
    permission_classes = ()

    query: Strict = Strict()
    reply: type[Serializer[Any]]

    def get(self, request: Request, **path: Any) -> HttpResponse:
        query = self.query.read_query(request.query_params)
        return mark_public(json_response(self.read(query, **path)))

    def read(self, query: Query, *args: Any, **kwargs: Any) -> Json:
        """The reply, given the valid query and the parts of the path by name."""
        raise NotImplementedError

    @property
    def origin(self) -> str:
        return origin(self.request)


class OperatorView(APIView):
    authentication_classes = (TokenAuthentication,)
    permission_classes = (IsOperator,)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | {"Cache-Control": "no-store"}
