"""Ten times the scenes in a suite, against the time and memory of `check` and `approve`."""
import json
import tempfile
from pathlib import Path

from ..e2e.support import BUILD
from .support import Result, process_cost

USUAL_SCENES = 20
LIMIT = 12


def write_suite(folder, count):
    (folder / "scenes").mkdir()
    for index in range(count):
        scene = {"size": [320, 180], "time": index / 10, "water": [{}],
                 "objects": [{"shape": "rock", "seed": index, "scale": 3}]}
        (folder / "scenes" / f"rock-{index}.json").write_text(json.dumps(scene))


def cost(folder, status, *arguments):
    return process_cost([BUILD / "tidepool", *arguments], status, cwd=folder)


def measure(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_suite(folder, count)
        return {"check, all new": cost(folder, 1, "check"),
                "approve": cost(folder, 0, "approve", "--all"),
                "check, all passing": cost(folder, 0, "check")}


def run(options):
    measure(1)  # Fills the driver's shader cache.
    usual, large = measure(USUAL_SCENES), measure(10 * USUAL_SCENES)
    for step, (seconds, memory) in usual.items():
        more_seconds, more_memory = large[step]
        sizes = f"{10 * USUAL_SCENES} scenes on three tiers against {USUAL_SCENES}"
        yield Result(f"ten times the suite, {step}: time", more_seconds / seconds, LIMIT,
                     f"{more_seconds:.1f} s against {seconds:.2f} s; {sizes}")
        yield Result(f"ten times the suite, {step}: memory", more_memory / memory, LIMIT,
                     f"{more_memory >> 10} MiB against {memory >> 10} MiB")
