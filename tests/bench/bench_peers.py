"""Scene to PNG at 720p, beside another renderer's time for the same work."""
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, Daemon
from .support import Result, Skipped, assets_of, process_ms, request_ms, turned

ROUNDS = 3
FRAMES = 15
LAUNCHES = 5


def add_options(parser):
    parser.add_argument("--peer", help="a command that renders the peer's scene, and prints a JSON "
                        "line with backend, cold_ms and warm_ms for each of its back ends")
    parser.add_argument("--peer-scene", type=Path, help="that scene, in tidepool's format")
    parser.add_argument("--character-peer", help="such a command for an animated character")
    parser.add_argument("--character-scene", type=Path, help="that scene, beside only its files")
    parser.add_argument("--model", type=Path, help="a model to render beside f3d")


def warm_requests(daemon, scene, moves):
    """The median of each part of a request, by Server-Timing and the client's own clock."""
    requests = []
    for frame in range(FRAMES + 1):
        total, reply = request_ms(daemon, turned(scene, frame * moves / 4), time=frame / 3)
        parts = {name: float(ms) for name, ms in
                 re.findall(r"([\w-]+)[^,]*?;dur=([\d.]+)", reply.headers["Server-Timing"])
                 if name not in ("frame", "total")}
        requests.append({**parts, "transfer": total - sum(parts.values()), "total": total})
    return {name: statistics.median(parts[name] for parts in requests[1:]) for name in requests[0]}


def launch_ms(command, **options):
    """The first run fills Mesa's disk cache, and does not count."""
    return statistics.median([process_ms(command, **options) for _ in range(LAUNCHES + 1)][1:])


def beside_peer(command, path, targets, folder):
    """Each side's figure is that of its best round, and the peer's that of its best back end.
    The peer draws all of each frame, so one figure serves whether or not its camera moves."""
    lines, warm, cold = [], {"camera": [], "time": []}, []
    for _ in range(ROUNDS):
        output = subprocess.check_output(command, shell=True, text=True)
        lines += map(json.loads, output.splitlines())
        with Daemon(folder) as daemon:
            scene = {**json.loads(path.read_text()), "assets": assets_of(daemon, path.parent, "*")}
            for change in warm.keys() & targets:
                warm[change].append(warm_requests(daemon, scene, change == "camera"))
        if "launch" in targets:
            cold.append(launch_ms([BUILD / "tidepool", "render", path, "-o", folder / "frame.png"]))
    for target, faster in targets.items():
        if target == "launch":
            name, key, parts = "from launch", "cold_ms", {"total": min(cold)}
        else:
            name, key = f"with a new {target}", "warm_ms"
            parts = min(warm[target], key=lambda parts: parts["total"])
        best = min(lines, key=lambda line: line[key])
        yield Result(f"{path.stem} {name}, over the peer", parts["total"] / best[key], 1 / faster,
                     ", ".join(f"{part} {ms:.1f}" for part, ms in parts.items()) +
                     f" ms, against {best[key]} ms on {best['backend']}")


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
    return Result("one model as a process, over f3d's time", ours / theirs, 1 / 3,
                  f"{ours:.0f} ms against {theirs:.0f} ms; medians of {LAUNCHES} runs")


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        for option, command, scene, targets in [
                ("--peer", options.peer, options.peer_scene,
                 {"camera": 3, "time": 5, "launch": 5.7}),
                ("--character-peer", options.character_peer, options.character_scene, {"time": 2})]:
            if command and scene:
                yield from beside_peer(command, scene, targets, Path(folder))
            else:
                yield Skipped("scene to PNG", f"the peer is absent; give {option} and its scene")
        if options.model and shutil.which("f3d") and shutil.which("Xvfb"):
            yield beside_f3d(options.model, Path(folder))
        else:
            yield Skipped("one model", "it needs --model, and the packages f3d and xvfb")
