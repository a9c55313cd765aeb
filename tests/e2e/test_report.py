"""What `check` writes for people and CI systems: report.html in Chromium, JUnit and Markdown."""
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from .suite import POND, Suite, check_a_frame_too_large_to_embed, solid
from .support import BUILD, decode, encode, tidepool

AWKWARD = "it's <img src=x onerror=alert(1)> & `a|b` #1 %41 {{data}} é"


def scene(color="#406080", box=None, size=(96, 64)):
    objects = [{"shape": "box", "material": {"color": box, "shading": "unlit"}}] if box else []
    return {"size": size, "background": color, "objects": objects, "check": {"tiers": ["low"]},
            "camera": {"position": [0, 0, 5], "target": [0, 0, 0], "ortho_height": 8}}


def write_scenes(folder, scenes):
    shutil.rmtree(folder / "scenes", ignore_errors=True)
    (folder / "scenes").mkdir()
    for name, content in scenes.items():
        (folder / "scenes" / f"{name}.json").write_text(json.dumps(content))


@pytest.fixture(scope="module")
def out(daemon, tmp_path_factory):
    """The results of a run with a frame of each kind."""
    folder = tmp_path_factory.mktemp("report")
    both_tiers = {**scene(), "check": {"tiers": ["low", "mid"]}}
    write_scenes(folder, {"a-same": both_tiers, "b-rounded": scene(), "gone": scene(),
                          "resized": scene(), "box": scene(box="#00ff00"), AWKWARD: scene()})
    check = ("check", "--server", daemon.url, "--out", "out")
    tidepool(*check, cwd=folder)
    assert tidepool("approve", "--out", "out", "--all", cwd=folder).returncode == 0
    write_scenes(folder, {"a-same": both_tiers, "b-rounded": scene("#416080"), "new": scene(),
                          "resized": scene(size=(97, 64)), "box": scene(box="#ff00ff"),
                          AWKWARD: scene("#446080"), "typo": {**scene(), "</script>\x01": 1}})
    assert tidepool(*check, cwd=folder).returncode != 0
    return folder / "out"


@pytest.fixture(scope="module")
def frames(out):
    results = json.loads((out / "results.json").read_text())
    return {frame["id"]: frame for frame in results["frames"]}


@pytest.fixture
def report(page, out, tmp_path):
    """The page by itself, far from the images that it was made from."""
    shutil.copy(out / "report.html", tmp_path)
    page.open(tmp_path / "report.html")
    return page


def listed(page):
    return page.run("return [...document.querySelectorAll('#frames li:not([hidden]) .name')]"
                    ".map((name) => name.textContent)")


def choose(page, name):
    page.all("#frames li:not([hidden]) button")[listed(page).index(name)].click()


def type_keys(page, keys):
    ActionChains(page.driver).send_keys(keys).perform()


def seen(page):
    """What the first pane shows."""
    return decode(page.find(".pane").screenshot_as_png)[..., :3]


def area(pixels, color):
    return np.all(pixels == color, -1).sum()


GREEN, MAGENTA = (0, 255, 0), (255, 0, 255)


def test_failures_come_first_and_the_worst_change_leads(report):
    assert listed(report) == ["typo", "resized", "box", AWKWARD, "new", "b-rounded", "a-same",
                              "a-same"]
    assert report.text("#outcome") == "FAILED" and "5 failed of 8" in report.text("#totals")
    assert "1 golden that no scene uses" in report.text("#orphans")


def test_a_change_shows_three_images_the_blame_and_the_numbers_of_the_gate(report, frames):
    choose(report, "box")
    report.until(lambda: report.run("return [...document.querySelectorAll('.pane img')]"
                                    ".map((image) => image.naturalWidth)") == [96] * 3)
    frame = frames["low/box"]
    assert report.text("#blame strong") == frame["blame"]["pass"]
    for row in report.all("#rules tbody tr"):
        name, value, limit, *_ = row.text.split()
        rule = frame["verdict"]["rules"][name]
        assert (float(value), float(limit)) == (float(f"{rule['value']:.3g}"), rule["limit"])


def test_the_slider_wipes_between_golden_and_actual(report):
    choose(report, "box")
    report.click("[data-mode=slider]")
    half = seen(report)
    assert area(half, GREEN) > 0 and area(half, MAGENTA) > 0
    ActionChains(report.driver).drag_and_drop_by_offset(report.find(".divider"), 200, 0).perform()
    assert area(seen(report), MAGENTA) == 0
    report.find("#wipe").send_keys(Keys.HOME)
    assert area(seen(report), GREEN) == 0


