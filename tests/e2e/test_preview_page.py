"""The artist's flows, in Chromium, on an address that is plain http as a lab's is."""
import base64
import hashlib
import json
import math
import struct
import zipfile

import numpy as np
import pytest
from selenium.webdriver import Keys

from .browser import LAB_HOST, TABLET
from .studio import BOXES, GREEN, MIDDLE, RED, YELLOW, Studio, count, flat_png, lab_address, steps
from .support import ROOT, Daemon, decode, tidepool


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("lab"), "--allow-host", LAB_HOST) as running:
        yield running


@pytest.fixture
def studio(page, lab):
    page.command("Storage.clearDataForOrigin", origin=lab_address(lab.url),
                 storageTypes="local_storage")
    opened = Studio(page)
    opened.open(lab, BOXES)
    return opened


def field(pointer, control="input"):
    return f'[data-pointer="{pointer}"] {control}'


def camera_range(scene):
    return math.dist(scene["camera"]["position"], scene["camera"]["target"])


def write_sign(folder):
    """A yellow glTF triangle, with its buffer beside it and its texture in a folder."""
    (folder / "sign.bin").write_bytes(struct.pack("15f", -2, 0, 1, 2, 0, 1, 0, 2, 1, *[0] * 6))
    (folder / "sign.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1},
                                    "material": 0}]}],
        "extensionsUsed": ["KHR_materials_unlit"],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                       "extensions": {"KHR_materials_unlit": {}}}],
        "textures": [{"source": 0}], "images": [{"uri": "maps/face.png"}],
        "buffers": [{"uri": "sign.bin", "byteLength": 60}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
             "min": [-2, 0, 1], "max": [2, 2, 1]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
    }))
    return folder / "sign.gltf", folder / "sign.bin", flat_png(folder / "maps/face.png", YELLOW)


def test_the_page_opens_on_the_showpiece_with_a_thumbnail_of_every_gallery_scene(page, lab):
    studio = Studio(page)
    studio.visit(lab_address(lab.url))
    assert page.run("return isSecureContext") is False
    assert page.find("#name").get_property("value") == "island"
    assert studio.pixels().std() > 20
    names = sorted(path.stem for path in (ROOT / "scenes").glob("*.json"))
    assert [card.get_attribute("data-scene") for card in page.all("[data-scene]")] == names
    page.until(lambda: all(image.get_property("naturalWidth") for image in page.all(".card img")))
    page.click('[data-scene="pond"] button')
    studio.until(lambda scene: scene == json.loads((ROOT / "scenes/pond.json").read_text()))


def test_the_mouse_orbits_pans_and_zooms_and_a_full_png_follows_small_jpegs(studio, lab):
    studio.open(lab, {**BOXES, "size": [800, 450]})
    studio.app("window.seen = []; app.frames.shown.listen(({records: [record]}) =>"
               "seen.push([record.width, record.image.slice(0, 8)]))")
    studio.drag(*steps((0.1, 0.1), (0.3, 0.1)))
    orbited = studio.scene
    assert orbited["camera"]["position"][0] < -4 and orbited["camera"]["target"] == [0, 0, 0]
    assert camera_range(orbited) == pytest.approx(camera_range(BOXES), abs=0.01)
    assert np.array_equal(studio.pixels(), lab.render(orbited))
    seen = [(width, base64.b64decode(start)[:3]) for width, start in studio.page.run("return seen")]
    assert (seen[0], seen[-1]) == ((640, b"\xff\xd8\xff"), (800, b"\x89PN"))

    studio.drag(*steps(MIDDLE, (0.8, 0.3)), button="right")
    assert list(studio.pixels()[135, 640, :3]) == RED
    studio.scroll(-200)
    studio.until(lambda scene: camera_range(scene) < 0.8 * camera_range(BOXES))


def test_a_burst_of_changes_costs_few_frames_and_ends_on_the_newest(studio, lab):
    studio.app("window.frames_shown = 0; app.frames.shown.listen(() => frames_shown++);"
               "return (async () => { for (let i = 0; i < 200; i++) await app.rig.zoom(1.002) })()")
    assert np.array_equal(studio.pixels(), lab.render(studio.scene))
    assert studio.page.run("return frames_shown") <= 5


def test_a_camera_that_frames_the_objects_is_taken_over_without_a_jump(studio, lab):
    studio.open(lab, {key: value for key, value in BOXES.items() if key != "camera"})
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


