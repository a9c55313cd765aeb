"""What goes into the preview page and comes out of it: drops, downloads and kept work."""
import hashlib
import json
import struct
import zipfile

import numpy as np
import pytest

from .studio import BOXES, GREEN, RED, YELLOW, count, flat_png
from .support import ROOT, decode, tidepool


def write_sign(folder, unit=1, name="sign", colour=YELLOW):
    """A glTF triangle, with its buffer beside it and its texture in a folder."""
    folder.mkdir(exist_ok=True)
    (folder / "sign.bin").write_bytes(struct.pack("15f", -2, 0, 1, 2, 0, 1, 0, 2, 1, *[0] * 6))
    model = folder / f"{name}.gltf"
    model.write_text(json.dumps({
        "asset": {"version": "2.0", "generator": name},
        "scenes": [{"nodes": [0]}], "scene": 0,
        "nodes": [{"mesh": 0, "scale": [unit] * 3}],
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
    return model, folder / "sign.bin", flat_png(folder / "maps/face.png", colour)


def test_a_glb_and_a_texture_land_where_they_are_dropped(studio, page, tmp_path):
    studio.drop(flat_png(tmp_path / "Größe #1.PNG", YELLOW), at=(0.79, 0.5))
    studio.until(lambda scene: "texture" in scene["objects"][1]["material"])
    assert count(studio.pixels(), YELLOW) > 100 and count(studio.pixels(), GREEN) == 0
    before = studio.pixels()
    studio.drop(ROOT / "scenes/models/duck.glb", at=(0.5, 0.35))
    studio.until(lambda scene: len(scene["objects"]) == 3)
    assert studio.app("return app.picker.extent.min[1]") == pytest.approx(1, abs=0.002)
    assert not np.array_equal(studio.pixels(), before)
    page.click("#undo")
    assert np.array_equal(studio.pixels(), before)
    (tmp_path / "notes.txt").write_text("hello")
    studio.drop(tmp_path / "notes.txt")
    studio.shows("#toasts", "notes.txt is not a model")


def test_a_zipped_model_in_other_units_is_fitted_and_a_broken_one_is_refused(studio, tmp_path):
    studio.page.expect_error("/v1/render.* 400")
    with zipfile.ZipFile(tmp_path / "Shop.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in write_sign(tmp_path, unit=100):
            archive.write(path, path.relative_to(tmp_path))
        archive.writestr("__MACOSX/._sign.gltf", "resource fork")
    studio.drop(tmp_path / "Shop.ZIP", at=(0.5, 0.35))
    studio.until(lambda scene: len(scene["objects"]) == 3)
    scene = studio.scene
    assert scene["objects"][2]["scale"] < 0.01 and 50 < count(studio.pixels(), YELLOW) < 1000
    for name, words in [("cut.zip", "cut.zip can't be unpacked"), ("cut.glb", "cut.glb: ")]:
        (tmp_path / name).write_bytes((tmp_path / "Shop.ZIP").read_bytes()[:200])
        studio.drop(tmp_path / name)
        studio.shows("#toasts", words)
    assert studio.scene == scene


def test_a_gltf_asks_for_its_side_files_and_downloads_to_the_same_pixels(studio, daemon, tmp_path):
    page = studio.page
    page.expect_error("/v1/render.* 409")
    model, buffer, texture = write_sign(tmp_path)
    studio.drop(model, buffer, flat_png(tmp_path / "unused.png", GREEN), at=(0.2, 0.55))
    studio.shows("#warnings", "1 warning")
    studio.drop(texture)
    page.until(lambda: count(studio.pixels(), YELLOW) > 100)
    assert studio.scene["objects"][:2] == BOXES["objects"]

    picture = decode(studio.download("#download-picture", tmp_path / "boxes-high.png").read_bytes())
    assert np.array_equal(studio.render_download(daemon, tmp_path / "boxes.zip"), picture)
    with zipfile.ZipFile(tmp_path / "boxes.zip") as archive:
        assert sorted(archive.namelist()) == [
            "boxes/boxes.json", "boxes/maps/face.png", "boxes/sign.bin", "boxes/sign.gltf"]
    assert np.array_equal(studio.pixels(), picture)
    (tmp_path / "golden/high").mkdir(parents=True)
    (tmp_path / "boxes-high.png").rename(tmp_path / "golden/high/boxes.png")
    checked = tidepool("check", "--scenes", tmp_path / "boxes", "--golden", tmp_path / "golden",
                       "--out", tmp_path / "out", "--tier", "high")
    assert checked.returncode == 0, checked.stdout + checked.stderr

    for dropped in ("boxes", "boxes.zip"):
        studio.switch({"size": [8, 8]})
        studio.drop(tmp_path / dropped)
        studio.until(lambda scene: "objects" in scene)
        assert np.array_equal(studio.pixels(), picture)


LEFT, RIGHT = (0.25, 0.6), (0.75, 0.6)
STAGE = {**BOXES, "objects": [{"shape": "plane", "scale": 12, "material": {"color": "#444444"}}]}


def drop_and_wait(studio, *paths, at):
    studio.page.run("document.getElementById('toasts').replaceChildren()")
    studio.drop(*paths, at=at)
    studio.page.until(lambda: studio.page.text("#toasts").startswith(("Added", "Loaded", "Put")))


def assert_sides(studio, *colours):
    """The left and the right half of the picture each show one of the test colours."""
    shown = [[colour for colour in (RED, GREEN, YELLOW) if count(half, colour) > 10]
             for half in np.hsplit(studio.pixels(), 2)]
    assert shown == [[colour] for colour in colours]


@pytest.fixture
def stage(studio):
    studio.page.expect_error("/v1/render.* 409")
    studio.switch(STAGE)
    return studio


@pytest.mark.parametrize("way", ["files", "folders"])
def test_models_keep_their_own_side_files_whatever_those_are_called(stage, daemon, tmp_path, way):
    def drop(name, colour, at):
        (tmp_path / name).mkdir(exist_ok=True)
        files = write_sign(tmp_path / name / "export", name=name, colour=colour)
        drop_and_wait(stage, *(files if way == "files" else [files[0].parent]), at=at)

    drop("crate", YELLOW, LEFT)
    drop("chest", GREEN, RIGHT)
    assert_sides(stage, YELLOW, GREEN)
    drop("chest", RED, RIGHT)
    assert_sides(stage, YELLOW, RED)
    drop("crate", GREEN, LEFT)
    assert_sides(stage, GREEN, RED)
    assert len(stage.scene["objects"]) == 3
    assert np.array_equal(stage.render_download(daemon, tmp_path / "other.zip"), stage.pixels())


def test_a_model_dropped_again_takes_its_edited_texture(stage, tmp_path):
    for colour in YELLOW, GREEN:
        drop_and_wait(stage, *write_sign(tmp_path, colour=colour), at=LEFT)
        assert count(stage.pixels(), colour) > 10
    stage.page.click("#undo")
    assert count(stage.pixels(), YELLOW) > 10


def test_a_model_asks_for_its_texture_and_borrows_no_other_models(stage, tmp_path):
    drop_and_wait(stage, *write_sign(tmp_path / "a", name="crate"), at=LEFT)
    *files, texture = write_sign(tmp_path / "b", name="chest", colour=GREEN)
    drop_and_wait(stage, *files, at=RIGHT)
    stage.rest()
    assert "chest/maps/face.png" in stage.app("return app.importer.wanted()")
    drop_and_wait(stage, texture, at=RIGHT)
    assert stage.scene["objects"][0] == STAGE["objects"][0]
    assert_sides(stage, YELLOW, GREEN)


def test_two_textures_of_one_name_stay_on_their_own_objects(studio, tmp_path):
    drop_and_wait(studio, flat_png(tmp_path / "a/diffuse.png", YELLOW), at=(0.5, 0.5))
    drop_and_wait(studio, flat_png(tmp_path / "b/diffuse.png", RED), at=(0.79, 0.5))
    assert count(studio.pixels(), YELLOW) > 500 and count(studio.pixels(), RED) > 100


@pytest.mark.parametrize("text", ['{"name": "Sign", "author": "A", "file": "sign.gltf"}',
                                  '{"version": 1, "description": "A sign"}', "[1,"])
def test_json_that_is_no_scene_does_not_close_the_open_one(stage, tmp_path, text):
    write_sign(tmp_path / "sign")
    (tmp_path / "sign/metadata.json").write_text(text)
    stage.drop(tmp_path / "sign")
    stage.page.until(lambda: "Loading" not in (stage.page.text("#toasts") or "Loading"))
    assert [each.get("model") for each in stage.scene["objects"]] == [None, "sign/sign.gltf"]


def test_undo_brings_back_the_scene_that_a_dropped_one_closed(studio, tmp_path):
    (tmp_path / "stage.json").write_text(json.dumps(STAGE))
    studio.drop(tmp_path / "stage.json")
    studio.until(lambda scene: scene == STAGE)
    assert studio.page.find("#undo").is_enabled()
    studio.page.click("#undo")
    assert studio.scene == BOXES


def test_a_scene_saved_on_windows_opens_and_its_text_stays_text(studio, page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    scene = {**BOXES, "objects": [{"name": name}]}
    path = tmp_path / "Saved.JSON"
    path.write_bytes(json.dumps(scene, indent=2).replace("\n}", ", // A note.\n}")
                     .replace("\n", "\r\n").encode("utf-8-sig"))
    studio.drop(path)
    studio.until(lambda shown: shown == scene)
    assert page.text('[data-item="/objects/0"]') == name
    for data, words in [("{}".encode("utf-16"), "not UTF-8"), (b"", "no text"),
                        (b"{ // A note.\n/* Another.\n}", "line 2: this comment has no closing")]:
        path.write_bytes(data)
        studio.drop(path)
        studio.shows("#toasts", words)
    assert studio.scene == scene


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
    page.until(lambda: "objects" not in studio.scene)
    page.click("#drafts button")
    studio.until(lambda shown: shown == scene)


def test_the_pages_own_sha256_agrees_with_hashlib_at_every_padding(studio):
    sizes = [0, 1, 55, 56, 63, 64, 119, 120, (1 << 20) + 3]
    digests = studio.page.run("""return import("./web/base/hash.js").then(({sha256}) => Promise.all(
        arguments[0].map((length) => sha256(new Blob([Uint8Array.from({length}, (_, i) => i)])))))
        """, sizes)
    assert digests == [hashlib.sha256(np.arange(size).astype(np.uint8)).hexdigest()
                       for size in sizes]
