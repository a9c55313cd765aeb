"""`tidepool compare`, on sweeps whose true times are known."""
import json

import pytest

from .lab import save, sweep, verdicts
from .support import tidepool

COSTS = {"scene": 4, "water": 6}


@pytest.fixture
def record(board, tmp_path):
    """Stores a sweep of a scene with the given costs."""
    def run(name, *arguments, costs=COSTS, expect=0):
        scene = save(tmp_path / "scenes/pond.json", {"costs": costs})
        sweep(board, tmp_path / f"{name}.json", scene, "--tier-budgets", "none", *arguments,
              expect=expect, cwd=tmp_path)
        return tmp_path / f"{name}.json"
    return run


def compare(*arguments, expect=0):
    run = tidepool("compare", *arguments, "--json")
    assert run.returncode == expect, run.stderr
    return json.loads(run.stdout or "null"), run.stderr


@pytest.mark.parametrize("water, verdict", [(6, "same"), (6.3, "same"), (7.2, "slower"),
                                            (5, "faster")])
def test_changed_pass_is_named_with_its_ratio(record, water, verdict):
    files = record("old"), record("new", costs={**COSTS, "water": water})
    comparison, warnings = compare(*files, expect=int(verdict == "slower"))
    assert comparison["verdict"] == verdict and len(comparison["cells"]) == 3
    for cell in comparison["cells"]:
        assert verdicts(cell) == {"scene": "same", "water": verdict}
        assert cell["passes"][1]["low"] < water / 6 < cell["passes"][1]["high"]
    assert ("  water" in tidepool("compare", *files).stdout) == (verdict != "same")


def test_too_few_samples_to_say_anything_do_not_pass(record):
    comparison, message = compare(record("old", "--frames", 3),
                                  record("new", "--frames", 3, costs={**COSTS, "water": 900}),
                                  expect=2)
    assert comparison["verdict"] == "inconclusive" and "more --frames" in message
    assert comparison["cells"][0]["frame"]["high"] is None


@pytest.mark.parametrize("old_tiers", ["low", "low,mid"], ids=["new cell", "old cell"])
@pytest.mark.parametrize("status, code, expect", [(400, "bad-input", 2), (504, "deadline", 3)])
def test_cell_that_failed_in_the_new_sweep_does_not_pass(board, record, old_tiers, status, code,
                                                         expect):
    old = record("old", "--tier", old_tiers)
    board.on_profile = lambda number: board.profiles[-1][1]["tier"] == "mid" and (
        status, {"code": code, "detail": "it broke"})
    comparison, message = compare(old, record("new", "--tier", "low,mid", expect=expect),
                                  expect=expect)
    assert comparison["verdict"] == "inconclusive"
    assert "pond mid 1280x720" in message and "it broke" in message


def test_unfinished_new_sweep_does_not_pass(record):
    old, new = record("old"), record("new")
    results = json.loads(new.read_text())
    results["cells"][2].update(frame_ms=[], passes=[], rounds=[])
    assert "unfinished" in compare(old, save(new, {**results, "complete": False}), expect=2)[1]


def test_slow_spell_is_not_counted_once_for_each_of_its_frames(board, record):
    old = record("old", "--tier", "low", "--rounds", 10, "--frames", 100)
    board.on_profile = lambda number: setattr(board, "slowdown", 1.5 if number > 13 else 1)
    new = record("new", "--tier", "low", "--rounds", 10, "--frames", 100)
    assert compare(old, new, expect=2)[0]["verdict"] == "inconclusive"


@pytest.mark.parametrize("device, driver", [("llvmpipe", "r44"), ("mali", "r45")])
def test_other_device_or_driver_is_refused_unless_asked_for(board, record, device, driver):
    old = record("old")
    board.driver = driver
    new = record("new", "--device", device)
    message = compare(old, new, expect=2)[1]
    assert "old: mali (Mali; r44" in message and f"{device.title()}; {driver}" in message
    assert len(compare(old, new, "--across-devices")[0]["cells"]) == 3


def test_cell_that_is_no_longer_measured_is_not_a_clean_pass(record):
    comparison, warnings = compare(record("old", "--tier", "low,mid"),
                                   record("new", "--tier", "low,high"))
    assert comparison["verdict"] == "inconclusive" and "lacks" in warnings
    assert comparison["missing"] == ["pond mid 1280x720 on mali"]
    assert comparison["added"] == ["pond high 1280x720 on mali"]


@pytest.mark.parametrize("arguments, message", [(["--size", "64x64"], "no measured cell in common"),
                                                (["--cold"], "differ in --cold")])
def test_sweeps_of_different_work_are_refused(record, arguments, message):
    assert message in compare(record("old"), record("new", *arguments), expect=2)[1]


def test_regression_on_a_hotter_or_other_machine_says_so(board, record):
    old = record("old")
    board.slowdown, board.celsius, board.machine = 1.5, 85, "board-2"
    warnings = compare(old, record("new"), expect=1)[1]
    assert "temperature" in warnings and "different machines" in warnings
