"""What the translator takes, on every tier, and how it refuses the rest."""
import json
import random

import pytest

from .spatial import centre, material, near, refusal, showing, square
from .stage import at, front, with_files
from .support import decode, tidepool

# Each gives a float function `f`, which returns 0.5 only if all of it works.
PROGRAMS = {
    "whole numbers as float arguments": """uniform float u = 2;
        float g(float x) { return x; }
        float f() { return clamp(u, 0, 1) * g(-1) * -smoothstep(0, 4, u) * float(max(1, -3)) * 1f;
        }""",
    "names that GLSL and tidepool have": """struct Surface { float input, a__b; };
        const float u_to_clip = 0.25; uniform float gl_x = 1.0;
        float main(float half, float _x) { return half + _x; }
        float saturate(float UV) { float FOG = UV; return FOG * gl_x; }
        float f() { Surface sample = Surface(0.25, u_to_clip);
        return saturate(main(sample.input, sample.a__b)); }""",
    "arrays": """const int N = 1 + 2; const float A[N] = {0.1, 0.2, 0.1};
    uniform vec2 b[2] = {vec2(0.05), vec2(0)};
        float f() { float[2] c = float[](0.05, 9.0); float sum = c[0] + b[0].y;
            for (int i = 0, j = 0; i < A.length(); i++, j++) sum += A[j]; return sum; }""",
    "switch": """float f() { float sum; for (int i = 0; i < 5; i++) {
            switch (i % 4) { case 0: sum += 0.1; case 1: sum += 0.05; break; default: continue;
            case 3: sum -= 0.25; }
            sum += 0.1; } return sum; }""",
    "functions that GLSL ES 1.00 lacks": """uniform float u = 2.5; const float R = round(1.2);
        float f() { mat4 m = mat4(vec4(u, 1, 0, 2), vec4(0, 2, 1, 0), vec4(1, 0, 3, 1), vec4(4, 1,
        2, 1));
            mat3 n = mat3(m); int k = 7; k %= 4; float whole;
            vec2 v = mix(vec2(0), vec2(1), bvec2(true, false));
            return (inverse(m) * m)[2][2] * (n * inverse(n))[1][1] * transpose(m)[0][3] / 4.0 * R
            * determinant(n) / 16.0
                * (roundEven(u) + trunc(-u) + modf(u, whole)) * float(abs(k - 4)) * (v.x - v.y) *
                tanh(20.0); }""",
    "macros": """#define HALF(x) ((x) / 2.0)
        #define JOIN(a, b) a##b
        #define LEVEL \\
            3
        #define ALIAS HALF
        #if defined(LEVEL) && LEVEL * 2 > 5 && !defined NONE
        float f() { float JOIN(my, name) = ALIAS(HALF(max(2.0, 1.0))); return myname; }
        #elif 1
        it's not read
        #endif""",
}


