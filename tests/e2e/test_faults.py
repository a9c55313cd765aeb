"""Workers that die, stop or never finish; clients that trickle; a daemon that is told to go."""
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from .fleet import Fleet
from .service import (ENDLESS, SMALL, begin, frozen, is_running, metric, post_scene, read_reply,
                      status_of, wait_for_metric, wait_until, workers)
from .support import Daemon, decode


def readiness(daemon):
    return daemon.request("GET", "/readyz").status


def send(daemon, scene):
    body = json.dumps(scene).encode()
    return begin(daemon, "POST", "/v1/render?tier=mid", {"Content-Length": len(body)}, body)


@pytest.fixture
def lone(tmp_path):
    """A daemon with one worker."""
    with Daemon(tmp_path, "--workers", 1, "--device", "llvmpipe") as running:
        yield running


@pytest.fixture(scope="module")
def hasty(tmp_path_factory, daemon):
    """One worker and a short deadline. The other daemon compiles the shaders into the cache."""
    daemon.render({"size": [8, 8]}, tier="low")
    with Daemon(tmp_path_factory.mktemp("hasty"), "--workers", 1, "--timeout", 1.5) as running:
        yield running


def assert_recovers(daemon):
    wait_until(lambda: readiness(daemon) == 200)
    assert daemon.render({"size": [8, 8]}, tier="low").shape == (8, 8, 4)
    assert len(workers(daemon)) == 1


def test_a_worker_killed_in_a_frame_costs_that_request_alone(lone):
    [worker] = workers(lone)
    with frozen(worker):
        doomed = send(lone, SMALL)
        wait_for_metric(lone, "workers_busy", 1)
        waiting = send(lone, SMALL)
        wait_for_metric(lone, "queue_length", 1)
        os.kill(worker, signal.SIGKILL)
    problem = read_reply(doomed).json
    assert (problem["status"], problem["code"]) == (502, "worker-crashed")
    assert "SIGKILL" in problem["detail"]
    assert read_reply(waiting).status == 200
    assert metric(lone, "worker_restarts_total", reason="crash") == 1
    assert "event=worker-lost" in lone.log.read_text()


def test_a_worker_killed_while_idle_costs_no_request(lone):
    expected = lone.post(SMALL).body
    [worker] = workers(lone)
    os.kill(worker, signal.SIGKILL)
    wait_until(lambda: status_of(worker).get("Threads", "1") == "1" and not is_running(worker))
    assert lone.post(SMALL).body == expected


def test_a_stopped_worker_is_not_ready_then_misses_its_deadline_then_is_replaced(hasty):
    assert_recovers(hasty)
    with frozen(*workers(hasty)):
        assert (readiness(hasty), hasty.request("GET", "/healthz").status) == (503, 200)
        reply = hasty.post(SMALL)
    assert (reply.status, reply.json["code"]) == (504, "deadline")
    assert_recovers(hasty)


def test_a_stopped_worker_is_replaced_with_no_request_to_find_it(lone):
    [worker] = workers(lone)
    with frozen(worker):
        wait_until(lambda: not is_running(worker))
    assert_recovers(lone)


def test_an_endless_shader_meets_the_deadline_each_time(hasty):
    replies = [hasty.post(ENDLESS, tier="mid") for _ in range(2)]
    assert [reply.status for reply in replies] == [504, 504]
    assert replies[0].body == replies[1].body
    assert_recovers(hasty)


@pytest.mark.parametrize("route, scene", [("profile?frames=10000&", post_scene(
    "c = vec4(p, 0.0, 1.0); for (int i = 0; i < 999; i++) c = sin(c);", (512, 512))),
    ("render?", ENDLESS)], ids=["profile", "render"])
@pytest.mark.parametrize("proxied", [False, True])
def test_work_whose_client_has_gone_is_stopped(tmp_path, route, scene, proxied):
    body = json.dumps(scene).encode()
    with Fleet(tmp_path, []) if proxied else Daemon(tmp_path) as front:
        with begin(front, "POST", f"/v1/{route}tier=mid", {"Content-Length": len(body)}, body):
            wait_for_metric(front, "workers_busy", 1)
        wait_for_metric(front, "workers_busy", 0)
        assert metric(front, "worker_restarts_total", reason="abandoned") == 1
        front.render(SMALL, tier="low")


def test_more_bad_scenes_than_workers_get_one_error_and_cost_no_worker(daemon):
    bad = {**SMALL, "post": [{"name": "broken", "source": "void mainImage( {"}]}
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(daemon.post, [bad] * 12))
    assert {(reply.status, reply.body) for reply in replies} == {(400, replies[0].body)}
    daemon.render(SMALL)
    assert metric(daemon, "worker_restarts_total") == 0


def test_clients_that_trickle_hold_up_nobody_and_are_served_in_the_end(daemon):
    body = json.dumps(SMALL).encode()
    slow = [begin(daemon, "POST", "/v1/render", {"Content-Length": len(body)}) for _ in range(40)]
    expected = daemon.post(SMALL).body
    for connection in slow[1:]:
        connection.close()
    for byte in body:
        slow[0].sendall(bytes([byte]))
        time.sleep(0.002)
    assert read_reply(slow[0]).body == expected


def test_sigterm_finishes_the_frame_in_hand_and_refuses_the_rest(lone):
    [worker] = workers(lone)
    with frozen(worker):
        running = send(lone, SMALL)
        wait_for_metric(lone, "workers_busy", 1)
        waiting = [send(lone, SMALL) for _ in range(4)]
        wait_for_metric(lone, "queue_length", 4)
        lone.process.terminate()
        for reply in [*map(read_reply, waiting), lone.post(SMALL)]:
            assert (reply.status, reply.json["detail"]) == (503, "the daemon is stopping")
    assert decode(read_reply(running).body).shape == (24, 32, 4)
    assert lone.process.wait(30) == 0 and not is_running(worker)


def test_a_stop_does_not_wait_for_an_endless_frame(tmp_path):
    with Daemon(tmp_path, "--timeout", 600, "--grace", 0.2) as daemon:
        [worker] = workers(daemon)
        stuck = send(daemon, ENDLESS)
        wait_for_metric(daemon, "workers_busy", 1)
        daemon.process.terminate()
        assert read_reply(stuck).status == 503
        assert daemon.process.wait(30) == 0 and not is_running(worker)


def test_a_stuck_worker_does_not_outlive_a_daemon_that_is_killed(lone):
    [worker] = workers(lone)
    with send(lone, ENDLESS):
        wait_for_metric(lone, "workers_busy", 1)
        lone.process.kill()
        wait_until(lambda: not is_running(worker), seconds=10)
