"""A frame's counts, against arithmetic."""
import numpy as np
import pytest

from .cost import ask, named, sheet
from .spatial import material, square
from .stage import SIDE, front, unlit
from .support import Daemon, encode

PIXELS = SIDE * SIDE
QUARTER = PIXELS // 4
QUAD = square(unlit(), name="quad")
GLASS = unlit("#ffffff80")
BUSY = {"size": [96, 54], "water": [{}], "strokes": [{}], "post": [{"effect": "bloom"}],
        "objects": [{"shape": "rock", "scale": 3, "paintable": True},
                    {"shape": "box", "bob": True}]}


def fragments(counted):
    return {row["name"]: row["fragments"] for row in counted["objects"]}


def layers(count):
    return [square(GLASS, name=f"layer{z}", position=[0, 0, z]) for z in range(count)]


def textured(daemon, side, **fields):
    scene = front(square(unlit(texture="wall.png", **fields), name="wall"))
    return {**scene, "assets": {"wall.png": daemon.upload(encode(np.full((side, side, 3), 200)))}}


def test_a_quad_over_a_quarter_of_the_frame_has_a_quarter_of_its_pixels(daemon, tier):
    counted = sheet(daemon, front(QUAD), tier=tier)
    wanted = {"draws": 1, "triangles": 2, "vertices": 4, "fragments": QUARTER, "small_triangles": 0}
    for row in (named(counted["passes"])["opaque"], *counted["objects"], *counted["materials"]):
        assert {key: row[key] for key in wanted} == wanted
    assert counted["fragments"] == QUARTER + PIXELS * (tier == "mid")  # which has FXAA
    assert counted["mesh_bytes"] == 4 * 48 + 6 * 4


def test_three_blended_layers_count_three_times(daemon, tier):
    counted = sheet(daemon, front(*layers(3)), tier=tier)
    assert fragments(counted) == {"layer0": QUARTER, "layer1": QUARTER, "layer2": QUARTER}
    assert named(counted["passes"])["transparent"]["fragments"] == 3 * QUARTER


def test_what_is_hidden_discarded_or_out_of_view_has_no_fragments(daemon, tier):
    half = material("render_mode unshaded; void fragment() { if (UV.x < 0.5) discard; }")
    scene = front(square(half, name="front", position=[0, 0, 2]), square(unlit(), name="back"),
                  square(GLASS, name="glass", position=[0, 0, -1]),
                  square(unlit(), name="away", position=[50, 0, 0]))
    assert fragments(sheet(daemon, scene, tier=tier)) == {
        "front": QUARTER // 2, "back": QUARTER // 2, "glass": 0, "away": 0}


def test_a_surface_that_its_shader_moves_is_counted_where_it_lands(daemon):
    grown = material("void vertex() { VERTEX *= 8.0; }")
    for look in (grown, {**grown, "margin": 0}):
        scene = front({**square(look, name="grown"), "scale": 0.25})
        assert fragments(sheet(daemon, scene, tier="low")) == {"grown": QUARTER}


def test_instances_share_a_draw_and_are_charged_one_by_one(daemon, tier):
    tiles = [{**square(unlit(), name=f"{x},{y}"), "scale": 0.125,
              "position": [x / 8 - 1.4375, y / 8 - 1.4375, 0]}
             for x in range(20) for y in range(20)]
    counted = sheet(daemon, front(*tiles), tier=tier)
    opaque = named(counted["passes"])["opaque"]
    assert (opaque["draws"], opaque["triangles"], opaque["fragments"]) == (1, 800, 1600)
    assert set(fragments(counted).values()) == {4}


@pytest.mark.parametrize("metres, small", [(0.08, 2), (0.1, 0)])
def test_a_triangle_is_small_if_it_covers_less_than_a_pixel(daemon, metres, small):
    # A metre is 16 pixels, so each triangle has 0.82 or 1.28 of them.
    turned = {**QUAD, "name": "turned", "scale": 0.01, "rotation": [-90, 0, 0]}
    counted = sheet(daemon, front({**QUAD, "scale": metres}, turned), tier="low")
    assert [row["small_triangles"] for row in counted["objects"]] == [small, 0]


def test_a_known_texture_has_its_bytes_and_is_flagged_if_far_larger_than_it_is_seen(daemon, tier):
    def texture(side, **fields):
        counted = sheet(daemon, textured(daemon, side, **fields), tier=tier)
        only, = counted["textures"]
        assert (only["name"], only["width"], only["bytes"]) == (
            "wall.png", side, counted["texture_bytes"])
        return only

    large = texture(512)
    assert large["bytes"] == 4 * sum(4 ** level for level in range(10))
    assert (large["excess"], large["oversized"]) == (512 // 32, True)
    assert (texture(32)["excess"], texture(64)["oversized"]) == (1, False)
    assert texture(512, repeat=[1 / 16, 1 / 16])["excess"] == 1


def test_programs_and_textures_change_only_between_unlike_draws(daemon):
    scene = textured(daemon, 4)
    looks = [unlit(), unlit("#ff0000"), unlit(texture="wall.png"), unlit(texture="wall.png"),
             unlit(pattern=True), unlit()]
    scene["objects"] = [square(look, position=[0, 0, -z]) for z, look in enumerate(looks)]
    opaque = named(sheet(daemon, scene, tier="low")["passes"])["opaque"]
    assert (opaque["draws"], opaque["program_changes"], opaque["texture_changes"]) == (6, 3, 2)


def test_a_target_stays_in_the_tiles_until_something_reads_it(daemon):
    def traffic(scene, tier):
        return {row["name"]: (row["loaded_bytes"] / PIXELS, row["stored_bytes"] / PIXELS)
                for row in sheet(daemon, scene, tier=tier)["passes"] if not row["cached"]}

    glazed = front(QUAD, *layers(1))
    assert traffic(glazed, "low") == {"opaque": (0, 0), "transparent": (0, 4)}
    assert traffic(glazed, "high") == {"opaque": (0, 0), "transparent": (0, 0), "resolve": (0, 4)}
    assert sheet(daemon, glazed, tier="low")["target_bytes"] == 8 * PIXELS
    lens = material("uniform sampler2D s : hint_screen_texture, filter_nearest;"
                    "void fragment() { ALBEDO = texture(s, SCREEN_UV).rgb; }")
    assert traffic(front(QUAD, square(lens, position=[0, 0, 1])), "low") == {
        "opaque": (0, 8), "backdrop": (0, 4), "transparent": (8, 4)}


def test_a_map_that_a_game_would_bake_is_listed_and_left_out_of_the_totals(daemon):
    def shadow_and_total(box, **query):
        counted = sheet(daemon, front({"shape": "box", **box}), **query)
        return named(counted["passes"])["shadow"]["cached"], counted["triangles"]

    assert shadow_and_total({}) == (True, 12)
    assert shadow_and_total({}, cold=True) == shadow_and_total({"bob": True}) == (False, 24)


def test_a_target_that_reads_itself_counts_one_step(daemon):
    source = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / 8.0) + 0.01; }"
    scene = front(targets={"glow": {"size": [8, 8], "source": source, "channels": ["glow"]}},
                  post=[{"source": source, "channels": ["glow"]}], time=0.5)
    counted = sheet(daemon, scene, tier="low")
    glow = named(counted["passes"])["glow"]
    assert (glow["cached"], glow["draws"], glow["fragments"], glow["stored_bytes"]) == (
        False, 1, 64, 256)
    assert named(counted["targets"])["glow"]["bytes"] == 2 * 256


