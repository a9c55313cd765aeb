"""Any scene that the schema allows renders or is refused clearly."""
import os
import random

from .stage import QUADRANTS, Gltf, with_files
from .support import TIERS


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
