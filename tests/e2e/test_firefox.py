"""The main path of each page in Firefox. It is one test, since each process would start its own."""
import json
import zipfile

import numpy as np
from selenium.webdriver import Keys

from .firefox import FirefoxStudio, running_firefox
from .lab import save, sweep
from .studio import BOXES, MIDDLE, RED, YELLOW, count, field, flat_png
from .suite import check_a_frame_too_large_to_embed
from .support import decode, tidepool


def seen(page, path):
    page.screenshot(path)
    return decode(path.read_bytes())


def use_the_preview(page, daemon, folder):
    studio = FirefoxStudio(page)
    studio.open(daemon, BOXES, daemon.url)
    assert np.array_equal(studio.pixels(), daemon.render(BOXES))
    assert count(seen(page, folder / "preview.png"), RED) > 5000

    for point, key, name in (((0.72, 0.5), None, "green"), (MIDDLE, Keys.SHIFT, "red")):
        studio.drag(point, holding=key)
        studio.shows("#selection", name)
    page.find("#gizmo:not([hidden])")
    studio.drag(MIDDLE, (2.2, 0.5), within="#gizmo .turn circle", holding=Keys.SHIFT)
    assert [item["rotation"] for item in studio.scene["objects"]] == [[0, 45, 0]] * 2
    studio.press("z", holding=Keys.CONTROL)
    assert studio.scene == BOXES

    studio.select("/objects/0")
    page.find(field("/objects/0/name")).send_keys("der")
    page.find("#file-input").send_keys(str(flat_png(folder / "paint.png", YELLOW)))
    studio.until(lambda scene: scene["objects"][0]["material"].get("texture") == "paint.png")
    studio.paint((0.45, 0.5), (0.55, 0.5))
    studio.drag((0.1, 0.1), (0.2, 0.1))
    studio.until(lambda scene: scene["camera"] != BOXES["camera"])
    edited, pixels = studio.scene, studio.pixels()
    assert edited["objects"][0]["name"] == "redder" and edited["objects"][0]["strokes"]
    studio.reload()
    assert studio.scene == edited and np.array_equal(studio.pixels(), pixels)

    page.click("#download summary")
    page.click("#download-scene")
    page.until(lambda: zipfile.is_zipfile(folder / "boxes.zip"), "the download")
    with zipfile.ZipFile(folder / "boxes.zip") as archive:
        assert json.loads(archive.read("boxes/boxes.json"))["objects"] == edited["objects"]
    assert "#link=" in studio.share()


def use_a_check_s_report(page, folder):
    hands = FirefoxStudio(page)
    page.open(check_a_frame_too_large_to_embed(folder) / "report.html")
    page.until(lambda: page.find(".pane img").get_property("naturalWidth"))
    hands.drag(MIDDLE, within=".pane")
    hands.shows("#probe", "Actual 255, 0, 255, 255")
    hands.press("x")
    assert page.all("#frames input:checked")
    assert count(seen(page, folder / "check.png"), [255, 0, 255]) > 20


def use_a_sweep_s_report(page, board, folder):
    board.noise = 0
    scene = save(folder / "scenes/pond.json", {"costs": {"opaque": 2, "water": 6}})
    for day in "12":
        sweep(board, folder / f"{day}.json", scene, "--size", "640x360,1280x720", cwd=folder)
    tidepool("report", "1.json", "2.json", "--html", "sweep.html", cwd=folder)
    page.open(folder / "sweep.html")
    page.click("#choose-tier option[value=high]")
    widths = [node.get_property("offsetWidth") for node in page.all("#costs .segment")]
    assert np.allclose(np.divide(widths, max(widths)), np.divide([2, 6, 8, 24], 24), atol=0.02)
    assert len(page.all("#scaling .dot")) == 2 and len(page.all("#trends .dot")) == 4
    page.screenshot(folder / "sweep.png")


def test_the_preview_and_both_reports_work_in_firefox(daemon, board, tmp_path):
    with running_firefox(tmp_path) as page:
        use_the_preview(page, daemon, tmp_path)
        use_a_check_s_report(page, tmp_path)
        use_a_sweep_s_report(page, board, tmp_path)
        assert not page.errors()
