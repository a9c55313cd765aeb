"""The artist's flows, in Chromium, on an address that is plain http as a lab's is."""
import base64
import json
import math

import numpy as np
import pytest
from selenium.webdriver import Keys

from .browser import TABLET
from .studio import BOXES, MIDDLE, RED, YELLOW, Studio, count, field, lab_address, steps
from .support import ROOT


def camera_range(scene):
    return math.dist(scene["camera"]["position"], scene["camera"]["target"])


def test_the_page_opens_on_the_showpiece_with_a_thumbnail_of_every_gallery_scene(page, daemon):
    studio = Studio(page)
    page.open(lab_address(daemon.url))
    studio.rest()
    assert page.run("return isSecureContext") is False
    assert page.find("#name").get_property("value") == "landfall"
    assert studio.pixels().std() > 20
    names = sorted(path.stem for path in (ROOT / "scenes").glob("*.json") if path.stem != "suite")
    assert sorted(card.get_attribute("data-scene") for card in page.all("[data-scene]")) == names
    page.until(lambda: all(image.get_property("naturalWidth") for image in page.all(".card img")))
    page.click("#new-scene")
    studio.shows("#nothing", "Nothing here yet")


def test_a_gallery_scene_that_is_painted_downloads_to_the_same_pixels(studio, daemon, tmp_path):
    studio.page.click('[data-scene="pond"] button')
    studio.page.until(lambda: studio.scene == json.loads((ROOT / "scenes/pond.json").read_text()))
    studio.app("app.editor.set('/size', [320, 180])")
    clean = studio.pixels()
    studio.paint((0.1, 0.9), (0.9, 0.9))
    painted = studio.pixels()
    assert (painted != clean).any(axis=2).mean() > 0.01
    assert np.array_equal(studio.render_download(daemon, tmp_path / "pond.zip"), painted)


def test_the_mouse_orbits_pans_and_zooms_and_a_full_png_follows_small_jpegs(studio, daemon):
    studio.switch({**BOXES, "size": [800, 450]})
    studio.app("window.seen = []; app.frames.shown.listen(({records: [record]}) =>"
               "seen.push([record.width, record.image.slice(0, 8)]))")
    studio.drag(*steps((0.1, 0.1), (0.3, 0.1)))
    orbited = studio.scene
    assert orbited["camera"]["position"][0] < -4 and orbited["camera"]["target"] == [0, 0, 0]
    assert camera_range(orbited) == pytest.approx(camera_range(BOXES), abs=0.01)
    assert np.array_equal(studio.pixels(), daemon.render(orbited))
    seen = [(width, base64.b64decode(start)[:3]) for width, start in studio.page.run("return seen")]
    assert (seen[0], seen[-1]) == ((640, b"\xff\xd8\xff"), (800, b"\x89PN"))

    studio.drag(*steps(MIDDLE, (0.8, 0.3)), button="right")
    assert list(studio.pixels()[135, 640, :3]) == RED
    studio.scroll(-200)
    studio.until(lambda scene: camera_range(scene) < 0.8 * camera_range(BOXES))


def test_an_orbit_keeps_a_moving_shadow(studio):
    studio.switch({**BOXES, "objects": [{"bob": True}, {"position": [3, 0, 0]}]})
    studio.app("""window.kept = [];
        let next;
        app.frames.shown.listen(({records: [{passes}]}) => {
          kept.push(passes.find(({name}) => name === "shadow").cached);
          next?.();
        });
        return (async () => {
          for (let i = 0; i < 6; i++) {
            app.rig.orbit([0.01, 0]);
            await new Promise((resolve) => next = resolve);
          }
        })()""")
    studio.rest()
    assert any(studio.page.run("return kept")[:6])


def test_a_burst_of_changes_costs_few_frames_and_ends_on_the_newest(studio, daemon):
    studio.app("window.frames_shown = 0; app.frames.shown.listen(() => frames_shown++);"
               "return (async () => { for (let i = 0; i < 200; i++) await app.rig.zoom(1.002) })()")
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene))
    assert studio.page.run("return frames_shown") <= 5


def test_a_camera_that_frames_the_objects_is_taken_over_without_a_jump(studio):
    studio.switch({key: value for key, value in BOXES.items() if key != "camera"})
    before = studio.pixels()
    studio.drag((0.1, 0.1), (0.2, 0.1), (0.1, 0.1))
    assert "position" in studio.scene["camera"]
    assert (studio.pixels() != before).any(axis=2).mean() < 0.01


