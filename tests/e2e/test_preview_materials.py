"""Materials and lights in the preview: their controls, the shader editor, and dropped files."""
import json

import numpy as np
from selenium.webdriver import Keys

from .studio import BOXES, GREEN, RED, YELLOW, Studio, count, field, flat_png, previewing, steps
from .support import ROOT

BLUE = [0, 0, 255]
ASKED_FOR_A_FILE = "/v1/render.* 409"
REFUSED = "/v1/render.* 40[09]"
HEAD = "shader_type spatial;\nrender_mode unshaded;\n"
DIALS = HEAD + """uniform vec3 tint : source_color = vec3(1.0, 0.0, 0.0);
uniform sampler2D picture : source_color;
uniform sampler2D screen : hint_screen_texture;
group_uniforms extras;
uniform float level : hint_range(-1.0, 1.0, 0.25) = 1.0;
uniform bool shader = false;
uniform vec4 seed = vec4(0.0);
uniform float weights[2];
instance uniform float blue = 0.0;
global uniform float green;
void fragment() {
    ALBEDO = tint * level * texture(picture, UV).rgb + seed.xyw + vec3(weights[1], green, blue);
    if (shader) ALBEDO = vec3(0.0, 0.0, 1.0);
}
"""
OPEN_SECTIONS = """const shut = [...document.querySelectorAll("#fields details:not([open])")]
    .filter((node) => node.checkVisibility());
shut.forEach((node) => { node.open = true; node.ontoggle(); });
return shut.length"""


def flat(colour):
    return HEAD + f"void fragment() {{\n\tALBEDO = {colour};\n}}\n"


def wearing(material, **more):
    return {**BOXES, "objects": [{"name": "box", "scale": 2, "material": material}], **more}


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def marked_lines(page):
    return page.run("return [...document.querySelectorAll('#shader-panel .bad-line')]"
                    ".map((mark) => Number(mark.dataset.line))")


def test_each_uniform_gets_the_control_that_its_type_and_hints_call_for(studio, page, tmp_path):
    studio.switch(wearing({"source": DIALS}, globals={"green": 0}))
    studio.select("/objects/0")
    own = "/objects/0/material/uniforms"
    assert [each.text for each in page.all(field(own, "h3"))] == ["UNIFORMS", "EXTRAS"]
    assert not page.all(field(f"{own}/screen")) and not page.all(field(f"{own}/green"))
    slider = page.find(field(f"{own}/level", "[type=range]"))
    assert [slider.get_attribute(key) for key in ("min", "max", "step", "value")] == [
        "-1", "1", "0.25", "1"]
    assert studio.value(field(f"{own}/tint", ".hex")) == "#ff0000"

    studio.type(field(f"{own}/tint", ".hex"), "ffff00")
    studio.sees(YELLOW)
    assert "uniform vec3 tint : source_color" in page.text("#explanation")
    page.click(field(f"{own}/picture", ".upload"))
    page.find("#file-input").send_keys(str(flat_png(tmp_path / "leaf.png", GREEN)))
    studio.sees(GREEN)
    page.run("arguments[0].scrollIntoView()", slider)
    studio.drag(*steps((0.9, 0.5), (0.5, 0.5)), within=field(f"{own}/level"))
    studio.type(field(f"{own}/weights"), "[0, 1]")
    studio.sees(RED)
    studio.type(field(f"{own}/seed", '[aria-label="Seed W"]'), "1")
    studio.sees([255, 0, 255])
    page.click(field(f"{own}/shader"))
    studio.sees(BLUE)
    assert studio.scene["objects"][0]["material"]["uniforms"] == {
        "tint": "#ffff00", "picture": "leaf.png", "level": 0, "weights": [0, 1],
        "seed": [0, 0, 0, 1], "shader": True}

    studio.switch(wearing({"source": DIALS}, globals={"green": 0}))
    studio.type(field("/globals/green", "[type=number]"), "1")
    studio.select("/objects/0")
    studio.type(field("/objects/0/uniforms/blue", "[type=number]"), "1")
    studio.sees([255, 255, 255])