def test_blink_alternates(report):
    choose(report, "box")
    type_keys(report, "3")
    for time, shown, hidden in ((100, GREEN, MAGENTA), (600, MAGENTA, GREEN)):
        report.run("const [blink] = document.getAnimations();"
                   "blink.pause(); blink.currentTime = arguments[0]", time)
        pixels = seen(report)
        assert area(pixels, shown) > 0 and area(pixels, hidden) == 0


def test_zoom_shows_whole_pixels_and_their_values(report):
    choose(report, "box")
    for keys in ("0", "+", "+", "w", "-"):
        type_keys(report, keys)
        scale = int(report.text("#zoom").rstrip("%")) // 100
        assert area(seen(report), GREEN) == (8 * scale) ** 2
        assert keys != "+" or scale > 3
    ActionChains(report.driver).move_to_element_with_offset(report.find(".pane"), 1, 1).perform()
    assert "Golden 0, 255, 0, 255" in report.text("#probe")
    assert "Actual 255, 0, 255, 255" in report.text("#probe")


def test_filters_narrow_the_list_and_keys_walk_it(report):
    report.click("#statuses .changed")
    report.click("#statuses .new")
    assert listed(report) == ["resized", "box", AWKWARD, "new"]
    type_keys(report, "jjjjk")
    assert report.text("#name") == f"low/{AWKWARD}"
    report.find("#search").send_keys("RESIZ")
    assert listed(report) == ["resized"] and "97x64" in report.text("#message")
    report.find("#tier").send_keys("mid")
    assert listed(report) == [] and report.find("#no-match").is_displayed()


def test_the_address_names_the_frame(report):
    choose(report, AWKWARD)
    report.driver.refresh()
    assert report.text("#name") == f"low/{AWKWARD}"


def test_the_copied_command_approves_just_the_ticked_frames(report, out, tmp_path):
    assert report.text("#approve-all code").endswith(" --all")
    for name in (AWKWARD, "new"):
        report.all("#frames input")[listed(report).index(name)].click()
    report.click("#approve-all button")
    search = report.find("#search")
    search.send_keys(Keys.CONTROL, "v")
    copy = shutil.copytree(out.parent, tmp_path / "copy")
    subprocess.run(["/bin/sh", "-c", search.get_property("value")], cwd=copy, check=True,
                   env={"PATH": str(BUILD)})
    results = json.loads(tidepool("diff", out.parent / "golden", copy / "golden", "--json").stdout)
    assert {file["name"] for file in results["files"] if not file["pass"]} == {
        f"low/{AWKWARD}.png", "low/new.png"}


def test_the_command_follows_the_filter_and_ticks_outlast_back_and_a_reload(report):
    report.find("#search").send_keys("low/box")
    assert report.text("#approve-all code").endswith(" low/box")
    assert report.text("#approving") == "Approves 1 listed frame:"
    report.driver.refresh()
    choose(report, "box")
    type_keys(report, "xj ")
    shown = report.text("#name")
    command = report.text("#approve-all code")
    assert report.text("#approving") == "Approves 2 ticked frames:"
    assert report.find("li[aria-current] input").is_selected()
    report.open("about:blank")
    for come_back in (report.driver.back, report.driver.refresh):
        come_back()
        assert (report.text("#name"), report.text("#approve-all code")) == (shown, command)
        assert len(report.all("#frames input:checked")) == 2


def test_a_typed_link_opens_its_frame_or_says_that_there_is_none(report, tmp_path):
    address = (tmp_path / "report.html").as_uri()
    report.open(f"{address}#low/resized")
    report.until(lambda: "resized" in report.text("#name"))
    report.open(f"{address}#low/rock")
    report.until(lambda: 'no frame "low/rock"' in report.text("#lost"))


def test_a_link_to_a_frame_that_the_filters_hide_lifts_them(report):
    everything = listed(report)
    report.click("#statuses .changed")
    report.find("#search").send_keys("box")
    report.open(report.driver.current_url.partition("#")[0] + "#low/a-same")
    report.until(lambda: listed(report) == everything)
    assert report.text("#name") == "low/a-same" and not report.all("nav [aria-pressed=true]")


def test_a_strict_run_that_fails_for_an_orphan_says_so(page, daemon, tmp_path):
    check = ("check", "--server", daemon.url, "--out", "out", "--strict")
    write_scenes(tmp_path, {"kept": scene(), "gone": scene()})
    tidepool(*check, cwd=tmp_path)
    tidepool("approve", "--out", "out", "--all", cwd=tmp_path)
    write_scenes(tmp_path, {"kept": scene()})
    assert tidepool(*check, cwd=tmp_path).returncode == 1
    page.open(tmp_path / "out/report.html")
    assert "--strict fails on 1 golden" in page.text("#totals")
    assert "low/gone.png" in page.text("#orphans")


