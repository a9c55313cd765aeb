"""Strokes, paint maps and the slime material, against what can be worked out by hand."""
import colorsys
import math

import numpy as np
import pytest

from .stage import METRES, SIDE, Gltf, at, front, unlit, with_files
from .support import ROOT, Daemon, encode

MATT = {"gloss": 0, "bump": 0, "marbling": 0, "thickness": 0, "saturation": 1, "brightness": 1}
AXES = [list(sign * axis) for axis in np.eye(3) for sign in (1, -1)]


def sheet(name="sheet", **fields):
    """It fills `front`."""
    return {"name": name, "shape": "plane", "rotation": [90, 0, 0], "scale": METRES,
            "material": unlit("#000000"), "paintable": True, **fields}


def solid(**fields):
    return sheet("solid", **{"shape": "box", "rotation": [0, 0, 0], "scale": 2, **fields})


def dab(x=0, y=0, z=0, **fields):
    return {"position": [x, y, z], "radius": 1, "brush": "round", "color": "#00ff00", **fields}


def painted(objects, *strokes, paint=None, **fields):
    """Flat paint, lit from the front, so that it shows its own colour."""
    return front(*objects, strokes=list(strokes), paint={**MATT, **(paint or {})},
                 **{"sun": {"direction": [0, 0, -1], "color": "#ffffff", "shadows": False},
                    **fields})


def wet(pixels):
    return pixels[..., :3].max(axis=2) > 60


def hues(pixels):
    return np.array([colorsys.rgb_to_hsv(*pixel)[0] for pixel in pixels[wet(pixels)][:, :3]])


def radii():
    """Of each pixel of `front` from its centre, in metres."""
    return np.hypot(*(np.indices((SIDE, SIDE)) + 0.5 - SIDE / 2)) * METRES / SIDE


def coverage(daemon, scene, **query):
    return daemon.record(scene, **query)["coverage"]


def test_coverage_is_the_painted_share_of_each_surface(daemon, tier):
    objects = [sheet(), sheet("missed", position=[9, 0, 0]), solid(position=[0, 9, 0]),
               sheet("bare", paintable=False)]
    found = coverage(daemon, painted(objects, dab(), dab(0, 9, 1, radius=0.5)), tier=tier)
    assert found == pytest.approx(
        {"sheet": math.pi / 16, "missed": 0, "solid": math.pi / 4 / 24}, rel=0.02)


def test_the_map_holds_the_mask_in_red_and_the_hue_in_green(daemon, tier):
    texels = daemon.render(painted([sheet()], dab(color="#0000ff")), tier=tier,
                           output="paint:sheet")
    assert at(texels, 0, 0)[:2] == (255, 170)
    assert at(texels, 1.8, 1.8) == (0, 0, 0)


