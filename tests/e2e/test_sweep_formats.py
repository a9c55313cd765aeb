"""The forms that a sweep's results take, as their readers would read them."""
import csv
import json
import statistics

import pytest

from .lab import save, sweep
from .support import tidepool

AWKWARD = '=cmd|"a,b"\n</script><img src=x onerror=alert(1)>\x1b[2J'
POND = {"costs": {"scene": 2, "water": 6, AWKWARD: 1}}


def test_csv_has_each_pass_and_keeps_names_as_text(board, tmp_path):
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--tier", "low",
                "--vary", "/time=-1,2", "--csv", tmp_path / "out.csv", "--passes")
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file, strict=True))
    assert [(row["/time"], row["pass"]) for row in rows] == [
        (time, name) for time in ("-1", "2") for name in ("frame", "scene", "water", "'" + AWKWARD)]
    samples = run.results["cells"][1]["passes"][1]["samples_ms"]
    assert float(rows[6]["median_ms"]) == pytest.approx(statistics.median(samples))
    assert [rows[6][key] for key in ("driver", "temperature_c", "draws", "error")] == [
        "r44", "41", "1", ""]
    assert "\x1b" not in run.stdout and len(run.stdout.splitlines()) == 9


def test_trace_nests_each_pass_in_its_frame_and_each_frame_in_its_cell(board, tmp_path):
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--device", "all",
                "--frames", 4, "--trace", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["args"]["name"] for event in events if event["name"] == "process_name"] == [
        "mali", "llvmpipe"]
    slices = [event for event in events if event["ph"] == "X"]
    open_until = []
    for event in slices:
        depth = ("cell", "frame", "pass").index(event["cat"])
        assert all(end <= event["ts"] for end in open_until[depth:])
        open_until[depth:] = [event["ts"] + event["dur"]]
        assert open_until == sorted(open_until, reverse=True) and len(open_until) == depth + 1
    assert [event["dur"] / 1000 for event in slices if event["name"] == "water"] == pytest.approx(
        [ms for cell in run.results["cells"] for ms in cell["passes"][1]["samples_ms"]], abs=0.002)


def test_benchmark_entries_have_unique_names_and_medians(board, tmp_path):
    scene = save(tmp_path / "scenes/pond.json", {"costs": {"frame": 2, "water": 6, "tiny": 0.001}})
    sweep(board, tmp_path / "out.json", scene, "--benchmark", tmp_path / "bench.json", cwd=tmp_path)
    entries = json.loads((tmp_path / "bench.json").read_text())
    values = {entry["name"]: entry["value"] for entry in entries}
    assert len(values) == len(entries) == 9
    assert values["pond low 1280x720 on mali: frame"] == pytest.approx(8, rel=0.02)
    assert values["pond low 1280x720 on mali: pass water"] == pytest.approx(6, rel=0.02)
    assert all(set(entry) == {"name", "unit", "value", "range", "extra"} for entry in entries)


def test_stored_sweep_gives_the_same_forms_later(board, tmp_path):
    def forms(name):
        return [word for form in ("csv", "trace", "benchmark")
                for word in ("--" + form, tmp_path / name / form)]

    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), *forms("then"))
    assert tidepool("report", tmp_path / "out.json", *forms("now")).stdout == run.stdout
    for then, now in zip(forms("then")[1::2], forms("now")[1::2]):
        assert then.read_bytes() == now.read_bytes()


@pytest.mark.parametrize("damage, message", [
    (lambda results: results.update(version=3), "version 3"),
    (lambda results: results.pop("format"), "not the results of `tidepool sweep`"),
    (lambda results: results["cells"][1].pop("device"), "/cells/1"),
    (lambda results: results["cells"][0].update(frame_ms=[1, "2"]), "list of times"),
    (lambda results: results["cells"][0]["passes"][0]["samples_ms"].pop(), "for each frame"),
])
def test_damaged_or_later_results_are_refused_by_name(board, tmp_path, damage, message):
    results = sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {})).results
    damage(results)
    run = tidepool("report", save(tmp_path / "damaged.json", results))
    assert run.returncode == 2 and "damaged.json" in run.stderr and message in run.stderr


def tips(page, selector):
    return page.run("return [...document.querySelectorAll(arguments[0])]"
                    ".map(node => node.title ?? node.textContent)", selector)


