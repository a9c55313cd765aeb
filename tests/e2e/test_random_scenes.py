"""Any scene that the schema allows renders or is refused clearly, and owes nothing to others."""
import os
import random

import pytest

from .stage import QUADRANTS, Gltf, with_files
from .support import ROOT, TIERS, Daemon

# For a longer hunt: TIDEPOOL_RANDOM_SCENES=2000.
SEEDS = range(int(os.environ.get("TIDEPOOL_RANDOM_SCENES", 12)))
SMALL_MAPS = [{"name": tier, "map_size": 128, "shadow_map_size": 128} for tier in TIERS]
# Scenes drawn from nothing seldom bring paint to a wall, or a rock to the water. These ones do.
EVERY_EFFECT = {
    "time": 1.5, "camera": {"position": [1, 5, 8]},
    "objects": [{"position": [0, -0.5, 0], "scale": [6, 1, 6], "paintable": True},
                {"shape": "rock", "position": [-1, 0.5, -1], "scale": 2, "paintable": True},
                {"model": "a.glb", "position": [4, 0, 0], "bob": {}, "paintable": True}],
    "water": [{"position": [0, -0.3, 0], "size": 14}],
    "strokes": [{"position": [1, 0, 1], "path": [{"position": [2, 0, -1]}]}],
    "slimes": [{}], "guns": [{}, {"kind": "water"}]}


def in_order(keyframes):
    by_time = {keyframe.get("time", 0): keyframe for keyframe in keyframes}
    return [by_time[time] for time in sorted(by_time)]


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
        if name == "shader":
            return "tidepool:dissolve"
        if schema.get("format") == "path":
            return "a.glb" if name == "model" else "a.png"
        return self.random.choice(["", "low", "wall", 'é"<\n%s'])

    def draw(self, schema, name="", depth=0):
        if "$ref" in schema:
            return self.draw(self.definitions[schema["$ref"].split("/")[-1]], name, depth)
        if "allOf" in schema:
            return self.draw(schema["allOf"][0], name, depth)
        if name in ("material", "next") and "anyOf" in schema:  # a name would be an unknown one
            return self.draw(schema["anyOf"][0], name, depth)
        if "anyOf" in schema:
            return self.draw(self.random.choice(schema["anyOf"]), name, depth)
        if schema["type"] == "object":
            return {key: self.draw(field, key, depth + 1)
                    for key, field in schema.get("properties", {}).items()
                    if self.random.random() < self.chance(key, depth)}
        if schema["type"] == "array":
            count = schema.get("minItems") or (1 if name == "fire" else self.random.randint(1, 3))
            items = [self.draw(schema["items"], name, depth) for _ in range(count)]
            return in_order(items) if name == "keyframes" else items
        if schema["type"] == "boolean":
            return self.random.random() < 0.8
        return self.string(schema, name) if schema["type"] == "string" else self.number(schema)

    def vary(self, schema, value):
        """The value with a few fields drawn anew, at any depth."""
        if "$ref" in schema:
            return self.vary(self.definitions[schema["$ref"].split("/")[-1]], value)
        if schema.get("type") == "array":
            return [self.vary(schema["items"], item) for item in value]
        if "properties" not in schema:
            return value
        fields = schema["properties"]
        return {**{key: self.vary(fields[key], item) for key, item in value.items()},
                **{key: self.draw(field, key, 1) for key, field in fields.items()
                   if self.random.random() < self.chance(key, 1) / 3}}

    @staticmethod
    def chance(key, depth):
        """Fields that are nearly always refused come seldom, so that most scenes get drawn."""
        if key == "extend":  # only the CLI reads it
            return 0
        if key in ("animation", "variant", "scene"):
            return 0.01
        if key in ("post", "tiers", "check", "model", "texture", "near", "fov", "end",
                   "shader", "source"):
            return 0.06
        return (0.6, 0.3, 0.3, 0.1)[min(depth, 3)]


@pytest.mark.parametrize("start", [None, EVERY_EFFECT], ids=["from nothing", "every effect"])
def test_a_random_scene_renders_or_is_refused_with_its_place(daemon, start):
    schema = daemon.request("GET", "/v1/schema").json
    files = {"a.png": QUADRANTS, "a.glb": Gltf().texture().binary()}
    rendered = 0
    for seed in SEEDS:
        dice = Dice(schema, seed)
        scene = with_files(daemon, dice.vary(schema, start) if start else dice.draw(schema), files)
        reply = daemon.post({"tiers": SMALL_MAPS, **scene}, width=32, height=24,
                            tier=TIERS[seed % 3])
        rendered += reply.status == 200
        if reply.status != 200:
            assert reply.status in (400, 413), (seed, reply.body, scene)
            assert reply.json["pointer"], (seed, reply.body, scene)
    assert rendered > len(SEEDS) / 3


DISCARDING = """void mainImage(out vec4 c, in vec2 p) {
    if (p.x > 9.0) discard;
    c = vec4(p.y / 24.0);
}"""


def discarding(daemon, name):
    """A built-in shader that leaves the right of its target as it found it."""
    text = next((ROOT / "shaders").rglob(name)).read_text()
    return daemon.upload(text.replace("void main()", "void as_before()")
                         + "void main() { as_before(); if (gl_FragCoord.x > 9.0) discard; }")


def test_random_scenes_in_random_order_equal_each_from_a_fresh_worker(tmp_path):
    """They are variants of one scene, so that they meet in the caches and the pooled targets."""
    def pictures(requests):
        with Daemon(tmp_path, "--workers", 1) as daemon:
            return [daemon.post(scene, width=32, height=24, **query).body
                    for scene, query in requests]

    requests = []
    with Daemon(tmp_path) as daemon:
        schema = daemon.request("GET", "/v1/schema").json
        files = {"a.png": QUADRANTS, "a.glb": Gltf().texture().binary()}
        shaders = {name: discarding(daemon, name)
                   for name in ("fxaa.frag", "blurred-floor.frag", "field.frag")}
        for seed in SEEDS:
            scene = {**with_files(daemon, EVERY_EFFECT, files), "tiers": SMALL_MAPS}
            part = ("objects", "water", "strokes", "slimes", "guns")[seed % 5]
            scene[part] = Dice(schema, seed).vary(schema["properties"][part], scene[part])
            additions = [{"post": [{"source": DISCARDING}] * 2}, {"shaders": shaders}, {}]
            scene.update(additions[seed % 3])
            requests.append((scene, {"tier": TIERS[seed // 3 % 3], "time": 1.5 + seed % 4 / 2}))
    fresh = [pictures([request])[0] for request in requests]
    assert sum(body.startswith(b"\x89PNG") for body in fresh) > len(fresh) / 2
    order = random.Random(1).sample(3 * list(range(len(requests))), 3 * len(requests))
    warm = pictures([requests[index] for index in order])
    assert [index for index, body in zip(order, warm) if body != fresh[index]] == []
