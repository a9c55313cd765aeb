"""A scene that is wrong or odd gets a clear answer, and the daemon carries on."""
import json

import numpy as np
import pytest

from .stage import QUADRANTS, front, with_files


def nested(depth, **fields):
    return {**fields, "children": [nested(depth - 1, **fields)]} if depth else {}


@pytest.mark.parametrize("scene, pointer, words", [
    ({"objects": [{}, {"positon": [0, 0, 0]}]}, "/objects/1/positon", 'did you mean "position"'),
    ({"objects": [{"children": [{"shape": "spere"}]}]}, "/objects/0/children/0/shape", '"sphere"'),
    ({"objects": [{"position": [0, "1", 0]}]}, "/objects/0/position/1", "3 numbers"),
    ({"objects": [{"material": {"color": "red"}}]}, "/objects/0/material/color", "#rrggbb"),
    ({"objects": [{"shape": "box", "model": "a.glb"}]}, "/objects/0/model", "not both"),
    ({"objects": [{"model": "https://example.com/a.glb"}]}, "/objects/0/model", "URL"),
    ({"objects": [{"model": "a.blend"}]}, "/objects/0/model", ".glb"),
    ({"objects": [{"keyframes": [{"time": 1}, {"time": 1}]}]}, "/objects/0/keyframes/1/time",
     "must rise"),
    ({"objects": [nested(3, scale=1e5)]}, "/objects/0/children/0/children/0/children/0", "limit"),
    ({"size": [64.5, 64]}, "/size/0", "whole numbers"),
    ({"size": [8193, 1]}, "/size/0", "8192"),
    ({"camera": {"position": [1, 2, 3], "target": [1, 2, 3]}}, "/camera/position", "own target"),
    ({"camera": {"position": [0, 0, 3], "up": [0, 0, 1]}}, "/camera/up", "line of sight"),
    ({"version": 2, "portals": []}, "/version", "version 2"),
    ({"a/b~": 1}, "/a~1b~0", "unknown field"),
    (b'{"seed": 1, "seed": 2}', "/seed", "twice"),
    (b'{"time": 1e999}', "/time", "too large")])
def test_a_mistake_is_named_and_pointed_to(daemon, scene, pointer, words):
    reply = daemon.post(scene)
    assert (reply.status, reply.json["pointer"]) == (400, pointer)
    assert words in reply.json["detail"]


@pytest.mark.parametrize("text, line, column, words", [
    (b'{\r\n  "seed": 1,,\r\n}', 2, 13, "comma"),
    (b'{\n  # dusk\n}', 2, 3, "comment starts with"),
    (b'{\n  /* dusk\n}', 2, 3, "no closing */"),
    ('{/* 1\n \u00e9\u00e9 */ "seed": NaN}'.encode(), 2, 16, "NaN"),
    ('{}'.encode("utf-16"), 1, 4, "UTF-16"),
    (json.dumps({"objects": [nested(40)]}).encode(), 1, 448, "64 deep")])
def test_bad_json_is_placed_by_line_and_column(daemon, text, line, column, words):
    problem = daemon.post(text).json
    assert (problem["line"], problem["column"]) == (line, column)
    assert words in problem["detail"]


def test_a_scene_saved_on_windows_renders_the_same(daemon):
    clean = with_files(daemon, front({"material": {"texture": "mi arte/é.png"}}),
                       {"mi arte/é.png": QUADRANTS})
    saved = json.dumps(clean, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    saved = saved.replace("mi arte/", ".\\\\mi arte\\\\", 1).encode("utf-8-sig")
    assert np.array_equal(daemon.render(saved), daemon.render(clean))


AROUND_A_CAMERA = """{"size": [32, 32], /* "camera": {"fov": 5}, */ "description": "camera",
    "cameras": {"camera": {"fov": 9}}, "camera": %s, "objects": [{"name": "camera"}]}"""


@pytest.mark.parametrize("camera", [
    '{"position": [3, 1, 2]}', "{}", '{"fov": 20}, "background": "#f00000"', '{"fov": 20,}',
    '{"keyframes": [{"time": 0, "position": [1, 1, 4]}]}', '{"fov": 20} // }', '{"fov": 900}',
    '{"up": [0, 0, 0]}', '\ufeff{"fov": 20}', "7", ""])
def test_a_scene_with_only_a_new_camera_is_read_as_it_is_from_nothing(daemon, camera):
    def outcome(text):
        reply = daemon.post(text.encode(), tier="low")
        return reply.status, reply.body

    first = AROUND_A_CAMERA % '{"position": [0, 1, 5], "fov": 30}'
    outcome("{}")
    fresh = outcome(AROUND_A_CAMERA % camera)
    outcome("{}")
    before = outcome(first)
    assert outcome(AROUND_A_CAMERA % camera) == fresh != before
    assert outcome(first) == before and before[0] == 200


def test_a_new_camera_does_not_hide_an_edit_of_the_same_length(daemon):
    def corner(fov, before, after):
        scene = {"size": [before, 8], "camera": {"fov": fov}, "background": after}
        pixels = daemon.render(scene, tier="low")
        return pixels.shape[1], pixels[0, 0, 0]

    edits = [(20, 8, "#000000"), (30, 9, "#000000"), (40, 9, "#800000")]
    assert [corner(*edit) for edit in edits] == [(8, 0), (9, 0), (9, 128)]


def test_all_missing_files_are_asked_for_at_once(daemon):
    scene = front({"model": "a.glb"}, {"model": "./a.glb"}, {"material": {"texture": "b.png"}},
                  assets={"a.glb": "0" * 64})
    reply = daemon.post(scene)
    assert reply.status == 409
    assert reply.json["missing"] == [{"path": "a.glb", "sha256": "0" * 64},
                                     {"path": "b.png", "sha256": None}]
