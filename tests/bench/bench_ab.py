"""Whether `tidepool ab` cries wolf, and whether it finds a pass that is a tenth slower."""
import contextlib
import json
import multiprocessing
import os
import random
import tempfile
import time
from pathlib import Path

from ..e2e.lab import looping_scene, save, verdicts
from ..e2e.support import tidepool
from .support import Result

MAX_SECONDS = 15
WATERSIDE = {"objects": [{"shape": "rock", "scale": 3}], "water": [{}]}


def add_options(parser):
    parser.add_argument("--ab-runs", type=int, default=20, help="runs of each kind")


def compete(seed):
    """Keeps a core busy in bursts of uneven length, as a build does."""
    generator = random.Random(seed)
    while True:
        end = time.monotonic() + generator.expovariate(1 / 0.4)
        while time.monotonic() < end:
            pass
        time.sleep(generator.expovariate(1 / 0.1))


@contextlib.contextmanager
def competition(count):
    rivals = [multiprocessing.Process(target=compete, args=(seed,), daemon=True)
              for seed in range(count)]
    for rival in rivals:
        rival.start()
    try:
        yield
    finally:
        for rival in rivals:
            rival.terminate()
            rival.join()


def judge(first, second):
    """The verdicts, with the seconds that the whole command took, its daemon's start included."""
    start = time.monotonic()
    process = tidepool("ab", first, second, "--json")
    assert process.returncode in (0, 1), process.stderr
    return {**json.loads(process.stdout), "seconds": time.monotonic() - start}


def measure(condition, base, slower, runs):
    unchanged = [judge(base, base) for _ in range(runs)]
    alarms = sum(bool({"slower", "faster"} & {result["verdict"], *verdicts(result).values()})
                 for result in unchanged)
    same = sum(result["verdict"] == "same" for result in unchanged)
    yield Result(f"A/A false alarms, {condition}", alarms / runs, 1 / 20,
                 f"{alarms} of {runs}; {same} same, {runs - alarms - same} inconclusive")

    changed = [judge(base, slower) for _ in range(runs)]
    named = sum(verdicts(result)["glow"] == "slower" for result in changed)
    ratios = sorted(each["ratio"] for result in changed for each in result["passes"]
                    if each["name"] == "glow")
    yield Result(f"misses of a pass 10% slower, {condition}", (runs - named) / runs, 2 / 20,
                 f"named in {named} of {runs}, with ratios from {ratios[0]} to {ratios[-1]}")

    seconds = sorted(result["seconds"] for result in unchanged + changed)
    yield Result(f"longest A/B run over {MAX_SECONDS} s, {condition}", seconds[-1] / MAX_SECONDS, 1,
                 f"median {seconds[runs]:.1f} s, longest {seconds[-1]:.1f} s")


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        base, slower = (save(Path(folder) / f"{turns}.json",
                             {**WATERSIDE, **looping_scene([320, 180], glow=turns)})
                        for turns in (100, 110))
        for condition, rivals in (("idle", 0), ("with a rival on each core", os.cpu_count())):
            with competition(rivals):
                yield from measure(condition, base, slower, options.ab_runs)
