"""Models in motion, with their nodes and cameras, against places worked out by hand."""
import json

import numpy as np
import pytest
from pytest import approx

from .stage import BLACK, WHITE, Gltf, at, extent, showing
from .support import tidepool


def small():
    """A square of 1 m."""
    gltf = Gltf()
    gltf.primitive["attributes"]["POSITION"] = gltf.add(
        [(-.5, -.5, 0), (.5, -.5, 0), (.5, .5, 0), (-.5, .5, 0)])
    return gltf


def sliding(interpolation="LINEAR", values=((-1, 0, 0), (1, 0, 0))):
    return small().animate("Slide", 0, "translation", [0, 2], values, interpolation)


def scene_of(daemon, gltf, **fields):
    return showing(daemon, {"a.glb": gltf.binary()}, fields)


def middle(pixels):
    left, bottom, right, top = extent(pixels)
    return [(left + right) / 2, (bottom + top) / 2]


@pytest.mark.parametrize("animation, time, x", [
    (False, 0.5, 0), (True, 0.5, -0.5), ("Slide", 1.5, 0.5), ("clip-0", 2.5, -0.5),
    ({"loop": False}, 9, 1), ({"speed": 3}, 0.5, 0.5), ({"speed": -1}, 0.5, 0.5),
    ({"start": 3}, 1.5, -1), ({"start": 3}, 3.5, -0.5), ({"offset": 1.5, "speed": 0}, 7, 0.5),
    (True, 86400.5, -0.5)])
def test_a_clip_plays_as_the_scene_says(daemon, animation, time, x):
    assert middle(daemon.render(scene_of(daemon, sliding(), animation=animation),
                                time=time)) == [x, 0]


@pytest.mark.parametrize("interpolation, values, x", [
    ("STEP", [(-1, 0, 0), (1, 0, 0)], -1),
    ("CUBICSPLINE", [(9, 0, 0), (0, 0, 0), (3, 0, 0), (-1, 0, 0), (0, 0, 0), (9, 0, 0)], 1)])
def test_keys_are_interpolated_as_the_file_says(daemon, interpolation, values, x):
    scene = scene_of(daemon, sliding(interpolation, values), animation=True)
    assert middle(daemon.render(scene, time=1)) == [x, 0]


def test_a_turn_takes_the_shorter_arc_at_a_steady_rate(daemon):
    gltf = small()
    gltf.json["nodes"] = [{"children": [1]}, {"mesh": 0, "translation": [1, 0, 0]}]
    half = np.radians(160 / 2)
    gltf.animate("Turn", 0, "rotation", [0, 16], [(0, 0, 0, 1),
                                                  (0, 0, -np.sin(half), -np.cos(half))])
    assert extent(daemon.render(scene_of(daemon, gltf, animation=True),
                                time=9)) == [-.5, .5, .5, 1.5]


def test_morph_targets_have_default_weights_and_animated_ones(daemon):
    gltf = small()
    gltf.primitive["targets"] = [{"POSITION": gltf.add([step] * 4)}
                                 for step in ((2, 0, 0), (0, 2, 0))]
    gltf.json["meshes"][0]["weights"] = [-0.5, 0]
    gltf.animate("Morph", 0, "weights", [0, 2], [0, 0, 0.5, 1])
    assert middle(daemon.render(scene_of(daemon, gltf))) == [-1, 0]
    assert middle(daemon.render(scene_of(daemon, gltf, animation=True), time=1)) == [0.5, 1]


def test_a_model_with_no_clips_stays_at_rest_with_a_warning(daemon):
    record = daemon.record(scene_of(daemon, small(), animation=True))
    assert middle(record["pixels"]) == [0, 0] and "no clips" in record["warnings"][0]


def test_two_clips_blend(daemon):
    gltf = sliding().animate("Rise", 0, "translation", [0], [(0, 4, 0)])
    animation = {"loop": False, "blend": {"clip": "Rise", "weight": 0.25}}
    assert middle(daemon.render(scene_of(daemon, gltf, animation=animation), time=2)) == [0.75, 1]


def skinned(joints=600):
    """Half of its weight is on the last joint, in a second set, and the joints share one name."""
    gltf = small()
    for number, joint in enumerate((0, joints - 1)):
        gltf.primitive["attributes"].update({
            f"JOINTS_{number}": gltf.add([(joint, 0, 0, 0)] * 4, "<u2"),
            f"WEIGHTS_{number}": gltf.add([(0.5, 0, 0, 0)] * 4)})
    gltf.json.update(nodes=[{"mesh": 0, "skin": 0}, *[{"name": "joint"}] * joints],
                     skins=[{"joints": list(range(1, joints + 1))}],
                     scenes=[{"nodes": list(range(joints + 1))}])
    return gltf.animate("Reach", joints, "translation", [0, 2], [(0, 0, 0), (4, 0, 0)])


def test_a_skin_of_many_joints_moves_on_every_tier_and_is_picked_where_it_is(daemon, tier):
    record = daemon.record(scene_of(daemon, skinned(), animation=True), time=1, tier=tier,
                           pick="0.75,0.5,0.5,0.5")
    assert middle(record["pixels"]) == [1, 0]
    assert [bool(pick) for pick in record["picks"]] == [True, False]


