"""Spatial shaders against the facts of Godot 4.3's reference."""
import math

import numpy as np
import pytest

from .spatial import centre, material, near, showing, square, srgb
from .stage import QUADRANTS, Gltf, area, at, extent, front, unlit, with_files

DARK = {"ambient": {"intensity": 0}, "sun": {"color": "#ffffff", "direction": [0, 0, -1]}}
PERSPECTIVE = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 60}
WALL = square(unlit("#4080c0"), position=[0, 0, -3], scale=40)


def test_an_unshaded_source_color_of_128_comes_out_as_128(daemon, tier):
    look = material("render_mode unshaded; uniform vec4 c : source_color;"
                    "void fragment() { ALBEDO = c.rgb; EMISSION = vec3(1.0); }", c="#808080")
    assert centre(daemon, look, tier=tier) == [128] * 3


def test_only_source_color_samplers_are_turned_to_linear_light(daemon, tier):
    look = material("""render_mode unshaded; uniform sampler2D a : source_color;
    uniform sampler2D b;
        float red(sampler2D map) { return texture(map, vec2(0.5)).r; }
        void fragment() { ALBEDO = vec3(red(a), red(b), 0.0); }""", a="#808080", b="#808080")
    assert centre(daemon, look, tier=tier) == near(128 / 255, srgb(128 / 255), 0, within=1)


def test_uv_screen_uv_and_fragcoord_start_at_the_top_left(daemon, tier):
    look = showing("vec3(UV.y, SCREEN_UV.y, FRAGCOORD.y / VIEWPORT_SIZE.y * sign(dFdy(UV.y)))")
    pixels = daemon.render(front(square(look)), tier=tier)
    assert list(at(pixels, 0, 0.75)) == near(0.14, 0.32, 0.32)


def test_a_picture_is_upright_and_has_its_size(daemon, tier):
    look = showing("texelFetch(map, ivec2(UV * vec2(textureSize(map, 0))), 0).rgb",
                   "uniform sampler2D map;", map="q.png")
    pixels = daemon.render(with_files(daemon, front(square(look)), {"q.png": QUADRANTS}), tier=tier)
    assert [at(pixels, -0.5, 0.5), at(pixels, 0.5, 0.5), at(pixels, -0.5, -0.5)] == [
        (255, 0, 0), (0, 255, 0), (0, 0, 255)]


def test_fragments_get_view_space_and_the_matrices_lead_back(daemon):
    look = showing("""vec3(-VERTEX.z / 10.0, NORMAL.z * VIEW.z,
        (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).x - NODE_POSITION_WORLD.x + CAMERA_POSITION_WORLD.x
        / 10.0)""")
    scene = front(square(look, rotation=[0, 0, -90], position=[1, 0, 0]),
                  camera={"position": [4, 0, 0], "target": [0, 0, 0]})
    assert list(at(daemon.render(scene), 0, 0)) == near(0.3, 1, 0.4)


@pytest.mark.parametrize("camera", [PERSPECTIVE, {"position": [0, 0, 5], "ortho_height": 4}])
def test_the_depth_texture_unprojects_to_the_known_place(daemon, tier, camera):
    look = showing("place(SCREEN_UV, INV_PROJECTION_MATRIX, FRAGCOORD.z)", """
        uniform sampler2D depths : hint_depth_texture;
        vec3 place(vec2 uv, mat4 unprojection, float own) {
            float depth = texture(depths, uv).x;
            vec4 view = unprojection * vec4(uv * 2.0 - 1.0, depth, 1.0);
            return vec3(-view.z / view.w / 10.0, step(0.0, view.y / view.w), step(depth, own));
            }""")
    upper_wall = {**WALL, "position": [0, 20, -3]}
    lower_wall = {**WALL, "position": [0, -20, -1]}
    pixels = daemon.render(front(square(look), upper_wall, lower_wall, camera=camera), tier=tier)
    assert [list(at(pixels, 0, y)) for y in (0.4, -0.4)] == [near(0.8, 1, 1), near(0.6, 0, 1)]


