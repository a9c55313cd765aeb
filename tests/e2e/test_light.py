"""Lamps, fog, the environment, pbr and HDR, against values worked out by hand."""
import json

import numpy as np
import pytest

from .pool import bed, pool, solid, spot
from .stage import at, front, unlit, with_files
from .support import tidepool

DARK = {"sun": {"intensity": 0, "shadows": False}, "ambient": {"intensity": 0}}
QUARTER = """void mainImage(out vec4 c, in vec2 p) {
    c = texture(iChannel0, p / iResolution.xy) / 4.0;
}"""


def srgb(light):
    return 255 * (12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055)


def wall(**material):
    return {"shape": "plane", "rotation": [90, 0, 0], "scale": 8, "material": material}


def ball(**material):
    return {"shape": "sphere", "scale": 3, "material": {"shading": "pbr", **material}}


def radiance(light, runs=False, header=b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"):
    fraction, power = np.frexp(light.max(axis=2, keepdims=True))
    exponent = (power + 128) * (fraction > 0)
    rows = np.concatenate([light * 256 / 2.0 ** power, exponent], 2).astype("u1")
    height, width, _ = rows.shape
    packed = (bytes([2, 2, 0, width]) + b"".join(
        bytes([128 + width, each[0]]) if np.ptp(each) == 0 else bytes([width]) + each.tobytes()
        for each in row.T) if runs else row.tobytes() for row in rows)
    return header + b"-Y %d +X %d\n" % (height, width) + b"".join(packed)


def in_environment(daemon, light, *objects, runs=False, **environment):
    return with_files(daemon,
                      front(*objects, **DARK, environment={"texture": "a.hdr", **environment}),
                      {"a.hdr": radiance(light, runs)})


@pytest.mark.parametrize("metres, power", [(1, 1), (2, 1), (2, 2)])
def test_a_point_light_falls_by_a_power_of_the_distance(daemon, tier, metres, power):
    lamp = {"position": [0, 0, metres], "intensity": 0.5, "range": 100, "attenuation": power}
    scene = front(wall(shading="pbr", roughness=1), lights=[lamp], **DARK)
    assert at(daemon.render(scene, tier=tier), 0, 0)[0] == pytest.approx(
        srgb(0.97 * 0.5 / metres ** power), abs=2)


@pytest.mark.parametrize("shading", ["toon", "lambert", "pbr"])
def test_a_light_ends_at_its_range_and_a_spot_at_its_angle(daemon, tier, shading):
    for lamp in [{"range": np.sqrt(2)}, {"type": "spot", "direction": [0, 0, -1], "angle": 45}]:
        scene = front(wall(shading=shading), lights=[{"position": [0, 0, 1], **lamp}], **DARK)
        pixels = daemon.render(scene, tier=tier)
        assert at(pixels, 0, 0)[0] > 150 and at(pixels, 0.8, 0)[0] > 20
        assert at(pixels, 1.1, 0) == (0, 0, 0)


def test_an_object_s_light_moves_with_it(daemon):
    carrier = {"lights": [{"position": [0, 0, 0.3], "range": 1}],
               "keyframes": [{"position": [-1, 0, 0]}, {"time": 1, "position": [1, 0, 0]}]}
    early, late = (daemon.render(front(wall(), carrier, **DARK), time=time) for time in (0, 1))
    assert at(early, -1, 0)[0] > 200 and at(early, 1, 0)[0] == 0
    assert np.abs(late - early[:, ::-1]).max() <= 1


def test_32_lights_share_a_scene_and_a_crowded_object_keeps_the_brightest(daemon, tier):
    places = [(x / 2 - 1.75, y - 1.5) for x in range(8) for y in range(4)]
    lights = [{"position": [*place, 0.1], "range": 0.2, "intensity": 1 + index / 32}
              for index, place in enumerate(places)]
    tiles = [{**wall(), "scale": 0.4, "position": [*place, 0]} for place in places]
    apart, crowded = (daemon.record(front(*objects, lights=lights, **DARK), tier=tier)
                      for objects in (tiles, [wall()]))
    assert all(at(apart["pixels"], *place)[0] > 100 for place in places) and not apart["warnings"]
    room = {"low": 4, "mid": 8, "high": 32}[tier]
    assert [at(crowded["pixels"], *place)[0] > 100 for place in places] == (
        [False] * (32 - room) + [True] * room)
    assert any("/objects/0: 32 lights" in each for each in crowded["warnings"]) == (room < 32)


def test_spots_cast_shadows_on_high_each_from_its_own_place(daemon, tier):
    lights = [{"type": "spot", "position": [x, 0, 4], "direction": [-x, 0, -2], "color": color}
              for x, color in [(-1, "#ff0000"), (1, "#00ff00")]]
    scene = front(wall(), {"position": [0, 0, 2], "scale": 0.3}, lights=lights, **DARK)
    pixels = daemon.render(scene, tier=tier)
    shaded = [[channel == 0 for channel in at(pixels, x, 0)[:2]] for x in (1, -1)]
    assert shaded == [[tier == "high", False], [False, tier == "high"]]


def test_fog_grows_evenly_from_its_start_to_its_end(daemon, tier):
    boxes = [{"position": [x, 0, z - 0.5], "material": unlit("#000000")}
             for x, z in [(-1.5, 5), (0, 0), (1.5, -9)]]
    fog = {"color": "#ff0000", "start": 8, "end": 16}
    pixels = daemon.render(front(*boxes, fog=fog), tier=tier)
    assert [at(pixels, x, 0)[0] for x in (-1.5, 0, 1.5)] == pytest.approx([0, 64, 255], abs=1)


@pytest.mark.parametrize("metallic, roughness", [(0, 0.1), (0, 1), (1, 0), (1, 0.6), (1, 1)])
def test_a_white_ball_vanishes_in_an_even_environment(daemon, tier, metallic, roughness):
    scene = in_environment(daemon, np.full((8, 16, 3), 0.5),
                           ball(metallic=metallic, roughness=roughness), visible=True)
    assert np.abs(daemon.render(scene, tier=tier)[..., :3] - srgb(0.5)).max() <= 3


@pytest.mark.parametrize("runs", [False, True])
def test_a_panorama_s_right_half_is_plus_x_and_it_turns_as_objects_do(daemon, tier, runs):
    light = np.zeros((16, 32, 3))
    light[:, 16:] = 1
    matt = daemon.render(in_environment(daemon, light, ball(roughness=1), runs=runs), tier=tier)
    assert at(matt, 0, 0)[0] == pytest.approx(srgb(0.5), abs=4)
    assert at(matt, 1.4, 0)[0] > 240 and at(matt, -1.4, 0)[0] < 70
    for rotation, seen in [(-90, 255), (90, 0)]:
        scene = in_environment(daemon, light, ball(metallic=1, roughness=0), rotation=rotation)
        assert at(daemon.render(scene, tier=tier), 0, 0)[0] == pytest.approx(seen, abs=3)


def test_the_sky_lights_toon_objects_as_an_environment(daemon, tier):
    scene = front({"shape": "sphere", "scale": 3}, sun={"intensity": 0}, environment=True,
                  sky={"zenith": "#ff0000", "horizon": "#0000ff", "height": 1})
    pixels = daemon.render(scene, tier=tier)
    assert at(pixels, 0, 0)[::2] == pytest.approx((srgb(0.5),) * 2, abs=8)
    assert at(pixels, 0, 1.4)[0] > 240 and at(pixels, 0, -1.4)[2] > 240


@pytest.mark.parametrize("data, cause", [
    (b"P6\n1 1\n", "not a Radiance"), (radiance(np.ones((4, 8, 3)))[:-1], "row 4"),
    (b"#?RADIANCE\n\n-Y 99999 +X 9\n", "limit"), (b"#?RADIANCE\n\n+X 1 -Y 1\n", "expected a size"),
    (radiance(np.ones((1, 1, 3)), header=b"#?RGBE\nFORMAT=32-bit_rle_xyze\n\n"), "xyze")])
def test_a_bad_panorama_is_refused_with_the_cause(daemon, data, cause):
    reply = daemon.post(with_files(daemon, {"environment": {"texture": "a.hdr"}}, {"a.hdr": data}))
    assert reply.json["pointer"] == "/environment/texture" and cause in reply.json["detail"]


def test_the_cli_sends_a_panorama(tmp_path):
    (tmp_path / "a.hdr").write_bytes(radiance(np.ones((2, 4, 3))))
    (tmp_path / "a.json").write_text(json.dumps(front(environment={"texture": "a.hdr"})))
    assert tidepool("render", "a.json", "-o", "a.png", cwd=tmp_path).returncode == 0


def test_with_hdr_values_above_1_reach_the_post_passes(daemon, tier):
    scene = front(wall(**unlit("#000000"), emission="#ffffff", emission_strength=8),
                  post=[{"source": QUARTER}])
    plain, hdr = (daemon.record({**scene, "hdr": hdr}, tier=tier) for hdr in (False, True))
    assert at(plain["pixels"], 0, 0)[0] == 64
    assert at(hdr["pixels"], 0, 0)[0] == pytest.approx(64 if tier == "low" else srgb(8) / 4, abs=1)
    assert [each[:4] for each in hdr["lowered"]] == ["/hdr"] * (tier == "low")


@pytest.mark.parametrize("hdr", [False, True])
@pytest.mark.parametrize("tonemap, exposure, light", [
    ("none", 0.25, 0.25), ("neutral", 0.5, 0.46), ("neutral", 4, 1 - 0.24 ** 2 / (3.96 - 0.52)),
    ("aces", 1, 0.6 * (2.51 * 0.6 + 0.03) / (0.6 * (2.43 * 0.6 + 0.59) + 0.14))])
def test_surfaces_and_the_background_are_tone_mapped_alike(daemon, tier, hdr, tonemap, exposure,
                                                           light):
    scene = front({"material": unlit()}, background="#ffffff", hdr=hdr, tonemap=tonemap,
                  exposure=exposure)
    assert np.abs(daemon.render(scene, tier=tier)[..., :3] - srgb(light)).max() <= 1


def effects(**light):
    """Water and foam on the left, and paint and a slime on a quay on the right."""
    quay = solid(position=[2, 0, 0], scale=[4, 1, 8], paintable=True)
    return {**pool(bed(1), quay, foam={"width": 0.5}, visibility=3, caustics=True), **light,
            "strokes": [{"position": [2, 0.5, -2], "radius": 1, "brush": "round"}],
            "slimes": [{"position": [2, 1, 2]}]}


def test_in_the_dark_water_foam_paint_and_slime_show_only_by_a_lamp(daemon, tier):
    places = [(-2, 0), (-0.05, 0), (2, -2), (2, 2)]
    unlit_scene = effects(**DARK)
    unlit_scene["slimes"][0]["eyes"] = False
    assert daemon.render(unlit_scene, tier=tier)[..., :3].max() <= 1
    lamp = {"position": [0, 4, 0], "intensity": 4}
    lit = daemon.render(effects(**DARK, lights=[lamp]), tier=tier)
    assert all(spot(lit, *place)[:3].max() > 120 for place in places)


def test_fog_hides_water_foam_paint_and_slime(daemon, tier):
    pixels = daemon.render(effects(fog={"color": "#804020", "start": 0, "end": 1}), tier=tier)
    assert np.abs(pixels[..., :3] - [128, 64, 32]).max() <= 2
