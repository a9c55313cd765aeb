"""`tidepool sweep`: its grid, its failures, its budgets, and going on after an interruption."""
import itertools
import json
import os
import signal
import subprocess
import threading
import time

import pytest

from .lab import save, sweep
from .service import children
from .support import BUILD, encode, tidepool

QUICK = ("--frames", 2, "--warmup", 0)
BALL = {"size": [48, 32], "objects": [{"shape": "sphere"}]}
POND = {"costs": {"scene": 2, "water": 6}}


def test_sweep_covers_every_combination_with_samples_and_the_driver(daemon, tmp_path):
    scenes = [save(tmp_path / f"{name}.json", BALL) for name in ("a", "b")]
    run = sweep(daemon, tmp_path / "out.json", *scenes, *QUICK, "--tier", "low,mid", "--device",
                "llvmpipe,softpipe", "--size", "16x16,32x16", "--vary", "/objects/0/segments=8,32")
    assert (run.results["version"], run.results["complete"]) == (2, True)
    triangles = {}
    for cell in run.results["cells"]:
        key = (cell["scene"], cell["tier"], cell["device"]["id"], cell["width"])
        triangles[(*key, cell["values"]["/objects/0/segments"])] = sum(
            each["triangles"] for each in cell["passes"])
        assert cell["device"]["id"] in cell["device"]["renderer"] and cell["device"]["version"]
        assert len(cell["frame_ms"]) == 2 and min(cell["frame_ms"]) > 0
        assert cell["rounds"][0]["host"]["load"] >= 0
    grid = list(itertools.product("ab", ("low", "mid"), ("llvmpipe", "softpipe"), (16, 32)))
    assert len(triangles) == len(run.results["cells"]) == 2 * len(grid)
    assert all(triangles[(*key, 32)] > 4 * triangles[(*key, 8)] for key in grid)
    assert "[32/32]" in run.stderr and len(run.stdout.splitlines()) == 33


def test_plain_sweep_starts_its_own_daemon_and_covers_every_tier(tmp_path):
    save(tmp_path / "scenes" / "ball.json", BALL)
    run = tidepool("sweep", tmp_path / "scenes", "--out", tmp_path / "out.json", *QUICK)
    assert run.returncode == 0, run.stderr
    cells = json.loads((tmp_path / "out.json").read_text())["cells"]
    assert [(cell["tier"], cell["width"]) for cell in cells] == [
        ("low", 48), ("mid", 48), ("high", 48)]


@pytest.mark.parametrize("variation, expected", [
    ("/camera/position=[0,1,2], [3,4,5]", [{"camera": {"position": [0, 1, 2]}},
                                           {"camera": {"position": [3, 4, 5]}}]),
    ("/background=#ff0000,#00ff00", [{"background": "#ff0000"}, {"background": "#00ff00"}]),
    ('/description="a,\\"b"', [{"description": 'a,"b'}]),
    ("/water/0/foam/width=0.5", [{"water": [{"foam": {"width": 0.5}}]}]),
    ("/water/0=false,{}", [{"water": [False]}, {"water": [{}]}]),
    ("/a~1b~0=1", [{"a/b~": 1}]),
])
def test_values_reach_the_field_that_the_pointer_names(board, tmp_path, variation, expected):
    scene = save(tmp_path / "a.json", {"water": [{"foam": True}]})
    sweep(board, tmp_path / "out.json", scene, "--tier", "low", "--vary", variation)
    assert [{key: sent[key] for key in expected[0]} for sent, _ in board.profiles] == expected


def test_failing_cells_are_named_and_the_rest_are_measured(daemon, tmp_path):
    (tmp_path / "broken.json").write_text("{,}")
    run = sweep(daemon, tmp_path / "out.json", tmp_path / "broken.json",
                save(tmp_path / "empty.json", {}), save(tmp_path / "ball.json", BALL), *QUICK,
                "--tier", "low", "--vary", "/objects/0/shape=spere,box", expect=2)
    errors = [cell.get("error") for cell in run.results["cells"]]
    assert "broken.json:1" in errors[0] and 'no item "0"' in errors[2]
    assert 'did you mean "sphere"' in errors[4] and errors[4] in run.stdout
    assert errors[5] is None and len(run.results["cells"][5]["frame_ms"]) == 2


