"""Facts about shapes, groups, keyframes, cameras and materials, read from the pixels."""
import math

import numpy as np
import pytest
from pytest import approx

from .stage import (BLACK, BLUE, GREEN, QUADRANTS, RED, WHITE, area, at, extent, front, unlit,
                    with_files)
from .support import encode

PIXEL = 0.07  # metres, and a little over


@pytest.mark.parametrize("fields, share", [
    ({"shape": "box"}, 1), ({"shape": "sphere"}, math.pi / 4), ({"shape": "cone"}, 0.5),
    ({"shape": "cylinder", "taper": 0.5}, 0.75), ({"shape": "capsule"}, 0.5 + math.pi / 8),
    ({"shape": "plane", "rotation": [90, 0, 0]}, 1),
    ({"shape": "plane", "rotation": [-90, 0, 0]}, 0),
    ({"shape": "torus", "rotation": [90, 0, 0]}, 3 * math.pi / 16),
    ({"shape": "box", "scale": [-3, 3, 3]}, 1)])
def test_a_shape_covers_its_share_of_the_unit_square(daemon, fields, share):
    pixels = daemon.render(front({"scale": 3, "material": unlit(), **fields}))
    assert area(pixels) / 9 == approx(share, abs=0.015)


@pytest.mark.parametrize("shape", ["rock", "terrain"])
def test_a_seed_picks_the_form(daemon, shape):
    def picture(scene_seed, **fields):
        return daemon.render(front({"shape": shape, "scale": 3, **fields}, seed=scene_seed))

    assert not np.array_equal(picture(1), picture(2))
    assert np.array_equal(picture(1, seed=7), picture(2, seed=7))


def test_a_terrain_is_coloured_by_height(daemon, tier):
    colors = [{"color": "#ff0000"}, {"height": 0.75, "color": "#0000ff"}]
    pixels = daemon.render(front({"shape": "terrain", "scale": 4, "material": unlit(),
                                  "terrain": {"roughness": 0, "colors": colors}}), tier=tier)
    assert [at(pixels, 0, y) for y in (-1.5, 0.8, 1.2)] == [RED, RED, BLUE]


def test_a_group_turns_and_scales_its_children(daemon):
    child = {"position": [0.5, 0, 0], "scale": [0.5, 0.25, 1], "material": unlit()}
    pixels = daemon.render(front({"position": [-1, 0, 0], "rotation": [0, 0, 90], "scale": 2,
                                  "children": [child]}))
    assert extent(pixels) == approx([-1.25, 0.5, -0.75, 1.5], abs=PIXEL)


@pytest.mark.parametrize("time, x", [(-1, -1), (0.5, -0.5), (9, 1)])
def test_keyframes_move_objects_and_the_camera_alike(daemon, time, x):
    keyframes = [{"time": 0, "position": [-1, 0, 0]}, {"time": 2, "position": [1, 0, 0]}]
    moved = daemon.render(front({"material": unlit(), "keyframes": keyframes}), time=time)
    camera = {"ortho_height": 4, "keyframes": [
        {"time": t, "position": [side, 0, 10], "target": [side, 0, 0]}
        for t, side in ((0, 1), (2, -1))]}
    panned = daemon.render(front({"material": unlit()}, camera=camera), time=time)
    assert extent(moved) == extent(panned) == approx([x - 0.5, -0.5, x + 0.5, 0.5], abs=PIXEL)


def test_a_bob_rises_by_its_height_and_repeats_after_a_day(daemon):
    scene = front({"material": unlit(), "bob": {"height": 1, "tilt": 0, "period": 4}})
    rises = [extent(daemon.render(scene, time=time))[3] - 0.5 for time in (0, 1, 86400)]
    assert math.hypot(*rises[:2]) == approx(1, abs=PIXEL)
    assert rises[2] == rises[0]


def test_the_field_of_view_is_vertical(daemon):
    scene = front({"scale": [1, 1, 0.001], "material": unlit()}, size=[200, 100],
                  camera={"position": [0, 0, 2], "fov": 90})
    assert daemon.render(scene)[..., 0].sum() / 255 == approx(25 * 25, rel=0.03)


@pytest.mark.parametrize("scale, place", [(0.001, 0), (1, 0), (5000, 0), (2, 3000)])
def test_with_no_camera_an_object_of_any_size_fills_the_frame(daemon, scale, place):
    scene = front({"scale": scale, "position": [place] * 3, "material": unlit()}, camera={})
    assert 1.4 < np.abs(extent(daemon.render(scene))).max() < 2


def test_near_and_far_cut_the_scene(daemon):
    boxes = [{"position": [x, 0, 4 * x], "material": unlit()} for x in (-1, 0, 1)]
    scene = front(*boxes)
    scene["camera"].update(near=8, far=12)
    assert extent(daemon.render(scene)) == approx([-0.5, -0.5, 0.5, 0.5], abs=PIXEL)


@pytest.mark.parametrize("fields, corners", [
    ({}, [RED, GREEN, BLUE, WHITE]),
    ({"offset": [0.5, 0]}, [GREEN, RED, WHITE, BLUE]),
    ({"offset": [1, 0], "wrap": "clamp"}, [GREEN, GREEN, WHITE, WHITE]),
    ({"offset": [0, 1], "wrap": "mirror"}, [BLUE, WHITE, RED, GREEN]),
    ({"repeat": 0.5}, [RED] * 4),
    ({"color": "#ff0000"}, [RED, BLACK, BLACK, RED])])
def test_a_texture_stands_upright_and_follows_its_settings(daemon, tier, fields, corners):
    scene = front({"scale": 4, "material": unlit(texture="art/q.png", **fields)})
    pixels = daemon.render(with_files(daemon, scene, {"art/q.png": QUADRANTS}), tier=tier)
    assert [at(pixels, x, y) for y in (1, -1) for x in (-1, 1)] == corners


@pytest.mark.parametrize("kind, corners", [("checker", [RED, BLUE, BLUE, RED]),
                                           ("stripes", [RED, BLUE, RED, BLUE]),
                                           ("bands", [RED, RED, BLUE, BLUE])])
def test_a_pattern_has_the_two_colours(daemon, kind, corners):
    material = unlit("#ff0000", pattern={"kind": kind, "color": "#0000ff"})
    pixels = daemon.render(front({"scale": 4, "material": material}))
    assert [at(pixels, x, y) for y in (1, -1) for x in (-1, 1)] == corners


@pytest.mark.parametrize("mode, greys", [("auto", [64, 192]), ("opaque", [255, 255]),
                                         ("mask", [0, 255])])
def test_alpha_blends_or_cuts_by_its_mode(daemon, tier, mode, greys):
    picture = encode(np.kron([[(*WHITE, 64), (*WHITE, 192)]], np.ones((8, 8, 1))))
    scene = front({"scale": 4, "material": unlit(texture="a.png", alpha_mode=mode)})
    pixels = daemon.render(with_files(daemon, scene, {"a.png": picture}), tier=tier)
    assert [at(pixels, x, 0)[0] for x in (-1, 1)] == approx(greys, abs=1)


def test_emission_shows_in_the_dark(daemon):
    scene = front({"material": {"emission": "#204060"}}, sun={"intensity": 0},
                  ambient={"intensity": 0})
    assert at(daemon.render(scene), 0, 0) == approx((0x20, 0x40, 0x60), abs=1)


def test_a_double_sided_plane_shows_its_back(daemon):
    plane = {"shape": "plane", "rotation": [-90, 0, 0], "material": unlit(double_sided=True)}
    assert at(daemon.render(front(plane)), 0, 0) == WHITE
