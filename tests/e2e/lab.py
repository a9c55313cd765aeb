"""What the tests of sweeps and regressions share: scenes of known cost, and a scripted board."""
import json
import random
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from .support import tidepool

# Each turn depends on the one before, and each pass too, so nothing can be dropped or merged.
LOOP = """void mainImage(out vec4 color, in vec2 pixel) {
    vec2 v = pixel / iResolution.xy + texture(iChannel0, vec2(0.5)).xy;
    for (int i = 0; i < %d; i++)
        v = sin(v.yx * 3.1 + v);
    color = vec4(v, 0.0, 1.0);
}"""


def looping_scene(size, **turns):
    """A scene with a post pass for each keyword, whose cost is in proportion to its value."""
    return {"size": size, "post": [{"name": name, "source": LOOP % count}
                                   for name, count in turns.items()]}


def save(path, scene):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(scene))
    return path


def sweep(server, out, *arguments, expect=0, cwd=None):
    """Runs a sweep, and returns the process with the stored results under `results`."""
    run = tidepool("sweep", "--server", server.url, "--out", out, *arguments, cwd=cwd)
    assert run.returncode == expect, run.stdout + run.stderr
    run.results = json.loads(out.read_text()) if out.exists() else None
    return run


def verdicts(judgement):
    return {change["name"]: change["verdict"] for change in judgement["passes"]}


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, reply):
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(200, {"devices": [{"id": "mali", "default": True}, {"id": "llvmpipe"}]})

    def do_POST(self):
        query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query))
        scene = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.startswith("/v1/profile"):
            self.answer(*self.server.profile(scene, query))
        else:
            self.answer(404, {"code": "not-found", "detail": "it only profiles, as 0.1.0 would"})

    def log_message(self, *_):
        pass


class Board(ThreadingHTTPServer):
    """Stands in for a daemon where a test must know the true times, or needs a GPU or a sensor.

    A scene's "costs" are its passes' milliseconds at 1280x720. `on_profile` is called with the
    number of each profile, and may change the other attributes or return a refusal.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.profiles = []
        self.on_profile = lambda number: None
        self.machine = "board-1"
        self.driver = "r44"
        self.celsius = 41
        self.load = 0.25
        self.slowdown = 1
        self.noise = 0.01
        self.random = random.Random(1)

    def profile(self, scene, query):
        self.profiles.append((scene, query))
        if refusal := self.on_profile(len(self.profiles)):
            return refusal
        pixels = int(query.get("width", 1280)) * int(query.get("height", 720))
        scale = self.slowdown * pixels / (1280 * 720)
        passes = [{"name": name, "cached": False, "draws": 1, "triangles": 2,
                   "samples_ms": [ms * scale * (1 + self.noise * self.random.random())
                                  for _ in range(int(query["frames"]))]}
                  for name, ms in scene.get("costs", {"clear": 1}).items()]
        device = query.get("device", "mali")
        return 200, {
            "tier": query.get("tier", "high"), "machine": self.machine, "clock": "gpu",
            "device": {"id": device, "renderer": device.title(), "version": self.driver,
                       "software": device == "llvmpipe"},
            "budget_ms": 16, "target_bytes": 4 << 20, "dropped": 0, "warnings": [],
            "frame_ms": list(map(sum, zip(*(each["samples_ms"] for each in passes)))),
            "passes": passes,
            "host": {"cores": 4, "load": self.load, "temperatures_c": {"gpu": self.celsius},
                     "clocks_mhz": {"gpu": 800}}}


@pytest.fixture
def board():
    with Board() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