def test_report_draws_bars_to_scale_with_curves_and_problems(board, tmp_path, page):
    board.noise = 0
    board.on_profile = lambda number: number == 6 and (
        504, {"code": "deadline", "detail": "took <b>too</b> long"})
    sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--tier", "low,high",
          "--size", "640x360,1280x720,1920x1080", "--label", AWKWARD, "--html",
          tmp_path / "report.html", expect=3)
    page.open(tmp_path / "report.html")
    assert not page.all("img, b b, [src], [href^=http]") and "</script>" in page.text("h1")
    problems = page.text("#problems")
    assert "frame takes 20.25 ms, and may take 16" in problems
    assert "took <b>too</b> long" in problems

    widths = [node.rect["width"] for node in page.all("#costs .segment")[3:6]]
    assert [width / widths[2] for width in widths] == pytest.approx([2, 6, 1], rel=0.05)
    page.all("#costs summary")[1].click()
    assert "water 6.00" in page.text("#costs details[open] table")

    assert "low\n1920×1080: 20.25 ms" in tips(page, "#scaling .dot")
    page.click("#choose-pass option[value=water]")
    page.click("#choose-tier option[value=high]")
    assert tips(page, "#scaling .dot") == ["640×360: 1.50 ms", "1280×720: 6.00 ms"]
    assert not page.find("#trends").is_displayed()
    assert "41 °C" in page.text("#devices") and "800 MHz" in page.text("#devices")
    assert "dearest pass: water, 13.50 ms" in page.text("#tiles")
    page.open("about:blank")
    page.driver.back()
    assert page.find("#choose-tier").get_property("value") == ""
    assert len(tips(page, "#scaling .dot")) == 5


def test_report_shows_trends_in_order_of_time_and_marks_a_new_driver(board, tmp_path, page):
    board.noise = 0
    for day, board.slowdown, board.driver in ((1, 1, "r44"), (2, 3, "r45"), (3, 2, "r45")):
        results = sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {}), "--tier",
                        "low").results
        save(tmp_path / f"{day}.json", {**results, "started": f"2031-04-0{day}T00:00:00Z"})
    run = tidepool("report", *(tmp_path / f"{day}.json" for day in (3, 1, 2)), "--html",
                   tmp_path / "report.html")
    assert run.returncode == 0, run.stderr
    page.open(tmp_path / "report.html")
    assert tips(page, "#trends .dot") == [
        "1.json: 1.00 ms", "2.json: 3.00 ms\nchanged to r45", "3.json: 2.00 ms"]


def test_trends_mark_machines_settings_and_failures_under_labels_that_differ(board, tmp_path, page):
    board.noise = 0
    scene = save(tmp_path / "a.json", {})
    for day, board.machine, warmup in ((1, "one", 2), (2, "two", 2), (3, "two", 2), (4, "two", 5)):
        board.on_profile = lambda number: day == 3 and (504, {"code": "deadline", "detail": "late"})
        results = sweep(board, tmp_path / "out.json", scene, "--tier", "low", "--warmup", warmup,
                        "--label", f"nightly build of branch {day} on the bench",
                        expect=3 * (day == 3)).results
        results["settings"]["rounds"] += day == 4
        save(tmp_path / f"{day}.json", {**results, "started": f"2031-04-0{day}T00:00:00Z"})
    run = tidepool("report", *tmp_path.glob("[1-4].json"), "--html", tmp_path / "report.html")
    assert run.returncode == 0, run.stderr
    page.open(tmp_path / "report.html")
    assert [tip.partition("\n")[2] for tip in tips(page, "#trends .dot")] == [
        "", "changed to two", "changed to 5 to warm up"]
    assert "Failed in nightly build of branch 3" in page.text("#trends")
    (cross,) = tips(page, "#trends .cross")
    assert "branch 3" in cross and cross.endswith("late")
    assert {f"…ranch {day} on t…" for day in (1, 2, 4)} <= {*tips(page, "#trends text")}
    planned = results["settings"]["rounds"]
    assert f"unfinished: {planned - 1} of {planned} rounds" in page.text("#method")


def test_long_labels_that_differ_in_two_places_still_read_apart(board, tmp_path, page):
    values = [f"{sea} water with {foam} foam" for sea in ("calm", "wild") for foam in ("no", "a")]
    sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {"name": ""}), "--tier", "low",
          "--vary", "/name=" + ",".join(values), "--html", tmp_path / "report.html")
    page.open(tmp_path / "report.html")
    labels = [text for text in tips(page, "#scaling text") if "with" in text]
    assert len(set(labels)) == len(labels) > 1


def test_a_pass_over_budget_leaves_its_frame_plain_and_a_filtered_section_says_so(board, tmp_path,
                                                                                  page):
    sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--tier", "low,high",
          "--budget", "low:water=1", "--html", tmp_path / "report.html", expect=1)
    page.open(tmp_path / "report.html")
    assert "water takes" in page.text("#problems") and not page.all("#costs summary .bad")
    page.click("#choose-tier option[value=high]")
    assert "Nothing here matches the filters" in page.text("#problems")
