"""A scene's own targets, views, channels and feedback."""
import json

import numpy as np
import pytest

from .pool import bed, pool, project, solid
from .stage import BLACK, BLUE, GREEN, QUADRANTS, RED, SIDE, WHITE, at, front, unlit, with_files
from .support import ROOT, Daemon, decode, tidepool

ABOVE = {"position": [0, 9, 0], "target": [0, 0, 0], "ortho_height": 4}
SCREEN = {"shape": "plane", "rotation": [90, 0, 0], "scale": 4}


def image(color, *channels, before="", **fields):
    """A pass whose colour is an expression of `uv`."""
    source = (f"{before}\nvoid mainImage(out vec4 c, in vec2 p) "
              f"{{ vec2 uv = p / iResolution.xy; c = {color}; }}")
    return {"source": source, **({"channels": channels} if channels else {}), **fields}


def copy(channel, **fields):
    return image("texture(iChannel0, uv)", channel, **fields)


def showing(target, uv="UV"):
    return {"source": "shader_type spatial; render_mode unshaded; uniform sampler2D map : "
                      f"source_color; void fragment() {{ ALBEDO = texture(map, {uv}).rgb; }}",
            "uniforms": {"map": target}}


def names(record):
    return [each["name"] for each in record["passes"]]


def corners(pixels):
    return [at(pixels, x, y) for y in (1.5, -1.5) for x in (-1.5, 1.5)]


def test_targets_run_in_the_order_that_they_are_read_and_only_then(daemon, tier):
    scene = front(post=[copy("a", name="last")], targets={
        "a": image("texture(iChannel0, uv) + vec4(0, 1, 0, 0)", "z", scale=0.25),
        "z": image("vec4(iResolution.xy / 255.0, 0, 1)", size=[40, 8]), "unread": copy("color")})
    record = daemon.record(scene, tier=tier, graph="true")
    assert names(record) == ["z", "a", "last"] and at(record["pixels"], 0, 0) == (40, 255, 0)
    assert record["graph"][1]["target"]["width"] == SIDE / 4
    assert at(daemon.render(scene, tier=tier, output="z"), 0, 0) == (40, 8, 0)
    assert {"a", "z", "unread"} <= set(record["outputs"])


def test_color_is_the_frame_so_far_where_a_target_is_first_read(daemon):
    scene = front(targets={"kept": copy("color")}, post=[
        image("vec4(1, 0, 0, 1)"), image("texture(iChannel0, uv).grba", "kept"),
        image("texture(iChannel0, uv) + texture(iChannel1, uv)", "color", "kept")])
    assert at(daemon.render(scene), 0, 0) == (255, 255, 0)


def test_pictures_and_targets_are_upright_in_passes_and_in_materials(daemon, tier):
    scene = with_files(daemon, front(targets={"t": copy("a.png")}), {"a.png": QUADRANTS})
    for more in [{"post": [copy("a.png")]}, {"post": [copy("t")]},
                 {"objects": [{**SCREEN, "material": showing("t")}]}]:
        assert corners(daemon.render({**scene, **more}, tier=tier)) == [RED, GREEN, BLUE, WHITE]


@pytest.mark.parametrize("form, kept",
                         [("8bit", []), ("half", ["mid", "high"]), ("float", ["high"])])
def test_a_format_keeps_what_it_can_hold_and_the_reply_lists_what_was_lowered(daemon, tier, form,
                                                                              kept):
    value = 3001.0 if form == "float" else 3.0
    scene = front(targets={"t": image(f"vec4({value})", format=form)},
                  post=[image(f"vec4(texture(iChannel0, uv).r == {value})", "t")])
    record = daemon.record(scene, tier=tier)
    assert at(record["pixels"], 0, 0) == (WHITE if tier in kept else BLACK)
    assert [each.split(":")[0] for each in record["lowered"]] == (
        ["/targets/t/format"] * (form != "8bit" and tier not in kept))


@pytest.mark.parametrize("fields, u, red", [
    ({}, "0.5", 128), ({"filter": "nearest"}, "0.51", 255), ({}, "1.25", 255),
    ({"wrap": "repeat"}, "1.25", 0), ({"wrap": "mirror"}, "1.75", 0),
    ({"mipmaps": True, "wrap": "repeat"}, "p.x * 4.0 + 0.25", 128)])