def test_the_timeline_scrubs_and_plays(studio, page, lab):
    rising = {**BOXES["objects"][0], "keyframes": [{"time": 0, "position": [0, 0, 0]},
                                                   {"time": 20, "position": [0, 4, 0]}]}
    studio.open(lab, {**BOXES, "objects": [rising]})
    studio.drag(MIDDLE, within="#scrubber")
    assert studio.scene["time"] == pytest.approx(10, abs=0.1)
    assert np.array_equal(studio.pixels(), lab.render(studio.scene))
    page.click("#play")
    page.until(lambda: studio.app("return app.frames.last.records[0].time") > 10.2)
    page.click("#play")
    assert np.array_equal(studio.pixels(), lab.render(studio.scene))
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


@pytest.mark.parametrize("kind, key", [("torus", "objects"), ("water", "water"),
                                       ("slimes", "slimes"), ("guns", "guns"), ("post", "post")])
def test_each_kind_of_item_is_added_with_all_its_fields_duplicated_and_removed(studio, lab, kind,
                                                                               key):
    page = studio.page
    before = studio.pixels()
    known = len(BOXES.get(key, []))
    studio.add(kind)
    assert not np.array_equal(studio.pixels(), before)
    schema = lab.request("GET", "/v1/schema").json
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
    assert studio.scene == BOXES


def test_an_error_points_at_its_field_or_line_while_the_last_good_frame_stays(studio, page):
    page.expect_error("/v1/render.* 400")
    good = studio.pixels()
    studio.select("/sun")
    studio.type(field("/sun/intensity", "[type=number]"), "99")
    studio.shows("#problem", "sun › intensity")
    studio.select("")
    page.click("#problem-show")
    assert "0 to 10" in page.text(field("/sun/intensity", ".fault"))
    assert np.array_equal(studio.pixels(), good)

    page.click("#json-tab")
    for text, line, words in [('{\n"seed": 1,\n"sizee": 2}', 3, "size"),
                              ('{\n"seed": 1\n"time": 2}', 2, "comma"),
                              ('{"objects": 5,\n\n\n"water": [null],\n}', 4, "last item"),
                              ('{\n"objects": [null, 7], "camera": 3}', 2, "object")]:
        studio.type("#json", text)
        studio.shows("#problem", words)
        assert page.find("#bad-line").get_attribute("style") == f"--bad-line: {line};"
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


def test_dragging_paints_and_washes_and_the_strokes_join_the_scene(studio, page, lab):
    def coverage():
        return lab.record(studio.scene)["coverage"]["red"]

    page.click('[data-tool="paint"]')
    studio.drag(*steps((0.44, 0.55), (0.56, 0.55)))
    studio.until(lambda scene: len(scene.get("strokes", [{}])[0].get("path", [])) == 4)
    painted = coverage()
    assert painted > 0.01 and np.array_equal(studio.pixels(), lab.render(studio.scene))
    page.click('[data-tool="clean"]')
    studio.drag(*steps((0.44, 0.55), (0.56, 0.55)))
    studio.until(lambda scene: len(scene["strokes"][-1].get("path", [])) == 4
                 and scene["strokes"][-1]["tool"] == "clean")
    assert coverage() < painted / 2
    page.click("#undo")
    page.click("#undo")
    assert studio.scene == BOXES


def test_tiers_targets_and_timings_are_those_of_the_daemon(studio, page, lab):
    page.click('#tiers [value="low"]')
    studio.choose("#rival", "high")
    assert np.array_equal(studio.pixels(), lab.render(BOXES, tier="low"))
    assert np.array_equal(studio.pixels("#rival-frame"), lab.render(BOXES, tier="high"))
    studio.drag(MIDDLE, (-3, 0.5), within="#wipe")
    assert int(page.find("#wipe").get_attribute("aria-valuenow")) < 45
    record = lab.record(BOXES, tier="low")
    assert len(page.all(".meter")) == 2 and f"of {record['budget_ms']:.1f} ms" in page.text(".meter")
    assert "opaque" in page.text("#legend")

    studio.choose("#rival", "")
    assert [option.get_attribute("value") for option in page.all("#output option")] == record[
        "outputs"]
    studio.choose("#output", "depth")
    studio.choose("#device", "softpipe")
    assert np.array_equal(studio.pixels(),
                          lab.render(BOXES, tier="low", output="depth", device="softpipe"))
    assert "softpipe" in page.text("#caption")


