"""Each limit in docs/scenes.md is refused by name, by a worker with little memory."""
import struct
import zlib

import pytest

from .service import workers
from .stage import QUADRANTS, Gltf, front, with_files
from .support import Daemon


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    # Each of llvmpipe's threads has a stack that counts, and there is one for each core.
    with Daemon(tmp_path_factory.mktemp("capped"), "--workers", 1, "--worker-memory", 512,
                env={"LP_NUM_THREADS": "2"}) as small:
        small.render(front())
        yield small


def refusal(daemon, scene):
    before = workers(daemon)
    reply = daemon.post(scene)
    assert reply.status in (400, 413), reply.body
    assert workers(daemon) == before
    return reply.json["detail"]


SCENES = {
    "16 MiB": lambda: b" " * (16 << 20) + b"{}",
    "2000000 JSON values": lambda: b'{"objects": [' + b"0," * 8000000 + b"0]}",
    "64 deep": lambda: b"[" * 100000,
    "8192": lambda: {"size": [8193, 8193]},
    "50001 items, over the limit of 50000": lambda: front(*[{}] * 50001),
    "other groups, over the limit of 50000": lambda: front(*[{"children": [{}] * 40000}] * 20),
    "limit of 10000": lambda: front({"keyframes": [{"time": time} for time in range(10001)]}),
    "limit of 100000": lambda: {"strokes": [{}] * 100001},
    "limit of 64": lambda: {"slimes": [{}] * 65},
    "limit of 16": lambda: {"water": [{}] * 17},
    "600": lambda: {"time": 601, "slimes": [{}], "objects": [{}]},
    "20000000 triangles": lambda: front(
        *[{"shape": "torus", "segments": 256, "thickness": 0.1 + i / 1e4} for i in range(200)],
        *[{"shape": "terrain", "terrain": {"resolution": 512}}] * 20),
}


@pytest.mark.parametrize("limit", SCENES)
def test_a_scene_past_a_limit_is_refused(capped, limit):
    assert limit in refusal(capped, SCENES[limit]())


def repeated(primitives=1, nodes=1):
    """A small file that draws the same 100,000 triangles many times."""
    gltf = Gltf()
    gltf.primitive["indices"] = gltf.add([0, 1, 2] * 100000, "<u2")
    gltf.json["meshes"][0]["primitives"] *= primitives
    gltf.json.update(nodes=[{"mesh": 0}] * nodes, scenes=[{"nodes": list(range(nodes))}])
    return gltf.binary()


def claiming_vertices(count):
    gltf = Gltf()
    gltf.json["accessors"][gltf.primitive["attributes"]["POSITION"]]["count"] = count
    return gltf.binary()


def chained(length):
    gltf = Gltf()
    gltf.json["nodes"] = [{"children": [index + 1]} for index in range(length)] + [{"mesh": 0}]
    return gltf.binary()


@pytest.mark.parametrize("name, make, limit", [
    ("primitives.glb", lambda: repeated(primitives=2000), "5000000 triangles"),
    ("nodes.glb", lambda: repeated(nodes=2000), "5000000 triangles"),
    ("fans.obj", lambda: "v 0 0 0\n" + ("f" + " 1" * 1002 + "\n") * 5001, "5000000 triangles"),
    ("claim.glb", lambda: claiming_vertices(2e9), "15000000 vertices"),
    ("chain.glb", lambda: chained(50000), "200 deep")])
def test_a_model_past_a_limit_is_refused(capped, name, make, limit):
    assert limit in refusal(capped, with_files(capped, front({"model": name}), {name: make()}))


def test_copies_of_a_model_count_towards_the_scenes_triangles(capped):
    scene = with_files(capped, front(*[{"model": "a.glb"}] * 201), {"a.glb": repeated()})
    assert "20000000 triangles" in refusal(capped, scene)


@pytest.mark.parametrize("width, height", [(16000, 16000), (16385, 1)])
def test_a_small_file_that_claims_a_huge_picture_is_refused(capped, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + QUADRANTS[24:29]
    picture = QUADRANTS[:12] + header + struct.pack(">I", zlib.crc32(header)) + QUADRANTS[33:]
    scene = with_files(capped, front({"material": {"texture": "a.png"}}), {"a.png": picture})
    assert f"{width}x{height}" in refusal(capped, scene)
