"""Waiting for a worker. A frozen worker holds the queue still while each test fills it."""
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from .service import (SMALL, begin, frozen, metric, read_reply, wait_for_metric, wait_until,
                      workers)
from .support import Daemon

PROFILE = "/v1/profile?frames=2&warmup=0&tier=low"


def send(daemon, path="/v1/render?tier=low", **headers):
    body = json.dumps(SMALL).encode()
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return begin(daemon, "POST", path, {"Content-Length": len(body), **headers}, body)


def occupy(daemon, path="/v1/render?tier=low"):
    connection = send(daemon, path)
    wait_for_metric(daemon, "workers_busy", 1)
    return connection


def enqueue(daemon, path="/v1/render?tier=low", **headers):
    before = metric(daemon, "queue_length")
    connection = send(daemon, path, **headers)
    wait_for_metric(daemon, "queue_length", before + 1)
    return connection


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("narrow"), "--workers", 1, "--queue", 3) as running:
        yield running


@pytest.fixture
def fresh(narrow):
    """The daemon with one worker and three places, just after a frame."""
    narrow.render(SMALL, tier="low")
    wait_for_metric(narrow, "workers_busy", 0)
    return narrow


def test_a_full_queue_answers_429_and_serves_those_that_fit(fresh):
    with frozen(*workers(fresh)):
        connections = [occupy(fresh), *(enqueue(fresh) for _ in range(3))]
        refusal = fresh.post(SMALL)
    assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
    assert [read_reply(connection).status for connection in connections] == [200] * 4


def test_one_client_cannot_keep_another_out_of_the_queue(fresh):
    with frozen(*workers(fresh)):
        greedy = [occupy(fresh), *(enqueue(fresh, Tidepool_Affinity="greedy") for _ in range(3))]
        modest = send(fresh, Tidepool_Affinity="modest")
        assert read_reply(greedy.pop()).status == 429
    assert [read_reply(connection).status for connection in [*greedy, modest]] == [200] * 4


def test_a_preview_goes_ahead_of_a_full_queue_of_checks(fresh):
    with frozen(*workers(fresh)):
        first = occupy(fresh)
        checks = [enqueue(fresh, "/v1/render?tier=low&warmup=30", Tidepool_Affinity=client)
                  for client in "abc"]
        preview = enqueue(fresh, Tidepool_Priority="interactive", X_Request_Id="preview")
    for connection in first, *checks, preview:
        assert read_reply(connection).status == 200

    def last_renders():
        return re.findall(r"id=(\S+) .*path=/v1/render", fresh.log.read_text())[-5:]

    wait_until(lambda: "preview" in last_renders() and metric(fresh, "workers_busy") == 0)
    assert last_renders()[-1] != "preview"


def test_a_client_that_vanishes_gives_up_its_place(fresh):
    before = metric(fresh, "frame_seconds_count")
    with frozen(*workers(fresh)):
        running = occupy(fresh)
        enqueue(fresh).close()
        wait_for_metric(fresh, "queue_length", 0)
        running.close()
    fresh.render(SMALL)
    wait_for_metric(fresh, "frame_seconds_count", before + 2)


def test_a_second_worker_serves_while_the_first_is_busy(tmp_path):
    with Daemon(tmp_path, "--device", "llvmpipe") as daemon:
        with frozen(*workers(daemon)):
            held = occupy(daemon)
            second = daemon.post(SMALL, tier="low")
        assert read_reply(held).body == second.body


def test_a_profile_has_all_the_software_devices_to_itself(tmp_path):
    with Daemon(tmp_path, "--device", "llvmpipe,softpipe") as daemon:
        with frozen(*workers(daemon)):
            render = occupy(daemon, "/v1/render?tier=low&device=softpipe")
            profile = enqueue(daemon, PROFILE)
            assert metric(daemon, "workers_busy") == 1
        assert read_reply(render).status == 200
        record = read_reply(profile).json
        assert len(record["frame_ms"]) == 2 and record["machine"] and record["host"]["cores"]

        wait_for_metric(daemon, "workers_busy", 0)
        with frozen(*workers(daemon)):
            connections = [occupy(daemon, PROFILE), enqueue(daemon),
                           enqueue(daemon, "/v1/render?tier=low&device=softpipe")]
            assert metric(daemon, "workers_busy") == 1
        assert [read_reply(connection).status for connection in connections] == [200] * 3


def test_clients_at_once_each_get_their_own_frame(daemon):
    def background(level):
        scene = {"size": [8, 8], "background": f"#{level:02x}0000"}
        return daemon.render(scene, tier="low")[0, 0, 0]

    levels = range(0, 256, 8)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(background, levels)) == list(levels)


@pytest.mark.skipif(not 1 < len(os.sched_getaffinity(0)) <= 16, reason="needs a thread a core")
def test_a_rasteriser_s_threads_keep_to_a_core_each_only_while_its_worker_is_alone(tmp_path):
    def cores(worker):
        return sorted(sorted(os.sched_getaffinity(int(name.parent.name)))
                      for name in Path(f"/proc/{worker}/task").glob("*/comm")
                      if name.read_text().startswith("llvmpipe-"))

    allowed = sorted(os.sched_getaffinity(0))
    spread, free = [[core] for core in allowed], [allowed] * len(allowed)
    with Daemon(tmp_path, "--device", "llvmpipe", "--workers", 2) as daemon:
        daemon.render(SMALL)
        [first] = workers(daemon)
        assert cores(first) == spread
        with frozen(first):
            held = occupy(daemon)
            daemon.render(SMALL)
            assert [cores(each) for each in workers(daemon) if each != first] == [free]
        assert read_reply(held).status == 200
