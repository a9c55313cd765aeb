"""`tidepool ab`: its verdicts on known times, and on real scenes and shaders."""
import itertools
import json
import math
import shutil

import pytest

from .lab import looping_scene, save, verdicts
from .support import ROOT, tidepool

COSTS = {"scene": 4, "water": 6}
# With either, no verdict depends on how fast the machine that runs the tests is.
NO_TIME, ALL_THE_TIME = 0.01, 3600


def ab(server, *arguments, expect=0, seconds=ALL_THE_TIME):
    run = tidepool("ab", "--server", server.url, "--json", "--max-seconds", seconds, *arguments)
    assert run.returncode == expect, run.stdout + run.stderr
    return json.loads(run.stdout or "null"), run.stderr


def sides(folder, costs):
    return save(folder / "a.json", {"costs": COSTS}), save(folder / "b.json", {"costs": costs})


@pytest.mark.parametrize("water, verdict", [(6, "same"), (6.1, "same"), (6.6, "slower"),
                                            (5.4, "faster")])
def test_changed_pass_is_named_at_the_first_look(board, tmp_path, water, verdict):
    result, warnings = ab(board, *sides(tmp_path, {"scene": 4, "water": water}),
                          expect=int(verdict == "slower"))
    assert result["verdict"] == verdict and result["pairs"] == 16 and not warnings
    assert verdicts(result) == {"scene": "same", "water": verdict}
    assert result["passes"][1]["ratio"] == pytest.approx(water / 6, abs=0.005)


def test_machine_that_slows_down_twofold_during_the_run_raises_no_alarm(board, tmp_path):
    board.on_profile = lambda number: setattr(board, "slowdown", math.exp(number / 40))
    assert ab(board, *sides(tmp_path, COSTS))[0]["verdict"] == "same"


def test_sides_take_turns_in_pairs_of_random_order(board, tmp_path):
    board.noise = 5
    ab(board, *sides(tmp_path, {**COSTS, "more": 0}), "--min-effect", 20)
    is_b = ["more" in scene["costs"] for scene, _ in board.profiles]
    assert set(zip(is_b[4::2], is_b[5::2])) == {(False, True), (True, False)}


@pytest.mark.parametrize("ratio", [1.42, 156])
def test_large_slowdown_is_found_though_the_time_has_run_out(board, tmp_path, ratio):
    slower = {name: ms * ratio for name, ms in COSTS.items()}
    result, _ = ab(board, *sides(tmp_path, slower), seconds=NO_TIME, expect=1)
    assert result["pairs"] == 16 and result["frame"]["ratio"] == pytest.approx(ratio, rel=0.02)


def jitter(board, ratios):
    """Makes side B, which has the pass "more", take each of `ratios` in turn."""
    turns = itertools.cycle(ratios)
    board.noise = 0
    board.on_profile = lambda number: setattr(
        board, "slowdown", next(turns) if "more" in board.profiles[-1][0]["costs"] else 1)
    return {**COSTS, "more": 0}


def test_small_doubt_when_time_has_run_out_passes_with_a_warning(board, tmp_path):
    result, warnings = ab(board, *sides(tmp_path, jitter(board, [0.9, 1.1])), seconds=NO_TIME)
    assert result["verdict"] == "inconclusive" and "--max-seconds" in warnings


def test_run_goes_on_past_its_time_until_it_can_tell(board, tmp_path):
    costs = jitter(board, [1.42] * 7 + [0.5])
    assert ab(board, *sides(tmp_path, costs), seconds=NO_TIME, expect=1)[0]["pairs"] > 16


def test_run_too_noisy_to_rule_out_a_large_slowdown_does_not_pass(board, tmp_path):
    costs = jitter(board, [0.1, 10, 0.2, 5, 0.4, 2.5, 0.7, 1.43])
    result, message = ab(board, *sides(tmp_path, costs), seconds=NO_TIME, expect=3)
    assert result["verdict"] == "inconclusive" and "too noisy" in message


@pytest.mark.parametrize("costs, verdict, expected", [
    ({**COSTS, "bloom": 3}, "slower", {"bloom": "slower"}),
    ({"scene": 4}, "faster", {"water": "faster"}),
    ({"scene": 4, "sea": 6}, "same", {"sea": "same", "water": "same"}),
])
def test_added_or_removed_pass_is_judged_by_the_frame(board, tmp_path, costs, verdict, expected):
    result = ab(board, *sides(tmp_path, costs), expect=int(verdict == "slower"))[0]
    assert result["verdict"] == verdict
    assert {each["name"]: each["verdict"] for each in result["passes"]
            if each["ratio"] is None} == expected


def test_run_starts_again_on_the_machine_that_takes_over(board, tmp_path):
    def die(number):
        if number == 20:
            board.machine, board.slowdown = "board-2", 3
            return 503, {}

    board.on_profile = die
    result, warnings = ab(board, *sides(tmp_path, COSTS))
    assert (result["machine"], result["restarts"], result["verdict"]) == ("board-2", 1, "same")
    assert len(board.profiles) >= 21 + 2 * result["pairs"] and "board-1" in warnings


def test_proxy_that_ignores_affinity_is_the_farms_failure(board, tmp_path):
    board.on_profile = lambda number: setattr(board, "machine", f"board-{number % 2}")
    assert "Tidepool-Affinity" in ab(board, *sides(tmp_path, COSTS), expect=3)[1]


def test_table_names_the_slower_pass(board, tmp_path):
    run = tidepool("ab", *sides(tmp_path, {**COSTS, "water": 9}), "--server", board.url)
    assert run.returncode == 1 and "B is slower than A" in run.stdout, run.stdout + run.stderr
    slower = [line.split()[0] for line in run.stdout.splitlines() if line.endswith("slower")]
    assert slower == ["frame", "water"]


def test_real_device_gives_both_sides_passes_by_cpu_time(daemon, tmp_path):
    """The verdict on a real device is `make bench`'s to check; here no change is large enough."""
    scenes = [save(tmp_path / f"{name}.json", looping_scene([8, 8], **{name: 1}))
              for name in ("glow", "haze")]
    result, _ = ab(daemon, *scenes, "--min-ms", 1000, seconds=NO_TIME)
    passes = {each["name"]: each for each in result["passes"]}
    assert result["clock"] == "cpu-time" and result["pairs"] == 16
    assert passes["glow"]["after_ms"] is None and passes["haze"]["before_ms"] is None


@pytest.mark.parametrize("arguments, expected", [
    (["a.json", "--shaders", "new"], {None, "new"}),
    (["a.json", "--base-shaders", "old", "--shaders", "new"], {"old", "new"}),
    (["a.json", "a.json", "--shaders", "new"], {"new"}),
])
def test_each_side_gets_its_shader_tree(board, tmp_path, monkeypatch, arguments, expected):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.json", {})
    for tree in ("old", "new"):
        (tmp_path / tree).mkdir()
        (tmp_path / tree / f"{tree}.frag").touch()
        shutil.copy(ROOT / "shaders" / "interface.version", tmp_path / tree)
    ab(board, *arguments)
    assert {next((name[:3] for name in scene.get("shaders", {}) if name.endswith(".frag")), None)
            for scene, _ in board.profiles} == expected
