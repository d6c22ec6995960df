"""The API's description of itself: its root, its schema and its reference page."""

from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.generators import SchemaGenerator
from rest_framework import serializers as s

from predictability.api.base import Json, PublicView, Query
from predictability.api.encoding import json_response
from predictability.caching import public_page

ROOT = "/api/v1/"
CREDIT = (
    "Results from Jeff Sackmann / Tennis Abstract (CC BY-NC-SA 4.0) and TennisMyLife, "
    "for non-commercial use with credit."
)


@cache
def openapi() -> Json:
    document: Json = SchemaGenerator().get_schema(public=True)
    return document


class Endpoint(s.Serializer[Any]):
    method = s.CharField()
    url = s.CharField(help_text="Fill in the parts between braces.")
    summary = s.CharField()
    needs_token = s.BooleanField()


class Root(s.Serializer[Any]):
    docs = s.URLField()
    schema = s.URLField()
    simulated = s.BooleanField(help_text="True in the demo, where everyone is fictional.")
    credit = s.CharField()
    endpoints = s.DictField(child=Endpoint())


class GetRoot(PublicView):
    """Every endpoint, and the terms of the data."""

    reply = Root

    def read(self, query: Query) -> Json:
        origin = self.origin
        endpoints = {
            operation["operationId"]: {
                "method": method.upper(),
                "url": origin + path,
                "summary": operation["summary"],
                "needs_token": any(operation.get("security", [])),
            }
            for path, operations in openapi()["paths"].items()
            for method, operation in operations.items()
        }
        return {
            "docs": f"{origin}{ROOT}docs/",
            "schema": f"{origin}{ROOT}schema/",
            "simulated": settings.DEMO,
            "credit": CREDIT,
            "endpoints": endpoints,
        }


@public_page
def schema(request: HttpRequest) -> HttpResponse:
    return json_response(openapi())


@public_page
def docs(request: HttpRequest) -> HttpResponse:
    context = {
        "title": "API reference",
        "description": "Boards, players, matches and the published record, as JSON.",
        "canonical": request.path,
        "rate": settings.API_RATE,
    }
    return render(request, "api/docs.html", context)


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    if not request.path.endswith("/"):
        # 308, because after a 301 a client would turn its POST into a GET.
        with_slash = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(with_slash, preserve_request=True)
    family = f"{ROOT}{request.path.removeprefix(ROOT).partition('/')[0]}/"
    near = " or ".join(path for path in openapi()["paths"] if path.startswith(family))
    hint = f"Try {near}" if near else f"{ROOT} lists them."
    return json_response({"detail": f"There is no such endpoint. {hint}"}, status=404)
