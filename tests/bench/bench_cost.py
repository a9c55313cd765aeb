"""`tidepool cost` of the island on three GPUs, against a plain `tidepool render` of it."""
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, ROOT
from .support import Result, process_ms

ISLAND = ROOT / "scenes/island.json"
ROUNDS = 3
CASES = {"low": "mali-450,adreno-306,videocore-4", "mid": "mali-g52,adreno-630,videocore-6"}


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        def timed(command, *arguments):
            return process_ms([BUILD / "tidepool", command, ISLAND, *arguments],
                              env={**os.environ, "XDG_CACHE_HOME": folder})

        for tier, gpus in CASES.items():
            render = ("render", "--tier", tier, "-o", Path(folder) / "island.png")
            cost = ("cost", "--tier", tier, "--gpu", gpus)
            timed(*render)
            timed(*cost)
            rounds = []
            for _ in range(ROUNDS):
                shutil.rmtree(Path(folder) / "tidepool/figures")
                rounds.append([timed(*command) for command in (render, cost, cost)])
            plain, cold, cached = map(statistics.median, zip(*rounds))
            for state, ms, limit in (("no figures cached", cold, 20), ("cached", cached, 3)):
                yield Result(f"cost of the island on {tier}, {state}, over a render", ms / plain,
                             limit, f"{ms:.0f} ms on {gpus}, against {plain:.0f} ms")
