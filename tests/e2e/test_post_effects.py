"""The library of post effects, and a studio's own effect files."""
import json
import shutil

import numpy as np
import pytest

from .pool import bed, pool, solid
from .stage import BLACK, WHITE, at, front, unlit, with_files
from .suite import Suite
from .support import ROOT, decode, encode, tidepool
from .test_passes import copy, image

CORNERS = [(r, g, b) for b in (0, 1) for g in (0, 1) for r in (0, 1)]
SWAP = "TITLE \"Red for blue\"\n# A comment\nLUT_3D_SIZE 2\n" + "".join(
    f"{b} {g} {r}\n" for r, g, b in CORNERS)


def effect(name, *channels, **uniforms):
    return [{"effect": name, "uniforms": uniforms, **({"channels": channels} if channels else {})}]


def test_bloom_makes_a_lantern_glow_and_not_white_foam(daemon, tier):
    scene = front({"position": [-1, 0, 0], "scale": 0.5, "material": unlit()},
                  {"position": [1, 0, 0], "scale": 0.5,
                   "material": unlit("#000000", emission="#ffffff", emission_strength=20)},
                  size=[256, 256], hdr=True, post=effect("bloom", softness=0, spread=0.4))
    record = daemon.record(scene, tier=tier)
    foam, lantern = record["pixels"][105, [64, 192], 0]
    assert (lantern > 60 + foam) == (tier != "low") and bool(record["lowered"]) == (tier == "low")
    assert {"bloom-down-4", "bloom-up-1", "bloom"} <= {each["name"] for each in record["passes"]}


def test_an_outline_inks_a_silhouette_and_neither_foam_nor_shadow(daemon, tier):
    scene = {**pool(bed(1, material={}), solid(scale=2, material=unlit("#00ff00")), foam=True,
                    spray=True, shadow=1), "sun": {"direction": [2, -1, 0]}}
    plain = daemon.render(scene, tier=tier)
    inked = daemon.render({**scene, "post": effect("outline", color="#ff00ff")}, tier=tier)
    places = np.abs(np.argwhere(np.abs(inked - plain).max(axis=2) > 1) - 127.5).max(axis=1)
    assert len(places) > 240 and np.abs(places - 32).max() < 2


def strip(size):
    green, blue, red = np.mgrid[:size, :size, :size] * 255 / (size - 1)
    return encode(np.stack([blue, green, red], -1).reshape(size, size * size, 3).round())


@pytest.mark.parametrize("path, data", [
    ("a.cube", SWAP),
    ("a.CUBE", "\ufeff" + SWAP.lower().replace(" 2\n", "\t2.0\n").replace("\n", "\r\n")),
    ("a.png", strip(16)), ("a.png", strip(5))])
def test_a_table_grades_colours(daemon, tier, path, data):
    scene = with_files(daemon, front(background="#c86414", post=effect("lut", "color", path)),
                       {path: data})
    assert at(daemon.render(scene, tier=tier), 0, 0) == pytest.approx((20, 100, 200), abs=1)


def test_a_curve_over_a_wider_domain_grades_colours_too(daemon):
    scene = with_files(daemon, front(background="#c86414", post=effect("lut", "color", "a.cube")),
                       {"a.cube": "LUT_1D_SIZE 2\nDOMAIN_MAX 2 2 1\n0 0 0\n1 1 1\n"})
    assert at(daemon.render(scene), 0, 0) == pytest.approx((100, 50, 20), abs=1)


@pytest.mark.parametrize("post, data, pointer, cause", [
    (effect("lut", "color", "a.cube"), SWAP[:-6], "/post/0/channels/1", "7 rows"),
    (effect("lut", "color", "a.cube"), SWAP.replace("1 1 0", "1,0 1 0"),
     "/post/0/channels/1", "line 10"),
    (effect("lut", "color", "a.png"), encode(np.zeros((8, 8, 3))), "/post/0/channels/1", "strip"),
    (effect("lut"), "", "/post/0/channels", "grade.cube"),
    (effect("blom"), "", "/post/0/effect", '"bloom"'),
    (effect("bloom", strenght=1), "", "/post/0/uniforms/strenght", '"strength"'),
    (effect("a.effect"), '{"post": [{"sorce": ""}]}', "/post/0/effect", "/post/0/sorce"),
    (effect("a.effect"), json.dumps({"post": [copy("x")]}), "/post/0/effect", "/post/0/channels/0"),
    (effect("a.effect"), json.dumps({"post": [image("oops")]}), "/post/0/effect", "oops")])
