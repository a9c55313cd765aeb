"""The HTTP API, and how the daemon starts and stops."""
import base64
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from .service import (SMALL, begin, children, is_running, metric, post_scene, read_reply,
                      refused_start, samples, status_of, wait_until, workers)
from .support import BUILD, TIERS, Daemon, decode, encode

SCENE_LIMIT = 16 << 20


def timings(reply):
    entries = [re.fullmatch(r"([\w.-]+);dur=([\d.]+)(?:;desc=(\w+))?", entry)
               for entry in reply.headers["Server-Timing"].split(", ")]
    return {entry[1]: (float(entry[2]), entry[3]) for entry in entries}


def test_the_record_holds_the_same_image_as_the_plain_reply(daemon):
    plain = daemon.post(SMALL)
    record = daemon.post(SMALL, {"Accept": "application/json"}).json
    assert plain.headers["Content-Type"] == "image/png"
    assert base64.b64decode(record["image"]) == plain.body
    assert decode(plain.body).shape == (24, 32, 4)
    assert record["machine"] == plain.headers["Tidepool-Machine"]
    assert record["machine"].endswith(":" + daemon.url.rpartition(":")[2])


def test_a_jpeg_is_labelled_as_one(daemon):
    reply = daemon.post(SMALL, format="jpeg")
    assert (reply.headers["Content-Type"], reply.body[:2]) == ("image/jpeg", b"\xff\xd8")


def test_server_timing_has_each_pass_and_stage(daemon):
    reply = daemon.post(SMALL, {"Accept": "application/json"})
    found = timings(reply)
    for each in reply.json["passes"]:
        assert found[each["name"]][0] == pytest.approx(each["ms"], abs=0.001)
    assert {name for name, (_, kind) in found.items() if kind == "stage"} == {
        "queue", "parse", "prepare", "readback", "encode"}


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain",
                                  "multipart/form-data; boundary=x"])
def test_a_scene_is_read_whatever_its_content_type(daemon, kind):
    assert daemon.post(SMALL, {"Content-Type": kind}).status == 200


def test_a_chunked_scene_is_read(daemon):
    text = json.dumps(SMALL).encode()
    assert daemon.request("POST", "/v1/render", iter([text[:9], text[9:]])).status == 200


@pytest.mark.parametrize("method, path, body, status, words", [
    ("GET", "/v2/render", None, 404, "/v2/render"),
    ("GET", "/healthz%00x", None, 404, "/healthz"),
    ("GET", "/%ff", None, 404, "nothing at"),
    ("GET", "/v1/render", None, 405, "POST"),
    ("POST", "/v1/render", b"", 400, "JSON"),
    ("POST", "/v1/render?teir=low", b"{}", 400, '"tier"'),
    ("POST", "/v1/render?width=wide", b"{}", 400, "width"),
    ("POST", "/v1/render?tier=low%00x", b"{}", 400, "low%00x"),
    ("POST", "/v1/render?%ff=%fe", b"{}", 400, "query parameter"),
    ("GET", "/v1/assets/..%2F..%2Fdaemon.log", None, 400, "SHA-256"),
])
def test_a_bad_request_gets_a_problem_that_names_the_cause(daemon, method, path, body, status,
                                                           words):
    reply = daemon.request(method, path, body)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.status == reply.json["status"] == status
    assert words in reply.json["detail"]


def test_a_wrong_method_is_told_the_right_ones(daemon):
    assert daemon.request("POST", "/v1/assets/0").headers["Allow"] == "GET, HEAD, PUT, DELETE"


def test_a_scene_at_the_size_limit_renders(daemon):
    assert daemon.post(json.dumps(SMALL).encode().ljust(SCENE_LIMIT)).status == 200