def test_fingers_orbit_and_pinch_on_a_tablet_where_every_panel_fits(studio, page):
    page.resize(*TABLET)
    studio.touch(steps((0.1, 0.1), (0.3, 0.1)))
    studio.until(lambda scene: scene["camera"]["position"][0] < -4)
    studio.touch(steps((0.4, 0.5), (0.3, 0.5)), steps((0.6, 0.5), (0.7, 0.5)))
    studio.until(lambda scene: abs(camera_range(scene) / camera_range(BOXES) - 0.5) < 0.02)
    for panel in ("#picture", "#share", "#output", "#scrubber", "#outline", "#fields"):
        box = page.find(panel).rect
        assert box["x"] + box["width"] < TABLET[0] + 1 and box["y"] + box["height"] < TABLET[1] + 1
        assert min(box["width"], box["height"]) >= 24


def test_the_keyboard_alone_orbits_selects_moves_and_undoes(studio, page):
    page.find("#stage").send_keys(Keys.ENTER)
    studio.shows("#selection", "red")
    studio.press(Keys.RIGHT * 3, holding=Keys.CONTROL)
    assert studio.scene["objects"][0]["position"] == [0.3, 0, 0]
    studio.press(Keys.LEFT)
    assert studio.scene["camera"]["position"][0] > 0.5
    page.find("#outline").send_keys(Keys.DOWN, Keys.DELETE)
    assert [item["name"] for item in studio.scene["objects"]] == ["red"]
    studio.press("zzz", holding=Keys.CONTROL)
    assert studio.scene == BOXES
    unnamed = page.run("""return [...document.querySelectorAll("button, input, select, textarea")]
        .filter((node) => node.checkVisibility() && !node.ariaLabel && !node.labels.length &&
                          !node.innerText.trim()).map((node) => node.id)""")
    assert unnamed == []


def test_the_timeline_scrubs_and_plays(studio, page, daemon):
    rising = {**BOXES["objects"][0], "keyframes": [{"time": 0, "position": [0, 0, 0]},
                                                   {"time": 20, "position": [0, 4, 0]}]}
    studio.switch({**BOXES, "objects": [rising]})
    studio.drag(MIDDLE, within="#scrubber")
    assert studio.scene["time"] == pytest.approx(10, abs=0.1)
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene))
    page.click("#play")
    page.until(lambda: studio.app("return app.frames.last.records[0].time") > 10.2)
    page.click("#play")
    assert np.array_equal(studio.pixels(), daemon.render(studio.scene))
    assert not page.find("#undo").is_enabled()


def test_the_inspector_edits_explains_and_resets_fields_and_the_json_keeps_step(studio, page):
    studio.select("/objects/0")
    studio.type(field("/objects/0/material/color", ".hex"), "FFFF00")
    assert count(studio.pixels(), YELLOW) > 500
    assert "The base colour" in page.text("#explanation")
    page.click(field("/objects/0/material/color", ".reset"))
    assert studio.scene["objects"][0]["material"] == {"shading": "unlit"}
    page.click("#undo")
    assert count(studio.pixels(), YELLOW) > 500
    page.click("#redo")
    studio.select("/sun")
    studio.drag(*steps((0.25, 0.5), (0.99, 0.5)), within=field("/sun/intensity"))
    page.click("#json-tab")
    shown = json.loads(page.find("#json").get_property("value"))
    assert shown == studio.scene and shown["sun"]["intensity"] > 3

    studio.type("#json", json.dumps({**BOXES, "sun": {"intensity": 0.25}}))
    studio.until(lambda scene: scene["sun"] == {"intensity": 0.25})
    page.click("#inspector-tab")
    assert page.find(field("/sun/intensity", "[type=number]")).get_property("value") == "0.25"


def test_each_kind_of_item_is_added_with_its_fields_duplicated_and_removed(studio, daemon):
    for kind, key in [("torus", "objects"), ("water", "water"), ("slime", "slimes"),
                      ("paint-gun", "guns"), ("post", "post")]:
        studio.switch(BOXES)
        add_duplicate_and_remove(studio, daemon, kind, key)


