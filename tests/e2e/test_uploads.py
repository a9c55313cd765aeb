"""Which files the CLI sends, and how it names a file that is not what it should be."""
import hashlib
import json
import struct

import pytest

from .lab import save
from .suite import Proxy, problem
from .support import ROOT, encode, tidepool

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 9\n"
SECRET = b"password = hunter2, which is long enough to pass for three corners\n"
GLTF = {
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "mesh.bin", "byteLength": 36}]}
SCENE = {
    "size": [8, 8], "post": [{"name": "tint", "file": "post.glsl"}],
    "objects": [{"model": "a.obj"}, {"model": "b.gltf"}, {"material": {"texture": "wall.png"}}]}
ASSETS = {
    "a.obj": b"mtllib a.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
    "a.mtl": b"# Made by hand\n  newmtl skin\nmap_Kd skin.png\n",
    "skin.png": encode([[[255, 0, 0]]]),
    "wall.png": encode([[[0, 255, 0]]]),
    "b.gltf": json.dumps(GLTF).encode(),
    "mesh.bin": struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0),
    "post.glsl": b"void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1.0); }",
}
OTHERS = {"scene.json": json.dumps(SCENE).encode(), "tiers.json": b'{"tiers": []}',
          "shaders/library/extra.glsl": b"// Nothing yet.\n"}


@pytest.fixture
def render(daemon, tmp_path):
    """Renders a project with each kind of file. `sent` has the hashes that left the client."""
    for name, contents in {**ASSETS, **OTHERS}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(contents)

    def run(code=2, answer=None):
        with Proxy(daemon, lambda request: answer) as proxy:
            done = tidepool("render", "scene.json", "-o", "out.png", "--tiers", "tiers.json",
                            "--shaders", "shaders", "--server", proxy.url, cwd=tmp_path)
        assert done.returncode == code, done.stderr
        done.sent = {request.path.split("/")[-1] for request in proxy.sent("PUT")}
        return done
    return run


def sha256(contents):
    return hashlib.sha256(contents).hexdigest()


def test_each_kind_of_file_is_sent(render):
    assert render(code=0).sent >= set(map(sha256, ASSETS.values()))


@pytest.mark.parametrize("name", ASSETS)
def test_a_file_of_another_kind_never_leaves_the_machine(render, tmp_path, name):
    (tmp_path / name).write_bytes(SECRET)
    done = render()
    assert f"{name}: not a" in done.stderr and sha256(SECRET) not in done.sent


@pytest.mark.parametrize("name", [*ASSETS, "shaders/library/extra.glsl"])
def test_a_link_does_not_disguise_a_private_file(render, tmp_path, name):
    key = b"\x30\x82\x00" + SECRET
    (tmp_path / "key.der").write_bytes(key)
    (tmp_path / name).unlink()
    (tmp_path / name).symlink_to(tmp_path / "key.der")
    done = render()
    assert f"{name}: not a" in done.stderr and sha256(key) not in done.sent


def test_a_field_that_takes_no_file_sends_none(render, tmp_path):
    save(tmp_path / "scene.json", {"objects": [{"name": "wall.png"}]})
    assert not render(answer=problem(409, "missing-files", missing=[{"path": "wall.png"}])).sent


def test_an_mtl_of_comments_alone_is_sent(render, tmp_path):
    (tmp_path / "a.mtl").write_bytes(b"\xef\xbb\xbf# Material Count: 0\r\n\r\n")
    render(code=0)


@pytest.mark.parametrize("name", [*ASSETS, *OTHERS])
def test_a_git_lfs_pointer_is_named_as_one(render, tmp_path, name):
    (tmp_path / name).write_bytes(POINTER)
    assert f"{name}: this is a Git LFS pointer" in render().stderr


@pytest.mark.parametrize("name", [*ASSETS, "extra.glsl"])
def test_the_daemon_names_a_git_lfs_pointer_to_any_client(daemon, name):
    files = {each: daemon.upload(contents) for each, contents in {**ASSETS, name: POINTER}.items()}
    shaders = {name: files.pop(name)} if name not in ASSETS else {}
    reply = daemon.post({**SCENE, "assets": files, "shaders": shaders})
    assert f"{name}: this is a Git LFS pointer" in reply.json["detail"]


@pytest.mark.parametrize("name", ["a.obj", "a.mtl", "post.glsl", "shaders/library/extra.glsl"])
def test_text_saved_as_utf16_is_named_as_that(render, tmp_path, name):
    (tmp_path / name).write_text((tmp_path / name).read_text(), "utf-16")
    assert f"{name}: the text is UTF-16" in render().stderr


@pytest.mark.parametrize("model", ["umbrella", "u12", "boat", "fish", "net", "rock", "tree", "oar"])
def test_a_lone_backslash_in_a_path_is_named(render, tmp_path, model):
    (tmp_path / "scene.json").write_text('{"objects": [{"model": "models\\%s.glb"}]}' % model)
    message = render().stderr
    assert "write a backslash as \\\\" in message and message.rstrip("\n").isprintable()


def test_a_shader_tree_is_sent_by_bare_names(daemon, tmp_path):
    source = next((ROOT / "shaders").rglob("object.frag")).read_bytes() + b"// Edited.\n"
    save(tmp_path / "scene.json", {"size": [8, 8], "objects": [{}]})
    (tmp_path / "tree/pipeline").mkdir(parents=True)
    (tmp_path / "tree/pipeline/object.frag").write_bytes(source)
    command = ["render", "scene.json", "-o", "out.png", "--json", "--shaders", "tree", "--server",
               daemon.url]
    used = json.loads(tidepool(*command, cwd=tmp_path).stdout)["shaders"]
    assert used["object.frag"] == sha256(source)

    (tmp_path / "tree/object.frag").write_bytes(source)
    done = tidepool(*command, cwd=tmp_path)
    assert done.returncode == 2 and "tree/object.frag and tree/pipeline/object.frag" in done.stderr