def test_the_readout_reads_images_that_are_only_linked_and_the_next_run_tidies_up(page, tmp_path):
    out = check_a_frame_too_large_to_embed(tmp_path)
    page.open(out / "report.html")
    assert page.find(".pane img").get_property("src").startswith("file:")
    page.until(lambda: page.find(".pane img").get_property("naturalWidth"))
    ActionChains(page.driver).move_to_element(page.find(".pane")).perform()
    page.until(lambda: "Actual 255, 0, 255, 255" in page.text("#probe"), "the readout")
    assert list(out.rglob("*.png.js"))
    (tmp_path / "frames/noise.png").write_bytes(encode([[[0, 0, 0]]]))
    tidepool("check", "--frames", "frames", "--out", out, cwd=tmp_path)
    assert (out / "report.html").exists() and not list(out.rglob("*.js"))


def test_a_scene_error_is_shown_as_text(report, frames):
    (error,) = (frame for frame in frames.values() if frame["status"] == "error")
    assert "</script>" in error["message"]
    assert report.find("#message").get_property("textContent") == error["message"]


def test_junit_counts_and_names_every_frame(out, frames):
    suite = ElementTree.parse(out / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["8", "4", "1"]
    failures = {case.get("name"): case.find("failure") for case in suite.findall("*[failure]")}
    assert set(failures) == {"resized", "box", AWKWARD, "new"}
    assert failures["box"].get("message") == frames["low/box"]["message"]
    assert frames["low/box"]["blame"]["text"] in failures["box"].text


def test_the_summary_lists_what_failed_with_names_kept_as_code(out):
    text = (out / "summary.md").read_text()
    assert "8 frames: 1 error, 3 changed, 1 new, 1 tolerated, 2 same." in text
    assert "| `` low/" + AWKWARD.replace("|", "\\|") + " `` | changed |" in text
    assert "- `low/gone.png`" in text and "a-same" not in text and " --all\n```" in text


def test_a_golden_from_another_driver_is_reported_with_both_drivers(page, daemon, tmp_path):
    check = ("check", "--server", daemon.url, "--out", "out")
    write_scenes(tmp_path, {"box": scene(box="#00ff00")})
    tidepool(*check, "--device", "softpipe", cwd=tmp_path)
    tidepool("approve", "--out", "out", "--all", cwd=tmp_path)
    write_scenes(tmp_path, {"box": scene(box="#ff00ff")})
    assert tidepool(*check, "--device", "llvmpipe", cwd=tmp_path).returncode == 1
    page.open(tmp_path / "out/report.html")
    for text in (page.text("#origin"), (tmp_path / "out/junit.xml").read_text(),
                 (tmp_path / "out/summary.md").read_text()):
        assert "softpipe" in text and "llvmpipe" in text
    images = sorted((tmp_path / "out").rglob("box.*.png"), reverse=True)
    golden, actual = (image for image in images if "heat" not in image.name)
    verdict = json.loads(tidepool("diff", golden, actual, "--json").stdout)
    assert f"{verdict['rules']['local']['value']:.3g}" in page.text("#rules tbody tr")
    assert "Strict" in page.text("#origin") and "loosely" not in page.text("#totals")


def test_the_report_counts_the_frames_that_were_judged_loosely(page, daemon, tmp_path):
    suite = Suite(tmp_path, daemon.url)
    suite.start(pond=POND)
    suite.check("--device", "softpipe")
    page.open(suite.out / "report.html")
    assert "1 frame judged loosely" in page.text("#totals") and "Loose" in page.text("#origin")


def test_a_long_list_holds_few_rows_and_still_reaches_its_last(page, tmp_path):
    suite = Suite(tmp_path, None)
    for index in range(300):
        suite.put(f"shots/{index:03}.png", solid((index % 256, 0, 0, 255)))
    suite.run("check", "--frames", "shots", code=1)
    page.open(f"{(suite.out / 'report.html').as_uri()}#200")
    assert len(listed(page)) < 40 and page.find("li[aria-current]").is_displayed()
    page.run("document.querySelector('#frames').scrollTop = 1e9")
    page.until(lambda: listed(page)[-1] == "299")
    page.find("#search").send_keys("007")
    assert listed(page) == ["007"]