def test_a_uniform_takes_keyframes_and_a_sampler_a_gradient(studio, page):
    studio.switch(wearing({"source": DIALS}, globals={"green": 0}))
    studio.select("/objects/0")
    own = "/objects/0/material/uniforms"
    page.click(field(f"{own}/tint", ".keyframe"))
    studio.type("#time", "2")
    page.click(field(f"{own}/tint/keyframes", ".list-actions button"))
    studio.type(field(f"{own}/tint/keyframes/1/value", ".hex"), "ffff00")
    studio.sees(YELLOW)
    studio.choose(field(f"{own}/picture", "select"), "a gradient…")
    for stop in (0, 1):
        studio.type(field(f"{own}/picture/gradient/{stop}/color", ".hex"), "00ff00")
    studio.sees(GREEN)
    assert studio.scene["objects"][0]["material"]["uniforms"]["tint"] == {
        "keyframes": [{"time": 0, "value": "#ff0000"}, {"time": 2, "value": "#ffff00"}]}
    page.click(field(f"{own}/picture", "> summary .reset"))
    studio.sees(YELLOW)


def test_a_shared_material_is_edited_from_any_of_its_objects_until_one_leaves_it(studio, page):
    pair = [{"scale": 2, "material": "7"}, {"position": [3, 0, 0], "material": "7"}]
    studio.switch({**BOXES, "materials": {"7": BOXES["objects"][0]["material"]}, "objects": pair})
    both = count(studio.pixels(), RED)
    studio.select("/objects/1")
    studio.type(field("/materials/7/color", ".hex"), "ffff00")
    assert count(studio.pixels(), YELLOW) == both and studio.scene["objects"] == pair
    studio.choose('[aria-label="Shared material"]', "")
    studio.type(field("/objects/1/material/color", ".hex"), "00ff00")
    assert count(studio.pixels(), GREEN) > 100 and count(studio.pixels(), YELLOW) > 500

    studio.select("/materials/7")
    page.click("#duplicate")
    studio.choose(field("/materials/7-2/shader", "select"), "tidepool:dissolve")
    studio.shows("#fields", "once an object is drawn with it")
    page.click("#remove")
    assert list(studio.scene["materials"]) == ["7"]


def test_lights_fog_the_environment_and_floating_have_controls_that_work(studio, page, daemon):
    dim = {"sun": {"intensity": 0}, "ambient": {"intensity": 0.2}}
    studio.switch({**wearing({"shading": "lambert"}), **dim})
    for kind in ("point-light", "spot-light"):
        before = studio.pixels()
        studio.add(kind)
        assert studio.pixels().sum() > before.sum()
        angle = page.find(field(f"/lights/{len(studio.scene['lights']) - 1}/angle"))
        assert angle.is_displayed() == (kind == "spot-light")
    height = studio.scene["lights"][1]["position"][1]
    page.find("#gizmo:not([hidden])")
    studio.drag((0.5, 0.5), (0.5, 2), within="#gizmo .y .grip")
    assert studio.scene["lights"][1]["position"][1] < height

    studio.select("/objects/0")
    for pointer in ("float", "material/next"):
        page.click(field(f"/objects/0/{pointer}", "> summary input"))
    studio.choose(field("/objects/0/material/next/shader", "select"), "tidepool:outline")
    page.find(field("/objects/0/material/next/uniforms"))
    studio.select("")
    for name in ("fog", "environment"):
        page.click(field(f"/{name}", "> summary input"))
    studio.type(field("/fog/start", "[type=number]"), "1")
    studio.expand("/cameras")
    page.find(field("/cameras", "form input")).send_keys("wide/2", Keys.ENTER)
    scene = studio.scene
    assert (scene["fog"], scene["environment"], scene["objects"][0]["float"]) == (
        {"start": 1}, True, True)
    assert scene["cameras"] == {"wide/2": BOXES["camera"]}
    assert np.array_equal(studio.pixels(), daemon.render(scene))


