"""Passes that repeat from one request to the next are held, which changes no pixel."""
import copy
import json
import random

import pytest

from .pool import bed, pool, solid
from .stage import Gltf, with_files
from .support import TIERS, Daemon
from .test_random_scenes import EVERY_EFFECT, SMALL_MAPS

TINT = """uniform float gain = 1.0;
void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy) * gain; }"""
SCENE = {**pool(bed(1), solid(scale=2), spray=True, depth_mode="view"), "size": [64, 64],
         "sun": {"shadows": False}, "post": [{"name": "tint", "source": TINT}]}


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("worker"), "--workers", 1) as running:
        yield running


def drawn(record):
    return [each["name"] for each in record["passes"] if not each["cached"]]


def test_a_new_time_redraws_only_from_the_water_on(worker):
    *_, saved, held = (worker.record(SCENE, time=time) for time in (1, 2, 3))
    assert drawn(held) == ["water", "resolve", "tint"]
    spared = {each["name"]: each["spared_ms"] for each in held["passes"] if each["cached"]}
    assert spared == {each["name"]: each["ms"] for each in saved["passes"][:2]}
    assert held["frame_ms"] == pytest.approx(sum(each["ms"] for each in held["passes"]), abs=1)


def test_a_post_pass_s_slider_redraws_only_that_pass(worker, tier):
    records = [worker.record({**SCENE, "post": [{**SCENE["post"][0], "uniforms": {"gain": gain}}]},
                             tier=tier) for gain in (0.25, 0.5, 0.75)]
    assert drawn(records[-1]) == ["tint"]
    assert records[-1]["pixels"][..., :3].max() == 191


def test_a_new_camera_redraws_everything(worker):
    for height in (8, 9, 10):
        record = worker.record({**SCENE, "camera": {**SCENE["camera"], "ortho_height": height}})
    assert drawn(record) == ["depth", "opaque", "water", "resolve", "tint"]


def test_what_is_timed_is_the_frame_that_a_game_would_draw(worker):
    for _ in range(3):
        repeated = worker.record(SCENE)
    assert drawn(repeated) == []
    everything = [each["name"] for each in repeated["passes"]]
    assert drawn(worker.record(SCENE, warmup=1)) == everything
    profile = worker.request("POST", "/v1/profile?frames=3", json.dumps(SCENE))
    assert drawn(profile.json) == everything


EDITS = [("time",), ("camera", "position", 0), ("water", 0, "max_depth"), ("sun", "intensity"),
         ("objects", 0, "position", 0), ("strokes", 0, "position", 0), ("exposure",),
         ("post", 0, "uniforms", "gain"), ("post", 1, "uniforms", "gain")]


@pytest.mark.parametrize("seed", range(3))
def test_sliders_dragged_at_random_give_the_pictures_of_a_worker_that_keeps_nothing(
        worker, daemon, seed):
    dice = random.Random(seed)
    scene = {**copy.deepcopy(EVERY_EFFECT), "size": [48, 32], "tiers": SMALL_MAPS, "sun": {},
             "post": [{"source": TINT, "uniforms": {}} for _ in range(2)]}
    scene["water"][0].update(refraction=seed != 0, reflection=seed == 1)
    for each in worker, daemon:
        scene = with_files(each, scene, {"a.glb": Gltf().texture().binary()})
    held = 0
    for *path, last in dice.sample(EDITS, len(EDITS)):
        place = scene
        for key in path:
            place = place[key]
        for _ in range(4):
            place[last] = dice.choice([0.6, 0.8, 1, 1.2, 1.4])
            query = {"tier": TIERS[seed], **dice.choice([{}] * 4 + [{"pick": "0.5,0.5"}])}
            record = worker.record(scene, **query)
            held += any("spared_ms" in each for each in record["passes"])
            bare = daemon.render(scene, cold="true", hold="false", **query)
            assert (record["pixels"] == bare).all(), path
    assert held > len(EDITS)
