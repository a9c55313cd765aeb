"""The preview keeps an artist's work: across tabs, saves on disk, and runs of its command."""
import contextlib
import json
import socket
import time

import pytest

from .browser import DESKTOP
from .studio import BOXES, GREEN, RED, YELLOW, Studio, count, flat_png, previewing, textured

PREVIEW_ADDRESS = ("127.0.0.1", 8471)


def first_name(scene):
    return scene["objects"][0].get("name")


@contextlib.contextmanager
def second_tab(studio):
    """Opens the same address again, and closes it at the end."""
    driver = studio.page.driver
    first, address = driver.current_window_handle, driver.current_url
    driver.switch_to.new_window("tab")
    try:
        studio.page.resize(*DESKTOP)
        studio.visit(address)
        yield
    finally:
        driver.close()
        driver.switch_to.window(first)


@pytest.mark.parametrize("button", ['#tiers [value="low"]', "#new-scene"])
def test_a_tab_that_only_looks_keeps_another_tabs_edits(studio, page, button):
    with second_tab(studio):
        studio.rename_object("theirs")
    page.click(button)
    studio.rest()
    studio.reload()
    assert list(map(first_name, studio.drafts().values())) == ["theirs"]


def test_edits_in_two_tabs_at_once_are_both_kept(studio):
    # An edit that is not saved yet, as within half a second of making it.
    studio.app("app.editor.set('/objects/0/name', 'mine'); clearTimeout(app.session.timer)")
    with second_tab(studio):
        studio.rename_object("theirs")
    studio.reload()
    assert first_name(studio.scene) == "mine"
    assert sorted(map(first_name, studio.drafts().values())) == ["mine", "theirs"]


@pytest.fixture
def live(page, daemon, tmp_path):
    """The page under `tidepool preview`, with a yellow texture and an edit of its own."""
    (tmp_path / "toy.json").write_text(json.dumps(textured()))
    flat_png(tmp_path / "paint.png", YELLOW)
    studio = Studio(page)
    studio.become_stranger(daemon.url)
    with previewing(tmp_path / "toy.json", "--server", daemon.url, "--tier", "low") as printed:
        studio.visit(printed)
        studio.rename_object("edited")
        yield studio
        page.open("about:blank")


def save_texture(studio, folder, colour):
    flat_png(folder / "paint.png", colour)
    studio.page.until(lambda: count(studio.pixels(), colour) > 500)


def test_saving_a_texture_keeps_the_edits_and_undo_keeps_the_texture(live, page, tmp_path):
    save_texture(live, tmp_path, GREEN)
    assert first_name(live.scene) == "edited"
    page.click("#undo")
    assert first_name(live.scene) is None and count(live.pixels(), GREEN) > 500


def test_the_card_of_a_watched_scene_leads_back_to_the_live_page(live, page, tmp_path):
    page.click("#new-scene")
    page.until(lambda: "objects" not in live.scene)
    flat_png(tmp_path / "paint.png", GREEN)
    page.click("#drafts button")
    live.shows("#live", "Live")
    page.until(lambda: count(live.pixels(), GREEN) > 500)
    live.reload()
    save_texture(live, tmp_path, RED)
    assert first_name(live.scene) == "edited"


@pytest.mark.parametrize("page_is_open", [True, False])
def test_edits_that_a_saved_scene_replaces_stay_in_the_gallery(live, page, tmp_path, page_is_open):
    address = page.driver.current_url
    if not page_is_open:
        page.open("about:blank")
    (tmp_path / "toy.json").write_text(json.dumps(BOXES))
    if not page_is_open:
        live.visit(address)
    live.until(lambda scene: first_name(scene) == "red")
    live.reload()
    assert {name: first_name(scene) for name, scene in live.drafts().items()} == {
        "toy (before a save)": "edited"}


def wait_for_preview_port():
    """A test that runs beside this one holds it for seconds; a person's preview, for good."""
    for _ in range(300):
        with contextlib.suppress(OSError), socket.create_server(PREVIEW_ADDRESS):
            return
        time.sleep(0.1)
    pytest.skip("another preview is running on this machine")


def test_a_link_and_a_draft_outlast_the_command_unless_its_port_is_taken(page, tmp_path):
    path = tmp_path / "toy.json"
    path.write_text(json.dumps(textured()))
    flat_png(tmp_path / "paint.png", YELLOW)
    studio = Studio(page)
    wait_for_preview_port()
    with previewing(path, "--tier", "low") as printed:
        studio.visit(printed)
        studio.rename_object("edited")
        link = studio.share()
        assert "whenever tidepool preview is running" in page.text("#link-dialog")
        page.open("about:blank")
    path.write_text(json.dumps(BOXES))
    wait_for_preview_port()
    with previewing(path, "--tier", "low"), previewing(path, "--tier", "low") as other:
        studio.visit(link)
        assert count(studio.pixels(), YELLOW) > 500
        assert first_name(studio.drafts()["toy"]) == "edited"
        studio.visit(other)
        studio.share()
        assert "only until this preview stops" in page.text("#link-dialog")
        page.open("about:blank")
