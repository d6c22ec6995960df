"""Every list comes in pages of one shape."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.utils.urls import replace_query_param

from predictability.api.inputs import Strict

PAGE_SIZE, MAX_PAGE_SIZE = 50, 1000


class Paged(Strict):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class Page(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="Results on all pages together.")
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)


def page_of(
    request: HttpRequest, query: Mapping[str, Any], count: int, fetch: Callable[[slice], list[Any]]
) -> dict[str, Any]:
    number, size = query["page"], query["page_size"]
    last = max(-(-count // size), 1)
    if number > last:
        raise NotFound(f"There is no page {number}. The last is {last}.")

    def link(to: int) -> str | None:
        if not 1 <= to <= last:
            return None
        return replace_query_param(request.build_absolute_uri(), "page", to)

    return {
        "count": count,
        "next": link(number + 1),
        "previous": link(number - 1),
        "results": fetch(slice((number - 1) * size, number * size)),
    }