def test_a_glb_and_a_texture_land_where_they_are_dropped(studio, page, tmp_path):
    studio.drop(flat_png(tmp_path / "Größe #1.PNG", YELLOW), at=(0.79, 0.5))
    studio.until(lambda scene: "texture" in scene["objects"][1]["material"])
    assert count(studio.pixels(), YELLOW) > 100 and count(studio.pixels(), GREEN) == 0
    before = studio.pixels()
    studio.drop(ROOT / "scenes/models/duck.glb", at=(0.5, 0.35))
    studio.until(lambda scene: len(scene["objects"]) == 3)
    assert studio.scene["objects"][2]["position"][1] == pytest.approx(1)
    assert not np.array_equal(studio.pixels(), before)
    page.click("#undo")
    assert np.array_equal(studio.pixels(), before)
    (tmp_path / "notes.txt").write_text("hello")
    studio.drop(tmp_path / "notes.txt")
    studio.shows("#toasts", "notes.txt is not a model")


def test_a_gltf_asks_for_its_side_files_and_downloads_to_the_same_pixels(studio, page, tmp_path):
    page.expect_error("/v1/render.* 409")
    model, buffer, texture = write_sign(tmp_path)
    studio.drop(model, buffer, flat_png(tmp_path / "unused.png", GREEN))
    studio.shows("#problem", "maps/face.png")
    studio.drop(texture)
    page.until(lambda: count(studio.pixels(), YELLOW) > 100)
    assert studio.scene["objects"][:2] == BOXES["objects"]

    picture = decode(studio.download("#download-picture", tmp_path / "boxes-high.png").read_bytes())
    with zipfile.ZipFile(studio.download("#download-scene", tmp_path / "boxes.zip")) as archive:
        assert sorted(archive.namelist()) == [
            "boxes/boxes.json", "boxes/maps/face.png", "boxes/sign.bin", "boxes/sign.gltf"]
        archive.extractall(tmp_path)
    rendered = tidepool("render", tmp_path / "boxes/boxes.json", "-o", tmp_path / "again.png")
    assert rendered.returncode == 0, rendered.stderr
    assert np.array_equal(decode((tmp_path / "again.png").read_bytes()), picture)
    assert np.array_equal(studio.pixels(), picture)
    (tmp_path / "golden/high").mkdir(parents=True)
    (tmp_path / "boxes-high.png").rename(tmp_path / "golden/high/boxes.png")
    checked = tidepool("check", "--scenes", tmp_path / "boxes", "--golden", tmp_path / "golden",
                       "--out", tmp_path / "out", "--tier", "high")
    assert checked.returncode == 0, checked.stdout + checked.stderr

    page.click("#new-scene")
    studio.until(lambda scene: scene == {})
    studio.drop(tmp_path / "boxes")
    studio.until(lambda scene: "objects" in scene)
    assert np.array_equal(studio.pixels(), picture)


def test_a_scene_saved_on_windows_opens_and_its_text_stays_text(studio, page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    scene = {**BOXES, "objects": [{"name": name}]}
    path = tmp_path / "Saved.JSON"
    path.write_bytes(json.dumps(scene, indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    studio.drop(path)
    studio.until(lambda shown: shown == scene)
    assert page.text('[data-item="/objects/0"]') == name


def test_a_reload_or_a_look_at_another_scene_loses_no_work(studio, page, tmp_path):
    studio.drop(flat_png(tmp_path / "yellow.png", YELLOW))
    studio.until(lambda scene: scene != BOXES)
    page.click('#tiers [value="low"]')
    scene, picture = studio.scene, studio.pixels()
    page.click("#json-tab")
    studio.type("#json", '{"half": ')
    studio.reload()
    assert page.find("#json").get_property("value") == '{"half": '
    assert studio.scene == scene and np.array_equal(studio.pixels(), picture)
    page.click("#new-scene")
    studio.until(lambda shown: shown == {})
    page.click("#drafts button")
    studio.until(lambda shown: shown == scene)


def test_the_pages_own_sha256_agrees_with_hashlib_at_every_padding(studio):
    sizes = [0, 1, 55, 56, 63, 64, 119, 120, (1 << 20) + 3]
    digests = studio.page.run("""return import("./web/base/hash.js").then(({sha256}) => Promise.all(
        arguments[0].map((length) => sha256(new Blob([Uint8Array.from({length}, (_, i) => i)])))))
        """, sizes)
    assert digests == [hashlib.sha256(np.arange(size).astype(np.uint8)).hexdigest()
                       for size in sizes]
