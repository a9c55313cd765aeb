"""Slimes and guns as they are drawn, and the determinism of their simulation."""
import json
import subprocess

import numpy as np
import pytest

from .stage import SIDE, at, front, with_files
from .support import BUILD, ROOT, TIERS, Daemon, encode
from .test_paint import coverage, dab, hues, painted, radii, sheet, wet

WEIGHTLESS = 0.01
FLOATER = {"position": [0, 0, 0], "radius": 1.5, "speed": 0, "heading": 0, "turn_interval": 0,
           "color": "#00ff00"}
HOSE = {"kind": "water", "position": [-3, 0, 0], "target": [3, 0, 0], "shot_radius": 0.4,
        "visible": False, "stream": {"waves": 0}}
PLAYGROUND = {
    "size": [96, 64], "paint": {"resolution": 16}, "camera": {"position": [0, 6, 9]},
    "objects": [{"shape": "terrain", "scale": [9, 2, 9], "paintable": True},
                {"shape": "rock", "position": [1, 1, 1], "paintable": True, "bob": True}],
    "strokes": [{"time": 2, "position": [0, 1, 0], "radius": 2, "tool": "clean"}],
    "slimes": [{"position": [x, 2, 0], "roam": 2} for x in (-2, 0, 2)],
    "guns": [{"position": [3, 3, 3]}, {"kind": "water", "position": [-3, 3, 3], "rate": 10}],
}


def floating(**fields):
    return {**painted([], gravity=WEIGHTLESS), **fields}


def test_a_slime_has_its_hue_and_thins_towards_its_edge(daemon, tier):
    pixels = daemon.render(floating(slimes=[{**FLOATER, "eyes": False}], background="#00000000",
                                    ambient={"color": "#999999", "ground_color": "#999999"}),
                           tier=tier)
    assert hues(pixels) == pytest.approx(1 / 3, abs=0.01)
    assert pixels[radii() < 0.3, 3].min() == 255
    assert 150 < np.median(pixels[abs(radii() - 1.38) < 0.04, 3]) < 235


def test_eyes_glow_in_the_dark(daemon, tier):
    scene = floating(slimes=[{**FLOATER, "eyes": {"color": "#ff00ff", "size": 0.4}}],
                     sun={"intensity": 0}, ambient={"intensity": 0})
    rows, columns = np.nonzero(daemon.render(scene, tier=tier)[..., 2] == 255)
    assert (columns < SIDE / 2).any() and (columns > SIDE / 2).any() and rows.mean() < SIDE / 2


