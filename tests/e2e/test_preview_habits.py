"""What an artist expects of any editor: keys, history, handles, and drops that land in sight."""
import json
import math

import pytest
from selenium.webdriver import Keys

from .studio import BOXES, GREEN, MIDDLE, YELLOW, Studio, field, flat_png, previewing, textured
from .support import ROOT


def test_space_plays_and_arrows_orbit_after_a_click_on_a_button(studio, page):
    page.click('#tiers [value="low"]')
    studio.press(Keys.LEFT)
    assert studio.scene["camera"]["position"][0] > 0.5
    page.click("#new-scene")
    studio.until(lambda scene: "objects" not in scene)
    draft = page.driver.current_url
    studio.press(" ")
    assert page.find("#play").get_attribute("aria-pressed") == "true"
    assert page.driver.current_url == draft


def test_space_plays_after_the_mouse_has_used_any_kind_of_control(studio, page):
    for clicks in (["#scrubber"], ["#output", '#output [value="depth"]'], [field("/hdr")],
                   ['[data-pointer="/check"] > summary']):
        for control in clicks:
            page.click(control)
        for playing in ("true", "false"):
            studio.press(" ")
            assert page.find("#play").get_attribute("aria-pressed") == playing, control
    page.find("#output").send_keys(Keys.UP)
    assert page.all("#output:focus")


def test_a_link_keeps_its_view_back_returns_to_it_and_a_cut_one_says_so(studio, page):
    studio.choose("#output", "depth")
    studio.rename_object("second")
    link = studio.share()
    page.click("#link-dialog form button")
    studio.switch(BOXES)
    page.open(link)
    studio.until(lambda scene: scene["objects"][0]["name"] == "second")
    assert studio.value("#output") == "depth"
    page.driver.back()
    studio.until(lambda scene: scene == BOXES)
    page.driver.forward()
    studio.until(lambda scene: scene["objects"][0]["name"] == "second")
    page.open(link.partition("&")[0][:-9])
    studio.shows("#toasts", "cut off")


def test_undo_and_redo_outlast_a_reload(studio, page):
    for name in ("one", "two"):
        studio.rename_object(name)
    page.click("#undo")
    studio.reload()
    page.click("#redo")
    assert studio.scene["objects"][0]["name"] == "two"
    studio.press("zz", holding=Keys.CONTROL)
    assert studio.scene == BOXES


def test_a_live_page_tells_of_a_broken_scene_and_of_the_commands_end(page, tmp_path):
    page.expect_error("net::ERR_|status of 503")
    path = tmp_path / "scene.json"
    path.write_text("{")
    studio = Studio(page)
    with previewing(path, "--tier", "low") as printed:
        studio.visit(printed)
        studio.shows("#problem", "scene.json:1")
        path.write_text(json.dumps(BOXES))
        studio.sees(GREEN, 100)
        assert page.text("#live") == "Live"
    studio.shows("#live", "Not watching")
    page.resize(1280, 720)
    assert page.find("header").rect["height"] < 60
    page.click('[data-item="/objects/0"]')
    assert page.run("return document.querySelector('#chosen-item use').getBBox().width") > 8


def test_a_mistyped_file_name_leads_to_its_line(studio, page):
    page.expect_error("/v1/render.* 409")
    page.click("#json-tab")
    text = json.dumps(textured("./piant.png"), indent=1)
    studio.type("#json", text)
    studio.shows("#problem", "Material › Texture")
    assert page.find("#problem-show").is_displayed()
    line = int(page.find("#json-panel .bad-line").get_attribute("data-line"))
    assert "piant" in text.split("\n")[line - 1]


def test_handles_turn_scale_and_snap_and_a_tiny_scale_keeps_its_proportions(studio, page):
    studio.select("/objects/0")
    for handle in (".turn", ".grow", ".x .grip"):
        studio.drag(MIDDLE, (2.2, 0.5), within=f"#gizmo {handle}", shift=True)
        studio.rest()
    box = studio.scene["objects"][0]
    assert (box["rotation"], box["scale"]) == ([0, 45, 0], 3)
    assert box["position"][0] > 0 and box["position"][0] % 0.25 == 0

    studio.app("app.editor.set('/objects/0/scale', [0.02, 0.04, 0.02])")
    page.click(field("/objects/0/scale", ".link"))
    studio.drag(MIDDLE, (1.5, 0.5), within=field("/objects/0/scale", ".axis-X"))
    x, y, z = studio.scene["objects"][0]["scale"]
    assert 0.02 < x < 0.025 and [y, z] == pytest.approx([2 * x, x], rel=0.001)


def test_models_dropped_on_the_background_stand_apart_by_the_pointer(studio, tmp_path):
    models = [ROOT / f"scenes/models/{name}.glb" for name in ("duck", "boat")]
    studio.drop(*models, flat_png(tmp_path / "spare.png", YELLOW), at=(0.15, 0.3))
    studio.shows("#toasts", "No model uses spare.png")
    first, second = (item["position"] for item in studio.scene["objects"][2:])
    assert studio.app("return app.frames.camera.project(arguments[0])", first) == pytest.approx(
        [0.15, 0.3], abs=0.03)
    assert math.dist(first, second) > 1
