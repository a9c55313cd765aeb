"""What leaps and scrubs in time cost, and that distant bodies cost a simulation nothing.

Each figure is the CPU time of a worker whose shaders are compiled."""
import json
import math
import random
import statistics
import tempfile
from contextlib import contextmanager

from ..e2e.support import BUILD, ROOT, Daemon
from .support import Result, Skipped, assets_of, worker_ms

ROUNDS = 3
# Most of them lie between checkpoints.
SCRUBS = (50, 50.4, 50.8, 51.2, 51.6)
FLOOR = {"shape": "plane", "scale": 12, "paintable": True}


@contextmanager
def started(build=BUILD):
    with (tempfile.TemporaryDirectory() as folder,
          Daemon(folder, "--workers", 1, "--timeout", 120, build=build) as daemon):
        yield daemon


def cost(daemon, scene, **query):
    start = worker_ms(daemon)
    reply = daemon.post(scene, **query)
    assert reply.status == 200, reply.body
    return worker_ms(daemon) - start


def gallery(name):
    return json.loads((ROOT / f"scenes/{name}.json").read_text())


def leap(released):
    name = "the arena at 600 s from nothing, over the last release"
    if not released:
        return Skipped(name, "give --released")
    spans = []
    for build in (BUILD, released):
        with started(build) as daemon:
            cost(daemon, {**gallery("arena"), "seed": 1}, time=1)
            spans.append(cost(daemon, gallery("arena"), time=600))
    return Result(name, spans[0] / spans[1], 1 / 4, f"{spans[0]:.0f} against {spans[1]:.0f} ms")


def scrub(name):
    """Each scrub has a worker of its own, which has seen nothing before 60 s. An earlier
    moment may need another program, so a first worker fills the driver's cache on disk."""
    def upload(daemon):
        return {**gallery(name), "assets": assets_of(daemon, ROOT / "scenes", "models/*")}

    with started() as daemon:
        for time in SCRUBS:
            cost(daemon, upload(daemon), time=time)
    rounds = []
    for time in SCRUBS:
        with started() as daemon:
            scene = upload(daemon)
            cost(daemon, scene, time=60)
            forward = statistics.median(cost(daemon, scene, time=60 + i / 60) for i in (1, 2, 3))
            rounds.append((cost(daemon, scene, time=time), forward))
    back, forward = max(rounds, key=lambda pair: pair[0] / pair[1])
    return Result(f"{name}: a scrub from 60 s back to 50 s, over the next frame", back / forward, 3,
                  f"{back:.0f} against {forward:.0f} ms, the worst of {len(SCRUBS)} times")


def bobbing(count, distance):
    side = math.ceil(math.sqrt(count))
    return [{"position": [distance + 2 * (i % side), 0, 2 * (i // side)], "bob": True}
            for i in range(count)]


def stage(objects, **fields):
    return {"size": [640, 360], "camera": {"position": [0, 9, 9], "target": [0, 0, 0]},
            "objects": [FLOOR, *objects], **fields}


def timed_strokes(count, seed):
    """Each seed gives other strokes, so that no paint is cached."""
    chance = random.Random(seed)
    return stage(bobbing(count, 0), time=10, strokes=[
        {"position": [chance.uniform(-5, 5), 0, chance.uniform(-5, 5)], "radius": 0.2,
         "time": 10 * i / count} for i in range(count)])


def strokes_among_boxes():
    with started() as daemon:
        rounds = [[cost(daemon, timed_strokes(count, count + seed)) for count in (500, 5000)]
                  for seed in range(1 + ROUNDS)][1:]
    few, many = map(statistics.median, zip(*rounds))
    return Result("500 to 5,000 of both bobbing boxes and timed strokes", many / few, 12,
                  f"{few:.0f} to {many:.0f} ms")


def slime_ms(daemon, boxes, seed):
    """The first request simulates and draws. The second, a moment later, has only to draw."""
    scene = stage(bobbing(boxes, 100), slimes=[{"position": [0, 1, 0], "roam": 3, "seed": seed}])
    return cost(daemon, scene, time=60) - cost(daemon, scene, time=60.001)


def slime_among_boxes():
    with started() as daemon:
        rounds = [[slime_ms(daemon, boxes, seed) for boxes in (10, 10000)]
                  for seed in range(1 + ROUNDS)][1:]
    few, many = map(statistics.median, zip(*rounds))
    return Result("a slime at 60 s among 10,000 distant bobbing boxes, over 10", many / few, 3,
                  f"{many:.0f} against {few:.0f} ms, beyond drawing the frame")


def run(options):
    yield leap(options.released)
    yield from map(scrub, ("arena", "lagoon"))
    yield strokes_among_boxes()
    yield slime_among_boxes()
