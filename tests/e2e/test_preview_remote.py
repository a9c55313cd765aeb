"""The preview against a lab: links, tokens, restarts, a fleet, and `tidepool preview`."""
import contextlib
import json
import os
import shutil

import numpy as np
import pytest
from selenium.webdriver import Keys

from .fleet import Fleet, address
from .service import wait_until
from .studio import (BOXES, GREEN, RED, YELLOW, Studio, count, flat_png, previewing, snapshot,
                     textured)
from .support import ROOT, Daemon, tidepool

LLVMPIPE = ["--device", "llvmpipe"]
OUTAGE = r"net::ERR_|status of (409|502|503)"


def drop_texture(studio, folder):
    studio.drop(flat_png(folder / "yellow.png", YELLOW))
    studio.page.until(lambda: count(studio.pixels(), YELLOW) > 500)


def save_by_rename(path, data):
    """As vim and most editors do."""
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


class Channel:
    """Reads a live channel as the page does."""

    def __init__(self, daemon, printed):
        self.daemon = daemon
        self.route = "/v1/live/" + printed.partition("#live=")[2]

    def until(self, condition):
        def latest():
            name = self.daemon.request("GET", self.route).json["id"]
            state = name and self.daemon.request("GET", f"/v1/assets/{name}").json
            return state and condition(state) and state
        return wait_until(latest)

    def shows(self, colour):
        self.until(lambda state: "scene" in state
                   and count(self.daemon.render(state["scene"], tier="low"), colour) > 500)

    def complains(self, words):
        self.until(lambda state: words in state.get("problem", {}).get("detail", ""))


def test_a_links_files_outlast_eviction_and_a_restart(tmp_path):
    with Daemon(tmp_path, *LLVMPIPE, "--store-size", 1) as daemon:
        shared, loose = (daemon.upload(flat_png(tmp_path / "a.png", colour).read_bytes())
                         for colour in (YELLOW, GREEN))
        body = snapshot({**textured(), "assets": {"paint.png": shared}})
        link = daemon.request("POST", "/v1/links", body).json["id"]
    with Daemon(tmp_path, *LLVMPIPE, "--store-size", 1) as daemon:
        for _ in range(6):
            daemon.upload(os.urandom(300_000))
        assert [daemon.request("HEAD", f"/v1/assets/{name}").status
                for name in (link, shared, loose)] == [200, 200, 404]
        assert daemon.request("GET", f"/v1/assets/{link}").body == body


@pytest.mark.parametrize("body, pointer, words", [
    (snapshot({}, version=2), "/version", "version 2"),
    (snapshot({}, name=3), "/name", "needs a name"),
    (snapshot({"sizee": 1}), "/scene/sizee", "size"),
    (b'{"version": 1, "name": "a"}', "/scene", "needs a scene"),
])
def test_a_bad_snapshot_is_refused_with_its_place(daemon, body, pointer, words):
    reply = daemon.request("POST", "/v1/links", body)
    assert (reply.status, reply.json["pointer"]) == (400, pointer) and words in reply.json["detail"]


def test_the_page_asks_for_the_token_and_carries_on_after_a_restart_on_an_empty_store(page,
                                                                                      tmp_path):
    page.expect_error("status of 401|" + OUTAGE)
    (tmp_path / "token").write_text("open-sesame\n")
    arguments = [*LLVMPIPE, "--token-file", tmp_path / "token"]
    studio = Studio(page)
    with Daemon(tmp_path, *arguments) as daemon:
        link = daemon.request("POST", "/v1/links", snapshot(BOXES),
                              {"Authorization": "Bearer open-sesame"}).json["id"]
        page.open(f"{daemon.url}/#link={link}")
        page.find("#token-dialog[open] #token").send_keys("wrong", Keys.ENTER)
        page.until(page.find("#token-refused").is_displayed)
        page.find("#token").send_keys(" open-sesame ", Keys.ENTER)
        studio.arrive()
        drop_texture(studio, tmp_path)
        studio.reload()
        before = studio.pixels()
    shutil.rmtree(daemon.data)
    studio.scroll(-200)
    studio.shows("#waiting", "does not answer")
    with Daemon(tmp_path, *arguments, "--listen", address(daemon)):
        assert count(studio.pixels(), YELLOW) > 1.5 * count(before, YELLOW)
        assert not page.find("#waiting").is_displayed()
        page.open("about:blank")


def test_a_fleet_offers_every_device_finds_a_link_and_survives_a_machine(page, tmp_path):
    page.expect_error("status of 404|" + OUTAGE)
    studio = Studio(page)
    with Fleet(tmp_path, LLVMPIPE, ["--device", "llvmpipe,softpipe"],
               devices=("llvmpipe", "softpipe")) as fleet:
        studio.open(fleet, BOXES, fleet.url)
        assert [option.text for option in page.all("#device option")] == ["llvmpipe", "softpipe"]
        drop_texture(studio, tmp_path)
        page.click('#tiers [value="low"]')
        scene, picture, link = studio.scene, studio.pixels(), studio.share()

        studio.become_stranger(fleet.url)
        studio.visit(link.partition("&at=")[0])
        assert studio.scene == scene and np.array_equal(studio.pixels(), picture)
        studio.choose("#device", "softpipe")
        assert count(studio.pixels(), YELLOW) > 500 and "softpipe" in page.text("#caption")
        studio.choose("#device", "llvmpipe")
        studio.rest()
        machine = studio.app("return app.frames.last.records[0].machine")
        next(each for each in fleet.machines
             if machine.endswith(":" + each.url.rpartition(":")[2])).process.kill()
        studio.scroll(-200)
        page.until(lambda: count(studio.pixels(), YELLOW) > 1.5 * count(picture, YELLOW))
        page.open("about:blank")


