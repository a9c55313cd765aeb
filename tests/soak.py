"""Sends a daemon a long mix of good, bad and abandoned requests, and fails if it grows.

The caches and the store are small enough to fill and evict in the first half, so the second half
is what must stay flat."""
import argparse
import json
import os
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from .e2e.service import begin, metric, sha256, status_of, wait_for_metric, workers
from .e2e.support import TIERS, Daemon, encode

CLIENTS = 4
ROUNDS = 10
STORE_MIB = 4
CACHE_MIB = 8
# How far each figure's peak in the second half may pass its peak in the first: a share, or an
# amount, whichever is larger. Pooled targets and the allocator's free lists come and go.
ALLOWED_GROWTH = {"daemon KiB": (0.1, 1024), "daemon files": (0, 0), "daemon threads": (0, 0),
                  "worker KiB": (0.1, 0), "worker files": (0, 0), "GL objects": (0.1, 0),
                  "store KiB": (0.12, 0)}


def random_scene(chance):
    return {
        "size": [chance.choice([48, 64, 96]), chance.choice([32, 48])],
        "time": chance.uniform(0, 2),
        "objects": [{"shape": chance.choice(["box", "sphere", "rock", "torus"]),
                     "position": [chance.uniform(-2, 2), 0, chance.uniform(-2, 2)],
                     "paintable": index == 0} for index in range(chance.randint(1, 3))],
        "water": [{}] * (chance.random() < 0.3),
    }


def render(daemon, chance):
    accept = chance.choice(["*/*", "application/json"])
    return daemon.post(random_scene(chance), {"Accept": accept}, tier=chance.choice(TIERS),
                       format=chance.choice(["png", "jpeg"])).status == 200


def render_upload(daemon, chance):
    picture = encode([[list(chance.randbytes(3)) for _ in range(32)] for _ in range(32)])
    scene = {"size": [48, 32], "assets": {"skin.png": sha256(picture)},
             "objects": [{"shape": "box", "material": {"texture": "skin.png"}}]}
    asked = daemon.post(scene, tier="low").status == 409
    daemon.upload(picture)
    return asked and daemon.post(scene, tier="low").status == 200


def profile(daemon, chance):
    return daemon.request("POST", "/v1/profile?frames=2&warmup=0&tier=low",
                          json.dumps(random_scene(chance))).status == 200


def store(daemon, chance):
    data = chance.randbytes(chance.randint(0, 100_000))
    return daemon.request("GET", "/v1/assets/" + daemon.upload(data)).body == data


def send_bad_scene(daemon, chance):
    scene = chance.choice([b"{", {"objects": [{"shape": "teapot"}]}, {"size": [0, 0]},
                           {"post": [{"name": "bad", "source": f"oops {chance.random()}"}]}])
    return daemon.post(scene).status == 400


def look_around(daemon, chance):
    path = chance.choice(["/", "/metrics", "/readyz", "/v1/devices", "/v1/schema", "/nothing"])
    return daemon.request("GET", path).status == (404 if path == "/nothing" else 200)


def vanish(daemon, chance):
    body = json.dumps(random_scene(chance)).encode()
    method, path = chance.choice([("POST", "/v1/render"), ("PUT", "/v1/assets/" + "0" * 64)])
    begin(daemon, method, path, {"Content-Length": len(body)},
          body[:chance.choice([10, len(body)])]).close()
    return True


MIX = {render: 50, render_upload: 5, profile: 5, store: 10, send_bad_scene: 10, look_around: 10,
       vanish: 10}


def act(daemon, seed):
    chance = random.Random(seed)
    [action] = chance.choices(list(MIX), list(MIX.values()))
    if not action(daemon, chance):
        sys.exit(f"request {seed} ({action.__name__}) got the wrong answer")


def measure(daemon):
    wait_for_metric(daemon, "workers_busy", 0)
    figures = {"GL objects": int(metric(daemon, "gl_objects")),
               "store KiB": sum(path.stat().st_size for path in daemon.data.rglob("*")) >> 10}
    # A ping, or a connection that is just closing, holds a descriptor and a thread for a moment.
    for name, ids in ("daemon", [daemon.process.pid]), ("worker", workers(daemon)):
        figures[name + " KiB"] = sum(int(status_of(each)["VmRSS"].split()[0]) for each in ids)
        figures[name + " files"] = sum(min(len(os.listdir(f"/proc/{each}/fd")) for _ in range(5000))
                                       for each in ids)
    figures["daemon threads"] = int(status_of(daemon.process.pid)["Threads"])
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=int)
    step = parser.parse_args().requests // ROUNDS
    rounds = []
    print(*(f"{name:>14}" for name in ["requests", *ALLOWED_GROWTH]))
    with (tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CLIENTS) as clients,
          Daemon(folder, "--device", "llvmpipe", "--store-size", STORE_MIB,
                 "--cache-size", CACHE_MIB) as daemon):
        for start in range(0, step * ROUNDS, step):
            list(clients.map(lambda seed: act(daemon, seed), range(start, start + step)))
            rounds.append(measure(daemon))
            print(f"{start + step:>14}", *(f"{rounds[-1][name]:>14}" for name in ALLOWED_GROWTH),
                  flush=True)
        failures = ["a worker was replaced"] if metric(daemon, "worker_restarts_total") else []

    for name, (share, amount) in ALLOWED_GROWTH.items():
        early = max(figures[name] for figures in rounds[:ROUNDS // 2])
        late = max(figures[name] for figures in rounds[ROUNDS // 2:])
        if late > early + max(share * early, amount):
            failures.append(f"{name} grew from {early} to {late}")
    print("\n".join(failures) or "flat")
    return bool(failures)


sys.exit(main())
