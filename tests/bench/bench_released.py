"""Frames, a suite and memory, against a build of the last release. Its scenes are used."""
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, TIERS, Daemon
from .support import Result, Skipped, assets_of, peak_mib, process_cost, request_ms, turned

ROUNDS = 11
SUITE_ROUNDS = 3
MEMORY_LIMIT = 1.25
PROPS = {"size": [640, 360], "camera": {"position": [50, 80, 150], "target": [50, 0, 50]},
         "objects": [{"shape": "box", "position": [i % 100, 0, i // 100], "scale": 0.6}
                     for i in range(10000)]}


def cases(scenes):
    """A name, a scene, a tier, whether the camera moves, and how many times faster it must be."""
    def load(name):
        return {**json.loads((scenes / f"{name}.json").read_text()), "size": [1280, 720]}
    for name in "island", "arena":
        for tier in TIERS:
            yield name, load(name), tier, True, 1.6
    for name, tier in ("puzzle", "low"), ("pond", "mid"):
        yield name, load(name), tier, True, 1
    for moves in True, False:
        yield "10,000 props", PROPS, "high", moves, 3


def frames(builds, scenes):
    growths = []
    for name, scene, tier, moves, faster in cases(scenes):
        with (tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second,
              Daemon(first, "--workers", 1, build=builds[0]) as new,
              Daemon(second, "--workers", 1, build=builds[1]) as old):
            for daemon in new, old:
                scene = {**scene, "assets": assets_of(daemon, scenes, "models/*")}
            rounds = [[request_ms(daemon, turned(scene, i * moves), tier=tier, time=2 + i / 30)[0]
                       for daemon in (new, old)] for i in range(2 + ROUNDS)][2:]
            peaks = peak_mib(new), peak_mib(old)
        name = f"{name} on {tier} with a new {'camera' if moves else 'time'}"
        growths.append((peaks[0] / peaks[1],
                        f"{peaks[0]:.0f} MiB against {peaks[1]:.0f} MiB; {name}"))
        now, then = map(statistics.median, zip(*rounds))
        yield Result(f"{name}, over the last release", statistics.median(a / b for a, b in rounds),
                     1 / faster, f"{now:.0f} ms against {then:.0f} ms; {ROUNDS} rounds in turn")
    growth, detail = max(growths)
    yield Result("the most that a worker's peak memory has grown", growth, MEMORY_LIMIT, detail)


def props_draws():
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        draws = sum(each["draws"] for each in daemon.record(PROPS, tier="high")["passes"])
    return Result("draws of 10,000 props on high", draws, 99, "in all passes")


def suite(builds, scenes):
    """Each build passes on goldens of its own."""
    with tempfile.TemporaryDirectory() as name:
        sides = [(build / "tidepool", Path(name) / str(i)) for i, build in enumerate(builds)]
        for program, folder in sides:
            shutil.copytree(scenes, folder / "scenes")
            for command in ["check"], ["approve", "--all"]:
                subprocess.run([program, *command], cwd=folder, capture_output=True)
        rounds = [[process_cost([program, "check"], cwd=folder) for program, folder in sides]
                  for _ in range(SUITE_ROUNDS)]
    (now, memory), (then, old_memory) = (map(statistics.median, zip(*side))
                                         for side in zip(*rounds))
    yield Result("the released suite, over the last release", now / then, 1 / 2,
                 f"{now:.1f} s against {then:.1f} s; {SUITE_ROUNDS} rounds in turn")
    yield Result("its peak memory, likewise", memory / old_memory, MEMORY_LIMIT,
                 f"{memory >> 10} MiB against {old_memory >> 10} MiB in the largest process")


def run(options):
    yield props_draws()
    if not options.released:
        yield Skipped("scenes against the last release", "give --released")
        return
    builds = BUILD, options.released.resolve()
    yield from frames(builds, builds[1].parent / "scenes")
    yield from suite(builds, builds[1].parent / "scenes")
