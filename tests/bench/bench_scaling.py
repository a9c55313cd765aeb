"""Ten times the objects, triangles or pixels cost at most 12 times the time and the memory."""
import math
import statistics
import tempfile

import numpy as np

from ..e2e.service import descendants, status_of
from ..e2e.stage import Gltf
from ..e2e.support import Daemon
from .support import Result, request_ms

LIMIT = 12
REQUESTS = 7


def crowd(_, times):
    count = 1000 * times
    side = math.ceil(math.sqrt(count))
    return {"size": [640, 360], "objects": [
        {"shape": ("box", "rock", "cone")[index % 3], "segments": 8, "seed": index % 30,
         "position": [2 * (index % side), 0, 2 * (index // side)]} for index in range(count)]}


def rolling_ground(daemon, times):
    side = round(math.sqrt(50000 * times))
    x, z = np.mgrid[-1:1:(side + 1) * 1j, -1:1:(side + 1) * 1j]
    points = np.stack([x, np.sin(9 * x) * np.cos(7 * z) / 9, z], axis=-1)
    corners = np.arange((side + 1) ** 2).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1)
    gltf = Gltf()
    gltf.primitive.update(
        attributes={"POSITION": gltf.add(points.reshape(-1, 3))},
        indices=gltf.add((corners + [0, 1, side + 1, 1, side + 2, side + 1]).ravel(), "<u4"))
    return {"size": [640, 360], "objects": [{"model": "ground.glb"}],
            "assets": {"ground.glb": daemon.upload(gltf.binary())}}


def island(_, times):
    return {"size": [round(side * math.sqrt(times)) for side in (1280, 720)], "water": [{}],
            "objects": [{"shape": "terrain", "scale": [20, 4, 20]}]}


def peak_mebibytes(pid):
    """Of a process and all below it."""
    return sum(int(status_of(each)["VmHWM"].split()[0]) for each in [pid, *descendants(pid)]) / 1024


def measure(make_scene, times):
    """In a fresh daemon whose shaders are compiled, so that the first request pays for the rest."""
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        scene = make_scene(daemon, times)
        daemon.render({"size": [8, 8], "objects": [{}], "water": scene.get("water", [])})
        spans = [request_ms(daemon, scene, time=moment, hold="false")[0]
                 for moment in range(REQUESTS)]
        return {"first request, ms": spans[0], "warm request, ms": statistics.median(spans[1:]),
                "peak memory, MiB": peak_mebibytes(daemon.process.pid)}


def run(_):
    for name, make_scene in (("1,000 to 10,000 objects", crowd),
                             ("100,000 to 1,000,000 triangles", rolling_ground),
                             ("0.9 to 9.2 megapixels", island)):
        usual, tenfold = measure(make_scene, 1), measure(make_scene, 10)
        for figure in usual:
            yield Result(f"{name}: {figure}", tenfold[figure] / usual[figure], LIMIT,
                         f"{usual[figure]:.0f} to {tenfold[figure]:.0f}")