def test_counts_are_the_same_whatever_came_before_and_change_no_picture(tmp_path, tier):
    with Daemon(tmp_path, "--workers", 1) as fresh:
        first = ask(fresh, BUSY, tier=tier, time=1)
        assert first.status == 200
        after = fresh.render(BUSY, tier=tier, time=1)
        for time in (2, 0.5, 1, 1):
            fresh.render(BUSY, tier=tier, time=time)
        assert ask(fresh, BUSY, tier=tier, time=1).body == first.body
        fresh.render(BUSY, tier=tier, time=1, output="overdraw")
        assert (fresh.render(BUSY, tier=tier, time=1, cold=True) == after).all()
        drawn = named(fresh.record(BUSY, tier=tier, time=1, warmup=1)["passes"])
    for row in first.json["passes"]:
        if not row["cached"] and row["draws"]:
            assert (row["draws"], row["triangles"]) == (
                drawn[row["name"]]["draws"], drawn[row["name"]]["triangles"]), row["name"]


def test_another_device_gives_the_same_counts(daemon):
    scene = front(QUAD, *layers(3))
    first, second = (sheet(daemon, scene, tier="mid", device=device)
                     for device in ("llvmpipe", "softpipe"))
    assert {**first, "device": None} == {**second, "device": None}


def test_overdraw_shows_how_often_each_pixel_is_shaded(daemon, tier):
    stairs = [{**layer, "position": [z / 2, 1, z]} for z, layer in enumerate(layers(3))]
    for _ in range(3):  # by when the frame's passes are held
        daemon.render(front(*stairs), tier=tier)
    record = daemon.record(front(*stairs), tier=tier, output="overdraw")
    legend = record["legend"]
    colors = [tuple(bytes.fromhex(color[1:])) for color in legend["colors"]]
    times = np.array([[colors.index(tuple(pixel[:3])) for pixel in row]
                      for row in record["pixels"]])
    assert list(times[8, 4::8]) == [0, 0, 1, 2, 3, 3, 2, 1] and not times[32:].any()
    assert (legend["most"], legend["mean"], legend["hottest"]) == (3, 0.75, len(colors) - 1)