def test_the_screen_texture_holds_what_is_behind_with_mipmaps(daemon, tier):
    look = material("""render_mode unshaded; uniform float level;
        uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
        void fragment() { ALBEDO = textureLod(screen, SCREEN_UV, level).bgr; }""")
    scene = front(square(look), square(unlit("#4080c0"), position=[0, 2, -1], scale=4),
                  size=[60, 60])
    sharp = daemon.render(scene, tier=tier)
    assert [tuple(sharp[row, 30, :3]) for row in (20, 40)] == [(192, 128, 64), (0, 0, 0)]
    look["uniforms"]["level"] = 9
    assert list(daemon.render(scene, tier=tier)[40, 30, :3]) == near(0.376, 0.25, 0.125, within=8)


def test_the_screen_can_be_read_with_two_filters_at_once(daemon):
    look = showing("vec3(texture(a, vec2(0.5)).r, texture(b, vec2(0.5)).r, 0.0)", """
        uniform sampler2D a : hint_screen_texture, filter_linear;
        uniform sampler2D b : hint_screen_texture, filter_nearest;""")
    linear, nearest, _ = centre(daemon, look, square(unlit(), position=[1, 0, -1]), tier="low")
    assert 20 < linear < 200 and nearest in (0, 255)


def test_the_normal_roughness_texture_is_in_view_space(daemon, tier):
    look = showing("texture(normals, SCREEN_UV).rba",
                   "uniform sampler2D normals : hint_normal_roughness_texture;")
    behind = square(material("void fragment() { ROUGHNESS = 0.25; }"), rotation=[90, 30, 0],
                    position=[0, 0, -2])
    assert centre(daemon, look, behind, tier=tier) == near(0.75, 0.5 + math.sqrt(3) / 4, 0.25)


def test_screen_textures_add_their_passes_only_when_read(daemon):
    above = """uniform sampler2D a : hint_screen_texture; uniform sampler2D b : hint_depth_texture;
        uniform sampler2D c2 : hint_normal_roughness_texture;"""
    extra = {"backdrop", "screen-depth", "screen-normals"}
    for color, expected in [("vec3(1.0)", set()), ("texture(b, UV).rgb", {"screen-depth"}),
                            ("texture(a, UV).rgb + texture(c2, UV).rgb", extra - {"screen-depth"})]:
        record = daemon.record(front(square(showing(color, above)), WALL))
        assert {step["name"] for step in record["passes"]} & extra == expected


@pytest.mark.parametrize("modes, body", [
    ("", "VERTEX.x += 0.5;"),
    (", world_vertex_coords", "VERTEX.x += 1.0;"),
    (", skip_vertex_transform", "VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz; VERTEX.x++;"),
    ("", "MODELVIEW_MATRIX[3].x += 1.0;"),
    ("",
     "POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0); POSITION.x += 0.5;")])
def test_each_way_to_move_a_vertex_holds_in_colour_normals_and_picks(daemon, modes, body):
    scene = front(square(showing("vec3(1.0)", f"void vertex() {{ {body} }}", modes),
                         position=[0, 0.5, 0]))
    record = daemon.record(scene, pick="0.9,0.25,0.3,0.25")
    assert extent(record["pixels"]) == extent(daemon.render(scene, output="normals")) == [0, -0.5,
                                                                                          2, 1.5]
    assert record["picks"][0]["position"] == pytest.approx([1.6, 1, 0], abs=0.01)
    assert record["picks"][1] is None


def test_a_surface_moved_in_from_far_outside_the_view_is_drawn(daemon):
    look = showing("vec3(1.0)", "void vertex() { VERTEX += vec3(-50, 0, 8); }",
                   ", world_vertex_coords")
    assert extent(daemon.render(front(square(look, position=[50, 0, 0])))) == [-1, -1, 1, 1]


