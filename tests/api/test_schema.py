"""Requests drawn from the schema, valid and not. None may give a 500 or a reply unlike it."""

import copy

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from predictability import runs
from predictability.api.about import openapi

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
OPERATIONS = [(path, method) for path, item in openapi()["paths"].items() for method in item]
AWKWARD = ["\0", "a\0b", "9" * 40, "-1", "2147483648", "1e999", "0000-00-00", "💥", "%", "a" * 5000]
FIXTURE = {
    "tour": "atp",
    "event": "Harbour Open",
    "starts_at": "2030-01-01",
    "player1": "Evan Even",
    "player2": "Rival 1-0",
}


@pytest.fixture
def api(record, settings):
    settings.API_RATE = 0
    # Closed, so that a field which the schema leaves out fails the test too.
    document = copy.deepcopy(openapi())
    for component in document["components"]["schemas"].values():
        component["additionalProperties"] = False
    schema = schemathesis.openapi.from_dict(document)
    schema.app = get_wsgi_application()
    # As Django's own test client does, to keep the test's transaction open.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schema
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_openapi_with_nothing_guessed():
    GENERATOR_STATS.reset()
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert not GENERATOR_STATS


@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_every_reply_is_as_the_schema_says(api, as_operator, path, method):
    operation = api[path][method]
    known = {"tour": "atp", "season": 2024, "player": "evan-even", "entry": 1}
    known["run"] = runs.queue("recompute", {"tour": "atp"}).pk
    real = {name: value for name, value in known.items() if f"{{{name}}}" in path}
    body = {"/api/v1/recompute/": {"tour": "atp"}, "/api/v1/fixtures/": [FIXTURE]}.get(path)

    def status_of(case, headers=as_operator):
        # Its in-process client would ask for gzip and not unpack it.
        response = case.call(headers=headers | {"Accept-Encoding": "identity"})
        case.validate_response(response, checks=CHECKS)
        return response.status_code

    def by_hand(**parts):
        sent = {"body": body, "media_type": "application/json"} if body else {}
        return operation.Case(**{"path_parameters": real} | sent | parts)

    assert status_of(by_hand()) in (200, 202)
    for value in AWKWARD:
        for name in real:
            assert status_of(by_hand(path_parameters=real | {name: value})) == 404
        for parameter in operation.query:
            status_of(by_hand(query={parameter.name: value}))

    drawn = operation.as_strategy()
    if body or operation.query:
        drawn |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

    @hypothesis.settings(max_examples=30, suppress_health_check=list(hypothesis.HealthCheck))
    @hypothesis.given(drawn, st.booleans(), st.booleans())
    def fuzz(case, with_token, on_real_path):
        if on_real_path:
            case.path_parameters = real
        case.headers.pop("Authorization", None)
        status_of(case, as_operator if with_token else {})

    fuzz()
