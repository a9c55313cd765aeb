"""Scene to PNG at 720p, beside another renderer's time for the same work."""
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from ..e2e.support import BUILD, Daemon
from .support import Result, Skipped, process_ms

ROUNDS = 3
FRAMES = 15
LAUNCHES = 5


def add_options(parser):
    parser.add_argument("--peer", help="a command that renders the peer's scene, and prints a JSON "
                        "line with backend, cold_ms and warm_ms for each of its back ends")
    parser.add_argument("--peer-scene", type=Path, help="that scene, in tidepool's format")
    parser.add_argument("--model", type=Path, help="a model to render beside f3d")


def warm_requests(daemon, scene):
    """The median of each part of a request, by Server-Timing and the client's own clock."""
    requests = []
    for frame in range(FRAMES + 1):
        start = time.perf_counter()
        reply = daemon.post(scene, time=frame)
        total = 1000 * (time.perf_counter() - start)
        assert reply.status == 200, reply.body
        parts = {name: float(ms) for name, ms in
                 re.findall(r"([\w-]+)[^,]*?;dur=([\d.]+)", reply.headers["Server-Timing"])
                 if name not in ("frame", "total")}
        requests.append({**parts, "transfer": total - sum(parts.values()), "total": total})
    return {name: statistics.median(parts[name] for parts in requests[1:]) for name in requests[0]}


def launch_ms(command, **options):
    """The first run fills Mesa's disk cache, and does not count."""
    return statistics.median([process_ms(command, **options) for _ in range(LAUNCHES + 1)][1:])


def beside_peer(options, folder):
    """Each side's figure is that of its best round, and the peer's that of its best back end."""
    lines, warm, cold = [], [], []
    for _ in range(ROUNDS):
        output = subprocess.check_output(options.peer, shell=True, text=True)
        lines += map(json.loads, output.splitlines())
        with Daemon(folder) as daemon:
            warm.append(warm_requests(daemon, options.peer_scene.read_bytes()))
        cold.append(launch_ms([BUILD / "tidepool", "render", options.peer_scene,
                               "-o", folder / "frame.png"]))
    parts = min(warm, key=lambda parts: parts["total"])
    breakdown = "; " + ", ".join(f"{name} {ms:.1f}" for name, ms in parts.items())
    for name, key, ours, limit, more in [
            ("a warm request", "warm_ms", parts["total"], 1 / 3, breakdown),
            ("`tidepool render` with no daemon", "cold_ms", min(cold), 1 / 5, "")]:
        best = min(lines, key=lambda line: line[key])
        yield Result(f"{name} over the peer's", ours / best[key], limit,
                     f"{ours:.1f} ms against {best[key]} ms on {best['backend']}{more}")


def beside_f3d(model, folder):
    """The X server is started first, so that f3d's time leaves it out."""
    shutil.copytree(model.parent, folder / "model")
    (folder / "model/scene.json").write_text(json.dumps({"objects": [{"model": model.name}]}))
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}
            theirs = launch_ms(["f3d", model, "--resolution=1280,720",
                                f"--output={folder}/f3d.png"], env=environment)
        finally:
            server.terminate()
    ours = launch_ms([BUILD / "tidepool", "render", folder / "model/scene.json",
                      "-o", folder / "model.png"])
    return Result("one model as a process, over f3d's time", ours / theirs, 1 / 2,
                  f"{ours:.0f} ms against {theirs:.0f} ms; medians of {LAUNCHES} runs")


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        if options.peer and options.peer_scene:
            yield from beside_peer(options, Path(folder))
        else:
            yield Skipped("scene to PNG", "the peer is absent; give --peer and --peer-scene")
        if options.model and shutil.which("f3d") and shutil.which("Xvfb"):
            yield beside_f3d(options.model, Path(folder))
        else:
            yield Skipped("one model", "it needs --model, and the packages f3d and xvfb")