def test_a_stroke_applies_from_its_time_and_a_path_over_its_duration(daemon):
    scene = painted([sheet()], dab(-1.5, time=1, duration=2, radius=0.3,
                                   path=[{"position": [1.5, 0, 0]}]))
    assert not wet(daemon.render(scene, time=0.99)).any()
    for time, reach in ((2, 0.3), (3, 1.8)):
        row = np.nonzero(wet(daemon.render(scene, time=time))[SIDE // 2])[0]
        assert (np.diff(row) == 1).all()
        assert (row[[0, -1]] / SIDE - 0.5) * METRES == pytest.approx([-1.8, reach], abs=0.15)


def test_splats_are_lobed_seeded_and_within_their_radius(daemon):
    first, second = (wet(daemon.render(painted([sheet()], dab(brush="splat", radius=1.8, seed=n))))
                     for n in (1, 2))
    assert (first != second).mean() > 0.05
    assert first[radii() < 0.8].all() and not first[radii() > 1.85].any()
    assert 0.1 < first[abs(radii() - 1.35) < 0.05].mean() < 0.9


@pytest.mark.parametrize("objects", [
    [solid(rotation=[35, 45, 0], position=[0, 0, -1.7])],
    [solid(shape="sphere", scale=3, position=[0, 0, -1.5], rotation=[40, 40, 0])],
    [sheet(f"tile {x} {y}", scale=2, position=[x, y, 0]) for x in (-1, 1) for y in (-1, 1)],
], ids=["corner", "sphere", "neighbours"])
def test_a_splat_crosses_seams_and_objects_with_no_gap(daemon, tier, objects):
    scene = painted(objects, dab(radius=1.5, direction=[0, 0, -1]),
                    camera={"position": [0, 0, 10], "ortho_height": 1})
    assert daemon.render(scene, tier=tier, width=256, height=256)[..., 1].min() > 150


def test_paint_moves_with_its_object_and_lands_where_the_object_was(daemon):
    keyframes = [{"time": 0, "position": [-2, 0, 0]}, {"time": 2, "position": [2, 0, 0]}]
    pixels = daemon.render(painted([sheet(keyframes=keyframes)], dab(time=1, radius=0.4)), time=1.5)
    assert np.argwhere(wet(pixels)).mean(axis=0) == pytest.approx([31.5, 47.5], abs=0.3)


@pytest.mark.parametrize("wall", [
    solid(scale=[4, 4, 0.01]), sheet(material=unlit("#000000", double_sided=True))],
    ids=["box", "sheet"])
@pytest.mark.parametrize("source", [
    {"strokes": [dab(z=0.01)]},
    {"guns": [{"position": [0, 0, 3], "radius": 1, "fire": [{"end": 0.1}], "visible": False}]},
], ids=["stroke", "shot"])
def test_paint_does_not_go_through_a_thin_wall(daemon, tier, wall, source):
    scene = {**painted([wall], time=2), **source}
    behind = {**scene, "camera": {"position": [0, 0, -10], "ortho_height": METRES}}
    assert wet(daemon.render(scene, tier=tier)).mean() > 0.05
    assert not daemon.render(behind, tier=tier)[..., :3].any()


def test_a_shot_spares_what_stands_close_behind_a_wall(daemon):
    scene = painted([solid(scale=[4, 4, 0.05]), sheet(position=[0, 0, -0.2])], time=2,
                    guns=[{"position": [0, 0, 3], "radius": 1, "fire": [{"end": 0.1}]}])
    found = coverage(daemon, scene)
    assert found["solid"] > 0.02 and found["sheet"] == 0


def test_two_reds_never_meet_in_cyan(daemon, tier):
    scene = painted([sheet()], dab(-0.5, color="#ff004d"), dab(0.5, color="#ff4d00"),
                    camera={"position": [-0.5, 0, 10], "target": [-0.5, 0, 0], "ortho_height": 0.2})
    found = (hues(daemon.render(scene, tier=tier)) + 0.5) % 1 - 0.5
    assert (found.min(), found.max()) == pytest.approx((-0.05, 0.05), abs=0.01)


@pytest.mark.parametrize("height", [0.2, 4, 24])
def test_paint_has_no_red_fringe_at_any_zoom(daemon, tier, height):
    scene = painted([sheet()], dab(color="#0080ff"),
                    camera={"position": [1, 0, 10], "target": [1, 0, 0], "ortho_height": height})
    pixels = daemon.render(scene, tier=tier)
    assert wet(pixels).any() and not wet(pixels).all()
    assert pixels[..., 0].max() <= 2


def test_an_edge_stays_crisp_under_a_magnifying_glass(daemon, tier):
    scene = painted([sheet()], dab(),
                    camera={"position": [1, 0, 10], "target": [1, 0, 0], "ortho_height": 0.2})
    row = daemon.render(scene, tier=tier)[SIDE // 2, :, 1]
    assert row[0] > 240 and row[-1] == 0
    assert ((row > 20) & (row < 230)).sum() <= 2


def test_cleaning_never_stalls_and_leaves_the_surface_as_it_was(daemon, tier):
    bricks = [sheet(material={"color": "#c06040", "pattern": {"kind": "bricks"}, "repeat": 3})]
    scene = painted(bricks, dab(), dab(tool="clean", radius=1.8, time=1), paint={"thickness": 1})
    bare, dirty, washed = (daemon.record(scene, tier=tier, time=time) for time in (-1, 0, 1))
    assert abs(dirty["pixels"] - bare["pixels"])[radii() > 1.3].max() <= 1
    assert washed["coverage"] == {"sheet": 0}
    assert abs(washed["pixels"] - bare["pixels"]).max() <= 1
    assert not daemon.render(scene, tier=tier, time=1, output="paint:sheet")[..., 0].any()


def test_later_paint_covers_earlier_whatever_the_order_in_the_file(daemon):
    scene = painted([sheet()], dab(color="#0000ff", time=1, radius=0.5), dab(), time=1)
    pixels = daemon.render(scene)
    assert np.argmax(at(pixels, 0, 0)) == 2 and np.argmax(at(pixels, 0.75, 0)) == 1


def test_the_rim_is_lit_as_a_raised_bead(daemon, tier):
    scene = painted([sheet()], dab(radius=1.5), paint={"thickness": 1},
                    sun={"direction": [-1, 0, -0.6], "shadows": False})
    pixels = daemon.render(scene, tier=tier)
    assert at(pixels, 1.4, 0)[1] > at(pixels, -1.4, 0)[1] + 30


def flooded(daemon, objects, files, **fields):
    scene = painted(objects, *(dab(radius=20, direction=axis) for axis in AXES), **fields)
    return with_files(daemon, scene, files)


def test_triplanar_corners_are_no_brighter_than_faces(daemon, tier):
    scene = flooded(daemon, [solid(shape="sphere", scale=4)],
                    {"dark.png": encode(np.full((4, 4), 50))},
                    paint={"albedo_texture": "dark.png", "marbling": 1}, sun={"intensity": 0},
                    ambient={"color": "#ffffff", "ground_color": "#ffffff"})
    green = daemon.render(scene, tier=tier)[radii() < 1.8, 1]
    assert green.max() < 230 and np.ptp(green) <= 2


@pytest.mark.parametrize("facing", AXES)
def test_a_lump_is_a_lump_on_each_side_of_a_box(daemon, facing):
    """The albedo is the height, so it tells which slopes face the sun."""
    across = np.roll(facing, 1)
    scene = flooded(daemon, [solid(scale=4)], {},
                    camera={"position": list(np.multiply(facing, 9)), "ortho_height": 3,
                            "up": list(np.cross(facing, across))},
                    sun={"direction": list(-across - 0.5 * np.array(facing)), "shadows": False})
    height, light = (daemon.render({**scene, "paint": {**MATT, name: 0.6}})[..., :3].sum(axis=2)
                     for name in ("marbling", "bump"))
    assert np.corrcoef(-np.gradient(height, axis=1).ravel(), light.ravel())[0, 1] > 0.5


def test_the_slime_texture_tiles_in_the_world_and_not_on_the_object(daemon):
    whole, halves = (daemon.render(flooded(daemon, objects, {}, paint={"marbling": 1}))
                     for objects in ([sheet(scale=6)], [sheet(str(x), position=[x, 0, 0])
                                                        for x in (-2, 2)]))
    assert np.ptp(whole[..., 1]) > 30 and abs(whole - halves).max() <= 2


def test_an_artists_normals_and_splat_replace_the_generated_ones(daemon):
    ring = np.where(abs(radii() - 1.5) < 0.35, 255, 0)
    scene = painted([sheet()], dab(brush="splat", radius=2), sun={"direction": [0, -1, -0.5]},
                    paint={"splat_texture": "ring.png", "normal_texture": "tilt.png", "bump": 1})
    up, down = (daemon.render(with_files(daemon, scene, {
        "ring.png": encode(ring), "tilt.png": encode(np.full((4, 4, 3), (128, green, 220)))}))
        for green in (220, 36))
    band = abs(radii() - 1.4) < 0.1
    assert wet(up)[band].all() and not wet(up)[radii() < 0.9].any()
    assert up[band, 1].min() > down[band, 1].max() + 30


@pytest.mark.parametrize("objects, cause", [
    ([sheet(paintable=False)], "/strokes: no object is `paintable`"),
    ([sheet(position=[0, 0, -2])], "/strokes: none has painted yet"),
    ([sheet(scale=50000)], "/objects/0: its paint map has 0.33 texels a metre")])
def test_a_stroke_that_leaves_no_mark_gets_a_warning(daemon, objects, cause):
    warning, = daemon.record(painted(objects, dab()))["warnings"]
    assert warning.startswith(cause)


def test_maps_go_to_objects_that_are_hit_and_stay_within_the_budget(daemon):
    tiles = [sheet(str(n), scale=0.2, position=[n % 16 / 4 - 2, n // 16 / 4 - 1, 0])
             for n in range(150)]
    one = daemon.record(painted(tiles, dab(radius=0.1), paint={"memory_mb": 1}))
    assert not one["warnings"] and sum(share > 0 for share in one["coverage"].values()) == 1
    reply = daemon.post(painted(tiles, dab(radius=9), paint={"memory_mb": 1}))
    assert reply.status == 400 and "150 objects, which need at least 2 MB" in reply.json["detail"]
    every = coverage(daemon, painted(tiles, dab(radius=9), paint={"memory_mb": 2}))
    assert min(every.values()) > 0.99


@pytest.mark.parametrize("uvs", [None, [(0.3, 0.3)] * 4, [(0, 0), (9, 0), (0, 0), (9, 9)]],
                         ids=["missing", "palette", "overlapping"])
def test_a_model_takes_paint_whatever_its_uvs(daemon, uvs):
    gltf = Gltf()
    del gltf.primitive["attributes"]["TEXCOORD_0"]
    if uvs:
        gltf.primitive["attributes"]["TEXCOORD_0"] = gltf.add(uvs)
    model = {"model": "m.glb", "scale": 2, "material": unlit("#000000"), "paintable": True}
    pixels = daemon.render(with_files(daemon, painted([model], dab()), {"m.glb": gltf.binary()}))
    assert wet(pixels)[radii() < 0.93].all() and not wet(pixels)[radii() > 1.07].any()


def check_model(daemon, path):
    model = {"name": "model", "model": "m.glb", "material": unlit("#000000"), "paintable": True}
    bare = with_files(daemon, painted([model], background="#0000ff"), {"m.glb": path.read_bytes()})
    del bare["camera"]
    flood = [dab(radius=900, direction=axis, through=True) for axis in AXES]
    record = daemon.record({**bare, "strokes": flood}, tier="low")
    assert record["coverage"]["model"] > 0.999, path.name
    assert record["pixels"][..., :3].max(axis=2).min() > 60, path.name
    top = coverage(daemon, {**bare, "strokes": [dab(radius=900, direction=[0, -1, 0])]}, tier="low")
    assert 0.1 < top["model"] < 0.99, path.name


def test_the_gallerys_models_take_paint_all_over(daemon):
    for path in (ROOT / "scenes/models").glob("*.glb"):
        check_model(daemon, path)


def test_game_models_take_paint_all_over(daemon, corpus):
    paths = list((corpus / "stylised").glob("*.glb"))
    assert len(paths) == 10
    for path in paths:
        check_model(daemon, path)


def test_the_low_tier_paints_the_same_on_a_true_gles_2(daemon, tmp_path):
    scene = painted([sheet()], dab(), dab(0.5, color="#ff00ff"), dab(-0.8, tool="clean"), time=1,
                    slimes=[{"position": [1, 2, 1], "time": 0.8}],
                    guns=[{"position": [-1, -1, 2], "kind": kind} for kind in ("paint", "water")])
    with Daemon(tmp_path, env={"MESA_GLES_VERSION_OVERRIDE": "2.0"}) as old:
        record = old.record(scene, tier="low")
    assert "OpenGL ES 2.0" in record["device"]["version"]
    assert abs(record["pixels"] - daemon.render(scene, tier="low")).max() <= 1


def test_a_model_of_more_patches_than_its_map_holds_still_takes_paint(daemon):
    corners = np.mgrid[-2:2:0.1, -2:2:0.1, 0:1].reshape(3, -1, 1).T.reshape(-1, 1, 3)
    points = (corners + [(0, 0, 0), (0.09, 0, 0), (0, 0.09, 0)]).reshape(-1, 3)
    gltf = Gltf()
    gltf.primitive.update(attributes={"POSITION": gltf.add(points)},
                          indices=gltf.add(range(len(points)), "<u4"))
    scene = painted([{"name": "confetti", "model": "m.glb", "paintable": True}], dab(radius=9))
    record = daemon.record(with_files(daemon, scene, {"m.glb": gltf.binary()}), tier="low")
    assert record["coverage"]["confetti"] == pytest.approx(1, abs=1e-3)
    assert "no room for 290 small patches" in record["warnings"][-1]


@pytest.mark.parametrize("tier", ["low", "high"])
def test_drawing_bare_parts_apart_gives_the_same_picture(daemon, tier):
    """The wider picture has just enough pixels for that. Edges' samples may move."""
    things = [{"shape": "plane", "scale": 12, "rotation": [0, 20, 0]},
              {"position": [-2, 1, 0], "scale": [3, 2, 1]},
              {"shape": "sphere", "position": [2, 1, 0], "scale": 2.5}]
    scene = {"background": "#000000", "camera": {"position": [0, 5, 4], "fov": 30},
             "objects": [{**thing, "paintable": True} for thing in things],
             "strokes": [{"position": [x, y, z], "radius": radius} for x, y, z, radius in [
                 (0, 0, 1, 0.8), (-2, 1, 0.5, 0.3), (1.3, 1.9, 0.5, 0.4), (0, 0, -2, 0.12)]]}
    parted, whole = (daemon.record(scene, tier=tier, width=width, height=256)
                     for width in (512, 504))
    assert [each["draws"] for record in (parted, whole) for each in record["passes"]
            if each["name"] == "opaque"] == [6, 3]
    assert all(share > 0 for share in whole["coverage"].values())
    assert (abs(parted["pixels"][:, 4:-4] - whole["pixels"]).max(axis=2) > 32).sum() < 10


@pytest.mark.parametrize("height, color", [(5, 255), (-5, 0)], ids=["above", "below"])
def test_the_parts_of_a_floor_leave_no_crack_and_show_no_back(daemon, height, color):
    floor = {"shape": "plane", "scale": 40, "rotation": [0, 20, 0], "paintable": True,
             "material": {"shading": "unlit"}}
    spots = np.random.default_rng(1).uniform(-6, 6, (12, 2))
    scene = {"size": [1280, 720], "background": "#000000", "objects": [floor],
             "camera": {"position": [0, height, 2], "fov": 70},
             "paint": {"thickness": 0, "gloss": 0, "bump": 0, "marbling": 0},
             "strokes": [{"position": [x, 0, z], "direction": [0, -1, 0], "radius": 0.3,
                          "color": "#ff0000"} for x, z in spots]}
    pixels = daemon.render(scene)
    assert (pixels[..., 1] < 100).any()
    assert abs(pixels[..., 0] - color).max() < 40
