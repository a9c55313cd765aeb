"""`tidepool approve`, and the folder of goldens."""
import json
import resource
import shlex
import shutil
import subprocess
import time

import pytest

from .suite import GREY, Suite, solid
from .support import BUILD, decode, encode, tidepool

WHITE = {**GREY, "background": "#ffffff"}


@pytest.fixture
def suite(tmp_path, daemon):
    return Suite(tmp_path, daemon.url)


def touched(before, after):
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def test_a_downloaded_run_is_approved_with_no_daemon_and_no_scenes(suite):
    suite.write("a", GREY)
    suite.run("check", code=1)
    suite.out.rename(suite.folder / "artifact")
    shutil.rmtree(suite.scenes)
    suite.run("approve", "--out", "artifact", "--all")
    assert set(suite.snapshot()) == {"low/a.png", "low/a.txt"}
    assert (suite.pixels("low/a.png") == [128, 128, 128, 255]).all()


def test_one_failure_and_one_tolerated_difference_change_one_frame(suite):
    suite.start(a=GREY, b=GREY, c=GREY)
    before = suite.snapshot()
    suite.write("a", WHITE)
    suite.write("b", {**GREY, "background": "#818181"})
    suite.check(code=1)
    assert suite.statuses == {"low/a": "changed", "low/b": "tolerated", "low/c": "same"}
    assert "approved golden/low/a.png" in suite.run("approve", "--all", "--dry-run")
    assert suite.snapshot() == before
    suite.run("approve", "--all")
    assert touched(before, suite.snapshot()) == {"low/a.png", "low/a.txt"}


def test_names_limit_an_approval_and_a_wrong_one_stops_it(suite):
    suite.write("pond", GREY)
    suite.write("boat", GREY)
    suite.check(code=1)
    assert 'did you mean "low/pond"' in suite.run("approve", "boat", "low/pnod", code=2)
    assert not suite.golden.exists()
    suite.run("approve", "boat")
    assert set(suite.snapshot()) == {"low/boat.png", "low/boat.txt"}


def test_the_printed_command_survives_a_shell(suite):
    suite.write("a", GREY)
    suite.check("--golden", "it's $gold", "--out", "my run", code=1)
    command = json.loads((suite.folder / "my run/results.json").read_text())["approve"]
    suite.run(*shlex.split(command)[1:], "--all")
    assert (suite.folder / "it's $gold/low/a.png").exists()


def test_a_devices_own_golden_overrides_the_shared_one(suite):
    suite.start(a=GREY)
    before = suite.snapshot()
    suite.write("a", WHITE)
    suite.check("--device", "softpipe", code=1)
    suite.run("approve", "--all", "--for-device")
    assert touched(before, suite.snapshot()) == {"@softpipe/low/a.png", "@softpipe/low/a.txt"}
    suite.check("--device", "softpipe")
    golden = suite.frames["low/a"]["golden"]
    assert (golden["path"], golden["override"]) == ("@softpipe/low/a.png", True)
    suite.check(code=1)
    assert suite.frames["low/a"]["golden"]["path"] == "low/a.png"

    suite.write("a", {**GREY, "background": "#000000"})
    suite.check("--device", "softpipe", code=1)
    suite.run("approve", "--all")
    assert suite.snapshot()["low/a.png"] == before["low/a.png"]
    assert suite.pixels("@softpipe/low/a.png")[0, 0, 0] == 0


def test_a_renamed_scene_leaves_an_orphan_that_can_be_pruned(suite):
    suite.start(**{"old/a": GREY})
    shutil.copytree(suite.golden / "low", suite.golden / "@zink/low")
    (suite.scenes / "old/a.json").rename(suite.scenes / "b.json")
    assert "orphan   low/old/a.png" in suite.check(code=1)
    assert suite.results["orphans"] == ["@zink/low/old/a.png", "low/old/a.png"]
    suite.run("approve", "--all")
    suite.check()
    suite.check("--strict", code=1)
    suite.run("approve", "--prune")
    assert {path.name for path in suite.golden.rglob("*")} == {"low", "b.png", "b.txt"}


def test_a_partial_run_never_prunes_what_it_did_not_see(suite):
    suite.start(a=GREY, b=GREY, c={**GREY, "check": {"times": [1, 2]}})
    shutil.copytree(suite.golden / "low", suite.golden / "handheld")
    suite.write("c", {"check": {"skip": True}})
    before = suite.snapshot()
    for words in (["--shard", "1/2"], ["a"]):
        suite.check(*words)
        suite.run("approve", "--prune")
        assert suite.snapshot() == before


