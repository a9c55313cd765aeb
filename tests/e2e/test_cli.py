"""The command line, `render`, `devices`, and the client beneath them."""
import hashlib
import json
import os
import pty
import shutil
import socket
import subprocess

import numpy as np
import pytest
from PIL import Image

from .service import descendants, is_running, wait_until
from .suite import GREY, Proxy, problem, solid, tinted
from .support import BUILD, ROOT, Daemon, decode, encode, tidepool

CLOCK = {**GREY, "post": [tinted("vec4(iTime, 0.0, 0.0, 1.0)")]}
QUAD = ("mtllib quad.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\n"
        "usemtl m\nf 1/1 2/1 3/1 4/1\n")


def textured(path):
    return {**GREY, "objects": [{"material": {"shading": "unlit", "texture": path}}]}


@pytest.fixture
def render(tmp_path, daemon):
    """Renders a scene, given as a dict or as bytes, and returns what the CLI printed."""
    def run(scene, *arguments, code=0, server=daemon.url, out="frame.png"):
        text = scene if isinstance(scene, bytes) else json.dumps(scene).encode()
        (tmp_path / "scene.json").write_bytes(text)
        farm = ["--server", server] if server else []
        done = tidepool("render", "scene.json", "-o", out, *farm, *arguments, cwd=tmp_path)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr
    return run