def test_a_target_is_read_by_its_filter_wrap_and_mipmaps(daemon, tier, fields, u, red):
    scene = front(targets={"t": image("vec4(step(0.5, uv.x))", size=[2, 2], **fields)},
                  post=[image(f"texture(iChannel0, vec2({u}, 0.5))", "t")])
    assert at(daemon.render(scene, tier=tier), 0, 0)[0] == pytest.approx(red, abs=1)


def test_a_view_has_its_own_camera_objects_material_and_clip_plane(daemon, tier):
    things = [{"name": name, "position": [x, 0, z], "material": unlit("#ff0000")}
              for name, x, z in [("rock-1", -1.5, -1.5), ("tree", 1.5, -1.5), ("rock-2", 1.5, 1.5)]]
    things.append({"name": "rocks", "children": [{"position": [-1.5, 0, 1.5]}]})
    view = {"camera": ABOVE, "objects": ["rock*"], "material": "white", "background": "#0000ff"}

    def seen(**more):
        scene = front(*things, materials={"white": unlit()}, sky=True,
                      targets={"mask": {"size": [32, 32], "view": {**view, **more}}})
        record = daemon.record(scene, tier=tier, output="mask")
        assert names(record)[-2:] == ["mask", "output"] and "opaque" not in names(record)
        return corners(record["pixels"])

    assert seen() == [WHITE, BLUE, WHITE, WHITE]
    assert seen(clip={"normal": [1, 0, 0]}) == [BLUE, BLUE, BLUE, WHITE]


def mirrored_ball(**more):
    camera = {"position": [0, 3, 9], "target": [0, 0, 0], "fov": 50}
    ball = solid("sphere", position=[1, 1.5, 0], material=unlit("#ff0000"))
    hidden = solid(position=[-1, -1.5, 0], material=unlit("#00ff00"))
    return {**pool(ball, hidden, camera=camera, **more)}, project(camera, [1, -1.5, 0])


def test_a_mirrored_view_shows_each_thing_as_far_behind_the_plane_as_it_is_before_it(daemon, tier):
    scene, place = mirrored_ball()
    scene["objects"].append({"shape": "plane", "scale": 12, "material": showing("m", "SCREEN_UV")})
    pixels = daemon.render({**scene, "water": [], "targets": {"m": {"view": {"mirror": True}}}},
                           tier=tier)
    assert tuple(pixels[place][:3]) == RED and not pixels[..., 1].any()


def test_water_reflects_there_too(daemon, tier):
    scene, place = mirrored_ball(deep_color="#000000", shallow_color="#000000",
                                 reflection={"strength": 1, "distortion": 0})
    record = daemon.record(scene, tier=tier)
    assert record["pixels"][place][0] > 128 and not record["pixels"][..., 1].any()
    assert "reflection" in names(record)


@pytest.mark.parametrize("lens", [{"fov": 40}, {"ortho_height": 6}])
def test_depth_becomes_metres_and_a_world_position(daemon, tier, lens):
    camera = {"position": [0, 8, 6], "target": [0, 0, 0], **lens}
    show = image("vec4(tpPosition(iChannel0, uv).xy / 4.0 + 0.5, tpDepth(iChannel0, uv) / 20.0, 1)",
                 "depth")
    pixels = daemon.render({**pool(bed(2), camera=camera), "post": [show]}, tier=tier)
    for x in (0, 1, -1.5):
        assert pixels[project(camera, [x, 0, 0])][:3] == pytest.approx(
            np.array([x / 4 + 0.5, 0.5, 0.5]) * 255, abs=2), "the water, and not its bed"


def test_normals_and_an_object_mask_are_channels(daemon, tier):
    scene = front({"name": "a", "position": [-1, 0, 0], "rotation": [0, 30, 0]},
                  {"name": "b", "position": [1, 0, 0]})
    normals, every, one = (daemon.render({**scene, "post": [shown]}, tier=tier) for shown in [
        image("vec4(tpNormal(iChannel0, uv), 1)", "normals"), copy("objects"), copy("objects:b")])
    assert at(normals, -0.8, 0) == pytest.approx((128, 0, 221), abs=3)
    assert [at(every, x, 0) for x in (-1, 0, 1)] == [(255, 0, 1), BLACK, (255, 0, 2)]
    assert [at(one, x, 0)[0] for x in (-1, 1)] == [0, 255]