def test_a_damaged_run_or_a_full_disk_changes_no_golden(suite):
    suite.start(a=GREY, b=GREY)
    before = suite.snapshot()
    suite.write("a", WHITE)
    suite.write("b", {"size": [300, 200], "objects": [{"shape": "rock"}]})
    suite.check(code=1)
    full = tidepool("approve", "--all", cwd=suite.folder,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500)))
    assert full.returncode == 2 and suite.snapshot() == before
    (suite.out / "images/low/b.actual.png").write_bytes(solid([0, 0, 0, 255]))
    assert "not the picture" in suite.run("approve", "--all", code=2)
    assert suite.snapshot() == before


@pytest.mark.parametrize("old, new, message", [
    ('"version":\t1', '"version":\t2', "version 2 of tidepool-check"),
    ('"low/a"', '"low/../../a"', "not a frame's id"),
    ('"images/low/a.actual.png"', '"../a.png"', "inside its folder"),
    ('"orphans":\t[]', '"orphans":\t["../scenes/t.png"]', "inside its folder"),
])
def test_a_run_that_cannot_be_trusted_is_refused(suite, old, new, message):
    suite.write("a", GREY)
    suite.check(code=1)
    stored = suite.out / "results.json"
    stored.write_text(stored.read_text().replace(old, new))
    assert message in suite.run("approve", "--all", "--prune", code=2)
    assert not suite.golden.exists()


@pytest.mark.parametrize("while_staging", [True, False])
def test_a_killed_approval_damages_nothing_and_can_be_run_again(suite, while_staging):
    times = {"check": {"times": list(range(12))}}
    suite.start(a={**GREY, **times})
    first = suite.golden / "low/a@0.png"
    inode = first.stat().st_ino
    suite.write("a", {**WHITE, **times})
    suite.check("--retries", "0", code=1)
    with subprocess.Popen([BUILD / "tidepool", "approve", "--all"], cwd=suite.folder,
                          stdout=subprocess.DEVNULL) as cli:
        while (cli.poll() is None and first.stat().st_ino == inode
               and not (while_staging and (suite.golden / ".staging/3").exists())):
            time.sleep(0)
        cli.kill()
    for path in suite.golden.rglob("*.png"):
        assert decode(path.read_bytes())[0, 0, 0] in (128, 255)
    assert tidepool("check", "--server", suite.server, "--out", "after",
                    cwd=suite.folder).returncode in (0, 1)
    suite.run("approve", "--all")
    assert "stale" not in suite.check() and len(suite.snapshot()) == 24


def test_metadata_survives_an_editor_and_a_png_optimiser(suite):
    suite.start(a=GREY)
    text, picture = suite.golden / "low/a.txt", suite.golden / "low/a.png"
    text.write_bytes(b"\xef\xbb\xbf" + text.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
    picture.write_bytes(encode(decode(picture.read_bytes())[..., 0]))
    suite.check()
    assert suite.frames["low/a"]["golden"]["same_driver"] and not suite.frames["low/a"]["stale"]


def test_metadata_for_other_pixels_is_not_believed(suite):
    suite.start(a=GREY)
    (suite.golden / "low/a.png").write_bytes(solid([130, 130, 130, 255], GREY["size"]))
    assert "no metadata that matches" in suite.check("--device", "softpipe", code=1)


def test_a_golden_with_no_metadata_gains_it_by_a_refresh(suite):
    suite.start(a=GREY)
    text = (suite.golden / "low/a.txt").read_text()
    (suite.golden / "low/a.txt").unlink()
    suite.check()
    suite.run("approve", "--refresh")
    assert (suite.golden / "low/a.txt").read_text() == text


@pytest.mark.parametrize("name, content, message", [
    ("a.txt", "tidepool-golden 2\n", "version 2 of tidepool-golden"),
    ("a.txt", "tidepool-golden 1\n<<<<<<< HEAD\n", "a.txt:2:1: a merge conflict"),
    ("a.txt", "tidepool-golden 1\n", '"image" line is missing'),
    ("a.png", "", "a.png is damaged"),
    ("a.png", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
])
def test_a_golden_that_cannot_be_read_is_named_and_kept(suite, name, content, message):
    suite.start(a=GREY)
    (suite.golden / "low" / name).write_text(content)
    assert message in suite.check(code=2)
    assert "cannot be approved" in suite.run("approve", "--all")
    assert (suite.golden / "low" / name).read_text() == content
