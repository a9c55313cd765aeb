"""What every scene goes through: tiers, light, named targets and post passes."""
import json

import numpy as np
import pytest

from .pool import bed, pool, solid
from .stage import SIDE, at, front, unlit
from .support import ROOT, Daemon

INVERT = ("void mainImage(out vec4 c, in vec2 p)"
          "{ c = 1.0 - texture(iChannel0, p / iResolution.xy); }")
TILTED = {"shape": "box", "rotation": [0, 0, 10], "scale": 2, "material": unlit()}


def names(record):
    return [step["name"] for step in record["passes"]]


def test_an_empty_scene_renders(daemon, tier):
    assert daemon.render({}, tier=tier).shape == (720, 1280, 4)


def test_unlit_grey_is_exact_and_row_0_is_the_top(daemon, tier):
    scene = front({"shape": "box", "position": [0, 1, 0], "material": unlit("#808080")})
    pixels = daemon.render(scene, tier=tier)
    assert (at(pixels, 0, 1), at(pixels, 0, -1)) == ((128, 128, 128), (0, 0, 0))


def test_half_white_on_a_transparent_background_has_straight_alpha(daemon, tier):
    scene = front({"shape": "box", "material": unlit("#ffffff80")}, background="#00000000")
    pixels = daemon.render(scene, tier=tier)
    assert tuple(pixels[SIDE // 2, SIDE // 2]) == (255, 255, 255, 128)
    assert pixels[0, 0, 3] == 0


def test_the_sky_runs_from_its_horizon_to_its_zenith(daemon, tier):
    scene = front(sky={"horizon": "#ff0000", "zenith": "#0000ff", "height": 15},
                  camera={"position": [0, 0, 10], "fov": 40})
    column = daemon.render(scene, tier=tier)[:, SIDE // 2, :3]
    assert (tuple(column[0]), tuple(column[-1])) == ((0, 0, 255), (255, 0, 0))
    assert (np.diff(column[:, 0]) >= 0).all()


@pytest.mark.parametrize("shading, least, most", [("toon", 20, 255), ("lambert", 1, 8)])
def test_toon_light_has_steps_and_lambert_has_none(daemon, tier, shading, least, most):
    scene = front({"shape": "sphere", "scale": 4, "material": {"shading": shading}},
                  sun={"direction": [-1, 0, -0.3], "shadows": False})
    row = daemon.render(scene, tier=tier)[SIDE // 2, 4:-4, 0]
    assert row[-1] > row[0] + 80
    assert least <= np.diff(row).max() <= most


def test_each_tier_smooths_edges_in_its_own_way(daemon):
    low, mid, high = (daemon.record(front(TILTED), tier=tier) for tier in ("low", "mid", "high"))
    assert set(low["pixels"][..., 0].flat) == {0, 255}
    assert len(set(mid["pixels"][..., 0].flat)) > 2 and "fxaa" in names(mid)
    assert len(set(high["pixels"][..., 0].flat)) == 5 and "resolve" in names(high)


def test_shadows_are_absent_hard_or_filtered_by_tier(daemon):
    scene = {**pool(bed(1, material={"shading": "lambert"}), solid(position=[-2, 1, 0])),
             "water": [], "sun": {"direction": [1, -1, 0]},
             "tiers": [{"name": name, "extends": name, "antialiasing": "none",
                        "shadow_map_size": 64} for name in ("mid", "high")]}
    low, mid, high = (daemon.render(scene, tier=tier)[100:156, 128, 0]
                      for tier in ("low", "mid", "high"))
    assert np.ptp(low) == 0 and np.ptp(mid) > 60 and np.ptp(high) > 60
    assert len(set(high)) > len(set(mid))


def test_a_foot_that_dips_through_the_floor_leaves_the_floor_out_of_the_shadow_map(daemon):
    def casters(depth):
        walker = {"keyframes": [{"time": time, "position": [time, 0.5 - depth, 0]}
                                for time in (0, 1)]}
        scene = {"size": [8, 8], "objects": [{"shape": "plane", "scale": 100}, walker]}
        return daemon.record(scene, tier="mid", cold="true")["passes"][0]["draws"]
    assert [casters(depth) for depth in (0, 0.05, 2)] == [1, 1, 2]


def test_medium_precision_is_really_lower(daemon):
    shader = (ROOT / "shaders/pipeline/object.frag").read_text().replace(
        "vec4(color.rgb, 1.0)", "vec4(vec3(fract(color.r * 0.25 + 3000.0 * color.g)), 1.0)")
    scene = front({"shape": "box", "material": unlit()},
                  shaders={"object.frag": daemon.upload(shader)})
    assert [at(daemon.render(scene, tier=tier, device="llvmpipe"), 0, 0)[0]
            for tier in ("low", "mid", "high")] == [0, 0, 64]


def test_low_renders_every_effect_under_true_gles_2_which_refuses_the_others(daemon, tmp_path):
    scene = pool(bed(1, material={}), solid(bob=True, paintable=True), foam=True, spray=True,
                 ripples={"field": "blur"}, waves=True, refraction=True, caustics=True, far=True)
    scene.update(time=1, slimes=[{"position": [2, 1, 0]}], strokes=[{"position": [0, 0.5, 0]}],
                 post=[{"name": "invert", "source": INVERT}])
    with Daemon(tmp_path, env={"MESA_GLES_VERSION_OVERRIDE": "2.0"}) as old:
        record = old.record(scene, tier="low", device="llvmpipe")
        refusal = old.post(scene, tier="mid", device="llvmpipe")
    assert record["device"]["version"].startswith("OpenGL ES 2.0")
    assert np.abs(record["pixels"] - daemon.render(scene, tier="low", device="llvmpipe")).max() <= 1
    assert refusal.status == 422 and "3.0" in refusal.json["detail"]


def test_depth_and_normals_come_back_as_pictures(daemon, tier):
    scene = front({"shape": "sphere", "scale": 3.5})
    depth, normals = (daemon.render(scene, tier=tier, output=name) for name in ("depth", "normals"))
    assert at(depth, 0, 0) < at(depth, 1.5, 0) < at(depth, 1.9, 1.9) == (255, 255, 255)
    assert at(normals, 0, 0) == pytest.approx((128, 128, 255), abs=5)
    assert at(normals, 0, 1.6)[1] > 230


def test_every_output_that_a_reply_lists_can_be_had(daemon):
    scene = pool(bed(1), solid(scale=2), ripples=True)
    outputs = daemon.record(scene)["outputs"]
    assert {"color", "depth", "normals", "shadow", "slice", "ripple-field", "floor"} <= set(outputs)
    assert len({daemon.render(scene, output=name).tobytes() for name in outputs}) == len(outputs)
    assert "slice" in daemon.post(scene, output="slise").json["detail"]


def test_a_pass_that_nothing_reads_does_not_run(daemon):
    assert "depth" in names(daemon.record(pool(solid(), depth_mode="view")))
    assert "depth" not in names(daemon.record(pool(solid())))
    assert "water" not in names(daemon.record(pool(solid()), output="normals"))


def test_post_passes_run_in_order_under_their_names(daemon, tier):
    stripe = ("void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy);"
              "if (p.y < iResolution.y / 4.0) c = vec4(iTime, 0, 0, 1); }")
    scene = front(time=0.2, post=[{"name": "stripe", "source": stripe},
                                  {"name": "invert", "source": INVERT}])
    record = daemon.record(scene, tier=tier)
    assert names(record)[-2:] == ["stripe", "invert"]
    assert at(record["pixels"], 0, -1.5) == (204, 255, 255)
    assert at(record["pixels"], 0, 1.5) == (255, 255, 255)


def test_a_post_pass_with_a_built_in_name_is_timed_apart(daemon):
    record = daemon.record(front(TILTED, post=[{"name": "opaque", "source": INVERT}]))
    assert [step["draws"] for step in record["passes"] if "opaque" in step["name"]] == [1, 1]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_compile_error_is_at_the_user_s_own_line(daemon, tier, newline):
    source = newline.join(["// Grade", "void mainImage(out vec4 c, in vec2 p) {", "c = tint;", "}"])
    reply = daemon.post(front(post=[{"name": "grade", "source": source}]), tier=tier)
    assert 400 <= reply.status < 500
    assert (reply.json["pointer"], reply.json["line"]) == ("/post/0/source", 3)
    assert "tint" in reply.json["detail"]


def test_low_refuses_a_post_pass_that_needs_glsl_es_3(daemon):
    scene = front(post=[{"source": "void mainImage(out vec4 c, in vec2 p) "
                                   "{ c = texelFetch(iChannel0, ivec2(p), 0); }"}])
    assert daemon.post(scene, tier="mid").status == 200
    assert "texelFetch" in daemon.post(scene, tier="low").json["detail"]


def test_a_frame_owes_nothing_to_earlier_requests(daemon, tmp_path):
    scene = json.loads((ROOT / "scenes/puzzle.json").read_text())
    daemon.render({**scene, "objects": scene["objects"][:8]}, width=200)
    daemon.render(scene, width=200, tier="low", time=9)
    with Daemon(tmp_path) as fresh:
        assert fresh.post(scene, width=200).body == daemon.post(scene, width=200).body