def test_position_has_y_down_and_the_near_plane_at_one(daemon):
    look = showing("vec3(1.0)",
                   "void vertex() { POSITION = vec4(UV * vec2(2, 1) - 1.0, 1.0, 1.0); }")
    pixels = daemon.render(front(square(look), {**WALL, "position": [0, 0, 5]}))
    assert [at(pixels, 0, 1), at(pixels, 0, -1)] == [(255, 255, 255), (64, 128, 192)]


def test_written_depth_is_reversed_and_reaches_picks(daemon):
    look = material("""render_mode unshaded; void fragment() {
        vec4 clip = PROJECTION_MATRIX * vec4(VERTEX - vec3(0, 0, UV.x < 0.5 ? 4.0 : 2.0), 1.0);
        DEPTH = clip.z / clip.w; }""")
    record = daemon.record(front(square(look), WALL), pick="0.6,0.5")
    assert [at(record["pixels"], x, 0) for x in (-0.5, 0.5)] == [(64, 128, 192), (255, 255, 255)]
    assert record["picks"][0]["position"][2] == pytest.approx(-2, abs=0.01)


@pytest.mark.parametrize("cut", ["if (UV.x < 0.5) discard;",
                                 "ALPHA = UV.x; ALPHA_SCISSOR_THRESHOLD = 0.5;"])
def test_a_hole_lets_sunlight_and_picks_through(daemon, cut):
    caster = square(material(f"void fragment() {{ {cut} }}"), position=[0, 1, 2], scale=[2, 1, 1])
    scene = front(caster, square({}, scale=4), ambient={"intensity": 0},
                  sun={"direction": [0, -1, -1]})
    record = daemon.record(scene, pick="0.4,0.25,0.6,0.25")
    assert at(record["pixels"], -0.5, -1)[0] > 200 and at(record["pixels"], 0.5, -1)[0] == 0
    assert [pick["pointer"] for pick in record["picks"]] == ["/objects/1", "/objects/0"]


def test_hashed_alpha_keeps_that_share_of_the_pixels(daemon):
    look = material("render_mode unshaded;"
                    "void fragment() { ALPHA = 0.3; ALPHA_HASH_SCALE = 1.0; }")
    pixels = daemon.render(front(square(look, scale=4)), tier="low")
    assert set(pixels[..., 0].flat) == {0, 255} and area(pixels) / 16 == pytest.approx(0.3,
                                                                                       abs=0.04)


def test_time_redraws_a_shadow_only_if_it_changes_the_shape(daemon):
    def is_kept(text):
        scene = front({"material": material(text)}, square({}, position=[0, -1, -1]))
        daemon.record(scene, time=1)
        passes = daemon.record(scene, time=2)["passes"]
        return next(step["cached"] for step in passes if step["name"] == "shadow")
    assert is_kept("void fragment() { ALBEDO = vec3(fract(TIME)); }")
    assert not is_kept("void vertex() { VERTEX.x += TIME * 0.1; }")


@pytest.mark.parametrize("mode, expected", [
    ("blend_mix", 0.5 * 0.6 + 0.5 * 0.4), ("blend_add", 0.6 + 0.2), ("blend_sub", 0.6 - 0.2),
    ("blend_mul", 0.6 * 0.4), ("blend_premul_alpha", 0.5 * 0.6 + 0.4)])
def test_each_blend_mode_combines_as_named(daemon, mode, expected):
    look = material(f"render_mode unshaded, {mode}; uniform vec3 c : source_color = vec3(0.4);"
                    "void fragment() { ALBEDO = c; ALPHA = 0.5; }")
    assert centre(daemon, look, {**WALL, "material": unlit("#999999")}) == near(*[expected] * 3)


