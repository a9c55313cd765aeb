"""What the CLI's tests share: a suite in a folder, and a proxy that can answer for the daemon."""
import http.server
import json
import os
import re
import subprocess
import threading

import numpy as np

from .support import decode, encode, tidepool

GREY = {"size": [48, 32], "background": "#808080"}
POND = {
    "size": [96, 64], "camera": {"position": [0, 6, 8], "target": [0, 0, 0]},
    "objects": [{"shape": "box", "scale": 2, "material": {"color": "#b07040", "shading": "unlit"}}],
    "water": [{"size": [10, 10]}],
}
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull,
       **{f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER")
          for key in ("NAME", "EMAIL")}}


def prop(height=1, material=None):
    """An OBJ of a pyramid that looks different from each side."""
    library = f"mtllib {material}\nusemtl paint\n" if material else ""
    return (f"{library}v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0.4 {height} 0\nvt 0.5 0.5\n"
            "f 1/1 2/1 3/1\nf 1/1 4/1 2/1\nf 2/1 4/1 3/1\nf 3/1 4/1 1/1\n")


def tinted(color, name="tint"):
    """A post pass that fills the frame with a GLSL vec4."""
    return {"name": name, "source": f"void mainImage(out vec4 c, in vec2 p) {{ c = {color}; }}"}


class Suite:
    """Scenes, goldens and results in their default places below `folder`."""

    def __init__(self, folder, server):
        self.folder = folder
        self.server = server
        self.scenes = folder / "scenes"
        self.golden = folder / "golden"
        self.out = folder / "tidepool-results"
        self.scenes.mkdir(parents=True)
        self.write("suite", {"check": {"tiers": ["low"]}})

    def write(self, name, scene):
        path = self.scenes / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(scene))

    def put(self, path, content):
        """Writes text or bytes anywhere below the folder."""
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def git(self, *arguments):
        return subprocess.run(["git", *map(str, arguments)], cwd=self.folder, check=True, text=True,
                              capture_output=True, env={**os.environ, **GIT}).stdout.strip()

    def commit(self):
        """Commits all but the results, in a repository that it starts if need be."""
        if not (self.folder / ".git").exists():
            self.git("init", "--initial-branch=main")
            self.put(".git/info/exclude", "tidepool-results/\n")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Save")
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, code=0, **options):
        done = tidepool(*arguments, cwd=self.folder, **options)
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done.stdout + done.stderr

    def check(self, *arguments, code=0):
        return self.run("check", "--server", self.server, *arguments, code=code)

    def start(self, **scenes):
        """Writes the scenes, and approves their frames."""
        for name, scene in scenes.items():
            self.write(name, scene)
        self.check(code=1)
        self.run("approve", "--all")

    @property
    def results(self):
        return json.loads((self.out / "results.json").read_text())

    @property
    def frames(self):
        return {frame["id"]: frame for frame in self.results["frames"]}

    @property
    def statuses(self):
        return {name: frame["status"] for name, frame in self.frames.items()}

    @property
    def rendered(self):
        return {name for name, frame in self.frames.items() if frame["rendered"]}

    def snapshot(self):
        """Every file among the goldens, in a form that shows a rewrite too."""
        return {str(path.relative_to(self.golden)): (path.read_bytes(), path.stat().st_ino)
                for path in self.golden.rglob("*") if path.is_file()}

    def rename_driver(self):
        """Makes the goldens say that they came from another kind of processor."""
        for path in self.golden.rglob("*.txt"):
            path.write_text(re.sub(r"arithmetic .*", "arithmetic riscv64", path.read_text()))

    def report(self, name):
        return (self.out / name).read_text()

    def pixels(self, name):
        return decode((self.golden / name).read_bytes())


def problem(status, code, **more):
    return status, {"code": code, "detail": f"a made-up {code}", **more}


class Proxy(http.server.ThreadingHTTPServer):
    """Stands before a daemon. `intercept(request)` returns a status, a JSON body and any headers;
    or "drop" to close the connection; or None to let the daemon answer."""

    def __init__(self, daemon, intercept):
        super().__init__(("127.0.0.1", 0), ProxyRequest)
        self.target = daemon
        self.intercept = intercept
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def sent(self, method):
        return [request for request in self.requests if request.command == method]


class ProxyRequest(http.server.BaseHTTPRequestHandler):
    def forward(self):
        reply = self.server.target.request(self.command, self.path, self.body,
                                           {"Accept": "application/json"})
        return reply.status, reply.json if reply.body else {}

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        outcome = self.server.intercept(self) or self.forward()
        if outcome == "drop":
            return
        self.send_response(outcome[0])
        for header in outcome[2:]:
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(json.dumps(outcome[1]).encode())

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


def solid(color, size=(4, 4)):
    """A PNG of one RGBA colour."""
    return encode([[color] * size[0]] * size[1])


def check_a_frame_too_large_to_embed(folder):
    """Gives the folder of the results. The frame is noise, but magenta in the middle."""
    (folder / "frames").mkdir()
    noise = np.random.default_rng(1).integers(0, 256, (2100, 2100, 4), np.uint8)
    noise[1000:1100, 1000:1100] = [255, 0, 255, 255]
    (folder / "frames/noise.png").write_bytes(encode(noise, "TGA"))
    assert tidepool("check", "--frames", "frames", "--out", "out", cwd=folder).returncode == 1
    return folder / "out"
