"""The one shape of every error."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from predictability.api.encoding import JSON
from predictability.errors import UserError


class Error(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="What went wrong, in plain words.")
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="By the name of each bad value."
    )


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, TooManyFieldsSent):
        error = exceptions.ParseError("The query has too many parameters.")
    elif isinstance(error, exceptions.UnsupportedMediaType):
        error = exceptions.UnsupportedMediaType("", f"Send the body with Content-Type: {JSON}")
    elif isinstance(error, exceptions.ValidationError):
        errors = dict(_flattened(error.detail))
        detail = " ".join(f"{name}: {message}" for name, message in errors.items())
        return Response({"detail": detail, "errors": errors}, status=error.status_code)
    return views.exception_handler(error, context)


def _flattened(detail: Any, *path: object) -> Iterator[tuple[str, str]]:
    """A nested value is named by its path, as in fixtures.0.tour."""
    if isinstance(detail, Mapping):
        for name, inner in detail.items():
            yield from _flattened(inner, *path, name)
    elif all(isinstance(message, str) for message in detail):
        yield ".".join(map(str, path)) or "body", " ".join(detail)
    else:
        yield from _flattened(dict(enumerate(detail)), *path)
