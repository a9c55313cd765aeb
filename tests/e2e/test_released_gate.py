"""The suites, goldens and stored runs of earlier releases still open, whole."""
import json
import shutil

import pytest

from .suite import Suite, solid
from .support import ROOT

STATUSES = {"handheld/changed": "changed", "handheld/new": "new", "handheld/own": "same",
            "handheld/same@0": "same", "handheld/same@1.5": "same",
            "handheld/tolerated": "tolerated"}
CHECK = ("--tiers", "tiers.json", "--device", "llvmpipe")


@pytest.fixture
def suite(tmp_path, daemon):
    suite = Suite(tmp_path, daemon.url)
    shutil.copytree(ROOT / "tests/released/gate", tmp_path, dirs_exist_ok=True)
    return suite


def test_a_suite_with_its_tiers_and_goldens_is_judged_as_it_was(suite):
    released = suite.frames
    suite.check(*CHECK, code=1)
    assert suite.statuses == STATUSES and suite.results["orphans"] == ["handheld/gone.png"]
    for name, frame in suite.frames.items():
        for key in ("path", "override", "device"):
            assert frame.get("golden", {}).get(key) == released[name].get("golden", {}).get(key)
    changed = suite.frames["handheld/changed"]
    assert changed["verdict"] == released["handheld/changed"]["verdict"]
    assert "scene /background" in changed["blame"]["changed"]


def test_the_starter_suite_still_renders(suite):
    suite.check("--scenes", "starter/scenes", "low/pool@2", code=1)
    frame = suite.frames["low/pool@2"]
    assert (frame["status"], frame["width"], frame["warnings"]) == ("new", 640, [])


def test_a_run_is_approved_refreshed_and_pruned(suite):
    released = suite.frames
    suite.run("approve", "--all", "--refresh", "--prune")
    for name in ("changed", "new", "tolerated"):
        text = (suite.golden / f"handheld/{name}.txt").read_text()
        assert text == released[f"handheld/{name}"]["provenance"]
    suite.check(*CHECK, "--strict")


@pytest.mark.parametrize("name, action", [("changed", "--all"), ("new", "--all"),
                                          ("tolerated", "--refresh")])
def test_a_run_cannot_overwrite_a_golden_that_has_changed_since(suite, name, action):
    (suite.golden / f"handheld/{name}.png").write_bytes(solid([1, 2, 3, 255]))
    before = suite.snapshot()
    assert "no longer as the run saw it" in suite.run("approve", action, code=2)
    assert suite.snapshot() == before


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return whole == part


def test_shards_merge_into_todays_format_with_nothing_lost(suite):
    shards = [json.loads(path.read_text()) for path in suite.folder.glob("shards/*/results.json")]
    summary = suite.results["summary"]
    suite.run("merge", "shards/1", "shards/2", code=1)
    assert suite.results["version"] == 2 and holds(suite.results["summary"], summary)
    for frame in (frame for shard in shards for frame in shard["frames"]):
        assert holds(suite.frames[frame["id"]], frame)
    suite.run("approve", "--all")
    suite.check(*CHECK)
