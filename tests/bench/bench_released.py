"""What scenes that use nothing new cost, against a build of an earlier commit."""
import json
import statistics
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, ROOT, Daemon
from .support import Result, Skipped

ROUNDS = 15
SCENES = [("puzzle", "low"), ("pond", "mid"), ("depth-view", "high"), ("arena", "mid")]
PROPS = {"size": [640, 360], "objects": [
    {"shape": "box", "position": [i % 100, 0, i // 100], "scale": 0.6} for i in range(10000)]}


def worker_ms(daemon):
    """The CPU time of its workers, which other load disturbs less than it does the clock."""
    workers = "".join(path.read_text()
                      for path in Path(f"/proc/{daemon.process.pid}/task").glob("*/children"))
    return sum(int(path.read_text().split()[0]) for worker in workers.split()
               for path in Path(f"/proc/{worker}/task").glob("*/schedstat")) / 1e6


def cost(daemon, scene, tier, time):
    start = worker_ms(daemon)
    reply = daemon.post(scene, tier=tier, time=time)
    assert reply.status == 200, reply.body
    return worker_ms(daemon) - start


def run(options):
    if not options.released:
        yield Skipped("scenes against the last release", "give --released")
        return
    cases = [(name, tier, json.loads((ROOT / f"scenes/{name}.json").read_text()))
             for name, tier in SCENES] + [("10,000 props", "high", PROPS)]
    with (tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second,
          Daemon(first, "--workers", 1, build=BUILD) as new,
          Daemon(second, "--workers", 1, build=options.released) as old):
        for daemon in new, old:
            assets = {f"models/{path.name}": daemon.upload(path.read_bytes())
                      for path in (ROOT / "scenes/models").iterdir()}
        for name, tier, scene in cases:
            rounds = [[cost(daemon, {**scene, "assets": assets}, tier, 2 + i / 30)
                       for daemon in (new, old)] for i in range(1 + ROUNDS)][1:]
            now, then = map(statistics.median, zip(*rounds))
            yield Result(f"{name} on {tier}, over the last release",
                         statistics.median(a / b for a, b in rounds), 1.05,
                         f"{now:.0f} ms of CPU time against {then:.0f} ms; {ROUNDS} rounds in turn")
