"""The frame graph, the one blended list and the one material path, as a client sees them."""
import json
import re

import numpy as np
import pytest

from .pool import PLAIN, bed, pool, solid, spot
from .stage import BLACK, at, front, unlit, with_files
from .support import encode, tidepool

COPY = "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"
REFRACTING = pool(bed(1), solid(scale=2), ripples=True, refraction=True)


def graph(daemon, scene, **query):
    return daemon.record(scene, graph="true", **query)["graph"]


def test_maps_come_before_the_picture_and_a_copy_before_what_draws_over_it(daemon):
    passes = graph(daemon, REFRACTING, tier="high")
    names = [each["name"] for each in passes]
    assert names[names.index("opaque"):] == ["opaque", "backdrop", "backdrop", "water", "resolve"]
    assert all(read < index for index, each in enumerate(passes) for read in each["reads"])
    water = passes[names.index("water")]
    assert (names[water["over"]], water["start"]) == ("opaque", "loaded")
    reads = {names[read] for read in water["reads"]}
    assert reads == {"backdrop", "floor", "ripple-field"}


def test_a_chain_of_passes_takes_turns_on_two_targets(daemon):
    passes = graph(daemon, front(post=[{"source": COPY}] * 16), tier="low")
    assert len({each["target"]["id"] for each in passes[1:]}) == 2


def test_a_kept_pass_is_redrawn_only_for_what_its_programs_use(daemon):
    def shadow_is_kept(**fields):
        scene = {"size": [32, 32], "objects": [
            bed(1.2345), {"shape": "rock", "material": {"color": "#ff0000"}, **fields}]}
        return graph(daemon, scene)[0]["cached"]

    assert not shadow_is_kept()
    assert shadow_is_kept(material={"color": "#00ff00", "shading": "lambert"})
    assert not shadow_is_kept(material={"alpha_mode": "mask"})
    assert not shadow_is_kept(rotation=[0, 1, 0])


def test_the_cli_writes_the_graph_as_dot_with_times_and_sizes(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(
        {**REFRACTING, "post": [{"name": 'a"b\\', "source": COPY}]}))
    command = ["render", "a.json", "-o", "a.png", "--tier", "low", "--graph"]
    for _ in range(2):
        assert tidepool(*command, "a.dot", cwd=tmp_path).returncode == 0
    dot = (tmp_path / "a.dot").read_text()
    opaque, backdrop = (re.search(rf'(p\d+) \[label="{name}\\n[\d.]+ ms\\n256x256 8bit', dot)[1]
                        for name in ("opaque", "backdrop"))
    assert f"{opaque} -> {backdrop};" in dot and r'"a\"b\\\n' in dot
    assert tidepool(*command, "a.json", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize("background, left", [("#000000", 255), ("#00000000", 0)])
def test_a_discarded_pixel_is_never_an_earlier_request_s(daemon, tier, background, left):
    daemon.render(front(background="#ff0000", post=[{"source": COPY}] * 3), tier=tier)
    scene = front(background=background,
                  post=[{"source": "void mainImage(out vec4 c, in vec2 p) { discard; }"}])
    assert (daemon.render(scene, tier=tier) == [0, 0, 0, left]).all()


@pytest.mark.parametrize("declaration, use", [
    ("uniform samplerCube odd;", "texture(odd, vec3(p, 1.0))"),
    ("uniform highp sampler3D odd;", "texture(odd, vec3(p, 1.0))"),
    ("uniform Block { vec4 odd; };", "odd")])
def test_a_uniform_that_nothing_can_fill_is_refused_by_name(daemon, declaration, use):
    source = f"{declaration}\nvoid mainImage(out vec4 c, in vec2 p) {{ c = {use}; }}"
    reply = daemon.post(front(post=[{"source": source}]))
    assert (reply.status, reply.json["pointer"]) == (400, "/post/0/source")
    assert re.search("odd|Block", reply.json["detail"])


def slime_over(sea_bed, height):
    """A green slime that hangs still by opaque blue water, over a bed that the water hides."""
    scene = pool(bed(3, material=unlit(sea_bed)), shallow_color="#0000ff")
    return {**scene, "gravity": 0, "sun": {"shadows": False},
            "slimes": [{"position": [0, height, 0], "radius": 1, "color": "#00ff00", "speed": 0,
                        "jump_interval": 0, "edge_opacity": 0}]}


@pytest.mark.parametrize("height", [2, 0.3])
def test_a_slime_s_rim_shows_the_water_and_not_the_bed_under_it(daemon, tier, height):
    red, black = (daemon.render(slime_over(color, height), tier=tier)
                  for color in ("#ff0000", "#000000"))
    assert spot(red, 0, 0)[1] > 100 and (red == black).all()


def test_a_slime_is_sorted_among_blended_objects(daemon, tier):
    def middle(height):
        scene = slime_over("#000000", 3)
        scene["objects"].append(solid("plane", position=[0, height, 0], scale=4,
                                      material=unlit("#ff000080")))
        return daemon.render(scene, tier=tier)

    without = daemon.render(slime_over("#000000", 3), tier=tier)
    under, over = middle(1), middle(6)
    assert np.abs(spot(under, 0, 0) - spot(without, 0, 0)).max() <= 2
    assert spot(over, 0, 0)[1] == pytest.approx(spot(without, 0, 0)[1] / 2, abs=2)


@pytest.mark.parametrize("eye", [20, -20])
def test_a_pane_between_two_waters_is_behind_one_and_before_the_other(daemon, tier, eye):
    """Each layer is half opaque, so the nearest gives a half, the pane a quarter and the last an
    eighth."""
    scene = pool(solid("plane", scale=4, material=unlit("#00ff0080", double_sided=True)))
    scene["camera"] = {**scene["camera"], "position": [0, eye, 0]}
    scene["water"] = [{**PLAIN, "position": [0, level, 0], "deep_color": color}
                      for level, color in [(1, "#ff000080"), (-1, "#0000ff80")]]
    assert spot(daemon.render(scene, tier=tier), 0, 0)[:3] == pytest.approx(
        (128, 64, 32) if eye > 0 else (32, 64, 128), abs=2)


def test_a_hole_that_a_material_cuts_is_a_hole_to_a_pick(daemon, tier):
    half = encode([[(255, 255, 255, 255), (255, 255, 255, 0)]])
    fence = {"shape": "plane", "rotation": [90, 0, 0], "scale": 4, "position": [0, 0, 1],
             "material": unlit(texture="a.png", alpha_mode="mask", filter="nearest")}
    wall = {"rotation": [0, 30, 0], "scale": [9, 9, 0.001], "material": unlit("#000000")}
    record = daemon.record(with_files(daemon, front(fence, wall), {"a.png": half}), tier=tier,
                           pick="0.25,0.5,0.75,0.25")
    solid_side, hole = record["picks"]
    assert at(record["pixels"], 1, 1) == BLACK
    assert (solid_side["pointer"], hole["pointer"]) == ("/objects/0", "/objects/1")
    assert solid_side["position"] == pytest.approx([-1, 0, 1], abs=1e-4)
    assert hole["position"] == pytest.approx([1, 1, -np.tan(np.radians(30))], abs=1e-3)
    assert hole["normal"] == pytest.approx([0.5, 0, np.sqrt(0.75)], abs=1e-3)
    assert "pick" not in [each["name"] for each in record["passes"]]
