"""Loading a large model, and how animation scales. Times are the worker's own processor time."""
import json
import statistics
import tempfile

import numpy as np

from ..e2e.stage import Gltf, with_files
from ..e2e.support import BUILD, Daemon
from .support import Result, Skipped, peak_mib, worker_ms

ROUNDS = 5


def tube(around, along):
    """Of twice so many triangles, 2 m high."""
    gltf = Gltf()
    v, u = (each.ravel() for each in np.mgrid[0:1:(along + 1) * 1j, 0:1:(around + 1) * 1j])
    normals = np.c_[np.sin(2 * np.pi * u), 0 * u, np.cos(2 * np.pi * u)]
    first = (np.arange(along)[:, None] * (around + 1) + np.arange(around)).reshape(-1, 1)
    corners = first + [0, 1, around + 2, 0, around + 2, around + 1]
    gltf.primitive.update(indices=gltf.add(corners.ravel(), "<u4"), attributes={
        "POSITION": gltf.add(0.3 * normals + np.outer(v, [0, 2, 0])), "NORMAL": gltf.add(normals),
        "TEXCOORD_0": gltf.add(np.c_[u, v])})
    return gltf, v


def character(joints=40, keys=30):
    """5,000 triangles with four joints on each vertex. Every joint swings."""
    gltf, height = tube(50, 50)
    random = np.random.default_rng(1)
    weights = random.uniform(0.1, 1, (len(height), 4))
    gltf.primitive["attributes"].update(
        JOINTS_0=gltf.add((height * (joints - 4)).astype(int)[:, None] + np.arange(4), "<u2"),
        WEIGHTS_0=gltf.add(weights / weights.sum(axis=1, keepdims=True)))
    times = np.linspace(0, 1, keys)
    gltf.json.update(nodes=[{"mesh": 0, "skin": 0}, *[{}] * joints],
                     scenes=[{"nodes": list(range(joints + 1))}],
                     skins=[{"joints": list(range(1, joints + 1))}])
    clock = gltf.add(times)
    swings = (0.05 * np.sin(2 * np.pi * (times + joint / joints)) for joint in range(joints))
    gltf.json["animations"] = [{
        "samplers": [{"input": clock, "output": gltf.add(np.c_[swing, 0 * swing, 0 * swing,
                                                               np.sqrt(1 - swing ** 2)])}
                     for swing in swings],
        "channels": [{"sampler": joint, "target": {"node": joint + 1, "path": "rotation"}}
                     for joint in range(joints)]}]
    return gltf.binary()


def crowd(count, plays=True, **fields):
    objects = [{"model": "a.glb", "position": [index % 5 - 2, 0, -(index // 5)],
                "animation": plays and {"offset": index / count}} for index in range(count)]
    floor = {"shape": "plane", "scale": 30, "cast_shadow": False}
    return {"camera": {"position": [0, 4, 7], "target": [0, 1, -1]}, "objects": [floor, *objects],
            **fields}


def first_frame(model, scene, build=BUILD, name="a.glb"):
    """What a fresh worker spends on a scene, beyond what it has spent on a small model."""
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, "--workers", 1,
                                                         build=build) as daemon:
        small = tube(8, 8)[0].binary()
        warming = with_files(daemon, {**scene, "objects": [{"model": "a.glb"}]}, {"a.glb": small})
        scene = with_files(daemon, scene, {name: model})
        daemon.render(warming, tier="low", width=16)
        before = worker_ms(daemon), peak_mib(daemon)
        daemon.render(scene, tier="low", width=16)
        return worker_ms(daemon) - before[0], peak_mib(daemon) - before[1]


def medians(measure, *cases):
    rounds = [[measure(*case) for case in cases] for _ in range(ROUNDS)]
    return np.median(rounds, axis=0)


def loading(released):
    name = "a million-triangle GLB over the same on 0.1.0"
    if not released:
        yield Skipped(name, "give --released with that commit's build folder")
        return
    gltf = tube(1000, 500)[0]
    gltf.json["nodes"][0]["rotation"] = [0.6, 0, 0, 0.8]
    # It lies behind the camera, so that it is loaded and not drawn.
    scene = {"camera": {"position": [0, 0, 9], "target": [0, 0, 10]}, "sun": {"shadows": False},
             "objects": [{"model": "a.glb"}]}
    now, then = medians(first_frame,
                        *((gltf.binary(), scene, build) for build in (BUILD, released)))
    yield Result(f"the time to load {name}", now[0] / then[0], 1 / 3,
                 f"{now[0]:.0f} ms against {then[0]:.0f} ms")
    yield Result(f"the peak memory to load {name}", now[1] / then[1], 1 / 2,
                 f"{now[1]:.0f} MiB against {then[1]:.0f} MiB, above a warm worker's")


def obj_parts():
    def load_ms(count):
        text = "".join(f"o part{index}\nv {index} 0 0\nv {index} 1 0\nv {index} 0 1\nf -3 -2 -1\n"
                       for index in range(count))
        return first_frame(text, {"objects": [{"model": "a.obj"}]}, name="a.obj")[0]
    small, large = medians(load_ms, (4000,), (40000,))
    return Result("loading ten times an OBJ's parts", large / small, 12,
                  f"{large:.0f} ms against {small:.0f} ms")


def frame_ms(daemon, scene, tier):
    frames = 8
    before = worker_ms(daemon)
    reply = daemon.request("POST", f"/v1/profile?tier={tier}&frames={frames}&warmup=0&step=0.07",
                           json.dumps(scene))
    assert reply.status == 200, reply.body
    return (worker_ms(daemon) - before) / frames


def run(options):
    yield from loading(options.released)
    yield obj_parts()
    for name, few, many in (("joints", (400, 30), (4000, 30)), ("keys", (40, 3000), (40, 30000))):
        small, large = medians(first_frame,
                               *((character(*size), crowd(1)) for size in (few, many)))[:, 0]
        yield Result(f"loading and posing ten times the {name}", large / small, 12,
                     f"{large:.1f} ms against {small:.1f} ms")
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, "--workers", 1) as daemon:
        def compare(tier, *scenes):
            scenes = [with_files(daemon, scene, {"a.glb": character()}) for scene in scenes]
            for scene in scenes:
                daemon.render(scene, tier=tier)
            rounds = [[frame_ms(daemon, scene, tier) for scene in scenes] for _ in range(ROUNDS)]
            first, second = map(statistics.median, zip(*rounds))
            return first / second, f"{first:.1f} ms against {second:.1f} ms a frame"
        ratio, detail = compare("low", *(crowd(count, size=[64, 36]) for count in (200, 20)))
        yield Result("ten times the animated instances", ratio, 12, detail)
        for tier in ("low", "high"):
            ratio, detail = compare(tier, crowd(20), crowd(20, plays=False))
            yield Result(f"20 running characters over the same at rest, on {tier}", ratio, 1.5,
                         detail)
