"""Where paint, slimes, shots, water and moving models meet."""
import math

import numpy as np
import pytest

from .stage import SIDE, Gltf, at, unlit, with_files
from .support import Daemon
from .test_animation import skinned
from .test_paint import coverage, dab, hues, painted, sheet, solid, wet
from .test_slimes import FLOATER, WEIGHTLESS, floating

SNIPER = {"position": [0, 0, 4], "speed": 100, "spread": 0, "visible": False, "splash": False,
          "color": "#0000ff", "fire": [{"end": 0.01}]}
POOL = {"size": 8, "foam": False}


def centre(pixels):
    """Of the paint in `front`, in metres."""
    row, column = np.argwhere(wet(pixels)).mean(axis=0) + 0.5
    return [(column / SIDE - 0.5) * 4, (0.5 - row / SIDE) * 4]


def test_a_shot_recolours_a_slime_and_goes_no_farther(daemon, tier):
    scene = floating(objects=[sheet(position=[0, 0, -3])], slimes=[{**FLOATER, "eyes": False}],
                     guns=[{**SNIPER, "fire": [{"start": 0.5, "end": 0.51}]}])
    before, after = (daemon.record(scene, tier=tier, time=time) for time in (0.4, 1))
    assert np.median(hues(before["pixels"])) == pytest.approx(1 / 3, abs=0.02)
    assert np.median(hues(after["pixels"])) == pytest.approx(2 / 3, abs=0.02)
    assert after["coverage"] == {"sheet": 0}


def test_water_shrinks_a_slime_until_it_pops(daemon):
    hose = {**SNIPER, "kind": "water", "rate": 1, "shot_radius": 0.001, "fire": [{"end": 3.5}]}
    scene = floating(slimes=[{**FLOATER, "pop_after": 4}], guns=[hose])
    whole, half, burst, gone = (wet(daemon.render(scene, time=time)).sum()
                                for time in (0, 1.9, 3.2, 4))
    assert half / whole == pytest.approx(0.7 ** 2, abs=0.06)
    assert burst > 0 and gone == 0


@pytest.mark.parametrize("floats, height", [(True, 0.05), (False, -1.67)])
def test_a_slime_floats_at_the_surface_or_sinks_to_the_bed(daemon, floats, height):
    slime = {"position": [0, 2, 0], "speed": 0, "jump_interval": 0, "stretch": 0, "float": floats}
    scene = painted([solid(position=[0, -3, 0])], water=[POOL], slimes=[slime], time=6)
    top = daemon.record(scene, select="/slimes/0", tier="low")["selection"]["max"][1]
    assert top == pytest.approx(height + 0.5, abs=0.06)


def test_a_shot_ends_at_the_water_and_stains_it(daemon):
    scene = painted([solid(position=[0, -3, 0], scale=[8, 2, 8])], water=[POOL], time=1,
                    camera={"position": [0, 9, 0], "ortho_height": 4},
                    sun={"direction": [0, -1, 0]})
    gun = {**SNIPER, "position": [1, 3, 0], "target": [1, 0, 0], "color": "#ff0000"}
    calm, hit = (daemon.record({**scene, "guns": guns}, tier="low") for guns in ([], [gun]))
    assert hit["coverage"] == {"solid": 0}
    redder = (hit["pixels"] - calm["pixels"]) @ [1, 0, -1, 0][:hit["pixels"].shape[2]] > 40
    assert np.argwhere(redder).mean(axis=0) == pytest.approx([31.5, 47.5], abs=3)


@pytest.mark.parametrize("wash, share", [(True, 0.25), (False, 1)])
def test_water_washes_off_the_paint_that_it_covers_if_asked(daemon, tier, wash, share):
    scene = painted([sheet(position=[0, -1, 0])], dab(radius=9), water=[{**POOL, "wash": wash}])
    assert coverage(daemon, scene, tier=tier, time=0.1)["sheet"] > 0.999
    assert coverage(daemon, scene, tier=tier, time=8)["sheet"] == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize("source", [
    {"strokes": [dab(1, radius=0.3, time=1)]},
    {"guns": [{**SNIPER, "position": [1, 0, 1], "target": [1, 0, 0], "radius": 0.3,
               "fire": [{"start": 0.98, "end": 0.99}]}]}], ids=["stroke", "shot"])
def test_paint_meets_a_skin_in_its_pose_and_stays_on_it(daemon, tier, source):
    """The model moves at 1 m/s, so at rest it is nowhere near."""
    model = {"model": "m.glb", "animation": True, "paintable": True, "material": unlit("#000000")}
    scene = with_files(daemon, {**painted([model], gravity=WEIGHTLESS), **source},
                       {"m.glb": skinned(2).binary()})
    for time in (1.1, 1.5):
        assert centre(daemon.render(scene, tier=tier, time=time)) == pytest.approx([time, 0],
                                                                                   abs=0.06)


def test_paint_stays_in_place_on_a_mesh_that_morphs(daemon, tier):
    """Only the square's right edge moves, at 0.5 m/s, and the paint is 3/4 of the way across."""
    gltf = Gltf()
    gltf.primitive["targets"] = [
        {"POSITION": gltf.add([(0, 0, 0), (1, 0, 0), (1, 0, 0), (0, 0, 0)])}]
    gltf.animate("Widen", 0, "weights", [0, 2], [0, 1])
    model = {"model": "m.glb", "animation": True, "paintable": True, "material": unlit("#000000")}
    scene = with_files(daemon, painted([model], dab(0.875, 0.4, radius=0.25, time=1)),
                       {"m.glb": gltf.binary()})
    for time in (1, 1.9, 1.4):
        assert centre(daemon.render(scene, tier=tier, time=time)) == pytest.approx(
            [0.75 * (2 + time / 2) - 1, 0.4], abs=0.04)


