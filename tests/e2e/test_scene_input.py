"""A scene that is wrong, too large or odd gets a clear answer, and the daemon carries on."""
import json
import os
import random
import struct
import zlib

import numpy as np
import pytest

from .stage import QUADRANTS, Gltf, front, with_files
from .support import TIERS


def nested(depth, **fields):
    return {**fields, "children": [nested(depth - 1, **fields)]} if depth else {}


@pytest.mark.parametrize("scene, pointer, words", [
    ({"objects": [{}, {"positon": [0, 0, 0]}]}, "/objects/1/positon", 'did you mean "position"'),
    ({"objects": [{"children": [{"shape": "spere"}]}]}, "/objects/0/children/0/shape", '"sphere"'),
    ({"objects": [{"position": [0, "1", 0]}]}, "/objects/0/position/1", "3 numbers"),
    ({"objects": [{"material": {"color": "red"}}]}, "/objects/0/material/color", "#rrggbb"),
    ({"objects": [{"shape": "box", "model": "a.glb"}]}, "/objects/0/model", "not both"),
    ({"objects": [{"model": "https://example.com/a.glb"}]}, "/objects/0/model", "URL"),
    ({"objects": [{"model": "a.blend"}]}, "/objects/0/model", ".glb"),
    ({"objects": [{"keyframes": [{"time": 1}, {"time": 1}]}]}, "/objects/0/keyframes/1/time",
     "must rise"),
    ({"objects": [nested(3, scale=1e5)]}, "/objects/0/children/0/children/0/children/0", "limit"),
    ({"size": [64.5, 64]}, "/size/0", "whole numbers"),
    ({"size": [8193, 1]}, "/size/0", "8192"),
    ({"camera": {"position": [1, 2, 3], "target": [1, 2, 3]}}, "/camera/position", "own target"),
    ({"camera": {"position": [0, 0, 3], "up": [0, 0, 1]}}, "/camera/up", "line of sight"),
    ({"version": 2, "portals": []}, "/version", "version 2"),
    ({"a/b~": 1}, "/a~1b~0", "unknown field"),
    (b'{"seed": 1, "seed": 2}', "/seed", "twice"),
    (b'{"time": 1e999}', "/time", "too large")])
def test_a_mistake_is_named_and_pointed_to(daemon, scene, pointer, words):
    reply = daemon.post(scene)
    assert (reply.status, reply.json["pointer"]) == (400, pointer)
    assert words in reply.json["detail"]


@pytest.mark.parametrize("text, line, column, words", [
    (b'{\r\n  "seed": 1,\r\n}', 2, 12, "trailing comma"),
    (b'{\n  // dusk\n}', 2, 3, "comments"),
    ('{}'.encode("utf-16"), 1, 4, "UTF-16"),
    (json.dumps({"objects": [nested(40)]}).encode(), 1, 448, "64 deep")])
def test_bad_json_is_placed_by_line_and_column(daemon, text, line, column, words):
    problem = daemon.post(text).json
    assert (problem["line"], problem["column"]) == (line, column)
    assert words in problem["detail"]