def centre(path):
    pixels = decode(path.read_bytes())
    return list(pixels[len(pixels) // 2, len(pixels[0]) // 2])


@pytest.mark.parametrize("arguments, message", [
    ([], "Commands:"),
    (["rendr"], 'did you mean "render"'),
    (["render"], "too few arguments"),
    (["render", "a.json", "b.json"], 'unexpected "b.json"'),
    (["render", "a.json"], "-o FILE"),
    (["render", "a.json", "-o", "a.gif"], ".png and .jpg"),
    (["render", "a.json", "--widht", "3"], 'did you mean "--width"'),
    (["render", "a.json", "--time", "soon"], "--time takes a number"),
    (["render", "absent.json", "-o", "a.png"], "cannot read absent.json"),
    (["devices", "--server", "ftp://127.0.0.1:1"], "ftp"),
    (["check", "--shaders", "."], "holds no .vert"),
    (["approve"], "--all"),
    (["approve", "--all"], "no stored run"),
])
def test_bad_usage_is_exit_2_with_the_cause(tmp_path, arguments, message):
    done = tidepool(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr


def test_every_command_has_help():
    names = [path.stem for path in (ROOT / "harness/commands").glob("*.c")]
    assert all(f"  {name} " in tidepool("--help").stdout for name in names)
    for name in names:
        assert tidepool(name, "--help").stdout.startswith(f"Usage: tidepool {name} ")


def test_render_needs_no_daemon_and_prints_the_path_and_timings(render, tmp_path, daemon):
    printed = render(CLOCK, "--time", "0.5", "--width", "24", server=None)
    assert printed.startswith("frame.png\n24x16 at 0.5 s") and "  tint " in printed
    assert np.array_equal(decode((tmp_path / "frame.png").read_bytes()),
                          daemon.render(CLOCK, time=0.5, width=24))


def test_render_writes_jpeg_targets_and_the_record(render, tmp_path, daemon):
    render(GREY, out="frame.JPG")
    assert Image.open(tmp_path / "frame.JPG").format == "JPEG"
    scene = {**GREY, "objects": [{}], "water": [{}]}
    record = json.loads(render(scene, "--json", "--output", "depth", "--tier", "mid"))
    assert (record["path"], record["tier"]) == ("frame.png", "mid") and "image" not in record
    assert np.array_equal(decode((tmp_path / "frame.png").read_bytes()),
                          daemon.render(scene, output="depth", tier="mid"))


def test_a_time_range_becomes_numbered_frames(render, tmp_path):
    render(CLOCK, "--time", "0.2", "--until", "0.8", "--fps", "5", out="frames/f-###.png")
    frames = sorted((tmp_path / "frames").iterdir())
    assert [path.name for path in frames] == ["f-000.png", "f-001.png", "f-002.png"]
    assert [centre(path)[0] for path in frames] == [51, 102, 153]


def test_an_animation_keeps_each_frames_pixels_and_alpha(render, tmp_path, daemon):
    scene = {**GREY, "background": "#00000000", "post": [tinted("vec4(iTime, 0, 0, 1.0 - iTime)")]}
    render(scene, "--time", "0", "--until", "0.3", "--fps", "10")
    with Image.open(tmp_path / "frame.png") as animation:
        assert animation.n_frames == 3 and animation.info["duration"] == pytest.approx(100)
        for index in range(3):
            animation.seek(index)
            assert np.array_equal(animation.convert("RGBA"), daemon.render(scene, time=index / 10))


def test_a_failed_animation_leaves_the_old_file(render, tmp_path):
    old = solid([1, 2, 3, 4])
    (tmp_path / "frame.png").write_bytes(old)
    assert "sise" in render({"sise": 1}, "--until", "1", code=2)
    assert sorted(os.listdir(tmp_path)) == ["frame.png", "scene.json"]
    assert (tmp_path / "frame.png").read_bytes() == old


def test_progress_shows_on_a_terminal_only(render, tmp_path, daemon):
    assert "\r" not in render(GREY, "--time", "0", "--until", "0.1")
    screen, terminal = pty.openpty()
    tidepool("render", "scene.json", "-o", "a.png", "--time", "0", "--until", "0.1", "--server",
             daemon.url, cwd=tmp_path, capture_output=False, stderr=terminal)
    assert b" 2/3" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("scene, place", [
    (b'{\n  "time": ,\n}', "scene.json:2:11: "),
    (b'{"objects": [{"shap": "box"}]}', "scene.json: /objects/0/shap: "),
    (b'{"objects": [{"model": "gone.glb"}]}', "scene.json: /objects/0/model: cannot read gone.glb"),
    (b"[]", "scene.json: a scene must be a JSON object"),
])
def test_an_error_names_the_file_and_the_place(render, scene, place):
    assert place in render(scene, code=2)


def test_a_shader_s_error_gives_its_line_once(render, tmp_path):
    (tmp_path / "a.gdshader").write_text("shader_type spatial;\nvoid fragment() { ALBEDO = x; }")
    message = render({"objects": [{"material": {"shader": "a.gdshader"}}]}, code=2)
    assert "/objects/0/material/shader: a.gdshader:2: unknown name" in message


def test_saved_hashes_never_outrank_the_files_on_disk(render, tmp_path, daemon):
    scene = {**textured("t.png"), "assets": {"t.png": daemon.upload(solid([255, 0, 0, 255]))}}
    assert "cannot read t.png" in render(scene, code=2)
    (tmp_path / "t.png").write_bytes(solid([0, 255, 0, 255]))
    render(scene)
    assert centre(tmp_path / "frame.png") == [0, 255, 0, 255]


@pytest.mark.parametrize("start", ["", "{}/"], ids=["relative", "absolute"])
def test_a_models_side_files_are_found_and_sent(render, tmp_path, start):
    folder = tmp_path / "my modèles"
    (folder / "maps").mkdir(parents=True)
    (folder / "quad.obj").write_text(QUAD)
    (folder / "quad.mtl").write_text("newmtl m\nKd 1 1 1\nmap_Kd maps\\blue.png\n")
    (folder / "maps/blue.png").write_bytes(solid([0, 0, 255, 255]))
    model = start.format(tmp_path) + "my modèles\\quad.obj"
    render({**GREY, "objects": [{"model": model, "material": {"shading": "unlit"}}]})
    assert centre(tmp_path / "frame.png") == [0, 0, 255, 255]


def test_a_large_file_is_uploaded_once(render, tmp_path, daemon):
    noise = np.random.default_rng(5).integers(0, 256, (200, 200, 3))
    (tmp_path / "t.png").write_bytes(encode(noise))
    with Proxy(daemon, lambda request: None) as proxy:
        render(textured("t.png"), "--device", "llvmpipe", server=proxy.url)
        render(textured("t.png"), server=proxy.url)
    assert [request.path.split("?")[1] for request in proxy.sent("PUT")] == ["device=llvmpipe"]
    assert len({request.headers["Tidepool-Affinity"] for request in proxy.requests}) == 2


@pytest.mark.parametrize("scene, wanted", [
    ({"objects": [{"model": "m.obj"}]}, "notes.txt"),
    ({"objects": [{"model": "m.obj"}]}, "{folder}/photo.png"),
    ({"objects": [{"model": "m.obj"}]}, "a/../../../photo.png"),
    (GREY, "photo.png"),
])
def test_a_server_gets_no_file_that_is_of_no_use(render, tmp_path, daemon, scene, wanted):
    (tmp_path / "notes.txt").write_text("private")
    (tmp_path / "photo.png").write_text("private")
    asking = problem(409, "missing-files", missing=[{"path": wanted.format(folder=tmp_path)}])
    with Proxy(daemon, lambda request: asking) as proxy:
        assert "neither named in the scene" in render(scene, server=proxy.url, code=2)
    assert len(proxy.requests) == 1


def test_a_server_that_never_keeps_a_file_is_a_farm_failure(render, tmp_path, daemon):
    (tmp_path / "t.png").write_bytes(solid([1, 2, 3, 4]))
    with Proxy(daemon, lambda request: (201, {}) if request.command == "PUT" else None) as proxy:
        assert "keeps asking" in render(textured("t.png"), server=proxy.url, code=3)


@pytest.mark.parametrize("setback, moves", [
    (problem(429, "busy"), False),
    (problem(502, "worker-crashed"), False),
    ((503, "from a proxy"), True),
    ((503, {"code": 503, "message": "no upstream"}), True),
    ((429, {"code": "RATE_LIMITED"}), False),
    ((408, ""), True),
    ("drop", True),
])
def test_a_passing_setback_is_retried(render, daemon, setback, moves):
    setbacks = [setback]
    with Proxy(daemon, lambda request: setbacks.pop() if setbacks else None) as proxy:
        render(GREY, server=proxy.url)
    first, second = (request.headers["Tidepool-Affinity"] for request in proxy.requests)
    assert (first != second) == moves


@pytest.mark.parametrize("refusal, attempts", [
    (problem(504, "deadline"), 1),
    (problem(502, "worker-crashed"), 2),
    ((404, "another program"), 1),
    ((200, {"image": "?"}), 1),
])
def test_a_lasting_failure_is_exit_3_after_few_attempts(render, daemon, refusal, attempts):
    with Proxy(daemon, lambda request: refusal) as proxy:
        render(GREY, server=proxy.url, code=3)
    assert len(proxy.requests) == attempts


@pytest.mark.parametrize("refusal, message", [
    ((403, {"code": "DENIED", "message": "not your farm"}), "403: not your farm"),
    ((403, {"error": {"code": 403, "message": "no quota"}}), "403: no quota"),
    ((308, "", ("Location", "/farm/v1/render")), "redirects to {url}/farm/v1/render"),
    ((503, {"error": "down for the night"}, ("Retry-After", "3600")), "503: down for the night")])
def test_a_gateway_s_own_refusal_is_shown_and_not_repeated(render, daemon, refusal, message):
    with Proxy(daemon, lambda request: refusal) as proxy:
        assert message.format(url=proxy.url) in render(GREY, server=proxy.url, code=3)
    assert len(proxy.requests) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "LocalHost"])
def test_loopback_is_never_reached_through_the_environment_s_proxy(daemon, host):
    with Proxy(daemon, lambda request: (502, "")) as proxy:
        listed = tidepool("devices", "--server", daemon.url.replace("127.0.0.1", host),
                          env={"http_proxy": proxy.url})
    assert listed.returncode == 0 and not proxy.requests


def test_the_columns_of_devices_make_room_for_a_long_id(daemon):
    devices = [{"id": name, "software": True} for name in ("a", "gpu-8086-56a0-of-the-lab.2")]
    with Proxy(daemon, lambda request: (200, {"devices": devices})) as proxy:
        heading, *rows, _ = tidepool("devices", "--server", proxy.url).stdout.splitlines()
    assert [row.index("software") for row in rows] == [heading.index("kind")] * 2


def test_an_animation_that_browsers_would_slow_down_is_refused(render):
    assert "90 frames a second" in render(CLOCK, "--until", "0.02", "--fps", "100", code=2)


def test_a_server_that_is_absent_or_silent_is_exit_3(render):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert f"no answer from http://{address}" in render(GREY, server=address, code=3)
        silent.listen()
        assert "timed out" in render(GREY, "--request-timeout", "0.2", server=address, code=3)


def test_an_unknown_device_is_exit_3_and_lists_the_real_ones(render, daemon):
    for server in (daemon.url, None):
        assert "llvmpipe" in render(GREY, "--device", "voodoo2", server=server, code=3)


def test_the_token_comes_from_a_file(render, tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfa-token-of-a-fair-length\r\n")
    with Daemon(tmp_path, "--token-file", tmp_path / "token") as guarded:
        assert "--token-file" in render(GREY, server=guarded.url, code=3)
        render(GREY, "--token-file", "token", server=guarded.url)


def test_a_studios_tiers_travel_with_the_request(render, tmp_path):
    (tmp_path / "tiers.json").write_text('{"tiers": [{"name": "handheld", "extends": "low"}]}')
    assert "tier handheld" in render(GREY, "--tiers", "tiers.json", "--tier", "handheld")
    (tmp_path / "tiers.json").write_text('{"tiers": [{"name": "a", "extends": "lo"}]}')
    assert "tiers.json: /tiers/0/extends" in render(GREY, "--tiers", "tiers.json", code=2)


def test_a_shader_tree_travels_with_the_request(render, tmp_path):
    shutil.copytree(ROOT / "shaders", tmp_path / "shaders")
    for path in (tmp_path / "shaders").rglob("*.frag"):
        path.write_text(path.read_text() + "\n// edited\n")
    scene = {**GREY, "objects": [{}]}
    used = json.loads(render(scene, "--shaders", "shaders", "--json"))["shaders"]
    assert any(name.endswith(".frag") for name in used)
    for name, digest in used.items():
        assert digest == hashlib.sha256(next(tmp_path.rglob(name)).read_bytes()).hexdigest()


def test_devices_lists_what_the_daemon_offers(daemon):
    listed = json.loads(tidepool("devices", "--json", "--server", daemon.url).stdout)["devices"]
    table = tidepool("devices", "--server", daemon.url).stdout
    assert listed and all(device["renderer"] in table for device in listed)


def test_the_private_daemon_ends_with_a_killed_cli(tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(GREY))
    command = [BUILD / "tidepool", "render", "scene.json", "-o", "#.png", "--until", "999"]
    with subprocess.Popen(command, cwd=tmp_path) as cli:
        wait_until((tmp_path / "0.png").exists)
        started = descendants(cli.pid)
        cli.kill()
    assert len(started) >= 2
    wait_until(lambda: not any(map(is_running, started)))