def test_an_objects_stroke_turns_and_scales_with_it_and_touches_no_other(daemon, tier):
    own = [dab(0.2, radius=0.2, brush="splat")]
    plain, turned, small = (
        daemon.record(painted([{**fields, "children": [sheet(strokes=own)]},
                               sheet("other", position=[0, 0, -0.01])]), tier=tier)
        for fields in ({}, {"rotation": [0, 0, 90]}, {"scale": 0.5}))
    assert centre(plain["pixels"]) == pytest.approx([0.8, 0], abs=0.1)
    assert (np.rot90(wet(plain["pixels"])) != wet(turned["pixels"])).sum() <= 4
    assert small["coverage"] == pytest.approx({**plain["coverage"], "other": 0}, rel=0.03)


def test_black_white_and_grey_paint_show_beside_a_hue(daemon, tier):
    colors = {-1.5: "#000000", -0.5: "#808080", 0.5: "#ffffff", 1.5: "#008000"}
    scene = painted([sheet(material=unlit("#ff0000"))],
                    *(dab(x, radius=0.6, color=color) for x, color in colors.items()))
    black, grey, white, green = (at(daemon.render(scene, tier=tier), x, 0) for x in colors)
    assert max(black) <= 2 and min(white) > 240 and green[1] > 240 and green[0] <= 2
    assert grey == pytest.approx((128,) * 3, abs=10)
    scene["paint"]["full_color"] = True
    assert at(daemon.render(scene, tier=tier), 1.5, 0) == pytest.approx((0, 128, 0), abs=10)


def test_each_of_400_boxes_takes_paint_at_the_default_budget(daemon):
    places = [(n % 20 * 2, n // 20 * 2) for n in range(400)]
    scene = painted([{"position": [x, y, 0], "paintable": True} for x, y in places],
                    *(dab(x, y, 0.5, radius=0.4) for x, y in places))
    record = daemon.record(scene, tier="high")
    assert not record["warnings"]
    assert list(record["coverage"].values()) == pytest.approx([math.pi * 0.16 / 6] * 400, rel=0.05)


def test_a_fine_brush_is_round_on_a_floor_of_50_metres(daemon, tier):
    scene = painted([sheet(scale=50)], dab(radius=0.1), dab(20, 20, radius=0.1),
                    camera={"position": [0, 0, 10], "ortho_height": 0.4})
    record = daemon.record(scene, tier=tier)
    metres = np.hypot(*(np.indices((SIDE, SIDE)) + 0.5 - SIDE / 2)) * 0.4 / SIDE
    found = wet(record["pixels"])
    assert found[metres < 0.085].all() and not found[metres > 0.115].any()
    assert record["coverage"]["sheet"] == pytest.approx(2 * math.pi * 0.01 / 2500, rel=0.12)
    assert not record["warnings"]


@pytest.mark.parametrize("through, share", [(False, 0.5), (True, 1)])
def test_a_stroke_spares_what_is_hidden_behind_another_surface(daemon, tier, through, share):
    screen = sheet("screen", position=[-2, 0, 0.2], paintable=False)
    scene = painted([sheet(), screen], dab(radius=1.5, direction=[0, 0, -1], through=through))
    found = coverage(daemon, scene, tier=tier)["sheet"]
    assert found / (math.pi * 1.5 ** 2 / 16) == pytest.approx(share, abs=0.04)


def test_a_stroke_on_the_floor_under_a_table_paints_the_floor(daemon):
    scene = painted([sheet(), solid(position=[0, 0, 0.5], scale=[3, 3, 0.1])], dab())
    assert coverage(daemon, scene) == pytest.approx({"sheet": math.pi / 16, "solid": 0}, rel=0.02)


def test_paint_runs_down_a_wall_and_then_stops(daemon, tier):
    scene = painted([sheet()], dab(0, 1, radius=0.8), paint={"drips": {"length": 3, "width": 0.3}})
    first, later, last, after = (wet(daemon.render(scene, tier=tier, time=time))
                                 for time in (0, 0.6, 2.1, 50))
    tops, bottoms = zip(*(np.nonzero(each.any(axis=1))[0][[0, -1]]
                          for each in (first, later, last)))
    assert len(set(tops)) == 1 and bottoms[0] < bottoms[1] < bottoms[2]
    assert (last == after).all()
    floor = {**scene, "objects": [sheet(rotation=[0, 0, 0], position=[0, 1, 0])]}
    assert coverage(daemon, floor, time=3) == coverage(daemon, floor, time=0)


def test_all_of_it_is_the_same_fresh_played_or_scrubbed(tmp_path):
    model = {"model": "m.glb", "animation": True, "paintable": True, "position": [-1, 0, 1]}
    scene = painted([sheet(scale=50), model], dab(color="#000000"), dab(1, 1, time=1, radius=0.2),
                    paint={"drips": True}, water=[{**POOL, "wash": True, "waves": {"height": 0.1}}],
                    slimes=[{"position": [1, 1, 2], "float": True, "speed": 0}],
                    guns=[{"position": [0, 1, 4], "spread": 15}])
    records = []
    for route in (), (0.9,), (0.3, 0.9, 1, 1.5), (2.5,):
        with Daemon(tmp_path, "--workers", 1) as daemon:
            whole = with_files(daemon, scene, {"m.glb": skinned(2).binary()})
            records.append([daemon.record(whole, tier="low", time=time)
                            for time in (*route, 1.51)][-1])
    fresh, *others = records
    for again in others:
        assert (again["image"], again["coverage"]) == (fresh["image"], fresh["coverage"])