def test_the_page_follows_saves_and_keeps_its_camera_and_the_last_good_frame(page, tmp_path):
    path = tmp_path / "my boxes.json"
    path.write_text(json.dumps(BOXES))
    studio = Studio(page)
    with previewing(path, "--tier", "low") as printed:
        studio.visit(printed)
        assert (page.text("#live"), page.text("#tiers [aria-pressed=true]")) == ("Live", "low")
        studio.scroll(-200)
        studio.until(lambda scene: scene["camera"] != BOXES["camera"])
        camera, good = studio.scene["camera"], studio.pixels()
        path.write_text('{\n"size": }')
        studio.shows("#problem", "my boxes.json:2:")
        assert np.array_equal(studio.pixels(), good)
        flat_png(tmp_path / "paint.png", YELLOW)
        save_by_rename(path, json.dumps(textured()).encode())
        page.until(lambda: count(studio.pixels(), YELLOW) > 500)
        assert studio.scene["camera"] == camera and not page.find("#problem").is_displayed()
        page.open("about:blank")


def test_saving_a_texture_a_model_or_a_shader_in_any_way_updates_the_channel(daemon, tmp_path):
    path, shaders = tmp_path / "scene.json", tmp_path / "shaders"
    path.write_text(json.dumps(textured("maps/paint.png")))
    shutil.copytree(ROOT / "shaders", shaders)
    with previewing(path, "--server", daemon.url, "--shaders", shaders, "--tier", "low") as printed:
        channel = Channel(daemon, printed)
        channel.complains("maps/paint.png")
        texture = flat_png(tmp_path / "maps/paint.png", RED)
        channel.shows(RED)
        save_by_rename(texture, flat_png(tmp_path / "elsewhere/a.png", GREEN).read_bytes())
        channel.shows(GREEN)
        texture.unlink()
        texture.symlink_to(flat_png(tmp_path / "elsewhere/a.png", YELLOW))
        channel.shows(YELLOW)
        flat_png(tmp_path / "elsewhere/a.png", RED)
        channel.shows(RED)

        path.write_text(json.dumps({**BOXES, "objects": [{"model": "toy.glb"}]}))
        for name in ("duck", "boat"):
            model = (ROOT / f"scenes/models/{name}.glb").read_bytes()
            save_by_rename(tmp_path / "toy.glb", model)
            wanted = {"toy.glb": daemon.upload(model)}
            channel.until(lambda state: state.get("scene", {}).get("assets") == wanted)

        shader = shaders / "pipeline/object.frag"
        source = shader.read_bytes()
        save_by_rename(shader, source + b"\nnot glsl\n")
        channel.complains("object.frag")
        shader.write_bytes(source + b"\n// Mended.\n")
        mended = daemon.upload(shader.read_bytes())
        channel.until(lambda state: mended in state.get("scene", {}).get("shaders", {}).values())


def test_the_command_fills_its_channel_again_after_the_daemon_loses_everything(tmp_path):
    path = tmp_path / "scene.json"
    path.write_text(json.dumps(textured()))
    flat_png(tmp_path / "paint.png", YELLOW)
    with contextlib.ExitStack() as command:
        with Daemon(tmp_path, *LLVMPIPE) as first:
            printed = command.enter_context(
                previewing(path, "--server", first.url, "--tier", "low"))
        shutil.rmtree(first.data)
        with Daemon(tmp_path, *LLVMPIPE, "--listen", address(first)) as second, command.pop_all():
            Channel(second, printed).shows(YELLOW)


def test_the_command_refuses_a_missing_scene_and_an_unknown_device(daemon, tmp_path):
    path = tmp_path / "scene.json"
    missing = tidepool("preview", path, "--server", daemon.url)
    assert missing.returncode == 2 and "scene.json" in missing.stderr
    path.write_text("{}")
    unknown = tidepool("preview", path, "--server", daemon.url, "--device", "voodoo")
    assert unknown.returncode == 3 and "llvmpipe" in unknown.stderr


def test_saving_a_shader_in_a_subfolder_even_a_new_one_updates_the_channel(daemon, tmp_path):
    path, shaders = tmp_path / "scene.json", tmp_path / "shaders"
    path.write_text(json.dumps(BOXES))
    (shaders / "library").mkdir(parents=True)
    (shaders / "library/a.glsl").write_text("// First.\n")
    with previewing(path, "--server", daemon.url, "--shaders", shaders, "--tier", "low") as printed:
        channel = Channel(daemon, printed)
        for turn, name in enumerate(["library/a.glsl", "new/deep/b.glsl", "new/deep/b.glsl"]):
            shader = shaders / name
            shader.parent.mkdir(parents=True, exist_ok=True)
            shader.write_text(f"// Turn {turn}.\n")
            saved = (shader.name, daemon.upload(shader.read_bytes()))
            channel.until(lambda state: saved in state.get("scene", {}).get("shaders", {}).items())
