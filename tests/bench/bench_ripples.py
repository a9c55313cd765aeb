"""What cached ripples add to a 720p frame of the puzzle level, which is nearly all water."""
import json
import statistics
import tempfile

from ..e2e.support import ROOT, TIERS, Daemon
from .support import Result

ROUNDS = 31


def frame_ms(daemon, scene, tier):
    profile = daemon.request("POST", f"/v1/profile?tier={tier}&frames=3&warmup=1&step=0.1",
                             json.dumps(scene)).json
    assert all(step["cached"] for step in profile["passes"] if "ripple" in step["name"])
    return statistics.median(profile["frame_ms"])


def run(options):
    rippling = json.loads((ROOT / "scenes/puzzle.json").read_text())
    plain = {**rippling, "water": [{**rippling["water"][0], "ripples": False}]}
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        for tier in TIERS:
            rounds = [[frame_ms(daemon, scene, tier) for scene in (rippling, plain)]
                      for _ in range(ROUNDS)]
            on, off = map(statistics.median, zip(*rounds))
            ratio = statistics.median(first / second for first, second in rounds)
            yield Result(f"a frame with cached ripples over one without, on {tier}", ratio, 1.2,
                         f"{on:.1f} ms against {off:.1f} ms; medians of {ROUNDS} rounds in turn")
