"""Several daemons behind HAProxy, with the configuration and the command in deploy/."""
import json
import subprocess
import time
import xml.etree.ElementTree as ElementTree

import pytest

from .fleet import FLEET, RULES, Fleet
from .service import (ENDLESS, SMALL, begin, children, frozen, is_running, metric, read_reply,
                      sha256, wait_for_metric, wait_until, workers)
from .support import BUILD, ROOT, decode, tidepool

LLVMPIPE = ["--device", "llvmpipe"]


def tint(level):
    return ("void mainImage(out vec4 c, in vec2 p) {"
            f" c = texture(iChannel0, p / iResolution.xy); c.r = {level}.0 / 255.0; }}").encode()


def tinted(name):
    return {**SMALL, "post": [{"name": "tint", "file": name}]}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Three machines, of which only the last has softpipe, and none has zink."""
    with Fleet(tmp_path_factory.mktemp("mixed"), LLVMPIPE, LLVMPIPE,
               ["--device", "llvmpipe,softpipe"], devices=["softpipe", "zink"]) as fleet:
        wait_until(lambda: all(fleet.is_down(machine, "device-softpipe")
                               for machine in fleet.machines[:2]) and
                   all(fleet.is_down(machine, "device-zink") for machine in fleet.machines))
        yield fleet


def test_clients_spread_over_the_machines_and_each_stays_on_its_own(mixed):
    used = [{mixed.machine_of(mixed.request("POST", "/v1/profile?frames=1&tier=low", b"{}",
                                            {"Tidepool-Affinity": f"client-{client}"})).url
             for _ in range(3)} for client in range(6)]
    assert all(len(machines) == 1 for machines in used)
    assert len(set.union(*used)) > 1


def test_an_upload_reaches_the_machine_that_has_the_wanted_device(mixed):
    for level in range(3):
        source = tint(level)
        scene = {**tinted("tint.glsl"), "assets": {"tint.glsl": sha256(source)}}
        client = {"Tidepool-Affinity": f"uploader-{level}"}
        assert mixed.post(SMALL, client, tier="low").status == 200
        assert mixed.post(scene, client, device="softpipe", tier="low").status == 409
        assert mixed.request("PUT", "/v1/assets/" + sha256(source), source, client).status == 201
        reply = mixed.post(scene, client, device="softpipe", tier="low")
        assert mixed.machine_of(reply) is mixed.machines[2]
        assert reply.headers["Tidepool-Device"] == "softpipe"
        assert decode(reply.body)[0, 0, 0] == level


@pytest.mark.parametrize("device, code", [("zink", "unavailable"), ("voodoo2", "no-device")])
def test_a_device_that_no_machine_has_is_an_error(mixed, device, code):
    assert mixed.post(SMALL, device=device).json["code"] == code


def test_a_request_has_one_id_in_the_proxy_s_log_and_the_machine_s(mixed):
    reply = mixed.post(SMALL, {"Origin": mixed.url}, tier="low")
    assert reply.status == 200
    for log in mixed.log, mixed.machine_of(reply).log:
        wait_until(lambda: f"id={reply.headers['X-Request-Id']} " in log.read_text())


def test_a_large_request_is_sent_again_when_its_machine_has_died(tmp_path):
    body = json.dumps(SMALL).encode().ljust(500_000)
    with Fleet(tmp_path, LLVMPIPE, LLVMPIPE) as fleet:
        first = fleet.machine_of(fleet.post(body, tier="low"))
        first.process.kill()
        reply = fleet.post(body, tier="low")
        assert reply.status == 200 and fleet.machine_of(reply) is not first


def test_a_scene_that_costs_one_worker_is_not_passed_to_the_next_machine(tmp_path):
    hasty = [*LLVMPIPE, "--timeout", 0.2]
    with Fleet(tmp_path, hasty, hasty) as fleet:
        assert fleet.post(ENDLESS, tier="mid").json["code"] == "deadline"
        assert sum(metric(each, "worker_restarts_total") for each in fleet.machines) == 1


def test_an_upload_may_outlast_the_timeouts_while_it_moves_and_is_cut_when_it_stops(tmp_path):
    hasty = tmp_path / "hasty.cfg"
    hasty.write_text(RULES.read_text().replace(" 30s", " 1s"))
    pieces = 20
    with Fleet(tmp_path, LLVMPIPE, rules=hasty) as fleet:
        # One fits in HAProxy's buffer, and the other is passed on as it comes.
        chunks = [b"a" * 1000, b"b" * 200_000]
        *uploads, stalled = (begin(fleet, "PUT", "/v1/assets/" + sha256(chunk * pieces),
                                   {"Content-Length": len(chunk) * pieces})
                             for chunk in [*chunks, b"c"])
        for _ in range(pieces):
            time.sleep(0.1)
            for upload, chunk in zip(uploads, chunks):
                upload.sendall(chunk)
        assert [read_reply(upload).status for upload in uploads] == [201, 201]
        assert read_reply(stalled).status == 408


def test_a_machine_stops_work_on_a_request_whose_client_has_gone(tmp_path):
    body = json.dumps(ENDLESS).encode()
    with Fleet(tmp_path, LLVMPIPE) as fleet:
        (machine,) = fleet.machines
        with begin(fleet, "POST", "/v1/render?tier=mid", {"Content-Length": len(body)}, body):
            wait_for_metric(machine, "workers_busy", 1)
        wait_until(lambda: "reason=abandoned" in machine.log.read_text(), seconds=20)


def renders(machine):
    return machine.log.read_text().count("path=/v1/render status=200")


def next_to_render(machines):
    before = [renders(machine) for machine in machines]
    return wait_until(lambda: next((machine for machine, count in zip(machines, before)
                                    if renders(machine) > count), None), seconds=60)


def test_a_check_ends_with_every_frame_right_though_one_machine_dies_and_one_freezes(tmp_path):
    scenes = tmp_path / "scenes"
    scenes.mkdir()
    count = 40
    for number in range(count):
        (scenes / f"{number}.glsl").write_bytes(tint(number % 4 * 60) + b" " * number)
        (scenes / f"{number}.json").write_text(json.dumps(
            {**tinted(f"{number}.glsl"), "background": f"#00{number * 6:02x}00"}))
    folders = ["--golden", tmp_path / "golden", "--out", tmp_path / "out"]
    check = ["check", "--scenes", scenes, "--shaders", ROOT / "shaders", "--tier", "low", *folders]
    assert tidepool(*check).returncode == 1
    assert tidepool("approve", "--all", *folders).returncode == 0

    with Fleet(tmp_path, LLVMPIPE, LLVMPIPE, LLVMPIPE) as fleet, subprocess.Popen(
            [BUILD / "tidepool", *check, "--server", fleet.url], stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True) as run:
        dead = next_to_render(fleet.machines)
        dead.process.kill()
        still = next_to_render([each for each in fleet.machines if each is not dead])
        with frozen(still.process.pid, *workers(still)):
            assert run.poll() is None
            output = run.communicate(timeout=120)[0]
            assert fleet.is_down(dead) and fleet.is_down(still)
    assert run.returncode == 0, output
    cases = list(ElementTree.parse(tmp_path / "out" / "junit.xml").iter("testcase"))
    assert len(cases) == count
    assert not [child for case in cases for child in case
                if child.tag in ("failure", "error", "skipped")]


def test_the_local_fleet_serves_tls_with_a_token_and_stops_whole(tmp_path):
    pem, token, scene = tmp_path / "fleet.pem", tmp_path / "token", tmp_path / "scene.json"
    pem.write_bytes(subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=fleet", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-"],
        capture_output=True, check=True).stdout)
    token.write_text("sesame\n")
    scene.write_text(json.dumps(SMALL))
    with subprocess.Popen([FLEET, "local", "--machines", "2", "--listen", "127.0.0.1:0",
                           "--certificate", pem, "--token-file", token,
                           "--tidepoold", BUILD / "tidepoold"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as fleet:
        try:
            url = next(line for line in fleet.stdout if line.startswith("listening")).split()[-1]
            members = children(fleet.pid)
            render = ["render", scene, "-o", tmp_path / "frame.png", "--server", url]
            untrusting = tidepool(*render, "--token-file", token)
            tokenless = tidepool(*render, "--ca-file", pem)
            rendered = tidepool(*render, "--ca-file", pem, "--token-file", token)
        finally:
            fleet.terminate()
    assert url.startswith("https://") and rendered.returncode == 0, rendered.stderr
    assert untrusting.returncode and "certificate" in untrusting.stderr
    assert tokenless.returncode and "token" in tokenless.stderr
    assert fleet.returncode == 0 and len(members) == 3 and not any(map(is_running, members))
