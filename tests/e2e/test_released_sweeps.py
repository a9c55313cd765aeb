"""Sweeps that release 0.1.0 wrote still open, whole. tests/released/lab holds its own files."""
import json
import shutil

import pytest

from .support import ROOT, tidepool

RELEASED = ROOT / "tests/released/lab"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "lab")


def stored(path):
    results = json.loads(path.read_text())
    del results["tidepool"]
    return results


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
    expected = stored(RELEASED / "software.json")
    for cell in expected["cells"][2:]:
        cell["error"] = "scenes/broken.json: still broken"
    assert stored(folder / "software.json") == expected


def test_a_released_unfinished_sweep_is_finished_and_compared(board, folder):
    run = tidepool("sweep", "scenes/crate.json", "--server", board.url, "--tier", "low,mid",
                   "--frames", 4, "--cold", "--step", 0.5, "--out", "unfinished.json", "--resume",
                   cwd=folder)
    assert run.returncode == 0 and len(board.profiles) == 1
    before, after = stored(RELEASED / "unfinished.json"), stored(folder / "unfinished.json")
    assert after["complete"] and after["cells"][0] == before["cells"][0]
    run = tidepool("compare", RELEASED / "unfinished.json", "unfinished.json", "--json",
                   "--alpha", 0.5, cwd=folder)
    assert run.returncode == 0 and json.loads(run.stdout)["cells"][0]["verdict"] == "same"