def test_every_section_of_the_harbour_opens_with_no_value_shown_as_an_object(studio, page):
    harbour = json.loads((ROOT / "scenes/harbour.json").read_text())
    page.expect_error(ASKED_FOR_A_FILE)
    studio.switch({**harbour, "size": [64, 36], "water": [], "objects": harbour["objects"][:3]})
    for pointer in ("", "/objects/2", "/materials/palm", "/post/0"):
        studio.select(pointer)
        page.until(lambda: not page.run(OPEN_SECTIONS))
        values = page.run("return [...document.querySelectorAll('#fields :is(input, select)')]"
                          ".map((node) => node.value)")
        assert values and not [text for text in values if "[object" in text or text == "undefined"]
    assert not page.find("#undo").is_enabled()


def test_a_shader_is_written_in_the_page_with_its_errors_at_their_lines(studio, page):
    page.expect_error(REFUSED)
    studio.select("/objects/0")
    page.click(field("/objects/0/material/source", ".control button"))
    page.until(lambda: studio.value("#shader").startswith("shader_type"))
    studio.type("#shader", flat("vec3(1.0, 1.0, 0.0)"))
    studio.sees(YELLOW)
    studio.type("#shader", flat("nope"))
    studio.shows("#shader-faults", 'Line 4Unknown name "nope"')
    assert marked_lines(page) == [4] and count(studio.pixels(), YELLOW) > 500
    studio.type("#shader", flat("vec2(1.0);\n\n\tALBEDO = vec4(1.0)"))
    page.until(lambda: marked_lines(page) == [4, 6])

    page.click("#inspector-tab")
    page.click("#problem-show")
    page.until(lambda: page.run("return document.activeElement.id") == "shader")
    studio.press(Keys.ENTER + "//" + Keys.TAB)
    assert studio.value("#shader").split("\n")[4] == "\t//\t"
    studio.type("#shader", flat("vec3(0.0, 0.0, 1.0)"))
    studio.reload()
    studio.sees(BLUE)


def test_a_change_to_a_library_shader_makes_a_file_that_downloads(studio, page, daemon, tmp_path):
    page.expect_error(ASKED_FOR_A_FILE)
    library = (ROOT / "shaders/library/toon.gdshader").read_text()
    studio.switch(wearing({"shader": "tidepool:toon"}))
    page.click("#shader-tab")
    page.until(lambda: studio.value("#shader") == library)
    for colour, text in [(YELLOW, "vec3(1.0, 1.0, 0.0)"), (BLUE, "vec3(0.0, 0.0, 1.0)")]:
        studio.type("#shader", flat(text))
        studio.sees(colour)
    assert studio.scene["objects"][0]["material"] == {"shader": "toon.gdshader"}
    assert np.array_equal(studio.render_download(daemon, tmp_path / "other.zip"), studio.pixels())
    page.click("#undo")
    page.until(lambda: "rim_width" in studio.value("#shader"))


def test_a_dropped_shader_dresses_an_object_and_asks_for_its_include(studio, page, daemon,
                                                                     tmp_path):
    page.expect_error(REFUSED)
    text = '\ufeff#include "res://lib/hue.gdshaderinc"\r\n' + flat("HUE").replace("\n", "\r\n")
    shader = written(tmp_path / "in/Glow.GDShader", text)
    studio.drop(shader)
    studio.shows("#problem", "hue.gdshaderinc: drop it")
    studio.drop(written(tmp_path / "in/hue.gdshaderinc", "\n#define HUE vec3(1.0)\n#if\n"))
    studio.shows("#problem", "hue.gdshaderinc:3")
    page.click("#problem-show")
    page.until(lambda: marked_lines(page) == [3])
    assert page.text("#sources :checked").endswith("hue.gdshaderinc")
    studio.type("#shader", "#define HUE vec3(1.0, 1.0, 0.0)\n")
    studio.sees(YELLOW)
    assert np.array_equal(studio.render_download(daemon, tmp_path / "boxes.zip"), studio.pixels())

    on_green = (0.79, 0.5)
    studio.drop(written(shader, flat("vec3(0.0, 0.0, 1.0)")), at=on_green)
    studio.sees(BLUE)
    assert count(studio.pixels(), GREEN) > 100
    studio.drop(shader, at=on_green)
    page.until(lambda: not count(studio.pixels(), GREEN))