def test_shadertoy_s_inputs_are_uniforms_and_alpha_passes_on(daemon, tier):
    shadowing = "float twice(int iFrame, float iTimeDelta) { return float(iFrame) * iTimeDelta; }"
    scene = front(time=2.1, post=[
        image("vec4(0, 0, 0, twice(iFrame, 1.0) / 255.0)", before=shadowing),
        image("vec4(texture(iChannel0, uv).a, iDate.x == 2000.0, iTimeDelta * 12.0, 0)")])
    assert tuple(daemon.render(scene, tier=tier)[0, 0]) == (126, 255, 51, 255)


COUNTER = image("vec4(texture(iChannel0, uv).r + 1.0 / 255.0, float(iFrame) / 255.0, iTime, 1)",
                "count", size=[2, 2])
WAVES = {"size": [32, 32], "format": "float", "channels": ["waves"], "source": """
float at(vec2 p) { return texture(iChannel0, p / iResolution.xy).r - 0.5; }
void mainImage(out vec4 c, in vec2 p) {
    vec2 was = iFrame == 0 ? vec2(0) : texture(iChannel0, p / iResolution.xy).rg - 0.5;
    float round = iFrame == 0 ? 0.0 :
        at(p + vec2(1, 0)) + at(p - vec2(1, 0)) + at(p + vec2(0, 1)) + at(p - vec2(0, 1));
    float next = distance(p, vec2(9)) < 2.0 ? 0.3 * sin(9.0 * iTime) : 0.99 * (0.5 * round - was.y);
    c = vec4(next + 0.5, was.x + 0.5, 0, 1);
}"""}


@pytest.mark.parametrize("time, steps", [(-1, 0), (0, 1), (0.016, 1), (0.51, 31), (1, 61)])
def test_feedback_starts_as_zeros_and_steps_60_times_a_second(daemon, tier, time, steps):
    pixels = daemon.render(front(targets={"count": COUNTER}), tier=tier, time=time, output="count")
    last = max(steps - 1, 0)
    assert at(pixels, 0, 0) == pytest.approx((steps, last, last / 60 * 255), abs=0.6)


def test_a_wave_simulation_is_the_same_fresh_played_forward_or_after_a_later_time(daemon, tmp_path):
    scene = front({**SCREEN, "material": showing("waves")}, targets={"waves": WAVES})
    with Daemon(tmp_path, "--workers", 1) as other:
        fresh = other.post(scene, time=5).body
    assert np.ptp(decode(fresh)[..., 0]) > 50
    for times in [(1, 2.5, 4.99), (8,)]:
        for time in times:
            assert daemon.post(scene, time=time).body != fresh
        assert daemon.post(scene, time=5).body == fresh


def test_playing_forward_costs_only_the_new_steps_wherever_the_camera_goes(daemon):
    def steps(time, x=0, **query):
        scene = front(targets={"count": {**COUNTER, "size": [3, 3]}}, post=[copy("count")],
                      camera={"position": [x, 0, 9]})
        return daemon.record(scene, time=time, **query)["passes"][0]["draws"]

    taken = [steps(1), steps(1), steps(1.5, x=1), steps(1.5, warmup=1), steps(0.5)]
    assert taken == [61, 0, 30, 1, 31]


def test_going_back_starts_from_a_checkpoint_and_gives_a_fresh_worker_s_picture(daemon, tmp_path):
    scene = front(targets={"count": {**COUNTER, "size": [5, 5]}, "waves": WAVES},
                  post=[image("texture(iChannel0, uv) + 0.1 * texture(iChannel1, uv)",
                              "waves", "count")])
    with Daemon(tmp_path, "--workers", 1) as worker:
        for time, steps in (9, 541), (5, 61), (239 / 60, 0), (8.5, 31), (1, 61):
            record = worker.record(scene, time=time)
            assert record["passes"][0]["draws"] == steps
            assert (record["pixels"] == daemon.render(scene, time=time, cold="true")).all()


