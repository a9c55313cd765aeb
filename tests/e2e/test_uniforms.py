"""How a scene names materials and sets their uniforms, and how the tools reach those."""
import json

import numpy as np
import pytest

from .spatial import centre, material, near, refusal, showing, square
from .stage import QUADRANTS, Gltf, at, front, unlit, with_files
from .suite import Suite
from .support import encode, tidepool


def test_each_kind_of_value_reaches_its_uniform(daemon, tier):
    look = showing("vec3(on ? v.y : 0.0, float(n) * m[1][0], list[1].g + list[2].r)",
                   "uniform bool on; uniform vec2 v; uniform int n; uniform mat2 m;"
                   "uniform vec3 list[3];",
                   on=True, v=0.25, n=5.0, m=[[0, 0], [0.1, 0]], list=["#ffffff", "#00cc00"])
    assert centre(daemon, look, tier=tier) == near(0.25, 0.5, 0.8)


def test_a_sampler_with_no_picture_has_its_hints_colour(daemon):
    look = showing("vec3(texture(a, UV).r, texture(b, UV).r, texture(n, UV).r)",
                   "uniform sampler2D a; uniform sampler2D b : hint_default_black;"
                   "uniform sampler2D n : hint_normal;")
    assert centre(daemon, look) == near(1, 0, 0.5)


def test_hints_choose_a_samplers_edges_and_filter(daemon):
    look = showing("vec3(texture(a, vec2(1.25, 0.25)).r, texture(b, vec2(1.25, 0.25)).r,"
                   "texture(b, vec2(0.495, 0.25)).r)",
                   "uniform sampler2D a; uniform sampler2D b : repeat_disable, filter_nearest;",
                   a="q.png", b="q.png")
    scene = with_files(daemon, front(square(look)), {"q.png": QUADRANTS})
    assert at(daemon.render(scene), 0, 0) == (255, 0, 255)


