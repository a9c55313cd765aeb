"""Checkpoints and buried paint change what a frame costs, and never what it shows."""
import random

import numpy as np
import pytest

from .stage import with_files
from .support import Daemon, encode

END = 24
STAR = encode(np.kron([[0, 255, 0], [255, 255, 255], [0, 255, 0]], np.ones((8, 8))))


def scribbles(seed, count, reach, radii):
    chance = random.Random(seed)
    return [{"time": END * i / count, "radius": chance.uniform(*radii),
             "position": [chance.uniform(-reach, reach), chance.uniform(0, 0.6),
                          chance.uniform(-reach, reach)],
             "color": chance.choice(["#ff0080", "#00ff40", "#0080ff", "#000000"]),
             "tool": "clean" if chance.random() < 0.15 else "paint",
             "brush": chance.choice(["splat", "round"]), "through": chance.random() < 0.5}
            for i in range(count)]


def yard(floor, **fields):
    return {"size": [256, 256], "camera": {"position": [0, 5, 6]}, "objects": [
        {"name": "floor", "shape": "plane", "scale": floor, "paintable": True},
        {"name": "ball", "shape": "sphere", "position": [1, 0.3, 0], "paintable": True},
        {"name": "crate", "position": [-1, 0.5, 0], "bob": True, "paintable": True}], **fields}


SCENES = {
    "slimes": yard(8, slimes=[{"position": [x, 2, 0], "roam": 1.5} for x in (-2, 0, 2)],
                   guns=[{"position": [3, 3, 3], "spread": 10, "rate": 4},
                         {"kind": "water", "position": [-3, 3, 3], "spread": 10, "rate": 2}]),
    "strokes": yard(6, strokes=scribbles(1, 500, 1.5, (0.2, 0.9)),
                    paint={"splat_texture": "star.png"}),
    "pages, drips and washing": yard(
        40, strokes=scribbles(2, 100, 1.5, (0.2, 0.6)), paint={"drips": {"count": 1, "width": 0.4}},
        water=[{"position": [-1, 0.3, 0], "size": 2, "wash": {"duration": 90}, "foam": False}]),
}


def observe(daemon, scene, time, **query):
    scene = with_files(daemon, scene, {"star.png": STAR})
    records = [daemon.record(scene, tier="low", time=time, output=f"paint:{body['name']}", **query)
               for body in scene["objects"]]
    return [(record["image"], record["coverage"]) for record in records]


@pytest.mark.parametrize("name", SCENES)
def test_random_scrubs_show_the_maps_of_playing_and_of_a_fresh_worker(tmp_path, name):
    """Playing goes in steps that are too short for any paint to be left out as buried."""
    scene = SCENES[name]
    ticks = random.Random(name).choices(range(2 * END), k=14) + [2 * END, 16, 15]
    with Daemon(tmp_path, "--workers", 1) as player:
        played = {tick: observe(player, scene, tick / 2) for tick in range(2 * END + 1)}
    assert all(played[2 * END][0][1].values())
    for route, hold in (ticks, "true"), ([2 * END], "true"), ([END + 1, 2 * END], "false"):
        with Daemon(tmp_path, "--workers", 1) as daemon:
            for tick in route:
                assert observe(daemon, scene, tick / 2, hold=hold) == played[tick], tick


@pytest.mark.parametrize("name", SCENES)
def test_a_frame_that_is_only_a_picture_has_the_maps_that_a_game_would_draw(daemon, name):
    scene = with_files(daemon, SCENES[name], {"star.png": STAR})
    for body in scene["objects"]:
        plain, cold = (daemon.record(scene, tier="mid", time=8, output=f"paint:{body['name']}",
                                     cold=cold) for cold in ("false", "true"))
        assert (plain["image"], plain["coverage"]) == (cold["image"], cold["coverage"])


def paint_pass(daemon, scene, **query):
    return next(row for row in daemon.record(scene, tier="low", **query)["passes"]
                if row["name"] == "paint")


def test_a_move_back_draws_only_the_paint_since_a_checkpoint(daemon):
    scene = {**SCENES["slimes"], "seed": 3}
    leap, back = (paint_pass(daemon, scene, time=time)["triangles"] for time in (60, 49))
    assert 0 < back < leap / 10


@pytest.mark.parametrize("seed, query", [(4, {"warmup": 1}), (5, {"hold": "false"})])
def test_a_frame_that_is_measured_or_not_held_leaves_no_checkpoint(daemon, seed, query):
    scene = {**SCENES["slimes"], "seed": seed}
    daemon.record(scene, tier="low", time=20, **query)
    back, near = (paint_pass(daemon, scene, time=time)["triangles"] for time in (17, 16.5))
    assert back > 5 * near


def test_paint_that_is_buried_is_not_drawn(daemon):
    def triangles(count):
        chance = random.Random(count)
        strokes = [{"position": [chance.uniform(-1, 1), 0, chance.uniform(-1, 1)], "radius": 1.5}
                   for _ in range(count)]
        floor = {"shape": "plane", "scale": 2, "paintable": True}
        return paint_pass(daemon, {"size": [32, 32], "objects": [floor], "strokes": strokes})[
            "triangles"]

    assert triangles(2000) < 2 * triangles(20)


def test_splats_that_lie_apart_share_their_draws_whatever_comes_between(daemon):
    spots = [[x, 0, z] for x in range(-3, 4, 2) for z in range(-3, 4, 2)]
    strokes = [{"position": spot, "radius": 0.3, "seed": seed} for spot in spots for seed in (1, 2)]
    scene = {"size": [32, 32], "objects": [{"shape": "plane", "scale": 8, "paintable": True}],
             "strokes": strokes}
    assert paint_pass(daemon, scene)["draws"] == 4