def test_missing_device_is_the_farms_failure_and_no_other_stands_in(daemon, tmp_path):
    run = sweep(daemon, tmp_path / "out.json", save(tmp_path / "ball.json", BALL), *QUICK,
                "--tier", "low", "--device", "adreno,llvmpipe", expect=3)
    assert [len(cell["frame_ms"]) for cell in run.results["cells"]] == [0, 2]


@pytest.mark.parametrize("arguments, message", [
    (["--size", "720"], "WIDTHxHEIGHT"),
    (["--size", "9000x10"], "from 1 to 8192"),
    (["--vary", "water.0=1"], "JSON Pointer"),
    (["--vary", "/seed=1,,2"], "empty"),
    (["--vary", "/seed=1,1.0"], "twice"),
    (["--vary", "/size=[1,2"], "invalid JSON"),
    (["--budget", "water=4s"], "[TIER:]PASS=MS"),
    (["--tier-budgets", "hardwear"], 'did you mean "hardware"'),
    ([f"--vary=/{name}=" + ",".join(map(str, range(30))) for name in "abc"], "limit is 10000"),
    (["absent.json"], "cannot read absent.json"),
])
def test_bad_usage_is_refused_before_anything_is_measured(board, tmp_path, arguments, message):
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {}), *arguments, expect=2)
    assert message in run.stderr and not board.profiles and run.results is None


def test_out_never_overwrites_another_kind_of_file(board, tmp_path):
    scene = save(tmp_path / "a.json", POND)
    assert sweep(board, scene, scene, expect=2).results == POND


@pytest.mark.parametrize("arguments, over", [
    ([], []),
    (["--budget", "frame=7"], ["low", "high"]),
    (["--budget", "water=6.5ms"], []),
    (["--budget", "low:water=5"], ["low"]),
    (["--budget", "low:water=7", "--budget", "water=5"], ["high"]),
    (["--size", "2560x1440"], ["low", "high"]),
    (["--size", "2560x1440", "--budget", "high:frame=40"], ["low"]),
    (["--size", "2560x1440", "--tier-budgets", "none"], []),
    (["--size", "2560x1440", "--device", "llvmpipe"], []),
    (["--size", "2560x1440", "--device", "llvmpipe", "--tier-budgets", "all"], ["low", "high"]),
])
def test_broken_budgets_fail_the_run(board, tmp_path, arguments, over):
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--tier",
                "low,high", *arguments, expect=int(bool(over)))
    assert [line.split()[3] for line in run.stdout.splitlines() if "over budget" in line] == over


def test_budget_that_could_never_fail_is_an_error(board, tmp_path):
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--budget",
                "watr=1", expect=2)
    assert 'did you mean "water"' in run.stderr and run.results["complete"]