@pytest.mark.parametrize("tier", ["low", "high"])
def test_arrays_volumes_and_cubes_are_read_from_a_pictures_slices(daemon, tier):
    """Red numbers six slices. In each, green is on the right and blue at the bottom."""
    y, x = np.mgrid[:16, :24]
    atlas = encode(np.dstack([(y // 8 * 3 + x // 8) * 51, x % 8 // 4 * 255, y % 8 // 4 * 255]))
    reads = ["texture(a, vec3(0.75, 0.25, 4))", "read(v, vec3(1.25, 0.75, 0.5))",
             "texture(k, vec3(-1, 0.5, 0.5))", "textureLod(k, vec3(0.5, 1, 0.5), 0)"]
    look = showing("(" + "".join(f"UV.x < {0.25 * (index + 1)} ? {read} : "
                                 for index, read in enumerate(reads)) + "vec4(0)).rgb",
                   "uniform sampler2DArray a; uniform sampler3D v; uniform samplerCube k;"
                   "vec4 read(sampler3D map, vec3 at) { return texture(map, at); }",
                   k="s.png", **dict.fromkeys("av", {"value": "s.png", "slices": [3, 2]}))
    pixels = daemon.render(with_files(daemon, front(square(look)), {"s.png": atlas}), tier=tier)
    assert [list(at(pixels, x, 0)) for x in (-0.75, -0.25, 0.25, 0.75)] == [
        near(0.8, 1, 0), near(0.5, 0, 1), near(0.2, 1, 0), near(0.4, 1, 1)]


def test_a_volume_of_noise_is_smooth_through_its_depth_and_round_it(daemon):
    look = showing("texture(map, vec3(UV.y, 0.3, UV.x + 0.5)).rgb", "uniform sampler3D map;",
                   map={"noise": {"octaves": 1}})
    noise = daemon.render(front(square(look, scale=4)), tier="low")[..., 0].astype(int)
    assert 5 < np.abs(np.diff(noise)).max() < 30


def test_keyframes_move_a_uniform(daemon):
    keys = [{"time": 1, "value": [0, 0, 0, 0]}, {"time": 3, "value": [1, 0, 0, 0.4]}]
    look = showing("v.xwy", "uniform vec4 v;", v={"keyframes": keys, "loop": True})
    assert [centre(daemon, look, time=time) for time in (2, 3.5)] == [near(0.5, 0.2, 0),
                                                                      near(0.25, 0.1, 0)]


def test_a_gradient_runs_along_u_and_noise_spans_the_range_and_tiles(daemon):
    def row(value, uv="UV"):
        look = showing(f"texture(map, {uv}).rgb", "uniform sampler2D map;", map=value)
        return daemon.render(front(square(look, scale=4)), tier="low").astype(int)
    ramp = row({"gradient": ["#ff0000", "#0000ff"]})
    assert list(ramp[9, 16, :3]) == near(0.74, 0, 0.26)
    steps = row({"gradient": ["#000000", "#808080", "#ffffff"], "easing": "step"})
    assert list(steps[9, [5, 30, 60], 0]) == [0, 128, 255]
    noise = row({"noise": {"octaves": 1}}, "UV + 0.5")[..., 0]
    assert noise.min() < 10 and noise.max() > 245 and np.abs(np.diff(noise)).max() < 40


def test_globals_come_from_the_scene_and_instance_uniforms_from_the_object(daemon):
    look = showing("vec3(g, i, 0.0)", "global uniform float g; instance uniform float i = 0.2;")
    scene = front(square("m", position=[-1, 0, 0], uniforms={"i": 0.6}),
                  square("m", position=[1, 0, 0]),
                  materials={"m": look}, globals={"g": 0.4})
    pixels = daemon.render(scene)
    assert [list(at(pixels, x, 0)) for x in (-1, 1)] == [near(0.4, 0.6, 0), near(0.4, 0.2, 0)]


def test_a_models_material_is_replaced_by_name_and_lends_its_colour_and_texture(daemon):
    model = Gltf(name="Armour",
                 pbrMetallicRoughness={"baseColorFactor": [0.216, 1, 1, 1]}).texture()
    look = material("""render_mode unshaded; uniform vec4 c : source_color;
    uniform sampler2D t : source_color;
        void fragment() { ALBEDO = (c * texture(t, UV)).grb; }""", c={"from": "color"},
                    t={"from": "texture"})

    def scene(**materials):
        return with_files(daemon, front({"model": "m.gltf", "materials": materials}),
                          {"m.gltf": model.text()})
    assert at(daemon.render(scene(Armour=look)), -0.5, 0.5) == (0, 128, 0)
    assert at(daemon.render(scene(Armour=unlit("#0000ff"))), -0.5, 0.5) == (0, 0, 255)
    problem = refusal(daemon, scene(Armor=look))
    assert problem["pointer"] == "/objects/0/materials/Armor" and "Armour" in problem["detail"]


SHADER = "uniform float amount; uniform int n; uniform sampler2D map; instance uniform float own;"


@pytest.mark.parametrize("fields, thing, pointer, word", [
    (material(SHADER, amuont=1), {}, "/materials/m/uniforms/amuont", '"amount"'),
    (material(SHADER, amount="#ffffff"), {}, "/materials/m/uniforms/amount", "a number"),
    (material(SHADER, n=1.5), {}, "/materials/m/uniforms/n", "whole"),
    (material(SHADER, map=1), {}, "/materials/m/uniforms/map", "picture"),
    (material(SHADER, amount={}), {}, "/materials/m/uniforms/amount", "keyframes"),
    (material(SHADER), {"uniforms": {"amount": 1}}, "/objects/0/uniforms/amount", "own"),
    ({"uniforms": {"amount": 1}}, {}, "/materials/m/uniforms", "shader"),
    ({"next": "m"}, {}, "/objects/0", "loop"),
    ({}, {"material": "n"}, "/objects/0/material", "unknown material")])
def test_a_wrong_name_or_value_is_refused_at_its_field(daemon, fields, thing, pointer, word):
    problem = refusal(daemon, front({"material": "m", **thing}, materials={"m": fields}))
    assert problem["pointer"] == pointer and word in problem["detail"]


def test_the_record_lists_each_material_in_use_with_its_parameters(daemon):
    look = material("group_uniforms burn; uniform float amount : hint_range(0, 2, 0.5) = 1.0 / 4.0;"
                    "group_uniforms; instance uniform vec3 edge : source_color = vec3(1, 0.5, 0);")
    record = daemon.record(front(square("m"), square("m"), materials={"m": look, "idle": look}))
    assert record["materials"] == [{"pointer": "/materials/m", "shader": "source", "parameters": [
        {"name": "amount", "type": "float", "scope": "material", "default": 0.25,
         "hints": ["hint_range"], "range": [0, 2, 0.5], "group": "burn"},
        {"name": "edge", "type": "vec3", "scope": "instance", "default": [1, 0.5, 0],
         "hints": ["source_color"]}]}]


def test_a_changed_uniform_compiles_nothing(daemon):
    def is_cold(value):
        look = showing("vec3(fresh, 0.123, 0.0)", "uniform float fresh;", fresh=value)
        return any(step["cold"] for step in daemon.record(front(square(look)))["passes"])
    assert is_cold(0.1) and not is_cold(0.2)


def grey(level):
    return front(square("m"),
                 materials={"m": {"shader": "m.gdshader", "uniforms": {"level": level}}})


def write_shader(folder, scale="1.0"):
    (folder / "m.gdshader").write_text(showing("vec3(level * SCALE)",
                                               '\n#include "scale.gdshaderinc"\n'
                                               "uniform float level;")["source"])
    (folder / "scale.gdshaderinc").write_text(f"const float SCALE = {scale};")


def test_a_sweep_varies_a_uniform(daemon, tmp_path):
    write_shader(tmp_path)
    (tmp_path / "scene.json").write_text(json.dumps(grey(0)))

    def sweep(name):
        return tidepool("sweep", "scene.json", "--vary", f"/materials/m/uniforms/{name}=0.2,0.6",
                        "--tier", "low", "--frames", 1, "--out", f"{name}.json",
                        "--server", daemon.url, cwd=tmp_path)
    assert sweep("level").returncode == 0
    assert len(json.loads((tmp_path / "level.json").read_text())["cells"]) == 2
    misspelt = sweep("levle")
    assert 'unknown uniform "levle"' in misspelt.stdout + misspelt.stderr


def test_the_gate_blames_a_changed_uniform_or_include_by_name(daemon, tmp_path):
    suite = Suite(tmp_path, daemon.url)
    suite.write("grey", grey(0.2))
    write_shader(tmp_path / "scenes")
    suite.start(grey=grey(0.2))
    suite.write("grey", grey(0.6))
    assert "/materials/m/uniforms/level" in suite.check(code=1)
    suite.write("grey", grey(0.2))
    write_shader(tmp_path / "scenes", "3.0")
    said = suite.check(code=1)
    assert "scale.gdshaderinc" in said and "/materials" not in said and "m.gdshader" not in said