def test_culling_and_depth_modes_choose_what_shows(daemon):
    sides = showing("FRONT_FACING ? vec3(1, 0, 0) : vec3(0, NORMAL.z, 0)", modes=", cull_disabled")
    assert at(daemon.render(front(square(sides, rotation=[-90, 0, 0]))), 0, 0) == (0, 255, 0)
    assert centre(daemon, showing("vec3(1.0)", modes=", cull_front")) == [0, 0, 0]
    cover = {**WALL, "position": [0, 0, 1]}
    assert centre(daemon, showing("vec3(1.0)", modes=", depth_test_disabled"), cover) == [255] * 3
    assert 0 < area(daemon.render(front(square(showing("vec3(1.0)", modes=", wireframe"))))) < 1


def test_only_a_depth_prepass_gives_a_blended_surface_depth(daemon):
    for modes, has_depth in [("", 0), ("render_mode depth_prepass_alpha;", 1)]:
        scene = front(square(material(modes + "void fragment() { ALPHA = UV.x * 2.0; }")))
        assert area(daemon.render(scene, output="normals")) == pytest.approx(has_depth, abs=0.1)


def test_the_references_lambert_light_equals_the_built_in_one(daemon, tier):
    body = "void fragment() { ALBEDO = vec3(0.5); SPECULAR = 0.0; }"
    own = ("void light() { DIFFUSE_LIGHT += clamp(dot(NORMAL, LIGHT), 0.0, 1.0) * ATTENUATION"
           " * LIGHT_COLOR / PI; }")
    lamp = {"type": "point", "position": [0, 0, 1], "color": "#ff0000", "intensity": 0.5}
    pictures = [daemon.render(front(square(material(text), rotation=[90, 60, 0]), **DARK,
                                    lights=[lamp]), tier=tier)
                for text in (body + own, "render_mode diffuse_lambert;" + body)]
    red, green, _ = at(pictures[0], 0, 0)
    assert green == pytest.approx(255 * srgb(0.5 * 0.5), abs=1) and red > green + 20
    assert np.abs(pictures[0].astype(int) - pictures[1]).max() <= 1


@pytest.mark.parametrize("modes, body, turn, light", [
    ("diffuse_toon", "ROUGHNESS = 0.1;", 60, 0.5),
    ("diffuse_lambert_wrap", "", 60, 0.5 * 1.5 / 4),
    ("diffuse_burley", "", 0, 0.5),
    ("diffuse_lambert", "BACKLIGHT = vec3(0.5);", 60, 0.5 * (0.5 + 0.25)),
    ("diffuse_lambert", "AO = 0.5; AO_LIGHT_AFFECT = 1.0; EMISSION = vec3(0.1);", 0, 0.35),
    ("diffuse_lambert", "RIM = 0.25;", 0, 0.75),
    ("diffuse_lambert", "METALLIC = 1.0;", 0, 0),
    ("diffuse_lambert", "FOG = vec4(0.1, 0.1, 0.1, 0.5);", 0, 0.3)])
def test_each_lighting_term_adds_what_it_should(daemon, modes, body, turn, light):
    look = material(f"render_mode specular_disabled, {modes};"
                    f"void fragment() {{ ALBEDO = vec3(0.5); {body} }}")
    pixels = daemon.render(front(square(look, rotation=[90, turn, 0]), **DARK), tier="low")
    assert list(at(pixels, 0, 0)) == near(*[srgb(light)] * 3)


def test_modes_turn_off_shadows_ambient_light_and_fog(daemon):
    def shade(modes, **fields):
        roof = square({}, position=[0, 3, 3], scale=2)
        scene = front(square(material(modes and f"render_mode {modes};")), roof,
                      sun={"direction": [0, -1, -1]}, **fields)
        return at(daemon.render(scene), 0, 0)
    assert shade("ambient_light_disabled") == (0, 0, 0) < shade("") < shade("shadows_disabled")
    fog = {"color": "#ff0000", "start": 0, "end": 1}
    assert shade("", fog=fog) == (255, 0, 0) and shade("fog_disabled", fog=fog) == shade("")