@pytest.mark.parametrize("tier", ["low", "high"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_language_gives_the_same_in_both_dialects(daemon, name, tier):
    look = showing("vec3(f())", "\n" + PROGRAMS[name])
    assert centre(daemon, look, tier=tier) == near(0.5, 0.5, 0.5)


def random_sum(dice, depth):
    """Whole arithmetic that is never negative, and that Python reads alike once / is //."""
    if not depth:
        return dice.choice(["N", *"123456789"])
    a, b = random_sum(dice, depth - 1), random_sum(dice, depth - 1)
    return dice.choice([f"{a} + {b}", f"({a}) * 2 + {b}", f"{a} % 7 + {b}", f"{a} / 2 * 3",
                        f"({a} + {b}) % 5", f"max({a}, {b})", f"abs({a} - ({b}))"])


@pytest.mark.parametrize("tier", ["low", "high"])
def test_random_arithmetic_is_the_same_in_the_shader_its_conditions_and_its_constants(daemon, tier):
    dice = random.Random(1)
    lines = ["uniform int n = 4;", "#define N n", "bool f() { bool right = true;"]
    for index in range(60):
        text = random_sum(dice, 3)
        value = eval(text.replace("/", "//"), {"N": 4})
        lines.append(f"right = right && {text} == {value};")
        if "max" not in text and "abs" not in text:
            known = text.replace("N", "4")
            lines += [f"#if {known} != {value}", f"#error {known}", "#endif",
                      f"float a{index}[{known} + 1];",
                      f"right = right && a{index}.length() == {value + 1};"]
    look = showing("vec3(float(f()))", "\n" + "\n".join(lines) + "\nreturn right; }")
    assert centre(daemon, look, tier=tier) == [255] * 3


def test_varyings_pass_from_vertex_to_fragment_and_on_to_light(daemon, tier):
    look = material("""render_mode ambient_light_disabled; varying float a[2]; varying vec3 b;
        void vertex() { a[1] = 1.0; } void fragment() { b = vec3(a[0], a[1], 0.0); }
        void light() { SPECULAR_LIGHT = b; }""")
    assert centre(daemon, look, tier=tier) == [0, 255, 0]


@pytest.mark.parametrize("text, reason", [
    ("void fragment() { ALBEDO.r = float(int(UV.x) << 2); }", "bitwise operators"),
    ("uniform uint u; void fragment() { ALBEDO.r = float(u); }", "unsigned integers"),
    ("varying flat float k; void vertex() { k = 1.0; } void fragment() { ALBEDO.r = k; }", "flat"),
    ("void fragment() { DEPTH = 0.5; }", "DEPTH")])
def test_low_refuses_what_its_glsl_cannot_express_with_the_reason(daemon, text, reason):
    scene = front(square(material(text)))
    detail = refusal(daemon, scene, tier="low")["detail"]
    assert "source:2: " in detail and "GLSL ES 1.00" in detail and reason in detail
    assert daemon.post(scene, tier="mid").status == 200


@pytest.mark.parametrize("text, words", [
    ("render_mode unshadded;", ["unshaded"]),
    ("render_mode cull_front, cull_back;", ["contradicts"]),
    ("render_mode depth_test_disable;", ["Godot 3", "depth_test_disabled"]),
    ("uniform vec4 c : hint_color;", ["Godot 3", "source_color"]),
    ("void vertex() { VERTEX = WORLD_MATRIX[3].xyz; }", ["Godot 3", "MODEL_MATRIX"]),
    ("uniform isampler2D ids;", ["does not have isampler2D"]),
    ("void vertex() { VERTEX += CUSTOM0.xyz; }", ["does not have CUSTOM0"]),
    ("void vertex() { ALBEDO = vec3(1.0); }", ["ALBEDO", "fragment()"]),
    ("void fragment() { UV = vec2(0.0); }", ["UV cannot be changed"]),
    ("void fragment() { float x = 1.0 }", ['expected ";"']),
    ("void fragment() { ALBEDO = gl_FragCoord.xyz; }", ["gl_FragCoord"]),
    ("float mine(vec2 x) { return 1.0; } void fragment() { ALPHA = mine(1.0); }", ["`mine("]),
    ("void fragment() { ALBEDO = 1.0; }", ["does not compile"]),
    ("#if 1", ["#endif"]),
    ("uniform float x\u00a0= 1.0;", ["non-breaking space"]),
    ("void fragment() { ALPHA = " + "(" * 200 + "; }", ["nested"]),
    ("#define D(x) x x x x x x x x\nD(D(D(D(D(D(D(D(1))))))))", ["limit"]),
    ("".join(f"uniform float u{i};" for i in range(257)), ["256 uniforms"])],
    ids=lambda value: value[:40] if isinstance(value, str) else "")
def test_a_fault_is_refused_by_name_at_its_line(daemon, text, words):
    problem = refusal(daemon, front(square(material("\r\n/* a\r\nb */\r\n" + text))))
    line = 5 + text.count("\n")
    assert (problem["pointer"], problem["line"]) == ("/objects/0/material/source", line)
    assert all(word in problem["detail"] for word in [f"source:{line}:", *words]), problem


def test_another_type_of_shader_is_named(daemon):
    scene = front(square({"source": "shader_type canvas_item; void fragment() { COLOR.a = 1.0; }"}))
    assert "this is a canvas_item shader" in refusal(daemon, scene)["detail"]


def test_what_changes_nothing_here_is_warned_of(daemon):
    look = {**material("render_mode vertex_lighting; global uniform float wind;"
                       "void fragment() { SSS_STRENGTH = wind; }"), "emission": "#ffffff"}
    warnings = " ".join(daemon.record(front(square(look)))["warnings"])
    assert all(word in warnings for word in ["vertex_lighting", "SSS_STRENGTH", "wind",
                                             "/emission"])


INCLUDING = """\ufeffshader_type spatial; render_mode unshaded;
#include "parts/a.gdshaderinc"
void fragment() { ALBEDO = A; }"""


def test_an_include_is_followed_as_it_changes_and_its_faults_give_its_line(daemon):
    def scene(text):
        return with_files(daemon, front(square({"shader": "s/m.gdshader"})), {
            "s/m.gdshader": INCLUDING, "s/parts/a.gdshaderinc": '#include "../b.gdshaderinc"',
            "s/b.gdshaderinc": text})
    for red in (1, 0, 1):
        record = daemon.record(scene(f"const vec3 A = vec3({red}, 0, 0);"))
        assert at(record["pixels"], 0, 0) == (255 * red, 0, 0) and len(record["assets"]) == 3
    assert "s/b.gdshaderinc:3:" in refusal(daemon, scene("\n\nconst vec3 A = 1.0;"))["detail"]
    assert "includes itself" in refusal(daemon, scene('#include "parts/a.gdshaderinc"'))["detail"]


def test_the_cli_sends_includes_and_pictures_and_finds_res_from_project_godot(daemon, tmp_path):
    files = {"game/art/m.gdshader": INCLUDING,
             "game/art/parts/a.gdshaderinc": '#include "res://shared/b.gdshaderinc"',
             "game/shared/b.gdshaderinc": "uniform vec3 A;",
             "scene.json": json.dumps(front(square({"shader": "game/art/m.gdshader",
                                                    "uniforms": {"A": [0, 1, 0]}})))}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = ["render", "scene.json", "-o", "out.png", "--server", daemon.url]
    assert "project.godot" in tidepool(*command, cwd=tmp_path).stderr
    (tmp_path / "game/project.godot").touch()
    assert tidepool(*command, cwd=tmp_path).returncode == 0
    assert at(decode((tmp_path / "out.png").read_bytes()), 0, 0) == (0, 255, 0)


def test_a_library_shader_is_listed_and_a_shader_tree_replaces_it(daemon):
    scene = front(square({"shader": "tidepool:dissolve", "uniforms": {"amount": 1}}))
    record = daemon.record(scene)
    assert "dissolve.gdshader" in record["shaders"] and not record["pixels"][..., :3].any()
    own = daemon.upload(showing("vec3(amount)", "uniform float amount;")["source"])
    assert at(daemon.render({**scene, "shaders": {"dissolve.gdshader": own}}), 0, 0) == (255,) * 3
    assert "dissolve" in refusal(daemon, front(square({"shader": "tidepool:disolve"})))["detail"]


def test_a_post_pass_takes_includes_and_parameters(daemon, tier):
    source = """#include "shared.glsl"
        group_uniforms look;
        uniform float strength : hint_range(0.0, 4.0) = 0.25;
        uniform vec3 tint : source_color = vec3(1.0);
        #if __VERSION__ >= 100
        void mainImage(out vec4 color, in vec2 pixel) { color = vec4(twice(strength), tint.gb,
        1.0); }
        #endif"""
    scene = with_files(daemon, front(post=[{"source": source, "uniforms": {"tint": "#004080"}}]),
                       {"shared.glsl": "float twice(float x) { return 2.0 * x; }"})
    assert list(at(daemon.render(scene, tier=tier), 0, 0)) == near(0.5, 0.25, 0.5)


def test_a_non_breaking_space_in_a_post_pass_is_named_with_its_line(daemon):
    source = "// \u00a0\nvoid mainImage(out vec4 color, in vec2 pixel)\n{ color =\u00a0vec4(1.0); }"
    problem = refusal(daemon, front(post=[{"source": source}]))
    assert problem["line"] == 3 and "U+00A0" in problem["detail"]
