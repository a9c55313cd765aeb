"""Work that a frame leaves out, against the same frame drawn in full."""
import math

import numpy as np
import pytest

from .cost import named, sheet
from .pool import bed, pool, solid
from .spatial import material
from .stage import front
from .support import Daemon

SWAYING = material("void vertex() { VERTEX.x += 0.3 * sin(TIME); }")
YARD = {"size": [96, 64], "camera": {"position": [3, 5, 6]},
        "lights": [{"type": "spot", "position": [0, 5, 0], "direction": [0, -1, 0], "angle": 50}],
        "objects": [{"shape": "plane", "position": [0, -1, 0], "scale": 12},
                    {"name": "roof", "position": [0, 1.5, 0]},
                    {"name": "buoy", "bob": {"height": 0.4}, "scale": 0.3}]}


@pytest.mark.parametrize("tier", ["mid", "high"])
@pytest.mark.parametrize("mover", [
    {"position": [2, 0, 0], "material": SWAYING},
    {"scale": 0.3, "keyframes": [{"position": [-1, 0, 1]}, {"time": 2, "position": [1, 0, 1]}]}])
def test_shadow_maps_redraw_only_what_moves_and_give_the_picture_of_one_drawing(
        tmp_path, daemon, tier, mover):
    posts = [{"position": [x, 0, z], "scale": [0.2, 4, 0.2]} for x in (-4, 4) for z in (-4, 4)]
    with Daemon(tmp_path, "--workers", 1) as worker:
        for roof in 1.5, 1.2:
            floor, _, buoy = YARD["objects"]
            scene = {**YARD, "objects": [floor, {"position": [0, roof, 0]}, buoy, mover, *posts]}
            for time in 0, 1, 1.01, 2:
                pixels = worker.render(scene, tier=tier, time=time)
                whole = daemon.record(scene, tier=tier, time=time, digests="true", cold="true")
                assert (pixels == whole["pixels"]).all()
        assert named(whole["passes"])["shadow"]["draws"] == 8
        assert named(worker.record(scene, tier=tier, warmup=1)["passes"])["shadow"]["draws"] == 2


def test_what_moves_in_a_still_shadow_has_no_fragments_in_the_map(daemon):
    scene = {**YARD, "lights": [], "sun": {"direction": [0, -1, 0]}}
    shadow = named(sheet(daemon, scene, tier="mid")["passes"])["shadow"]
    assert (shadow["draws"], shadow["fragments"]) == (1, 0)
    assert shadow["loaded_bytes"] == shadow["stored_bytes"] == 4 * 1024 * 1024


@pytest.mark.parametrize("sun", [[-3, -6, -4], [1, -0.7, 0.2], [0, -1, 0]])
@pytest.mark.parametrize("eye", [[3, 5, 6], [-7, 1, 2]])
def test_a_floor_that_looks_up_shadows_only_near_their_casters_loses_none(daemon, sun, eye):
    """With a spot's shadows, though it lights nothing, the floor is drawn whole."""
    def record(lights):
        scene = {**YARD, "size": [512, 256], "lights": lights, "sun": {"direction": sun},
                 "camera": {"position": eye}}
        return daemon.record(scene, tier="high", warmup=1)

    far_spot = {"type": "spot", "position": [0, 90, 0], "direction": [0, 1, 0]}
    parted, whole = record([]), record([far_spot])
    assert named(parted["passes"])["opaque"]["draws"] > named(whole["passes"])["opaque"]["draws"]
    assert np.abs(parted["pixels"] - whole["pixels"]).max() <= 1


@pytest.mark.parametrize("lens", [{"fov": 50}, {"fov": 50, "up": [0.4, 1, 0]},
                                  {"fov": 50, "far": 14}, {"ortho_height": 9}])
@pytest.mark.parametrize("size", [12, 2000])
def test_the_sky_is_left_out_only_where_water_hides_it(daemon, lens, size):
    for turn in range(4):
        camera = {"position": [9 * math.sin(turn), 1 + 2 * turn, 9 * math.cos(turn)],
                  "target": [0, 0, 0], **lens}
        scene = pool(solid(), camera=camera, size=size, visibility=2, waves={"height": 0.3})
        scene.update(size=[96, 64], background="#ff0000",
                     sky={"zenith": "#008080", "horizon": "#008080"})
        assert daemon.render(scene, tier="high")[..., 0].max() < 128


def test_no_sky_is_drawn_behind_a_sea_that_fills_the_view(daemon):
    def fragments(visibility):
        scene = {**pool(size=100, visibility=visibility), "sky": True}
        return named(sheet(daemon, scene, tier="low")["passes"])["sky"]["fragments"]

    assert (fragments(0), fragments(2)) == (256 * 256, 0)


def test_refraction_copies_only_what_the_picture_s_own_depth_leaves_in_sight(daemon):
    scene = pool(bed(1), solid(scale=4), size=100, refraction=True)
    passes = named(sheet(daemon, scene, tier="low")["passes"])
    assert "depth" not in passes
    assert passes["backdrop"]["fragments"] == 256 * 256 * 3 // 4


def test_refraction_takes_nothing_from_an_effect_s_items_in_the_foreground(daemon, tier):
    def red(refraction):
        scene = pool(bed(2), deep_color="#0000ff40", refraction=refraction)
        scene["guns"] = [{"position": [0, 3, -1], "target": [0, 3, -9], "shot_radius": 0.25,
                          "fire": [{"start": 9}]}]
        return daemon.render(scene, tier=tier)[..., 0]

    straight = red(False)
    assert (straight > 100).sum() > 200
    assert np.abs(red({"strength": 0.4}) - straight).max() <= 2


NAMES = [f"v{i}" for i in range(30)]
SHADERS = {
    "more than can be relayed":
        "".join(f"uniform vec4 {name} = vec4({i / 900:.5f});\n" for i, name in enumerate(NAMES)) +
        f"void mainImage(out vec4 c, vec2 p) {{ c = {' + '.join(NAMES)}; }}",
    "named as a component":
        "uniform float x = 0.25; uniform float y = 0.5;\n"
        "void mainImage(out vec4 c, vec2 p) { c = vec4(x, y, p.x / iResolution.x, 1.0); }",
    "shadowed":
        "uniform float gain = 0.25;\nfloat twice(float gain) { return 2.0 * gain; }\n"
        "void mainImage(out vec4 c, vec2 p) {\n"
        "    c = vec4(gain, twice(0.4), iChannelResolution[0].x / 512.0, 1.0); }",
}


def test_uniforms_give_the_same_pixels_on_a_device_that_relays_none(daemon, tmp_path):
    with Daemon(tmp_path, "--workers", 1, env={"MESA_GLES_VERSION_OVERRIDE": "3.0"}) as plain:
        for name, source in SHADERS.items():
            for tier in "low", "mid":
                ours, theirs = (each.render(front(post=[{"source": source}]), tier=tier,
                                            device="llvmpipe") for each in (daemon, plain))
                assert ours[..., 0].min() > 60 and (ours == theirs).all(), name
