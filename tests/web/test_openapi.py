"""Every reply to generated requests is one that the OpenAPI document describes."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from web.conftest import FIGHT

STREAMS = ("/api/stream", "/api/changes", "/api/live")
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
FITTING = {
    "/api/character": {"name": "John"},
    "/api/why": {"name": "John", "key": "hp"},
    "/api/odds": {"question": "poison 3 vs John"},
    "/api/diff": {"a": "main", "b": "amend-7"},
    "/api/events": {"entry": 7},
    "/api/story": {"first": 1, "last": 7},
    "/api/form": {"verb": "add"},
    "/api/export": {"format": "jsonl"},
    "/api/chart": {"name": "John"},
    "/api/qr": {"text": "x"},
}
SENT = [
    ("/api/commands", {"command": "hit John slash 2"}, 200),
    ("/api/commands", {"command": "expect John max_hp=30"}, 200),
    ("/api/commands", {"command": "dice manual"}, 200),
    ("/api/commands", {"command": "hit John slash 2"}, 422),
    ("/api/play", {"line": "hit John slash 2"}, 200),
    ("/api/amend", {"entry": 7, "command": "hit John poison 2"}, 409),
    ("/api/amend", {"entry": 7, "command": "hit John poison 2", "settle": {"all": "keep"}}, 200),
    ("/api/branches", {"name": "twig"}, 200),
    ("/api/switch", {"name": "twig"}, 200),
    ("/api/links", {"holder": "players"}, 200),
]


def test_the_document_has_every_reply(own_server):
    server = own_server(FIGHT)
    schema = schemathesis.openapi.from_dict(server.stranger.get("/schema/openapi.json").json())
    sending = {"base_url": server.url, "headers": dict(server.gm.headers), "checks": CHECKS}
    for path, body, status in SENT:
        case = schema[path]["POST"].Case(body=body, media_type="application/json")
        assert case.call_and_validate(**sending).status_code == status
    for result in schema.get_all_operations():
        operation = result.ok()
        if operation.path in STREAMS:
            continue
        if operation.method.upper() == "GET":
            case = operation.Case(query=FITTING.get(operation.path, {}))
            status = case.call_and_validate(**sending).status_code
            assert status == (422 if operation.path == "/api/simulation" else 200), operation.path

        @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def conforms(case):
            case.call_and_validate(**sending)

        conforms()