@pytest.mark.parametrize("more, output", [({}, "shadow"), ({"water": [{"size": 8}]}, "color")])
def test_shadows_and_water_see_a_pose_as_they_would_the_same_mesh_at_rest(daemon, more, output):
    moved = small()
    moved.json["nodes"][0]["translation"] = [1, 0, 0]

    def picture(gltf, **fields):
        scene = {**scene_of(daemon, gltf, **fields), **more, "camera": {"position": [0, 4, 4]}}
        scene["objects"].append({"position": [-1, 0, 0], "scale": 0.3})
        return daemon.render(scene, time=1, output=output)
    still = picture(moved)
    assert np.abs(picture(skinned(2), animation=True) - still).mean() < \
        np.abs(picture(skinned(2)) - still).mean() / 4


def test_the_default_camera_stands_still_and_takes_in_the_whole_clip(daemon):
    scene = scene_of(daemon, sliding(values=[(20, 0, 0), (26, 0, 0)]), animation=True)
    del scene["camera"]
    records = [daemon.record(scene, time=time) for time in (0, 1.99)]
    assert records[0]["camera"] == records[1]["camera"]
    assert all(np.abs(extent(record["pixels"])).max() < 2 for record in records)


def test_a_painted_pose_owes_nothing_to_earlier_frames(daemon):
    scene = {**scene_of(daemon, skinned(2), animation=True, paintable=True), "slimes": [{}],
             "strokes": [{"position": [0.5, 0, 0]}]}
    first = daemon.render(scene, time=0.5)
    assert not np.array_equal(daemon.render(scene, time=1), first)
    assert np.array_equal(daemon.render(scene, time=0.5), first)


def armed():
    gltf = small()
    gltf.json.update(
        nodes=[{"name": "Body", "mesh": 0, "children": [1, 3]},
               {"name": "Sword[1]", "translation": [1, 0, 0], "mesh": 0, "children": [2]},
               {"name": "Gem", "translation": [0, 1, 0], "mesh": 0},
               {"name": "Eye", "translation": [1, 1, 5], "camera": 0}],
        cameras=[{"name": "Lens", "type": "orthographic",
                  "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 9}}])
    return gltf.animate("Pan", 3, "translation", [0, 2], [(0, 0, 5), (2, 0, 5)])


@pytest.mark.parametrize("hide, right, top", [
    ([], 1.5, 1.5), (["Gem"], 1.5, 0.5), (["Sw*"], 0.5, 0.5), (["Sword[1]"], 0.5, 0.5)])
def test_hide_leaves_out_nodes_with_all_below_them(daemon, hide, right, top):
    assert extent(daemon.render(scene_of(daemon, armed(), hide=hide))) == [-0.5, -0.5, right, top]


def test_a_name_that_hides_nothing_is_warned_of_and_all_may_be_hidden(daemon):
    record = daemon.record(scene_of(daemon, armed(), hide=["Swrod", "Body"]))
    assert record["warnings"] == ['a.glb: no node matches "Swrod" in `hide`']
    assert record["pixels"][..., :3].max() == 0


@pytest.mark.parametrize("camera, fields, left, bottom", [
    ("side", {}, -1, -0.5), ("Lens", {}, -1.5, -1.5), ("Eye", {"position": [7, 7, 7]}, -1.5, -1.5),
    ("Lens", {"animation": True}, -1.5, -0.5)])
def test_a_camera_is_chosen_from_the_scene_or_from_a_model(daemon, camera, fields, left, bottom):
    scene = {
        **scene_of(daemon, armed(), **fields), "cameras":
        {"side": {"position": [0.5, 0, 5], "target": [0.5, 0, 0], "ortho_height": 4}}}
    assert extent(daemon.render(scene, camera=camera, time=1))[:2] == [left, bottom]


@pytest.mark.parametrize("fields, query, pointer, nearest",
                         [({"animation": "Pam"}, {}, "/objects/0/animation", "Pan"),
                          ({}, {"camera": "Lense"}, None, "Lens")])
def test_an_unknown_name_is_refused_with_the_nearest(daemon, fields, query, pointer, nearest):
    problem = daemon.post(scene_of(daemon, armed(), **fields), **query).json
    assert problem.get("pointer") == pointer and f'did you mean "{nearest}"' in problem["detail"]


def test_a_node_that_a_clip_mirrors_keeps_its_front(daemon):
    gltf = small().animate("Flip", 0, "scale", [0, 2], [(1, 1, 1), (-3, 1, 1)])
    pixels = daemon.render(scene_of(daemon, gltf, animation=True), time=1)
    assert (at(pixels, 0, 0), at(pixels, 1, 0)) == (WHITE, BLACK)


def test_inspect_lists_the_names_in_a_model(daemon, tmp_path):
    gltf = armed().texture("not needed.png")
    (tmp_path / "a.gltf").write_text(gltf.text("a.bin"))
    (tmp_path / "a.bin").write_bytes(gltf.data)
    command = ["inspect", tmp_path / "a.gltf", "--server", daemon.url]
    listed = json.loads(tidepool(*command, "--json").stdout)
    assert {key: [item["name"] for item in listed[key]]
            for key in ("nodes", "materials", "animations", "cameras")} == {
        "nodes": ["Body", "Sword[1]", "Gem", "Eye"], "materials": ["material-0"],
        "animations": ["Pan"], "cameras": ["Lens"]}
    assert listed["animations"][0]["duration"] == approx(2) and listed["triangles"] == 6
    assert "\n      Gem  triangles 2\n" in tidepool(*command).stdout
