"""Sweeps that release 0.1.0 wrote still open, whole. tests/released/lab holds its own files."""
import json
import shutil

import pytest

from .lab import save, sweep
from .support import ROOT, tidepool

RELEASED = ROOT / "tests/released/lab"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "lab")


def stored(path):
    results = json.loads(path.read_text())
    del results["tidepool"]
    return results


def migrated(path):
    results = stored(path)
    return {**results, "version": 2,
            "cells": [{**cell, "folder": "scenes"} for cell in results["cells"]]}


def test_a_released_sweep_gives_the_forms_that_the_release_gave(folder):
    run = tidepool("report", "software.json", "--csv", "new.csv", "--benchmark",
                   "new.benchmark.json", "--html", "report.html", cwd=folder)
    assert run.returncode == 0 and "over budget: crate low 32x18 /time=1.5" in run.stdout
    for form in ("csv", "benchmark.json"):
        assert (folder / f"new.{form}").read_bytes() == (folder / f"software.{form}").read_bytes()
    assert "teapot" in (folder / "report.html").read_text()


def test_resuming_a_released_sweep_keeps_every_member_of_its_cells(board, folder):
    board.on_profile = lambda number: (400, {"code": "bad-input", "detail": "still broken"})
    run = tidepool("sweep", "scenes/crate.json", "scenes/broken.json", "--server", board.url,
                   "--device", "llvmpipe", "--tier", "low", "--vary", "/time=0,1.5", "--frames", 4,
                   "--rounds", 2, "--warmup", 1, "--budget", "frame=1000,low:opaque=0.0001",
                   "--label", "nightly", "--out", "software.json", "--resume", cwd=folder)
    assert "resuming with 2 of 4 cells" in run.stderr
    expected = migrated(RELEASED / "software.json")
    for cell in expected["cells"][2:]:
        cell["error"] = "scenes/broken.json: still broken"
    assert stored(folder / "software.json") == expected


def test_a_released_unfinished_sweep_is_finished_and_compared(board, folder):
    run = tidepool("sweep", "scenes/crate.json", "--server", board.url, "--tier", "low,mid",
                   "--frames", 4, "--cold", "--step", 0.5, "--out", "unfinished.json", "--resume",
                   cwd=folder)
    assert run.returncode == 0 and len(board.profiles) == 1
    before, after = migrated(RELEASED / "unfinished.json"), stored(folder / "unfinished.json")
    assert after["complete"] and after["cells"][0] == before["cells"][0]
    run = tidepool("compare", RELEASED / "unfinished.json", "unfinished.json", "--json",
                   "--alpha", 0.5, cwd=folder)
    assert run.returncode == 0 and json.loads(run.stdout)["cells"][0]["verdict"] == "same"


def trends(page, folder, *sweeps):
    """The number of points in each scene's trend, by its name."""
    assert tidepool("report", *sweeps, "--html", "trends.html", cwd=folder).returncode == 0
    page.open(folder / "trends.html")
    return page.run("""return Object.fromEntries([...document.querySelectorAll("#trends h3")].map(
        (title) => [title.firstChild.data, title.parentNode.querySelectorAll(".dot").length]))""")


def test_trends_keep_namesakes_apart_and_join_released_sweeps_to_the_right_one(board, page, folder):
    def swept(name, *scenes):
        return sweep(board, folder / name, *scenes, "--tier", "low", "--frames", 2, cwd=folder)

    def as_version_1(name, *scenes):
        results = {**json.loads((folder / name).read_text()), "version": 1}
        for cell, scene in zip(results["cells"], scenes, strict=True):
            cell["scene"] = scene
            del cell["folder"]
        return save(folder / f"old-{name}", results)

    for place, cost in (("cave", 1), ("reef", 2)):
        save(folder / place / "pond.json", {"costs": {"water": cost}})
    assert "\ncave/pond " in swept("cave.json", folder / "cave/pond.json").stdout
    assert "\nreef/pond " in swept("reef.json", "./reef").stdout
    assert "\ncave/pond " in swept("both.json", "cave", "reef/pond.json").stdout
    new = ("cave.json", "reef.json", "both.json")
    assert trends(page, folder, *new) == {"cave/pond": 2, "reef/pond": 2}
    old = as_version_1("reef.json", "pond"), as_version_1("both.json", "./cave/pond", "reef/pond")
    assert trends(page, folder, *old, *new) == {"cave/pond": 3, "reef/pond": 4}
    run = tidepool("compare", "cave.json", "reef.json", cwd=folder)
    assert "comparing cave/pond with reef/pond" in run.stderr


def test_a_released_sweep_lines_up_with_a_new_one_of_its_edited_scene(board, page, folder):
    crate = json.loads((folder / "scenes/crate.json").read_text())
    save(folder / "levels/crate.json", {"size": crate["size"]})
    sweep(board, folder / "new.json", "levels", "--device", "llvmpipe", "--tier", "low",
          "--vary", "/time=0,1.5", "--frames", 2, cwd=folder)
    assert trends(page, folder, "software.json", "new.json") == {"levels/crate": 4}
