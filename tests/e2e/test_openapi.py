"""/openapi.json against the route tables, and against what the routes really answer."""
import hashlib
import json
import re

import jsonschema
import pytest

from .studio import BOXES, snapshot
from .support import ROOT, Daemon

TOKEN = {"Authorization": "Bearer secret"}
FILE = hashlib.sha256(b"file").hexdigest()
ABSENT = "0" * 64
LACKING = {"objects": [{"model": "a.glb"}, {"model": "b.glb"}], "assets": {"a.glb": ABSENT}}
EVERYTHING = json.dumps({**BOXES, "water": [{}], "objects": [{"name": "a", "paintable": True}],
                         "strokes": [{}]})

# Method, address, body and status, in order.
CALLS = [
    ("post", "/v1/render?tier=low", EVERYTHING, 200),
    ("post", "/v1/render?format=jpeg&tier=low&digests=true", EVERYTHING, 200),
    ("post", "/v1/render?tier=low&select=/objects/0,/objects/99", EVERYTHING, 200),
    ("post", "/v1/render?tier=low&pick=0.5,0.5,0,0&select=/objects/0", EVERYTHING, 200),
    ("post", "/v1/render", '{"sizee": 1}', 400),
    ("post", "/v1/render", "{,", 400),
    ("post", "/v1/render", json.dumps(LACKING), 409),
    ("post", "/v1/render?device=voodoo", "{}", 422),
    ("post", "/v1/profile?tier=low&frames=2", EVERYTHING, 200),
    ("post", "/v1/render?tier=low&output=overdraw", EVERYTHING, 200),
    ("post", "/v1/cost?tier=low&gpu=adreno-306", json.dumps(BOXES), 200),
    ("post", "/v1/cost?gpu=none", EVERYTHING, 200),
    ("post", "/v1/cost?gpu=voodoo", "{}", 400),
    ("post", "/v1/inspect", EVERYTHING, 200),
    ("post", "/v1/inspect", json.dumps(LACKING), 409),
    ("put", f"/v1/assets/{FILE}", "file", 201),
    ("put", f"/v1/assets/{FILE}", "file", 200),
    ("put", f"/v1/assets/{ABSENT}", "file", 400),
    ("get", f"/v1/assets/{FILE}", None, 200),
    ("get", f"/v1/assets/{ABSENT}", None, 404),
    ("head", f"/v1/assets/{FILE}", None, 200),
    ("post", "/v1/links", snapshot(BOXES), 200),
    ("post", "/v1/links", snapshot(LACKING), 409),
    ("get", "/v1/links", None, 200),
    ("delete", f"/v1/links/{FILE}", None, 404),
    ("delete", f"/v1/links/{hashlib.sha256(snapshot(BOXES)).hexdigest()}", None, 204),
    ("delete", f"/v1/assets/{FILE}", None, 204),
    ("delete", f"/v1/assets/{FILE}", None, 404),
    ("get", "/v1/live/a", None, 200),
    ("put", "/v1/live/a", snapshot(BOXES), 200),
    ("get", "/v1/live/a", None, 200),
    ("get", "/v1/gallery/absent", None, 404),
    ("get", "/web/absent.js", None, 404),
    ("get", "/readyz?device=voodoo", None, 422),
    *(("get", address, None, 200) for address in (
        "/v1/devices", "/v1/tiers", "/v1/schema", "/v1/gallery", "/v1/gallery/models/duck.glb",
        "/healthz", "/readyz", "/metrics", "/openapi.json", "/", "/web/main.js")),
]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openapi")
    (folder / "token").write_text("secret")
    with Daemon(folder, "--token-file", folder / "token", "--device", "llvmpipe") as daemon:
        yield daemon


@pytest.fixture(scope="module")
def document(guarded):
    return guarded.request("GET", "/openapi.json").json


def resolve(document, node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return document["components"][kind][name]


def operations(document):
    return {(method, path): operation for path, item in document["paths"].items()
            for method, operation in item.items() if method != "parameters"}


def check_reply(document, operation, reply):
    described = resolve(document, operation["responses"][str(reply.status)])
    assert all(name in reply.headers for name in described.get("headers", {}))
    if reply.body:
        media = described["content"].get("*/*")
        if media is None:
            media = described["content"][reply.headers.get_content_type()]
        if "schema" in media:
            jsonschema.Draft202012Validator(
                {**media["schema"], "components": document["components"]}).validate(reply.json)


def test_the_description_has_exactly_the_routes_of_the_route_tables(document):
    sources = "".join(path.read_text() for path in ROOT.glob("server/*/routes.c"))
    served = {(method.lower(), path) for method, path
              in re.findall(r'{"([A-Z]+)", "(/.*?)"', sources)}
    assert served == {(method.replace("head", "get"), re.sub("{.*}", "*", path))
                      for method, path in operations(document)}


def test_every_reference_resolves_and_every_query_parameter_belongs_to_a_route(document):
    references = set(re.findall(r'"\$ref": "(.*?)"', json.dumps(document)))
    assert all(resolve(document, {"$ref": reference}) for reference in references)
    assert {f"#/components/parameters/{name}"
            for name in document["components"]["parameters"]} <= references
    for schema in document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_every_operation_answers_as_described_with_and_without_the_token(guarded, document):
    succeeded = set()
    for method, address, body, status in CALLS:
        (key, operation), = [
            ((verb, path), operation) for (verb, path), operation in operations(document).items()
            if verb == method and re.fullmatch(re.sub("{.*}", ".+", path), address.split("?")[0])]
        replies = [guarded.request(method.upper(), address, body, TOKEN)]
        if key == ("post", "/v1/render"):
            replies.append(guarded.request("POST", address, body,
                                           {**TOKEN, "Accept": "application/json"}))
        assert {reply.status for reply in replies} == {status}, (address, replies[0].body)
        anonymous = guarded.request(method.upper(), address, body)
        assert anonymous.status == (status if operation.get("security") == [] else 401), address
        for reply in (*replies, anonymous):
            check_reply(document, operation, reply)
        if status < 300:
            succeeded.add(key)
    assert succeeded == set(operations(document))
