"""The built-in shaders on GPUs that lack what llvmpipe has."""
import json
import os
import re

import numpy as np
import pytest

from .cost import sheet
from .spatial import material, refusal, showing, square
from .stage import front
from .support import ROOT

SCENES = sorted(path for path in (ROOT / "scenes").rglob("*.json") if path.name != "suite.json")
PRELUDE = (ROOT / "shaders/common/prelude.glsl").read_text()
NO_DERIVATIVES = "#define NO_DERIVATIVES\n" + PRELUDE
# Mesa's has 32 bits in any version.
COARSE_PLACES = PRELUDE + "#define gl_FragCoord (floor(gl_FragCoord / 4.0) * 4.0)\n"
WIDE = [4096, 4]


def read(path):
    scene = json.loads(path.read_text())
    return {**read(path.parent / scene.pop("extend")), **scene} if "extend" in scene else scene


@pytest.fixture(scope="module")
def load(daemon):
    """Reads one of the project's scenes, with all the files that it may name."""
    hashes = {path: daemon.upload(path.read_bytes()) for path in (ROOT / "scenes").rglob("*.*")
              if path.suffix != ".json"}
    return lambda path: {**read(path), "assets": {
        os.path.relpath(file, path.parent): digest for file, digest in hashes.items()}}


def under(daemon, prelude, scene):
    return {**scene, "shaders": {"prelude.glsl": daemon.upload(prelude)}}


def test_every_scene_links_on_low_with_neither_derivatives_nor_highp(daemon, load):
    prelude = "#define NO_FRAGMENT_HIGHP\n" + NO_DERIVATIVES
    needy = front(post=[{"source": "void mainImage(out vec4 c, vec2 p) { c.r = dFdx(p.x); }"}])
    assert daemon.post(needy, tier="low", dry="true").status == 200
    assert "dFdx" in refusal(daemon, under(daemon, prelude, needy), tier="low",
                             dry="true")["detail"]
    hashed = material("uniform sampler2D a; void fragment() { ALPHA_HASH_SCALE = 1.0;"
                      "ALPHA = textureLod(a, UV, 1.0).r; }")
    for scene in [*map(load, SCENES), front(square(hashed))]:
        reply = daemon.post(under(daemon, prelude, scene), tier="low", dry="true", time=1)
        assert reply.status == 200, reply.body


@pytest.mark.parametrize("name", ["pond", "boat", "features/paint-hues", "features/slime-water"])
def test_without_derivatives_only_edges_differ(daemon, load, name):
    scene = load(ROOT / f"scenes/{name}.json")
    usual, without = (daemon.render(each, tier="low", width=640)
                      for each in (scene, under(daemon, NO_DERIVATIVES, scene)))
    difference = abs(usual - without).max(axis=2)
    assert 0 < difference.mean() < 1.5
    assert (difference > 64).mean() < 0.005


def test_without_derivatives_a_pick_still_has_its_normal(daemon):
    scene = under(daemon, NO_DERIVATIVES, front(square({}, rotation=[45, 0, 0])))
    normal = daemon.record(scene, tier="low", pick="0.5,0.5")["picks"][0]["normal"]
    assert normal == pytest.approx([0, 0.5 ** 0.5, 0.5 ** 0.5], abs=0.01)


@pytest.mark.parametrize("scene", [
    front(square(showing("vec3(fract(FRAGCOORD.x / 4.0))"), scale=9000), size=WIDE),
    front(post=[{"source": "float v_uv = 4.0; void mainImage(out vec4 c, vec2 p)"
                           "{ c = vec4(fract(p.x / v_uv)); }"}], size=WIDE)],
    ids=["material", "post"])
def test_each_pixel_of_a_wide_frame_knows_its_place_on_low(daemon, scene):
    row = daemon.render(under(daemon, COARSE_PLACES, scene), tier="low")[1, :, 0]
    assert abs(row - 255 * ((np.arange(WIDE[0]) + 0.5) / 4 % 1)).max() < 2


def test_nothing_is_shaded_after_a_discard():
    """Derivatives and mipmaps are undefined there, though llvmpipe gets them right."""
    for path in (ROOT / "shaders").rglob("*.*"):
        code = re.sub(r"//.*|#define cut_hole\(\) discard", "", path.read_text())
        if path.parent.name == "library" or "discard" not in code:
            continue
        before, after = code.split("discard", 1)
        assert "void main()" in before, path
        assert set(re.findall(r"(\w+)\(", after)) <= {"dot", "saturate", "vec4"}, path


@pytest.mark.parametrize("name, word, cycles", [
    ("island", "water.frag", 15.4), ("boat", "water.frag", None), ("pond", "water.frag", None),
    ("puzzle", "water.frag", None), ("arena", "SQUARE_FACES", 27.2)])
def test_water_and_paint_on_square_faces_fit_a_phone(daemon, load, name, word, cycles):
    """No spills on the oldest Mali, and a third under the cycles of 0.1.0 on a current one."""
    scene = load(ROOT / f"scenes/{name}.json")

    def most(figure, tier, gpu):
        programs = sheet(daemon, scene, tier=tier, gpu=gpu, dry=True)["gpus"][gpu]["programs"]
        return max(each[figure] for each in programs if word in each["name"] + each["variant"])

    assert most("spills", "low", "mali-450") == 0
    assert not cycles or most("cycles", "mid", "mali-g52") <= cycles * 2 / 3