def test_an_oversized_scene_is_refused_before_it_is_sent(daemon):
    reply = read_reply(begin(daemon, "POST", "/v1/render", {"Content-Length": SCENE_LIMIT + 1}))
    assert reply.status == 413 and "16 MiB" in reply.json["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_an_oversized_scene_anyway_still_hears_why(daemon, chunked):
    body = b" " * (SCENE_LIMIT + 1)
    assert daemon.request("POST", "/v1/render", iter([body]) if chunked else body).status == 413


def test_tiers_and_schema_are_served(daemon):
    assert [tier["name"] for tier in daemon.request("GET", "/v1/tiers").json["tiers"]] == [*TIERS]
    assert "water" in daemon.request("GET", "/v1/schema").json["properties"]
    head = daemon.request("HEAD", "/v1/schema")
    assert (head.status, head.body) == (200, b"")


def test_several_devices_render_at_once_each_under_its_own_id(daemon):
    devices = daemon.request("GET", "/v1/devices").json["devices"]
    ids = [device["id"] for device in devices]
    assert {"llvmpipe", "softpipe", "zink"} <= set(ids)
    assert [device["default"] for device in devices] == [True] + [False] * (len(ids) - 1)
    with ThreadPoolExecutor(len(ids)) as pool:
        records = list(pool.map(lambda each: daemon.record(SMALL, device=each, tier="low"), ids))
    assert [record["device"]["id"] for record in records] == ids
    assert [record["device"]["renderer"] for record in records] == [
        device["renderer"] for device in devices]


def test_only_the_default_device_starts_until_another_is_asked_for(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.render(SMALL)
        assert len(workers(daemon)) == 1
        daemon.render(SMALL, device="softpipe", tier="low")
        assert len(workers(daemon)) == 2


def test_an_unknown_device_is_an_error_that_lists_the_real_ones(daemon):
    reply = daemon.post(SMALL, device="voodoo2")
    assert (reply.status, reply.json["code"]) == (422, "no-device")
    assert all(word in reply.json["detail"] for word in ("voodoo2", "llvmpipe", "softpipe"))
    assert daemon.request("GET", "/readyz?device=voodoo2").status == 422


def test_a_driver_that_will_not_open_is_not_listed_and_has_no_substitute(tmp_path):
    nothing = str(tmp_path / "none.json")
    with Daemon(tmp_path, env={"VK_ICD_FILENAMES": nothing, "VK_DRIVER_FILES": nothing}) as daemon:
        reply = daemon.post(SMALL, device="zink")
        assert reply.status == 422
        served = reply.json["detail"].rpartition("serves: ")[2]
        assert "llvmpipe" in served and "zink" not in served


def test_a_daemon_serves_only_the_devices_that_it_was_given(tmp_path):
    with Daemon(tmp_path, "--device", "softpipe") as daemon:
        assert daemon.record(SMALL, tier="low")["device"]["id"] == "softpipe"
        assert daemon.post(SMALL, device="llvmpipe").json["detail"].endswith("serves: softpipe")


def test_the_daemon_itself_loads_no_driver(daemon):
    daemon.render(SMALL)
    with open(f"/proc/{daemon.process.pid}/maps") as maps:
        assert not re.search(r"_dri\.so|libEGL_mesa|libgallium|libLLVM", maps.read())


def test_workers_are_confined_and_still_fill_the_shader_cache(tmp_path):
    env = {"MESA_SHADER_CACHE_DIR": str(tmp_path / "cache"), "MESA_SHADER_CACHE_DISABLE": "false"}
    with Daemon(tmp_path, env=env) as daemon:
        daemon.render(post_scene("c = vec4(0.5);"), tier="low")
        [worker] = workers(daemon)
        assert status_of(worker)["NoNewPrivs"] == "1"
        with open(f"/proc/{worker}/limits") as limits:
            assert re.search(r"Max core file size +0 +0 ", limits.read())
    assert any(path.is_file() and path.name != "index" for path in (tmp_path / "cache").rglob("*"))


def test_caches_keep_to_their_size_and_eviction_changes_no_pixel(tmp_path):
    def render_texture(daemon, level):
        digest = daemon.upload(encode([[[level, 0, 0]] * 256] * 256))
        return daemon.post({"size": [16, 16], "assets": {"skin.png": digest}, "objects": [
            {"shape": "box", "material": {"texture": "skin.png"}}]}, tier="low").body

    with Daemon(tmp_path, "--cache-size", 4) as small:
        frames = [render_texture(small, level) for level in range(0, 256, 8)]
        assert len(set(frames)) == len(frames)
        sizes = [metric(small, "cache_bytes", cache=cache) for cache in ("world", "gpu")]
        assert min(sizes) > 0 and sum(sizes) <= 4 << 20
        assert render_texture(small, 0) == frames[0]


def test_metrics_count_requests_passes_and_caches(tmp_path):
    with Daemon(tmp_path) as daemon:
        for _ in range(3):
            record = daemon.record(post_scene("c = vec4(1.0);"), tier="mid", cold="true")
        daemon.post(b"{")
        wait_until(lambda: metric(daemon, "requests_total", route="/v1/render", status="400") == 1)
        assert metric(daemon, "requests_total", route="/v1/render", status="200") == 3
        assert metric(daemon, "request_duration_seconds_count", route="/v1/render") == 4
        assert metric(daemon, "queue_wait_seconds_bucket", le="+Inf") == 4
        assert metric(daemon, "pass_seconds_count", tier="mid", **{"pass": "custom"}) == 3
        assert metric(daemon, "frame_seconds_sum") >= record["frame_ms"] / 1000
        assert metric(daemon, "cache_hits_total") > 0 and metric(daemon, "gl_objects") > 0
        assert metric(daemon, "workers_ready") == 1


def test_a_client_s_names_cannot_break_a_header_or_the_metrics(daemon):
    name = 'a "b", \\c;é'
    scene = {**SMALL, "post": [{**post_scene("c = vec4(1.0);")["post"][0], "name": name}]}
    reply = daemon.post(scene)
    assert reply.status == 200, reply.body
    assert "a__b____c___" in timings(reply)
    assert name in {sample.labels.get("pass") for sample in samples(daemon)}


def test_each_request_has_one_log_line_with_its_id(daemon):
    given = daemon.post(SMALL, {"X-Request-Id": "build-7.a"}).headers["X-Request-Id"]
    made = daemon.request("GET", "/a%0Atime=forged", None, {"X-Request-Id": "a b"})
    assert given == "build-7.a" and re.fullmatch("[0-9a-f]{16}", made.headers["X-Request-Id"])

    def lines(request_id):
        return [line for line in daemon.log.read_text().splitlines() if f"id={request_id} " in line]

    [line] = wait_until(lambda: lines(given))
    assert all(field in line for field in ("path=/v1/render", "status=200", "device=", "ms="))
    [line] = wait_until(lambda: lines(made.headers["X-Request-Id"]))
    assert "/a%0Atime=forged" in line and "status=404" in line


def test_routine_health_checks_can_be_left_out_of_the_log(tmp_path):
    with Daemon(tmp_path, "--quiet-checks") as daemon:
        for path in "/healthz", "/readyz", "/readyz?device=voodoo2", "/v1/tiers":
            daemon.request("GET", path)
    assert re.findall(r"path=(\S+)", daemon.log.read_text()) == ["/v1/tiers"]


def test_a_private_daemon_s_worker_keeps_the_files_of_a_preloaded_library(tmp_path):
    source = """#include <sys/mman.h>
        __attribute__((constructor)) static void start(void) { memfd_create("shim", 0); }"""
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-xc", "-", "-o", tmp_path / "a.so"],
                   input=source, text=True, check=True)
    env = {"LD_PRELOAD": str(tmp_path / "a.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    with subprocess.Popen([BUILD / "tidepoold", "--private", "--listen", "127.0.0.1:0"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          env={**os.environ, **env}) as process:
        assert process.stdout.readline().startswith("listening on ")
        [worker] = children(process.pid)
        assert any("memfd:shim" in os.readlink(entry) for entry in os.scandir(f"/proc/{worker}/fd"))


def test_a_private_daemon_ends_with_its_stdin_and_leaves_nothing(tmp_path):
    with subprocess.Popen([BUILD / "tidepoold", "--private", "--listen", "127.0.0.1:0"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        assert re.fullmatch(r"listening on http://127\.0\.0\.1:\d+\n", process.stdout.readline())
        [worker] = children(process.pid)
        assert list(tmp_path.iterdir())
        # It is a fork, which must be as apart from the daemon as any other.
        assert status_of(worker)["NoNewPrivs"] == "1" and os.getpgid(worker) == worker
        assert int(status_of(worker)["SigBlk"], 16) == 0
        own, daemons = ({os.readlink(entry) for entry in os.scandir(f"/proc/{each}/fd")}
                        for each in (worker, process.pid))
        assert own & daemons == {os.readlink(f"/proc/{worker}/fd/2")}
    assert process.returncode == 0
    assert not is_running(worker) and not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments, status, words", [
    (["--listen", "8470"], 2, "HOST:PORT"),
    (["--listen", "127.0.0.1:70000"], 2, "HOST:PORT"),
    (["--timout", "3"], 2, "--timeout"),
    (["--timeout", "0"], 2, "--timeout"),
    (["--token-file", "absent"], 2, "absent"),
    (["--device", "voodoo2"], 3, "voodoo2"),
])
def test_a_daemon_that_cannot_start_says_why(tmp_path, arguments, status, words):
    result = refused_start("--listen", "127.0.0.1:0", "--data", tmp_path, *arguments)
    assert result.returncode == status and words in result.stderr


def test_a_port_in_use_is_reported(daemon, tmp_path):
    result = refused_start("--listen", daemon.url.removeprefix("http://"), "--data", tmp_path)
    assert result.returncode == 3 and "in use" in result.stderr