def test_a_bad_effect_is_refused_with_its_place(daemon, post, data, pointer, cause):
    files = {name: data for name in ("a.cube", "a.png", "a.effect")}
    reply = daemon.post(with_files(daemon, front(post=post), files))
    assert (reply.status, reply.json["pointer"]) == (400, pointer) and cause in reply.json["detail"]


def test_depth_of_field_keeps_the_focus_sharp(daemon, tier):
    scene = front(*({"position": [x, 0, z], "scale": [1, 9, 0.01], "material": unlit()}
                    for x, z in [(-1, 5), (1, -5)]), size=[256, 256])
    for focus, sharp in [(5, 0), (15, 1)]:
        row = daemon.render({**scene, "post": effect("depth-of-field", focus=focus, radius=24)},
                            tier=tier)[128, :, 0]
        soft = [((half > 20) & (half < 235)).sum() for half in (row[:128], row[128:])]
        assert soft[sharp] <= 2 and soft[1 - sharp] >= 8


def test_ambient_occlusion_darkens_the_foot_of_a_wall_and_not_open_ground(daemon, tier):
    scene = {**pool(bed(0, material=unlit()), solid(scale=[2, 1, 2], material=unlit())),
             "water": []}
    row = daemon.render({**scene, "post": effect("ambient-occlusion")}, tier=tier)[128, :, 0]
    assert row[164] < 215 and row[128] == row[240] == 255


def test_a_vignette_leaves_the_middle_and_fades_the_corners(daemon, tier):
    scene = front(background="#ffffff", post=effect("vignette", strength=1))
    pixels = daemon.render(scene, tier=tier)
    assert at(pixels, 0, 0) == WHITE and pixels[0, 0, 0] < 3


def test_pixelate_dithers_whole_blocks_to_the_same_mean(daemon, tier):
    scene = front(background="#404040", post=effect("pixelate", rows=16, levels=2))
    red = daemon.render(scene, tier=tier)[..., 0]
    assert set(red.flat) == {0, 255} and red.mean() == pytest.approx(64, abs=1)
    assert (red == np.kron(red[::4, ::4], np.ones((4, 4)))).all()


def test_a_studio_s_effect_brings_its_own_files_and_may_be_used_twice(tmp_path):
    folder = tmp_path / "fx"
    folder.mkdir()
    (folder / "gain.glsl").write_text("uniform float gain = 1.0;\n")
    (folder / "add.glsl").write_text(image("texture(iChannel0, uv) + gain * texture(iChannel1, uv)",
                                           before='#include "gain.glsl"')["source"])
    (folder / "tint.png").write_bytes(encode([[(100, 0, 0)]]))
    (folder / "lift.effect").write_text(json.dumps({
        "targets": {"tint": copy("tint.png", size=[1, 1])},
        "post": [{"file": "add.glsl", "channels": ["color", "tint"], "uniforms": {"gain": 0.5}}]}))
    (tmp_path / "a.json").write_text(json.dumps(front(
        post=effect("fx/lift.effect") + effect("fx/lift.effect", gain=0.2))))
    done = tidepool("render", "a.json", "-o", "a.png", "--json", cwd=tmp_path)
    assert at(decode((tmp_path / "a.png").read_bytes()), 0, 0) == (70, *BLACK[1:])
    assert [each["name"] for each in json.loads(done.stdout)["passes"]][-4:] == [
        "lift-tint", "lift", "lift-2-tint", "lift-2"]


def test_check_blames_a_library_pass_whose_shader_changed(daemon, tmp_path):
    suite = Suite(tmp_path, daemon.url)
    suite.start(glow=front({"material": unlit()}, post=effect("bloom", threshold=0.2)))
    shaders = shutil.copytree(ROOT / "shaders", suite.folder / "shaders")
    path = shaders / "library/bloom-up.glsl"
    path.write_text(path.read_text().replace("wider, spread", "wider, 0.5 * spread"))
    assert "first diverges in pass bloom-up-3; changed since approval: shader bloom-up.glsl" in (
        suite.check("--shaders", "shaders", code=1))
