"""Eight clients at once against one, on one daemon: the cost of a frame, and the shares."""
import itertools
import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from ..e2e.support import Daemon
from .support import Result

CLIENTS = 8
ROUNDS = 3
SECONDS = 3
SCENE = {
    "size": [1280, 720],
    "camera": {"position": [0, 9, 13], "target": [0, 0, 0]},
    "objects": [{"shape": "box", "position": [0, -2.5, 0], "scale": [24, 1, 20]},
                *({"shape": "sphere", "position": [x, 0, z], "scale": 2}
                  for x in (-6, -2, 2, 6) for z in (-4, 0, 4))],
    "water": [{"size": [24, 20]}],
}


def load(daemon, clients, times):
    """Runs clients that each ask again at once. Gives frames a second, and each one's count."""
    body = json.dumps(SCENE).encode()
    start = time.perf_counter()

    def client(number):
        frames = 0
        while time.perf_counter() - start < SECONDS:
            reply = daemon.post(body, {"Tidepool-Affinity": str(number)}, time=next(times) / 30)
            assert reply.status == 200, reply.body
            frames += 1
        return frames

    with ThreadPoolExecutor(clients) as pool:
        counts = list(pool.map(client, range(clients)))
    return sum(counts) / (time.perf_counter() - start), counts


def run(options):
    times = itertools.count()
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        load(daemon, CLIENTS, times)
        rounds = [(load(daemon, 1, times), load(daemon, CLIENTS, times)) for _ in range(ROUNDS)]
    alone = statistics.median(rate for (rate, _), _ in rounds)
    together = statistics.median(rate for _, (rate, _) in rounds)
    shares = [sum(counts) for counts in zip(*(counts for _, (_, counts) in rounds))]
    yield Result(f"throughput of one client over that of {CLIENTS}", alone / together, 1,
                 f"{alone:.1f} frames/s for one, {together:.1f} for {CLIENTS}, at 720p on high")
    yield Result("frames of the best served client over the worst", max(shares) / min(shares), 1.25,
                 f"frames for each client: {shares}")
