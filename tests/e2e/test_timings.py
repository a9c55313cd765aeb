"""A profile's times are true: passes of known relative cost show it, and they add up to the frame.

Other work on the machine only adds time, so these tests compare minimums, within wide bounds.
tests/bench/bench_timings.py holds the tight ones.
"""
import itertools
import json
import math
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from .lab import looping_scene
from .service import cpu_seconds, frozen, workers
from .support import Daemon

TURNS = {"light": 30, "middle": 120, "heavy": 480}
ATTEMPTS = 20  # on a busy machine, a long pass is seldom left undisturbed
CLOCKS = {"llvmpipe": "fenced-cpu", "zink": "gpu"}


@pytest.fixture(params=CLOCKS)
def device(request):
    return request.param


def profile(daemon, scene, query):
    reply = daemon.request("POST", "/v1/profile?" + query, json.dumps(scene).encode())
    assert reply.status == 200, reply.body
    return {**reply.json,
            "samples": {each["name"]: each["samples_ms"] for each in reply.json["passes"]}}


# A timer that charges work to the wrong pass gives a different answer in each order.
@pytest.mark.parametrize("order", [("light", "heavy", "middle"), ("heavy", "middle", "light")])
def test_passes_cost_in_proportion_to_their_work(daemon, device, order):
    scene = looping_scene([64, 64], **{name: TURNS[name] for name in order})
    least = [math.inf] * len(TURNS)
    for _ in range(ATTEMPTS):
        reply = profile(daemon, scene, f"device={device}&tier=mid&frames=12&warmup=1")
        assert reply["clock"] == CLOCKS[device]
        least = [min(best, *reply["samples"][name]) for best, name in zip(least, TURNS)]
        if all(1.5 < dearer / cheaper < 16 for cheaper, dearer in itertools.pairwise(least)):
            return
    pytest.fail(f"passes of cost 1 : 4 : 16 took at least {least} ms")


def test_passes_add_up_to_the_frame(daemon, device):
    reply = profile(daemon, looping_scene([64, 64], **TURNS),
                    f"device={device}&tier=mid&frames=12&warmup=1")
    assert len(reply["frame_ms"]) == 12
    shares = [sum(passes) / frame
              for frame, *passes in zip(reply["frame_ms"], *reply["samples"].values())]
    assert 0.8 < max(shares) < 1.01, shares


def test_cpu_time_leaves_out_the_time_that_the_renderer_was_not_running(tmp_path):
    scene = looping_scene([64, 64], heavy=TURNS["heavy"])
    with Daemon(tmp_path, "--device", "llvmpipe") as daemon, ThreadPoolExecutor() as pool:
        [worker] = workers(daemon)
        pending = pool.submit(profile, daemon, scene, "tier=mid&frames=40&warmup=0&cpu_time=true")
        while not pending.done():
            with frozen(worker):
                time.sleep(0.2)
            time.sleep(0.05)
        reply = pending.result()
        used_ms = cpu_seconds(worker) * 1000
    assert reply["clock"] == "cpu-time"
    assert 0 < sum(reply["frame_ms"]) < used_ms + 20


def test_cached_pass_costs_little_until_it_is_measured_cold(daemon):
    scene = {"size": [32, 32], "objects": [{"shape": "sphere"}], "water": [{}]}
    warm = profile(daemon, scene, "tier=mid&frames=3&warmup=1")
    cold = profile(daemon, scene, "tier=mid&frames=3&warmup=1&cold=true")
    assert "shadow" in [each["name"] for each in warm["passes"] if each["cached"]]
    assert not any(each["cached"] for each in cold["passes"])
    assert min(cold["samples"]["shadow"]) > 10 * min(warm["samples"]["shadow"])
