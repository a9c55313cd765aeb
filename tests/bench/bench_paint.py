"""Paint costs time in step with its strokes, and playing on costs no more after a minute."""
import json
import random
import statistics
import tempfile

from ..e2e.support import ROOT, Daemon
from .support import Result, request_ms

ROUNDS = 5
FRAMES = 40
SLIMES = 20


def timed_record(daemon, scene, **query):
    span, reply = request_ms(daemon, scene, {"Accept": "application/json"}, **query)
    return span, reply.json


def arena(**fields):
    return {**json.loads((ROOT / "scenes/arena.json").read_text()), "size": [640, 360], **fields}


def splattered(count, seed):
    """Each seed gives other strokes, so that no paint is cached."""
    chance = random.Random(seed)
    return arena(slimes=[], strokes=[
        {"position": [chance.uniform(-5, 5), 0, chance.uniform(-5, 5)], "radius": 0.3,
         "color": chance.choice(["#ff0080", "#00ff40", "#0080ff"]),
         "tool": "clean" if chance.random() < 0.2 else "paint"} for _ in range(count)])


def strokes(daemon):
    timed_record(daemon, splattered(1000, -1))
    spans = {1000: [], 10000: []}
    for seed in range(1, ROUNDS + 1):
        for count, samples in spans.items():
            span, record = timed_record(daemon, splattered(count, count + seed))
            paint, = (row for row in record["passes"] if row["name"] == "paint")
            assert not paint["cached"]
            samples.append((span, paint["ms"]))
    for column, name in enumerate(("request", "paint pass")):
        few, many = (statistics.median(row[column] for row in rows) for rows in spans.values())
        yield Result(f"1,000 to 10,000 strokes: {name}", many / few, 12,
                     f"{few:.0f} to {many:.0f} ms")


def next_frames(early, late):
    """A daemon plays from each time, by turns, so that the machine's drift falls on both."""
    scene = arena(slimes=[{"position": [n % 5 * 1.3 - 2.6, 2, n // 5 * 1.3 - 2], "radius": 0.4,
                           "roam": 2.5} for n in range(SLIMES)])
    players = {1: early, 60: late}
    spans = {start: [] for start in players}
    for frame in range(FRAMES + 1):
        for start, daemon in players.items():
            spans[start].append(timed_record(daemon, scene, time=start + frame / 60)[0])
    young, old = (statistics.median(samples[1:]) for samples in spans.values())
    return Result(f"next frame of {SLIMES} slimes, at 60 s against 1 s", old / young, 1.3,
                  f"{young:.1f} and {old:.1f} ms a request")


def run(_):
    with (tempfile.TemporaryDirectory() as first, Daemon(first) as one,
          tempfile.TemporaryDirectory() as second, Daemon(second) as other):
        yield from strokes(one)
        yield next_frames(one, other)
