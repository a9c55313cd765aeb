"""`tidepool approve`, and the folder of goldens."""
import json
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess

import pytest

from .suite import GREY, Suite, solid
from .support import ROOT, decode, encode, tidepool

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
    ('"version":\t2', '"version":\t3', "version 3 of tidepool-check"),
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


def test_an_approval_killed_at_any_step_damages_nothing_and_can_be_run_again(suite):
    killer = suite.folder / "kill_at_step.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", ROOT / "tests/e2e/kill_at_step.c",
                    "-o", killer], check=True)
    suite.start(a=GREY, b=GREY, gone=GREY)
    (suite.scenes / "gone.json").unlink()
    suite.write("a", WHITE)
    suite.write("b", WHITE)
    suite.check(code=1)
    saved = shutil.copytree(suite.golden, suite.folder / "saved")

    def contents():
        return {name: data for name, (data, _) in suite.snapshot().items()
                if not name.startswith(".staging/")}

    old = contents()
    suite.run("approve", "--all", "--prune")
    new = contents()
    progress = []
    while True:
        shutil.rmtree(suite.golden)
        shutil.copytree(saved, suite.golden)
        killed = tidepool("approve", "--all", "--prune", cwd=suite.folder, env={
            **os.environ, "LD_PRELOAD": str(killer), "KILL_AT_STEP": str(len(progress) + 1),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"})
        if killed.returncode == 0:
            break
        assert killed.returncode == -signal.SIGKILL
        now = contents()
        assert all(now.get(name) in (old[name], new.get(name)) for name in old)
        progress.append(len(touched(old, now)))
        suite.run("approve", "--all", "--prune")
        assert contents() == new and not (suite.golden / ".staging").exists()
    assert set(progress) >= set(range(len(old)))


def keep_run(suite, name="older"):
    suite.out.rename(suite.folder / name)
    return "--out", name


@pytest.mark.parametrize("had_golden, newer", [(True, []), (False, []), (True, ["--for-device"])])
def test_an_older_run_cannot_overwrite_a_newer_golden(suite, had_golden, newer):
    if had_golden:
        suite.start(b=GREY)
    suite.write("a", GREY)
    suite.write("b", WHITE)
    suite.check(code=1)
    older = keep_run(suite)
    suite.write("b", {**GREY, "background": "#000000"})
    suite.check(code=1)
    suite.run("approve", "b", *newer)
    before = suite.snapshot()
    assert "low/b.png is no longer as the run" in suite.run("approve", "--all", *older, code=2)
    assert suite.snapshot() == before


def test_an_older_run_cannot_overwrite_newer_metadata(suite):
    suite.start(a=GREY)
    suite.write("a", {**GREY, "time": 1})
    suite.check()
    older = keep_run(suite)
    suite.write("a", {**GREY, "time": 2})
    suite.check()
    suite.run("approve", "--refresh-all")
    before = suite.snapshot()
    suite.run("approve", "--refresh-all", *older, code=2)
    assert suite.snapshot() == before


@pytest.mark.parametrize("approved_anew", [False, True])
def test_an_older_run_cannot_prune_the_golden_of_a_scene_that_came_back(suite, approved_anew):
    suite.start(a=GREY, b=GREY)
    (suite.scenes / "b.json").unlink()
    suite.check()
    older = keep_run(suite)
    suite.write("b", GREY)
    if approved_anew:
        suite.start(b=WHITE)
        shutil.rmtree(suite.scenes)
    before = suite.snapshot()
    assert "low/b.png" in suite.run("approve", "--prune", *older, code=2)
    assert suite.snapshot() == before


def summarys_command(folder):
    return shlex.split(re.search(r"```sh\n(.*)", (folder / "summary.md").read_text())[1])[1:]


def test_a_reports_command_approves_its_own_run_and_no_other(suite):
    suite.write("a", GREY)
    suite.check(code=1)
    command = summarys_command(suite.out)
    suite.write("a", WHITE)
    suite.check(code=1)
    assert "holds another run" in suite.run(*command, code=2)
    assert not suite.golden.exists()


def test_a_reports_command_holds_no_path_of_the_machine_that_ran_it(suite, tmp_path_factory):
    suite.write("a", GREY)
    artifact, checkout = tmp_path_factory.mktemp("artifact"), tmp_path_factory.mktemp("checkout")
    suite.check("--scenes", suite.scenes, "--golden", suite.folder / "kept", "--out", artifact,
                code=1)
    shutil.copytree(artifact, checkout / "tidepool-results")
    assert tidepool(*summarys_command(artifact), cwd=checkout).returncode == 0
    assert (checkout / "kept/low/a.png").exists() and not (suite.folder / "kept").exists()


@pytest.mark.parametrize("name, approved", [
    ("low/pond", ["pond"]), ("pond", ["pond"]), ("pond/", ["pond/night"]),
    ("low/rock[12]", ["rock[12]"]), ("rock[12]", ["rock[12]"]), ("rock[13]", ["rock1"]),
])
def test_a_name_selects_only_the_frames_that_it_fits_best(suite, name, approved):
    for scene in ("pond", "pond/night", "rock[12]", "rock1"):
        suite.write(scene, GREY)
    assert suite.check("--list", name).split() == [f"low/{scene}" for scene in approved]
    suite.check(code=1)
    suite.run("approve", name)
    assert set(suite.snapshot()) == {f"low/{scene}.{kind}" for scene in approved
                                     for kind in ("png", "txt")}


def test_a_bare_approval_writes_where_the_run_looked_and_a_dry_run_nowhere(suite):
    suite.write("a", GREY)
    suite.check("--golden", "other/frames", code=1)
    before = set(suite.folder.rglob("*"))
    assert "approved other/frames/low/a.png" in suite.run("approve", "--all", "--dry-run")
    assert set(suite.folder.rglob("*")) == before
    suite.run("approve", "--all")
    assert (suite.folder / "other/frames/low/a.png").exists() and not suite.golden.exists()


def test_a_run_cannot_lead_an_approval_out_of_the_working_folder(suite, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    suite.write("a", GREY)
    printed = suite.check("--golden", outside, code=1)
    assert "--golden" in suite.run("approve", "--all", code=2)
    assert not list(outside.iterdir()) and not suite.golden.exists()
    suite.run(*shlex.split(re.search("to accept the frames: tidepool (.*)", printed)[1]))
    assert (outside / "low/a.png").exists()


def test_a_folder_of_a_suite_is_checked_as_a_part_of_it(suite):
    suite.start(**{"a": GREY, "water/a": WHITE})
    assert "--prune" not in suite.check("--scenes", "scenes/water", "--strict")
    assert suite.statuses == {"low/water/a": "same"}
    suite.check("--scenes", "scenes/water", "--golden", "own", "--tier", "low", code=1)
    assert suite.statuses == {"low/a": "new"}


@pytest.mark.parametrize("folder", ["scenes/water", "more"])
def test_another_suite_that_shares_the_goldens_prunes_none_of_them(suite, folder):
    suite.start(a=GREY)
    before = suite.snapshot()
    suite.write(f"../{folder}/suite", {"check": {"tiers": ["low"]}})
    suite.write(f"../{folder}/b", GREY)
    assert "--prune" not in suite.check("--scenes", folder, code=1)
    suite.run("approve", "--prune")
    assert suite.snapshot() == before


@pytest.mark.parametrize("linked_after_the_run", [False, True])
def test_pruning_follows_no_link(suite, linked_after_the_run):
    suite.start(**{"a": GREY, "art/b": GREY})
    shutil.rmtree(suite.scenes / "art")
    suite.check()
    art = (suite.golden / "low/art").rename(suite.folder / "art")
    (suite.golden / "low/art").symlink_to(art)
    if not linked_after_the_run:
        suite.check("--strict")
    suite.run("approve", "--prune", code=2 if linked_after_the_run else 0)
    assert {path.name for path in art.iterdir()} == {"b.png", "b.txt"}


def test_a_users_note_among_the_goldens_is_neither_replaced_nor_pruned(suite):
    suite.start(a=GREY, gone=GREY)
    (suite.scenes / "gone.json").unlink()
    suite.write("notes", GREY)
    notes = [suite.golden / "low/notes.txt", suite.golden / "low/gone.txt"]
    for note in notes:
        note.write_text("My own.")
    suite.check(code=1)
    assert "will not overwrite golden/low/notes.txt" in suite.run("approve", "--all", code=2)
    suite.run("approve", "--prune")
    assert [note.read_text() for note in notes] == ["My own."] * 2


@pytest.mark.parametrize("merged, in_lfs", [(WHITE, False), (GREY, False), (WHITE, True)])
def test_one_check_and_one_approval_settle_a_merge_of_two_approvals(suite, merged, in_lfs):
    text = suite.golden / "low/a.txt"
    for side, colour in (("base", "#000000"), ("theirs", "#ff0000"), ("ours", "#ffffff")):
        suite.start(a={**GREY, "background": colour})
        shutil.copy(text, suite.folder / side)
    subprocess.run(["git", "merge-file", text, "base", "theirs"], cwd=suite.folder)
    assert "<<<" in text.read_text()
    if in_lfs:
        (suite.golden / "low/a.png").write_text(
            "version https://git-lfs.github.com/spec/v1\n<<<<<<< HEAD\noid sha256:1\n=======\n"
            "oid sha256:2\n>>>>>>> theirs\nsize 99\n")
    suite.write("a", merged)
    assert "merge conflict" in suite.check(code=1)
    suite.run("approve", "--all")
    assert "stale" not in suite.check() and suite.statuses == {"low/a": "same"}
    assert "<<<" not in text.read_text()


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
    ("a.txt", "tidepool-golden 3\n", "version 3 of tidepool-golden"),
    ("a.txt", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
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
