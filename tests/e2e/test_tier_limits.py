"""Rendering holds a scene to its tier's limits, and what passes links on the tier's GPUs."""
import numpy as np
import pytest

from .cost import LOW_GPUS, MID_GPUS, named, sheet
from .spatial import material, refusal, square
from .stage import at, front, unlit
from .support import ROOT, encode


def carrying(count):
    """A material with this many varyings of its own."""
    names = [f"v{i}" for i in range(count)]
    return material("".join(f"varying vec4 {name};" for name in names) + "void vertex() {"
                    + "".join(f"{name} = sin(vec4(VERTEX, UV.x) * {i}.5);"
                              for i, name in enumerate(names))
                    + f"}} void fragment() {{ ALBEDO = vec3(length({'*'.join(names)})); }}")


def sampling(count):
    return material("".join(f"uniform sampler2D s{i};" for i in range(count)) + "void fragment() {"
                    + f"ALBEDO = {'+'.join(f'texture(s{i}, UV).rgb' for i in range(count))}; }}")


def holding(count):
    return material(f"uniform vec4 a[{count}]; "
                    "void fragment() { ALBEDO = a[int(UV.x)].xyz; }")


def custom(scene, **tier):
    return {**scene, "tiers": [{"name": "own", "extends": "low", **tier}]}


def compiles(daemon, scene, tier, gpus):
    counted = sheet(daemon, scene, tier=tier, gpu=",".join(gpus))
    return {gpu for gpu, figures in counted["gpus"].items()
            if all(program["compiles"] for program in figures["programs"])}


def test_the_tiers_name_their_gpus(daemon):
    tiers = named(daemon.request("GET", "/v1/tiers").json["tiers"])
    assert [tuple(tiers[name]["gpus"]) for name in ("low", "mid", "high")] == [
        LOW_GPUS, MID_GPUS, ()]


@pytest.mark.parametrize("tier, gpus, make, counts, cause", [
    ("low", LOW_GPUS, carrying, range(8, 0, -1), "more than 8 vectors"),
    ("mid", MID_GPUS, carrying, range(16, 0, -1), "more than 16 vectors"),
    ("low", LOW_GPUS, sampling, range(17, 0, -1), "17 samplers, and the limit is 16"),
    ("low", LOW_GPUS, holding, range(296, 0, -8), "uniform vectors, and the limit is 296")])
def test_the_most_that_a_tier_lets_through_links_on_all_its_gpus(
        daemon, tier, gpus, make, counts, cause):
    scenes = [front(square(make(count))) for count in counts]
    problem = refusal(daemon, scenes[0], tier=tier)
    assert cause in problem["detail"] and problem["pointer"] == "/objects/0/material/source"
    most = next(scene for scene in scenes if daemon.post(scene, tier=tier, dry=True).status == 200)
    assert compiles(daemon, most, tier, gpus) == set(gpus)


def test_the_first_count_of_varyings_that_low_refuses_fails_on_a_real_linker(daemon):
    scenes = (front(square(carrying(count))) for count in range(1, 9))
    first = next(scene for scene in scenes
                 if daemon.post(scene, tier="low", dry=True).status != 200)
    assert daemon.post(first, tier="low", dry=True, device="zink").status == 400
    unlimited = custom(first, limits={"varyings": 0})
    assert "videocore-4" not in compiles(daemon, unlimited, "own", LOW_GPUS)


def test_a_studios_own_limits_hold_for_built_in_programs_too(daemon):
    scene = front(square({"pattern": True}))
    assert daemon.post(custom(scene), tier="own").status == 200
    problem = refusal(daemon, custom(scene, limits={"varyings": 1}), tier="own")
    assert "varyings" in problem["detail"]


@pytest.mark.parametrize("feature, source, words, lacking", [
    ("derivatives", "void fragment() { ALBEDO = vec3(dFdx(UV.x)); }", "dFdx", "videocore-4"),
    ("vertex_textures", "uniform sampler2D s; void vertex() { VERTEX.y += texture(s, UV).r; }",
     "in its vertex shader", "mali-450")])
def test_what_only_some_gpus_can_do_gets_a_warning_or_is_refused(
        daemon, feature, source, words, lacking):
    scene = front(square(material(source)))
    for _ in range(2):
        warning, = daemon.record(scene, tier="low")["warnings"]
        assert words in warning
        assert daemon.record(custom(scene, **{feature: "all"}), tier="own")["warnings"] == []
        assert words in refusal(daemon, custom(scene, **{feature: "none"}), tier="own")["detail"]
    assert daemon.record(scene, tier="mid")["warnings"] == []
    assert set(LOW_GPUS) - compiles(daemon, scene, "low", LOW_GPUS) == {lacking}


def test_a_shader_that_links_only_with_highp_in_fragments_is_refused_on_low(daemon):
    def tree(name, text):
        return {name: daemon.upload(text)}

    scene = {"size": [8, 8], "sky": True, "shaders": {
        "interface.version": daemon.upload((ROOT / "shaders/interface.version").read_bytes()),
        **tree("screen.vert", "attribute vec2 a_position; uniform float u_k;"
               "void main() { gl_Position = vec4(a_position, u_k, 1.0); }"),
        **tree("sky.frag", "uniform HIGHP float u_k; void main() { frag_color = vec4(u_k); }")}}
    assert "no highp" in refusal(daemon, scene, tier="low")["detail"]
    assert daemon.post(custom(scene, fragment_highp="all"), tier="own").status == 200


def test_a_tier_with_no_highp_draws_without_it(daemon):
    scene = {"size": [8, 8], "post": [{"source": """void mainImage(out vec4 c, vec2 p) {
        highp float big = 3000.25 + iTime; c = vec4(fract(big)); }"""}]}
    assert daemon.render(scene, tier="low")[0, 0, 0] == 64
    assert daemon.render(custom(scene, fragment_highp="none"), tier="own")[0, 0, 0] == 0


def test_a_picture_past_the_limit_is_scaled_down_and_a_target_is_refused(daemon):
    scene = {**front(square(unlit(texture="wide.png"))),
             "assets": {"wide.png": daemon.upload(encode(np.full((2, 4096, 3), 200)))}}
    assert [sheet(daemon, scene, tier=tier)["textures"][0]["width"]
            for tier in ("low", "mid")] == [2048, 4096]
    record = daemon.record(scene, tier="low")
    assert at(record["pixels"], 0, 0) == (200,) * 3 and "wide.png" in record["lowered"][0]
    scene = {"targets": {"wide": {"size": [4096, 2], "view": {}}}, "size": [8, 8]}
    assert refusal(daemon, scene, tier="low")["pointer"] == "/targets/wide/size"
    assert daemon.post(scene, tier="mid").status == 200


def test_a_colour_table_past_the_limit_keeps_its_colours(daemon):
    green, blue, red = np.meshgrid(*[np.linspace(0, 255, 64).round()] * 3, indexing="ij")
    swapped = np.stack([blue, red, green], axis=-1).reshape(64, 4096, 3)
    scene = front(background="#fa3c80", post=[{"effect": "lut", "channels": ["color", "t.png"]}],
                  assets={"t.png": daemon.upload(encode(swapped))})
    record = daemon.record(scene, tier="low")
    assert at(record["pixels"], 0, 0) == pytest.approx((0x80, 0xfa, 0x3c), abs=2)
    assert record["lowered"] == ["t.png: the table has 45 cells a side here"]