def add_duplicate_and_remove(studio, daemon, kind, key):
    page = studio.page
    before = studio.pixels()
    known = len(BOXES.get(key, []))
    studio.add(kind)
    assert not np.array_equal(studio.pixels(), before)
    schema = daemon.request("GET", "/v1/schema").json
    table = schema["$defs"][schema["properties"][key]["items"]["$ref"].rpartition("/")[2]]
    shown = page.run("return [...document.querySelectorAll('[data-pointer]')]"
                     ".map((node) => node.dataset.pointer)")
    assert {f"/{key}/{known}/{name}" for name in table["properties"] if name != "children"} <= {
        *shown}
    page.click("#duplicate")
    assert len(studio.scene[key]) == known + 2
    studio.rest()
    assert not page.find("#problem").is_displayed()
    page.click("#remove")
    studio.select(f"/{key}/{known}")
    page.click("#remove")
    assert len(studio.scene.get(key, [])) == known
    assert np.array_equal(studio.pixels(), before)
    assert studio.scene["objects"][0].get("paintable", False) == (key in ("slimes", "guns"))


def test_an_error_points_at_its_field_or_line_while_the_last_good_frame_stays(studio, page):
    page.expect_error("/v1/render.* 400")
    good = studio.pixels()
    studio.select("/sun")
    studio.type(field("/sun/intensity", "[type=number]"), "99")
    studio.shows("#problem", "Sun › Intensity")
    studio.select("")
    page.click("#problem-show")
    assert "0 to 10" in page.text(field("/sun/intensity", ".fault"))
    assert np.array_equal(studio.pixels(), good)

    page.click("#json-tab")
    for text, line, words in [('{\n"seed": 1,\n"sizee": 2}', 3, "size"),
                              ('{\n"seed": 1\n"time": 2}', 2, "comma"),
                              ('{"objects": 5,\n\n\n"water": [null],,\n}', 4, "field's name"),
                              ('{\n"objects": [null, 7], "camera": 3}', 2, "object")]:
        studio.type("#json", text)
        studio.shows("#problem", words)
        assert page.find("#json-panel .bad-line").get_attribute("data-line") == str(line)
        assert np.array_equal(studio.pixels(), good)
    studio.type("#json", "{}")
    page.until(lambda: not page.find("#problem").is_displayed())


def test_a_click_selects_and_a_drag_moves_what_is_selected_in_one_step(studio, page):
    studio.drag((0.79, 0.5))
    studio.shows("#selection", "green")
    studio.drag(MIDDLE)
    studio.shows("#selection", "red")
    studio.drag(*steps((0.44, 0.55), (0.2, 0.55)))
    studio.until(lambda scene: scene["objects"][0].get("position", [0])[0] < -2)
    assert list(studio.pixels()[49, 32, :3]) == RED and studio.scene["camera"] == BOXES["camera"]
    level = studio.scene["objects"][0]["position"]
    studio.drag(MIDDLE, (0.5, -1), within="#gizmo .y .grip")
    x, y, z = studio.scene["objects"][0]["position"]
    assert [x, 0, z] == level and y > 0.3
    page.click("#undo")
    page.click("#undo")
    assert studio.scene == BOXES


def test_dragging_paints_and_washes_and_the_strokes_join_the_object(studio, page, daemon):
    def coverage():
        return daemon.record(studio.scene)["coverage"]["red"]

    studio.paint((0.44, 0.55), (0.56, 0.55))
    stroke, = studio.scene["objects"][0]["strokes"]
    assert [point["position"][2] for point in (stroke, *stroke["path"])] == pytest.approx(
        [0.5] * 9, abs=0.001)
    painted = coverage()
    assert painted > 0.01 and np.array_equal(studio.pixels(), daemon.render(studio.scene))
    studio.paint((0.44, 0.55), (0.56, 0.55), tool="clean")
    assert coverage() < painted / 2
    page.click("#undo")
    page.click("#undo")
    assert studio.scene == BOXES


def test_paint_goes_along_with_its_object_and_with_no_other(studio, page, daemon):
    studio.paint((0.44, 0.55), (0.8, 0.5))
    before = daemon.record(studio.scene)["coverage"]
    assert min(before["red"], before["green"]) > 0.01
    studio.select("/objects/0")
    studio.drag(MIDDLE, (0.5, -1), within="#gizmo .y .grip")
    studio.type(field("/objects/0/position"), "-2")
    x, y, _ = studio.scene["objects"][0]["position"]
    assert x == -2 and y > 0.3
    assert daemon.record(studio.scene)["coverage"] == pytest.approx(before, rel=0.05)


