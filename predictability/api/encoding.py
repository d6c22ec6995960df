"""JSON in and out."""

from typing import IO, Any

import orjson
from django.http import HttpResponse
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

JSON = "application/json"
MAX_BODY_BYTES = 2**20


class TooLarge(exceptions.APIException):
    status_code = 413
    default_detail = f"A request body may be {MAX_BODY_BYTES // 2**20} MB at most."


def json_response(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(Renderer().render(data), content_type=JSON, status=status)


class Renderer(BaseRenderer):
    media_type, format, charset = JSON, "json", None

    def render(self, data: Any, *negotiated: Any, **context: Any) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_UTC_Z)


class Parser(BaseParser):
    media_type = JSON

    def parse(self, stream: IO[Any], *negotiated: Any, **context: Any) -> Any:
        body = stream.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not JSON: {error}.") from error


class AlwaysJson(DefaultContentNegotiation):
    """The page cache does not vary on Accept, so neither may a reply."""

    def select_renderer(self, *offered: Any, **options: Any) -> tuple[BaseRenderer, str]:
        return Renderer(), JSON