def kill_at(board, number, *arguments):
    """Runs a sweep until its nth profile, and kills it there."""
    reached = threading.Event()

    def stall(count):
        if count == number - 1:
            time.sleep(0.1)  # Quick cells are saved in groups.
        if count == number:
            process.kill()
            reached.set()

    board.on_profile = stall
    with subprocess.Popen([BUILD / "tidepool", "sweep", "--server", board.url,
                           *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        assert reached.wait(60)


def test_killed_sweep_resumes_where_it_stopped(board, tmp_path):
    out = tmp_path / "out.json"
    arguments = [save(tmp_path / "pond.json", POND), "--tier", "low", "--vary", "/seed=1,2,3,4"]
    kill_at(board, 3, "--out", out, *arguments)
    stopped = json.loads(out.read_text())
    kept = [cell for cell in stopped["cells"] if cell["frame_ms"]]
    assert not stopped["complete"] and len(kept) == 2

    resumed = sweep(board, out, *arguments, "--resume").results
    assert resumed["complete"] and resumed["cells"][:2] == kept
    assert [scene["seed"] for scene, _ in board.profiles[3:]] == [3, 4]


def test_unfinished_sweep_is_kept_when_resume_is_forgotten(board, tmp_path):
    out = tmp_path / "out.json"
    scene = save(tmp_path / "pond.json", POND)
    kill_at(board, 2, "--out", out, scene)
    stopped = out.read_text()
    assert "out.json.unfinished" in sweep(board, out, scene).stderr
    assert (tmp_path / "out.json.unfinished").read_text() == stopped


def test_resume_measures_again_what_has_changed_on_disk(daemon, tmp_path):
    texture = tmp_path / "tile.png"
    texture.write_bytes(encode([[[255, 0, 0]]]))
    scenes = [save(tmp_path / "tiled.json", {"objects": [{"material": {"texture": "tile.png"}}]}),
              save(tmp_path / "edited.json", BALL), save(tmp_path / "kept.json", BALL)]
    arguments = [tmp_path / "out.json", *scenes, "--tier", "low", "--size", "16x16", "--resume"]
    first = sweep(daemon, *arguments, *QUICK).results["cells"]
    assert "with 3 of 3" in sweep(daemon, *arguments, *QUICK).stderr

    texture.write_bytes(encode([[[0, 255, 0]]]))
    save(scenes[1], {**BALL, "seed": 2})
    second = sweep(daemon, *arguments, *QUICK).results["cells"]
    assert [a == b for a, b in zip(first, second)] == [False, False, True]
    assert "other settings" in sweep(daemon, *arguments, "--frames", 3, expect=2).stderr


def test_sweep_stops_with_its_work_saved_when_the_daemon_goes(tmp_path):
    out = tmp_path / "out.json"
    with subprocess.Popen([BUILD / "tidepool", "sweep", save(tmp_path / "ball.json", BALL), "--out",
                           out, "--frames", "1", "--cooldown", "1"],
                          stderr=subprocess.PIPE, text=True) as process:
        assert "[1/3]" in process.stderr.readline()
        [its_daemon] = children(process.pid)
        os.kill(its_daemon, signal.SIGTERM)
        assert "--resume goes on" in process.stderr.read()
    assert process.returncode == 3
    cells = json.loads(out.read_text())["cells"]
    assert cells[0]["frame_ms"] and not any("error" in cell for cell in cells)


def test_rounds_take_turns_and_a_cell_never_mixes_machines(board, tmp_path):
    def move(number):
        if number == 4:
            board.machine, board.slowdown = "board-2", 2

    board.on_profile = move
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {}), "--tier", "low,mid",
                "--rounds", 3, "--frames", 2)
    assert [query["tier"] for _, query in board.profiles[:4]] == ["low", "mid", "low", "mid"]
    for cell in run.results["cells"]:
        assert cell["machine"] == "board-2" and len(cell["rounds"]) == 3
        assert cell["frame_ms"] == pytest.approx([2] * 6, rel=0.02)


def test_cooldown_rests_between_cells(board, tmp_path):
    moments = []
    board.on_profile = lambda number: moments.append(time.monotonic())
    sweep(board, tmp_path / "out.json", save(tmp_path / "a.json", {}), "--cooldown", 0.2)
    assert len(moments) == 3 and all(b - a >= 0.2 for a, b in itertools.pairwise(moments))


def test_cool_to_waits_for_the_sensors_of_the_machine_that_renders(board, tmp_path):
    board.on_profile = lambda number: setattr(board, "celsius", 70 if number == 1 else 50)
    run = sweep(board, tmp_path / "out.json", save(tmp_path / "pond.json", POND), "--tier", "low",
                "--cool-to", 55)
    assert ["costs" in scene for scene, _ in board.profiles] == [False, False, True]
    assert run.results["cells"][0]["rounds"][0]["host"]["temperatures_c"] == {"gpu": 50}