def test_clicks_go_into_a_group_and_meet_slimes_and_a_gun_is_aimed_by_dragging(studio):
    red, green = BOXES["objects"]
    pair = {"name": "pair", "rotation": [0, 180, 0], "scale": 0.9, "children": [red, green]}
    studio.switch({**BOXES, "objects": [pair], "slimes": [{"position": [3, 0, 0]}],
                   "guns": [{"position": [-2, 2, 0], "target": [0, 0.9, 0]}]})
    for point, name in [(MIDDLE, "pair"), (MIDDLE, "red"), ((0.77, 0.5), "Slime 1")]:
        studio.drag(point)
        studio.shows("#selection", name)
    studio.page.find("#gizmo:not([hidden])")
    studio.page.click("#frame-selection")
    assert studio.scene["camera"]["target"] == pytest.approx([3, 0, 0], abs=0.2)
    studio.page.click("#undo")
    studio.rest()
    studio.select("/guns/0")
    studio.drag(MIDDLE, (0.5, 2), within="#gizmo .aim")
    studio.until(lambda scene: scene["guns"][0]["target"][2] == 0.9)
    studio.select("/objects/0")
    studio.select("/objects/0/children/0")
    studio.drag(*steps((0.45, 0.59), (0.6, 0.59)))
    studio.until(lambda scene: scene["objects"][0]["children"][0].get("position", [0])[0] < -1)
    assert list(studio.pixels()[53, 96, :3]) == RED


def test_the_record_says_what_lies_under_points_and_where_a_selection_is(daemon):
    scene = {**BOXES, "strokes": [{"position": [3, 0, 0.5]}, {"path": [{"position": [0, 1, 0]}]}]}
    record = daemon.record(scene, pick="0.5,0.5,0,0", select="/objects/0")
    assert record["picks"] == [
        {"pointer": "/objects/0", "position": [0, 0.375, 1], "normal": [0, 0, 1],
         "local": [0, 0.1875, 0.5], "scale": 2}, None]
    assert record["selection"] == {"min": [-1] * 3, "max": [1] * 3, "strokes": [1],
                                   "steps": {"x": [1, 0, 0], "y": [0, 1, 0], "z": [0, 0, 1]}}
    assert daemon.record(scene, select="/objects/00")["selection"] is None
    for points in ("0.5", "0.5,2", "0.5,x", "", ",".join("0" * 130)):
        reply = daemon.post(scene, pick=points)
        assert reply.status == 400 and "pick" in reply.json["detail"]


def test_tiers_targets_and_timings_are_those_of_the_daemon(studio, page, daemon):
    page.click('#tiers [value="low"]')
    studio.choose("#rival", "high")
    assert np.array_equal(studio.pixels(), daemon.render(BOXES, tier="low"))
    assert np.array_equal(studio.pixels("#rival-frame"), daemon.render(BOXES, tier="high"))
    studio.drag(MIDDLE, (-3, 0.5), within="#wipe")
    assert int(page.find("#wipe").get_attribute("aria-valuenow")) < 45
    record = daemon.record(BOXES, tier="low")
    assert len(page.all(".meter")) == 2
    assert f"of {record['budget_ms']:.1f} ms" in page.text(".meter")
    assert "opaque" in page.text("#legend")

    studio.choose("#rival", "")
    assert [option.get_attribute("value") for option in page.all("#output option")] == [
        *record["outputs"], *record["cost_maps"]]
    for output, words in (("overdraw", "each pixel"), ("cost:mali-450", "Modelled instructions")):
        studio.choose("#output", output)
        assert np.array_equal(studio.pixels(), daemon.render(BOXES, tier="low", output=output))
        assert words in page.text("#heat-legend")
    studio.choose("#output", "depth")
    studio.choose("#device", "softpipe")
    assert np.array_equal(studio.pixels(),
                          daemon.render(BOXES, tier="low", output="depth", device="softpipe"))
    assert "softpipe" in page.text("#caption") and page.text("#heat-legend") == ""

    page.expect_error("/v1/render.*output=slice.* 400")
    studio.choose("#device", "llvmpipe")
    studio.add("water")
    studio.choose("#output", "slice")
    studio.rest()
    studio.app("""window.finals = [];
        app.frames.rested.listen((resting) => resting && finals.push(app.frames.last.output));""")
    page.click("#undo")
    assert np.array_equal(studio.pixels(), daemon.render(BOXES, tier="low"))
    assert page.run("return finals") == ["color"]