@pytest.mark.parametrize("source", ["color", "seen"])
def test_a_trail_holds_the_scene_as_it_was_at_each_step(daemon, tier, source):
    runner = {"scale": 0.3, "material": unlit(),
              "keyframes": [{"position": [-1.5, 0, 0]}, {"time": 1, "position": [1.5, 0, 0]}]}
    scene = front(runner, post=[copy("trail")], targets={
        "seen": {"view": True},
        "trail": image("max(texture(iChannel0, uv), texture(iChannel1, uv))", "trail", source)})
    for y in (0, 1):
        runner["children"] = [{"position": [0, y / 0.3, 0], "material": unlit()}]
        pixels = daemon.render(scene, tier=tier, time=0.5)
        assert [at(pixels, x, y)[0] for x in (-1.4, -0.7, 0, 0.7)] == [255, 255, 255, 0]


@pytest.mark.parametrize("scene, pointer, cause", [
    ({"targets": {"a": copy("b"), "b": copy("c"), "c": copy("a")}}, "/targets/c/channels/0",
     "a is read by c is read by b is read by a"),
    ({"targets": {"a": copy("color")}, "objects": [{"material": showing("a")}]},
     "/targets/a/channels/0", "loop"),
    ({"targets": {"v": {"view": True}, "a": copy("v")}, "objects": [{"material": showing("a")}]},
     "/targets/a", "a is read by v is read by a"),
    ({"targets": {"glow": copy("color")}, "post": [copy("glwo")]}, "/post/0/channels/0", '"glow"'),
    ({"objects": [{"material": showing("map")}]}, "/objects/0/material/uniforms/map", "target"),
    ({"targets": {"Depth": copy("color")}}, "/targets/Depth", "built-in"),
    ({"targets": {"floor": copy("color")}}, "/targets/floor", "built-in"),
    ({"targets": {name: copy("color", size=[4096, 4096], format="float") for name in "abc"}},
     "/targets/c/size", "512 MiB"),
    ({"targets": {"a": {"view": {"material": "whtie"}}}, "materials": {"white": {}}},
     "/targets/a/view/material", '"white"'),
    ({"post": [image("vec4(0)", *["color"] * 5)]}, "/post/0/channels", "limit of 4"),
    ({"targets": {"count": COUNTER}, "post": [copy("count")], "time": 601},
     "/time", "600 seconds")])
def test_bad_input_is_a_400_that_points_at_the_field(daemon, scene, pointer, cause):
    reply = daemon.post({"size": [8, 8], **scene})
    assert (reply.status, reply.json["pointer"]) == (400, pointer)
    assert cause in reply.json["detail"]


def test_the_tutorial_s_rings_follow_the_rocks_waterlines(tmp_path, tier):
    """tidepool's own slice, which is cut from the triangles, says where the waterlines are."""
    folder = ROOT / "scenes/features/slice-ripples"
    manual = (ROOT / "docs/passes.md").read_text()
    scene = {**json.loads((folder / "scene.json").read_text()), "size": [256, 256],
             "camera": {**ABOVE, "ortho_height": 8}}
    assert json.loads(manual.split("```json")[-1].split("```")[0])["targets"] == scene["targets"]
    for path in folder.glob("*.g*"):
        assert path.read_text() in manual
        (tmp_path / path.name).write_bytes(path.read_bytes())

    def render(scene, *options):
        (tmp_path / "a.json").write_text(json.dumps(scene))
        return decode(tidepool("render", tmp_path / "a.json", "-o", "-", "--tier", tier, *options,
                               text=False).stdout)

    rings = np.argwhere(render(scene)[..., :3].min(axis=2) > 250)
    inside = np.argwhere(render({**scene, "water": [{}]}, "--output", "slice")[..., 0] > 128)[::3]
    metres = np.linalg.norm(rings[:, None] - inside, axis=2).min(axis=1) / 32
    assert len(rings) > 1000 and metres.max() < 0.8
    for rock in (inside[inside[:, 1] < 128], inside[inside[:, 1] > 150]):
        near = np.linalg.norm(rings[:, None] - rock, axis=2).min(axis=1) < 16
        around = rings[near] - rock.mean(0)
        assert len(set(np.floor(np.arctan2(*around.T) / np.pi * 8))) >= 16


def test_each_name_in_a_list_of_uniforms_is_a_parameter(daemon, tier):
    lists = "#if 1\nuniform float r, g = (0.1 + 0.1), b;\n#else\nuniform float r, g, b;\n#endif\n"
    shader = image("vec4(r, g, b, 1.0)", before=lists, uniforms={"r": 1, "b": 0.4})
    assert at(daemon.render(front(post=[shader]), tier=tier), 0, 0) == (255, 51, 102)