def test_the_slime_texture_runs_down_a_slime(daemon):
    stripe = np.where(np.indices((64, 64))[0] // 4 == 6, 0, 128)
    scene = with_files(daemon, floating(slimes=[{**FLOATER, "eyes": False, "flow": 0.1}]),
                       {"stripe.png": encode(stripe)})
    scene["paint"].update(albedo_texture="stripe.png", marbling=1)
    rows = [np.argmin(daemon.render(scene, time=time)[14:50, SIDE // 2, 1]) for time in (0, 1, 2)]
    assert rows[0] + 3 < rows[1] < rows[2] - 3


def test_a_slime_lands_on_a_model_spreads_over_it_and_paints_it(daemon):
    boat = {"name": "boat", "model": "boat.glb", "paintable": True}
    scene = with_files(daemon, front(boat, time=3), {
        "boat.glb": (ROOT / "scenes/models/boat.glb").read_bytes()})
    slime = {"position": [0, 1.5, -0.6], "radius": 0.3, "speed": 0, "jump_interval": 0}
    round_one, spread = (daemon.record({**scene, "slimes": [{**slime, "stretch": stretch}]})
                         for stretch in (0, 1))
    assert spread["coverage"]["boat"] > 0
    assert (spread["pixels"] != round_one["pixels"]).any(axis=2).sum() > 5


def test_a_paint_gun_paints_and_a_water_gun_cleans_where_they_aim(daemon, tier):
    gun = {"position": [0, 0, 4], "target": [1, 1, 0], "color": "#0000ff", "visible": False,
           "fire": [{"end": 0.5}]}
    scene = painted([sheet()], dab(radius=9), time=2,
                    guns=[gun, {**gun, "kind": "water", "target": [-1, -1, 0]}])
    pixels = daemon.render(scene, tier=tier)
    assert at(pixels, -1, -1) == (0, 0, 0)
    assert np.argmax(at(pixels, 1, 1)) == 2 and np.argmax(at(pixels, 1, -1)) == 1


@pytest.mark.parametrize("kind, color", [("paint", (0, 0, 1)), ("water", (1, 1, 1))])
def test_splashes_have_the_shots_colour_and_erode_to_nothing(daemon, tier, kind, color):
    gun = {"kind": kind, "position": [0, 0, 1], "speed": 100, "color": "#0000ff", "radius": 1.2,
           "visible": False, "fire": [{"end": 0.01}], "splash": {"duration": 1}}
    scene = painted([sheet(paintable=False)], guns=[gun], gravity=WEIGHTLESS)
    young, old, last = (daemon.render(scene, tier=tier, time=time) for time in (0.2, 0.6, 1.0))
    assert np.median(young[wet(young)][:, :3], axis=0) / 255 == pytest.approx(color, abs=0.15)
    assert wet(young).sum() > 2 * wet(old).sum() > 0
    assert not last[..., :3].any()


def test_the_streams_caustics_are_two_layers_that_an_artist_can_replace(daemon):
    """With bands for caustics, one layer alone would repeat after it has moved one tile."""
    bands = np.where(np.indices((64, 64))[0] % 32 < 6, 255, 0)
    scene = floating(guns=[HOSE])
    scene["paint"].update(caustic_texture="c.png", normal_texture="flat.png")
    flat = encode(np.full((4, 4, 3), (128, 128, 255)))

    def middle(caustics, time, normals=flat):
        files = {"c.png": encode(caustics), "flat.png": normals}
        return daemon.render(with_files(daemon, scene, files), time=time)[SIDE // 2, :, 0]

    assert middle(bands * 0, 2).max() < 100 and middle(bands * 0 + 255, 2).min() > 200
    assert abs(middle(bands, 2) - middle(bands, 2.5)).max() > 40
    assert abs(middle(bands, 2) - middle(bands, 7)).max() <= 2
    warped = middle(bands, 2, encode(np.full((4, 4, 3), (128, 255, 128))))
    assert abs(middle(bands, 2) - warped).max() > 40


def test_animation_is_as_smooth_after_ten_minutes_in_mediump(daemon):
    scene = floating(guns=[{**HOSE, "rate": 1}])
    early, late = ([daemon.render(scene, tier="low", time=start + step / 60) for step in range(3)]
                   for start in (50, 550))
    assert all((a != b).any() for a, b in zip(late, late[1:]))
    assert abs(np.array(early) - late).mean() < 0.1


@pytest.fixture(scope="module", name="fresh_frames")
def render_fresh_frames(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("fresh")) as other:
        return {tier: other.record(PLAYGROUND, tier=tier, time=3.21) for tier in TIERS}


def test_a_frame_is_the_same_fresh_played_or_scrubbed(daemon, fresh_frames, tier):
    fresh = fresh_frames[tier]
    assert all(fresh["coverage"].values())
    for route in ((0.5, 1, 1.99, 2, 3.2), (5,), (0, 4, 1)):
        for time in route:
            daemon.render(PLAYGROUND, tier=tier, time=time)
        again = daemon.record(PLAYGROUND, tier=tier, time=3.21)
        assert (again["image"], again["coverage"]) == (fresh["image"], fresh["coverage"])


def test_playing_forward_draws_only_the_new_paint(daemon):
    scene = {**PLAYGROUND, "seed": 2}
    leap, step, repeat = (next(row for row in daemon.record(scene, tier="low", time=time)["passes"]
                               if row["name"] == "paint") for time in (10, 10.2, 10.2))
    assert 0 < step["triangles"] < leap["triangles"] / 20
    assert repeat["cached"] and not repeat["triangles"]


EDITS = {
    "": {"seed": 9, "gravity": 5},
    "paint": {"saturation": 0.5, "brightness": 0.5, "thickness": 3, "gloss": 0, "bump": 3,
              "marbling": 1, "scale": 1},
    "objects/0": {"position": [0, -0.3, 0], "paintable": False, "bob": {"height": 0.3}},
    "strokes/0": {"time": 9, "tool": "clean", "position": [2, 0, 0], "duration": 9, "spacing": 2,
                  "radius": 0.4, "color": "#00ff00", "direction": [0, 1, 0], "brush": "round",
                  "seed": 5, "path": [{"position": [0, 0, 2], "radius": 0.3}]},
    "slimes/0": {"time": 0.5, "position": [0, 2, 0], "radius": 0.4, "color": "#ffff00", "seed": 5,
                 "heading": 45, "speed": 0.3, "turn_interval": 0.3, "jump_interval": 0,
                 "jump_height": 0.1, "roam": 0.1, "trail": 0, "stretch": 2, "reach": 2,
                 "edge_opacity": 0, "flow": 0.3, "eyes": False},
    "guns/0": {"kind": "water", "position": [2, 2, 2], "target": [-1, 0, 0], "rate": 3, "speed": 6,
               "spread": 20, "radius": 0.9, "shot_radius": 0.2, "color": "#00ffff", "seed": 5,
               "visible": False, "splash": False, "fire": [{"end": 1}],
               "keyframes": [{"target": [1, 0, -1]}]},
}


@pytest.mark.parametrize("place", EDITS)
def test_no_cache_hides_an_edit(daemon, place):
    text = json.dumps({
        "size": [64, 64], "time": 2, "camera": {"position": [0, 5, 6]}, "paint": {},
        "objects": [{"shape": "plane", "scale": 8, "paintable": True}],
        "strokes": [{"position": [-2, 0, -2], "radius": 1, "path": [{"position": [1, 0, -2]}]}],
        "slimes": [{"radius": 0.8, "heading": 0, "speed": 0.6, "jump_interval": 0.6,
                    "turn_interval": 0, "position": [-1, 0.8, -1]}],
        "guns": [{"position": [1.5, 2, 1], "target": [1.5, 0, 0]}]})
    before = daemon.render(json.loads(text), tier="low")
    for name, value in EDITS[place].items():
        owner = scene = json.loads(text)
        for step in filter(None, place.split("/")):
            owner = owner[int(step) if step.isdigit() else step]
        owner[name] = value
        assert (daemon.render(scene, tier="low") != before).any(), name


def test_time_past_the_limit_is_refused_only_where_there_is_a_simulation(daemon):
    reply = daemon.post(PLAYGROUND, time=600.5)
    assert reply.status == 400 and "600 seconds" in reply.json["detail"]
    assert coverage(daemon, painted([sheet()], dab(time=9000)), time=9000)["sheet"] > 0


def test_gcc_and_clang_simulate_the_same_bits(tmp_path):
    """Each builds all that a step runs through. The rest comes from the library."""
    flags, libraries = (subprocess.check_output(["make", "-s", goal], cwd=ROOT, text=True).split()
                        for goal in ("print-flags", "print-libraries"))
    sources = [*(f"renderer/world/{name}.c" for name in ("motion", "query", "tree", "triangle",
                                                         "world")),
               *(f"renderer/effects/paint/{name}.c" for name in ("dab", "gun", "simulation",
                                                                 "slime"))]
    traces = []
    for compiler in ("gcc", "clang"):
        subprocess.run([compiler, *flags, "-O2", "tests/e2e/trace.c", "tests/unit/support.c",
                        *sources, BUILD / "libtidepool.a", *libraries, "-lcmocka",
                        "-o", tmp_path / compiler],
                       cwd=ROOT, check=True)
        traces.append(subprocess.check_output([tmp_path / compiler, json.dumps(PLAYGROUND)]))
    assert traces[0] == traces[1] and len(set(traces[0].split())) == 61