def test_a_scene_saved_on_windows_renders_the_same(daemon):
    clean = with_files(daemon, front({"material": {"texture": "mi arte/é.png"}}),
                       {"mi arte/é.png": QUADRANTS})
    saved = json.dumps(clean, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    saved = saved.replace("mi arte/", ".\\\\mi arte\\\\", 1).encode("utf-8-sig")
    assert np.array_equal(daemon.render(saved), daemon.render(clean))


@pytest.mark.parametrize("objects, words", [
    ([{}] * 50001, "50000"),
    ([{"children": [{}] * 30000}] * 2, "50000 objects"),
    ([{"shape": "sphere", "segments": 256}] * 400, "20000000 triangles"),
    ([{"shape": "terrain", "terrain": {"resolution": 512}}] * 40, "20000000 triangles"),
    ([{"children": [{}] * 50000}] * 21, "1000000 items")],
    ids=["list", "groups", "triangles", "terrains", "items"])
def test_a_scene_past_a_limit_is_refused_with_the_limit(daemon, objects, words):
    reply = daemon.post({"objects": objects})
    assert reply.status in (400, 413) and words in reply.json["detail"]


def test_a_small_file_that_claims_a_huge_picture_is_refused(daemon):
    header = b"IHDR" + struct.pack(">II", 16000, 16000) + QUADRANTS[24:29]
    picture = QUADRANTS[:12] + header + struct.pack(">I", zlib.crc32(header)) + QUADRANTS[33:]
    reply = daemon.post(with_files(daemon, front({"material": {"texture": "a.png"}}),
                                   {"a.png": picture}))
    assert (reply.status, reply.json["pointer"]) == (413, "/objects/0/material/texture")
    assert "16000x16000" in reply.json["detail"]


def test_all_missing_files_are_asked_for_at_once(daemon):
    scene = front({"model": "a.glb"}, {"model": "./a.glb"}, {"material": {"texture": "b.png"}},
                  assets={"a.glb": "0" * 64})
    reply = daemon.post(scene)
    assert reply.status == 409
    assert reply.json["missing"] == [{"path": "a.glb", "sha256": "0" * 64},
                                     {"path": "b.png", "sha256": None}]


class Dice:
    """Draws values that a JSON Schema allows, with a liking for the ends of each range."""

    def __init__(self, schema, seed):
        self.definitions = schema["$defs"]
        self.random = random.Random(seed)

    def number(self, schema):
        low, high = schema["minimum"], schema["maximum"]
        value = self.random.choice([low, high, 0, 1e-30, self.random.uniform(low, high)]
                                   + [self.random.uniform(-3, 3), self.random.uniform(0, 1)] * 4)
        value = min(max(value, low), high)
        return int(value) if schema["type"] == "integer" else value

    def string(self, schema, name):
        if "enum" in schema:
            return self.random.choice(schema["enum"])
        if schema.get("format") == "color":
            return "#" + self.random.randbytes(self.random.choice([3, 4])).hex()
        if schema.get("format") == "path":
            return "a.glb" if name == "model" else "a.png"
        return self.random.choice(["", "low", "wall", 'é"<\n%s'])

    def draw(self, schema, name="", depth=0):
        if "$ref" in schema:
            return self.draw(self.definitions[schema["$ref"].split("/")[-1]], name, depth)
        if "anyOf" in schema:
            return self.draw(self.random.choice(schema["anyOf"]), name, depth)
        if schema["type"] == "object":
            return {key: self.draw(field, key, depth + 1)
                    for key, field in schema.get("properties", {}).items()
                    if self.random.random() < self.chance(key, depth)}
        if schema["type"] == "array":
            count = schema.get("minItems") or self.random.randint(1, 2)
            return [self.draw(schema["items"], name, depth) for _ in range(count)]
        if schema["type"] == "boolean":
            return self.random.random() < 0.8
        return self.string(schema, name) if schema["type"] == "string" else self.number(schema)

    @staticmethod
    def chance(key, depth):
        """Fields that are nearly always refused come seldom, so that most scenes get drawn."""
        if key in ("post", "tiers", "check", "keyframes", "model", "texture", "near", "fov"):
            return 0.06
        return (0.6, 0.3, 0.3, 0.1)[min(depth, 3)]


def test_any_scene_that_the_schema_allows_renders_or_is_refused_clearly(daemon):
    schema = daemon.request("GET", "/v1/schema").json
    files = {"a.png": QUADRANTS, "a.glb": Gltf().texture().binary()}
    seeds = range(int(os.environ.get("TIDEPOOL_RANDOM_SCENES", 30)))
    rendered = 0
    for seed in seeds:
        scene = with_files(daemon, Dice(schema, seed).draw(schema), files)
        reply = daemon.post(scene, width=32, height=24, tier=TIERS[seed % 3])
        rendered += reply.status == 200
        if reply.status != 200:
            assert reply.status in (400, 413), (seed, reply.body, scene)
            assert reply.json["pointer"], (seed, reply.body, scene)
    assert rendered > len(seeds) / 3
