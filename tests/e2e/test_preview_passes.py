"""A studio's passes in the preview: the frame's graph, and the controls of targets and effects."""
import numpy as np

from .studio import BOXES, GREEN, RED, YELLOW, count, field

FILL = ("uniform vec3 hue : source_color = vec3(1.0, 1.0, 0.0);\n"
        "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(hue, 1.0); }")
BOTH = ("void mainImage(out vec4 color, in vec2 pixel) { vec2 uv = pixel / iResolution.xy;"
        "color = uv.x < 0.2 ? texture(iChannel1, uv) : texture(iChannel0, uv); }")
PIPELINE = {**BOXES,
            "targets": {"fill": {"size": [8, 8], "source": FILL},
                        "unread": {"source": FILL, "uniforms": {"hue": "#00ff00"}}},
            "post": [{"name": "side", "source": BOTH, "channels": ["color", "fill"]}]}


def card(name, part=""):
    return f'#graph [data-pass="{name}"] {part}'


def thumbnail(studio, name):
    studio.rest()
    studio.page.find("#graph[aria-busy=false]")
    return studio.pixels(card(name, "canvas"))


def test_the_graph_has_each_pass_with_its_time_and_picture_and_a_click_shows_a_target(studio, page,
                                                                                      daemon):
    studio.switch(PIPELINE)
    page.click("#graph-toggle")
    assert count(thumbnail(studio, "fill"), YELLOW) == 224 * 126
    assert count(thumbnail(studio, "unread"), GREEN) == 224 * 126
    assert min(count(thumbnail(studio, "side"), colour) for colour in (RED, YELLOW)) > 200
    graph = studio.app("return app.frames.last.records[0].graph")
    assert [each.get_attribute("data-pass") for each in page.all(".pass:not(.spare)")] == [
        each["name"] for each in graph]
    for each in graph:
        left = page.find(card(each["name"])).rect["x"]
        assert all(page.find(card(graph[index]["name"])).rect["x"] < left
                   for index in each["reads"])
        shown = page.find(card(each["name"], "small")).get_property("textContent")
        assert shown == "kept" if each["cached"] else abs(float(shown[:-3]) - each["ms"]) < 0.06
    assert len(page.all("#graph path.reads")) == sum(len(each["reads"]) for each in graph)
    assert "8×8" in page.find(card("fill")).get_attribute("title")

    page.click(card("fill"))
    assert np.array_equal(studio.pixels(), daemon.render(PIPELINE, output="fill"))
    assert studio.value("#output") == "fill"
    studio.select("/targets/fill")
    studio.type(field("/targets/fill/uniforms/hue", ".hex"), "ff0000")
    page.until(lambda: count(thumbnail(studio, "fill"), RED) == 224 * 126)
    assert not count(thumbnail(studio, "side"), YELLOW)
    page.click(card("side"))
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene))


def test_an_effects_uniforms_come_once_each_and_go_with_the_effect(studio, page, daemon):
    studio.add("bloom")
    before = studio.pixels()
    assert sorted(label.text for label in page.all(field("/post/0/uniforms", ".label"))) == [
        "Softness", "Spread", "Strength", "Threshold"]
    studio.type(field("/post/0/uniforms/threshold", "[type=number]"), "0.2")
    assert studio.pixels().sum() > before.sum()
    studio.choose(field("/post/0/effect", "select"), "vignette")
    page.find(field("/post/0/uniforms/start"))
    assert studio.scene["post"] == [{"effect": "vignette"}]
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene))


def test_a_view_is_added_and_tuned_and_a_fault_in_a_target_leads_to_its_field(studio, page, daemon):
    page.expect_error("/v1/render.* 400")
    studio.add("view")
    studio.expand("/targets/view/view")
    studio.type(field("/targets/view/view/objects"), "green")
    studio.type(field("/targets/view/size"), "64")
    page.click(field("/targets/view/view/material", "> summary input"))
    studio.choose(field("/targets/view/view/material/shading", "select"), "unlit")
    studio.type(field("/targets/view/view/material/color", ".hex"), "ffff00")
    studio.choose("#output", "view")
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene, output="view"))
    assert studio.scene["targets"]["view"]["size"] == [64, 64]

    studio.add("target")
    studio.type(field("/targets/target/channels"), "viev")
    studio.shows("#problem", "target › Channels")
    studio.select("")
    page.click("#problem-show")
    assert '"view"' in page.text(field("/targets/target/channels", ".fault"))
