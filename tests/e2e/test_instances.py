"""Many objects with one mesh and one material are one draw, and look as they would alone."""
import random

import numpy as np
import pytest

from .stage import BLUE, GREEN, RED, at, front, unlit

COUNT = 64


def scattered(material):
    """Cones of every size and turn, some of them mirrored."""
    dice = random.Random(1)
    return [{"shape": "cone", "segments": 6, "material": material(index),
             "position": [index % 8 - 3.5, 0.5, index // 8 % 8 - 3.5 + index // COUNT / 2],
             "rotation": [dice.uniform(0, 360) for _ in range(3)],
             "scale": [dice.uniform(0.2, 0.7) * (-1 if index >= COUNT else 1), 0.7, 0.4]}
            for index in range(2 * COUNT)]


def field_of(objects):
    return {"size": [96, 96], "objects": [{"shape": "plane", "scale": 10}, *objects],
            "tiers": [{"name": name, "shadow_map_size": 256} for name in ("mid", "high")]}


def draws(record, name="opaque"):
    return next(each["draws"] for each in record["passes"] if each["name"] == name)


def shader(body):
    return "shader_type spatial; varying vec3 v; " + body


IN_VERTEX = shader("void vertex() { v = fract(NODE_POSITION_WORLD / 8.0); } "
                   "void fragment() { ALBEDO = v; }")
IN_FRAGMENT = shader("void fragment() { ALBEDO = fract(NODE_POSITION_WORLD / 8.0); }")


def test_equal_props_are_one_draw_that_looks_like_many(daemon, tier):
    """Cutoffs that cut nothing keep the others apart."""
    merged, apart = (daemon.record(field_of(scattered(
        lambda index: {"shading": "lambert", "alpha_mode": "mask", "alpha_cutoff": step * index})),
        tier=tier, cold="true") for step in (0, 0.001))
    assert (draws(merged), draws(apart)) == (3, 1 + 2 * COUNT)
    assert [each["triangles"] for each in merged["passes"]] == [
        each["triangles"] for each in apart["passes"]]
    assert np.mean(np.abs(merged["pixels"] - apart["pixels"]).max(axis=2) > 1) < 0.001


def test_a_studio_s_shader_knows_each_object_s_place_in_either_stage(daemon, tier):
    merged, apart = (daemon.record({**field_of(scattered(lambda _: "own")),
                                    "materials": {"own": {"source": source}}},
                                   tier=tier, cold="true") for source in (IN_VERTEX, IN_FRAGMENT))
    assert (draws(merged), draws(apart)) == (3, 1 + 2 * COUNT)
    assert np.mean(np.abs(merged["pixels"] - apart["pixels"]).max(axis=2) > 2) < 0.001


def test_a_material_s_next_still_comes_after_it(daemon, tier):
    """The blue squares in front would pull the blue `next` of those behind ahead of their red."""
    squares = [{"position": [-1, 1, 1], "material": unlit("#0000ff")}] * COUNT
    coated = unlit("#ff0000", next=unlit("#0000ff"))
    squares += [{"position": [1, 1, 0], "material": coated}] * COUNT
    assert at(daemon.render(front(*squares), tier=tier), 1, 1) == BLUE


def test_one_instance_that_moves_is_drawn_where_it_is(daemon, tier):
    still = [{"position": [-1, 1, 0], "material": unlit("#00ff00")}] * COUNT
    mover = {**still[0], "keyframes": [{"time": 0, "position": [1, -1, 0]},
                                       {"time": 3, "position": [1, 1, 0]}]}
    for time in (0, 0, 0, 3):
        pixels = daemon.render(front(*still, mover, background="#ff0000"), tier=tier, time=time)
    assert [at(pixels, 1, 1), at(pixels, 1, -1)] == [GREEN, RED]


@pytest.mark.parametrize("tier, most", [("low", 5), ("high", 1)])
def test_ten_thousand_props_are_a_few_draws_and_each_can_be_picked(daemon, tier, most):
    props = [{"position": [index % 100 / 25 - 1.98, index // 100 / 25 - 1.98, 0], "scale": 0.04}
             for index in range(10000)]
    record = daemon.record(front(*props, sun={"shadows": False}), tier=tier, pick="0.505,0.495")
    assert draws(record) == most and record["passes"][0]["triangles"] == 120000
    assert record["picks"][0]["pointer"] == "/objects/5050"