def test_a_dropped_panorama_table_and_effect_are_put_to_use(studio, page, tmp_path):
    studio.switch({**BOXES, "objects": []})
    panorama = tmp_path / "dusk.hdr"
    panorama.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + b"\x80\0\0\x81" * 8)
    studio.drop(panorama)
    studio.sees(RED, 10000)
    for name, colour, row in [("a", GREEN, "0 1 0\n"), ("b", BLUE, "0 0 1\n")]:
        studio.drop(written(tmp_path / f"{name}.cube", "LUT_3D_SIZE 2\n" + row * 8))
        studio.sees(colour, 10000)
    studio.drop(written(tmp_path / "fx/negative.effect", '{"post": [{"file": "invert.glsl"}]}'),
                written(tmp_path / "fx/invert.glsl", "void mainImage(out vec4 c, in vec2 p) "
                        "{ c = 1.0 - texture(iChannel0, p / iResolution.xy); }"))
    studio.sees(YELLOW, 10000)
    assert studio.scene["post"] == [{"effect": "lut", "channels": ["color", "b.cube"]},
                                    {"effect": "negative.effect"}]


def test_what_a_tier_does_without_is_listed_while_that_tier_shows(studio, page):
    studio.switch({**BOXES, "hdr": True})
    assert not page.find("#lowered").is_displayed()
    studio.choose("#rival", "low")
    studio.shows("#lowered", "1 lowered")
    page.click("#lowered summary")
    assert "On low, Hdr: the tier has only 8-bit targets" in page.text("#lowered li")


def test_the_command_follows_a_shader_and_its_includes_and_keeps_the_pages_edits(page, tmp_path):
    page.expect_error(ASKED_FOR_A_FILE)
    written(tmp_path / "project.godot", "")
    scene = written(tmp_path / "scenes/box.json", json.dumps(wearing({"shader": "a.gdshader"})))
    shader = written(tmp_path / "scenes/a.gdshader", flat("vec3(1.0, 0.0, 0.0)"))
    studio = Studio(page)
    with previewing(scene, "--tier", "low") as printed:
        studio.visit(printed)
        studio.sees(RED)
        written(shader, '#include "res://lib/outer.gdshaderinc"\n' + flat("HUE"))
        studio.shows("#problem", "outer.gdshaderinc")
        written(tmp_path / "lib/outer.gdshaderinc", '#include "inner.gdshaderinc"\n')
        inner = written(tmp_path / "lib/inner.gdshaderinc", "\nconst vec3 HUE = nope;\n")
        studio.shows("#problem", "inner.gdshaderinc:2")
        written(inner, "#define HUE vec3(0.0, 1.0, 0.0)\n")
        studio.sees(GREEN)

        page.click("#shader-tab")
        studio.choose("#sources", "file:a.gdshader")
        page.until(lambda: "ALBEDO" in studio.value("#shader"))
        studio.type("#shader", flat("vec3(1.0, 1.0, 0.0)"))
        studio.sees(YELLOW)
        written(shader, flat("vec3(0.0, 0.0, 1.0)"))
        studio.sees(BLUE)
        assert studio.value("#shader") == shader.read_text()
        page.click('#drafts .card:not([aria-current]) > button')
        studio.sees(YELLOW)
        page.open("about:blank")