def test_a_normal_maps_red_leans_along_u_and_its_green_up_the_picture(daemon, tier):
    look = material("void fragment() { NORMAL_MAP = vec3(0.65, 0.8, 0.0); }")
    pixels = daemon.render(front(square(look)), output="normals", tier=tier)
    assert list(at(pixels, 0, 0)) == near(0.65, 0.8, 0.5 + math.sqrt(1 - 0.09 - 0.36) / 2)


def test_a_model_gives_its_second_uvs_and_its_colours_in_linear_light(daemon):
    model = Gltf()
    model.primitive["attributes"].update(TEXCOORD_1=model.add([(0.25, 0.75)] * 4),
                                         COLOR_0=model.add([(0.2, 0.2, 0.2)] * 4))
    scene = front({"model": "m.gltf", "material": showing("vec3(UV2, COLOR.r)")})
    pixels = daemon.render(with_files(daemon, scene, {"m.gltf": model.text()}))
    assert list(at(pixels, 0, 0)) == near(0.25, 0.75, 0.2)


def test_next_draws_a_hull_that_does_not_shade_its_owner(daemon):
    hull = showing("vec3(1, 0, 0)", "void vertex() { VERTEX *= 1.5; }", ", cull_front")
    alone = daemon.render(front({"shape": "sphere", "scale": 2}))
    pixels = daemon.render(front({"shape": "sphere", "scale": 2, "material": {"next": "hull"}},
                                 materials={"hull": hull}))
    assert at(pixels, 1.25, 0) == (255, 0, 0) and at(pixels, 0.3, 0.3) == at(alone, 0.3, 0.3)


def test_paint_lies_over_a_shaders_surface(daemon):
    look = material("void fragment() { ALBEDO = vec3(0.0); NORMAL_MAP = vec3(0.5); }")
    scene = front(square(look, paintable=True),
                  strokes=[{"position": [0, 0, 0], "radius": 0.4, "color": "#ff0000"}], time=5)
    pixels = daemon.render(scene)
    assert at(pixels, 0, 0)[0] > 150 and at(pixels, 0.9, 0.9)[0] < 60


def test_a_pick_sees_the_screen_uv_of_its_own_pixel(daemon):
    look = material("void fragment() { if (SCREEN_UV.x < 0.5 || SCREEN_UV.y > 0.5) discard; }")
    picks = daemon.record(front(square(look)), pick="0.6,0.4,0.4,0.4,0.6,0.6")["picks"]
    assert [pick is not None for pick in picks] == [True, False, False]


def test_point_size_draws_the_vertices_as_points(daemon):
    look = showing("vec3(1.0)", "void vertex() { POINT_SIZE = 8.0; }")
    assert area(daemon.render(front(square(look)), tier="low")) == 4 * 0.5 ** 2


def test_shadow_to_opacity_shows_only_what_is_shaded(daemon):
    catcher = square(material("render_mode shadow_to_opacity, ambient_light_disabled;"), scale=4)
    scene = front(catcher, square({}, position=[0, 3, 3]), sun={"direction": [0, -1, -1]},
                  background="#00ff00")
    pixels = daemon.render(scene)
    assert [at(pixels, x, 0) for x in (0, 1.5)] == [(0, 0, 0), (0, 255, 0)]


def test_a_shadow_is_drawn_with_the_main_cameras_matrix_at_hand(daemon):
    shift = material("void vertex() { VERTEX.x += MAIN_CAM_INV_VIEW_MATRIX[3].z * 0.04; }")
    scene = front(square({}, scale=4), square(shift, position=[0, 3, 3]),
                  sun={"direction": [0, -1, -1]}, ambient={"intensity": 0})
    pixels = daemon.render(scene)
    assert at(pixels, -0.5, 0)[0] > 200 and at(pixels, 1.5, 0)[0] == 0
