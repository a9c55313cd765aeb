"""`check --base`, `--changed-since` and `review`: reading another revision, and what they skip."""
import hashlib
import json
import random
import re
import shutil
import urllib.parse

import pytest

from .suite import GREY, POND, Proxy, Suite, prop, solid, tinted
from .support import ROOT

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


@pytest.fixture
def suite(tmp_path, daemon):
    return Suite(tmp_path / "project", daemon.url)


def showing(model):
    return {**GREY, "objects": [{"model": model}]}


def add_textured_prop(suite, name, texture=None):
    texture = texture or name
    suite.put(f"scenes/art/{name}.obj", prop(material=f"{name}.mtl"))
    suite.put(f"scenes/art/{name}.mtl", f"newmtl paint\nmap_Kd {texture}.png\n")
    suite.put(f"scenes/art/{texture}.png", solid(RED))
    suite.write(name, showing(f"art/{name}.obj"))


def use_shaders(suite):
    shutil.copytree(ROOT / "shaders", suite.folder / "shaders")
    suite.write("suite", {"shaders": "../shaders", "check": {"tiers": ["low"]}})


def edit_water(suite, statement):
    path = suite.folder / "shaders/water/water.frag"
    path.write_text(path.read_text().rstrip().removesuffix("}") + statement + "\n}\n")


def drawn(proxy):
    """The requests for a picture."""
    return [request for request in proxy.sent("POST")
            if "dry" not in urllib.parse.parse_qs(urllib.parse.urlsplit(request.path).query)]


def test_a_base_needs_no_goldens_and_only_reached_frames_are_rendered(suite, daemon):
    suite.write("a", GREY)
    suite.write("b", {**GREY, "post": [tinted("vec4(1.0)")]})
    suite.write("dropped", GREY)
    suite.commit()
    suite.put("scenes/a.json", "// Only the text differs.\n" + json.dumps(GREY, indent=1))
    suite.write("b", {**GREY, "post": [tinted("vec4(0.5)")]})
    suite.write("added", GREY)
    (suite.scenes / "dropped.json").unlink()
    index = (suite.folder / ".git/index").read_bytes()
    with Proxy(daemon, lambda request: None) as proxy:
        printed = suite.run("check", "--server", proxy.url, "--base", "HEAD", "--retries", 0,
                            code=1)
    assert suite.statuses == {"low/a": "same", "low/b": "changed", "low/added": "new",
                              "low/dropped": "missing"}
    assert not suite.frames["low/a"]["rendered"] and len(proxy.requests) == 3
    assert "first diverges in pass tint; changed since the base: scene /post/0" in printed
    assert (suite.folder / ".git/index").read_bytes() == index and not suite.golden.exists()
    assert "no goldens to approve" in suite.run("approve", "--all", code=2)


@pytest.mark.parametrize("kind", ["revision", "folder"])
def test_a_side_file_reaches_only_the_frames_that_use_it(suite, kind):
    add_textured_prop(suite, "crate")
    add_textured_prop(suite, "barrel")
    suite.put("scenes/other/barrel.png", solid(RED))
    base = suite.commit() if kind == "revision" else shutil.copytree(
        suite.folder, suite.folder.with_name("base"))
    suite.put("scenes/art/crate.png", solid(BLUE))
    suite.put("scenes/other/barrel.png", solid(BLUE))
    assert "asset art/crate.png" in suite.check("--base", base, code=1)
    assert suite.rendered == {"low/crate"}


def test_a_shader_reaches_only_the_frames_that_use_it(suite, daemon):
    use_shaders(suite)
    suite.write("pond", POND)
    suite.write("dry", GREY)
    suite.commit()
    edit_water(suite, "frag_color.r = 0.0;")
    with Proxy(daemon, lambda request: None) as proxy:
        suite.run("check", "--server", proxy.url, "--base", "HEAD", code=1)
    assert suite.rendered == {"low/pond"} and suite.frames["low/pond"]["blame"]["pass"] == "water"
    assert all(b'"water"' in request.body for request in drawn(proxy))


def test_a_broken_scene_fails_on_the_branch_and_is_new_once_mended(suite):
    suite.write("mended", {"sise": 1})
    suite.write("typo", {"sise": 1})
    suite.write("lost", showing("lost.obj"))
    suite.commit()
    suite.write("mended", GREY)
    assert "the base cannot be rendered" in suite.check("--base", "HEAD", code=2)
    assert suite.statuses == {"low/mended": "new", "low/typo": "error", "low/lost": "error"}


def test_the_base_is_read_through_links_submodules_and_a_subfolder(tmp_path, daemon):
    art = Suite(tmp_path / "art", None)
    art.put("Crate.obj", prop())
    art.commit()
    top = Suite(tmp_path / "top", None)
    top.commit()
    top.git("-c", "protocol.file.allow=always", "submodule", "add", art.folder, "shared")
    game = Suite(top.folder / "game", daemon.url)
    (game.scenes / "art").symlink_to("../../shared")
    game.write("crate", showing("art/crate.obj"))
    top.commit()
    game.check("--base", "HEAD")
    top.put("shared/Crate.obj", prop(2))
    assert "asset art/crate.obj" in game.check("--base", "HEAD", code=1)


def test_a_file_that_git_ignores_is_shared_with_the_base_and_never_trusted_to_be_as_approved(suite):
    suite.put(".gitignore", "*.obj\n")
    suite.put("scenes/made.obj", prop())
    suite.start(made=showing("made.obj"))
    suite.commit()
    suite.put("scenes/made.obj", prop(2))
    suite.check("--base", "HEAD")
    suite.check("--changed-since", "HEAD", code=1)


def test_the_base_is_read_through_git_lfs(suite):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not installed")
    suite.commit()
    suite.git("lfs", "install", "--local")
    suite.git("lfs", "track", "*.obj")
    for name in ("a", "b"):
        suite.put(f"scenes/{name}.obj", prop() + f"# {name}\n")
        suite.write(name, showing(f"{name}.obj"))
    base = suite.commit()
    assert suite.git("show", "HEAD:scenes/a.obj").startswith("version https://git-lfs")
    oid = hashlib.sha256((suite.scenes / "a.obj").read_bytes()).hexdigest()
    suite.put("scenes/a.obj", prop(2))
    suite.check("--base", "HEAD", code=1)
    assert suite.rendered == {"low/a"} and suite.statuses["low/a"] == "changed"
    next((suite.folder / ".git/lfs").rglob(oid)).unlink()
    assert f"git lfs fetch origin {base}" in suite.check("--base", "HEAD", code=2)


def test_a_shallow_clone_is_told_what_to_fetch_and_that_works(suite, tmp_path):
    suite.write("a", GREY)
    suite.commit()
    suite.git("switch", "--create", "dusk")
    suite.write("a", {**GREY, "background": "#202020"})
    suite.commit()
    suite.git("clone", "--depth=1", suite.folder.as_uri(), tmp_path / "clone")
    suite.folder = tmp_path / "clone"
    assert "git fetch --unshallow" in suite.check("--base", "HEAD~1", code=2)
    advice = re.search("`git (.*)`", suite.check("--base", "origin/main", code=2))[1]
    suite.git(*advice.split())
    suite.check("--base", "FETCH_HEAD", code=1)


@pytest.mark.parametrize("words, message", [
    (["--base", "nowhere"], "neither a revision"),
    (["--base", "main"], "both a revision and a folder"),
    (["--base", "HEAD", "--changed-since", "HEAD"], "only one of")])
def test_a_base_that_is_not_one_thing_is_refused(suite, words, message):
    suite.write("a", GREY)
    suite.commit()
    (suite.folder / "main").mkdir()
    assert message in suite.check(*words, code=2)


def test_ab_reads_side_a_from_the_base(suite, daemon):
    suite.put("scenes/a.obj", prop())
    suite.write("a", showing("a.obj"))
    suite.commit()
    suite.put("scenes/a.obj", prop(2))
    with Proxy(daemon, lambda request: None) as proxy:
        suite.run("ab", "scenes/a.json", "--base", "HEAD", "--server", proxy.url, "--tier", "low",
                  "--max-seconds", 0.01, "--min-ms", 1000)
    assert {request.body.decode() for request in proxy.sent("PUT")} == {prop(), prop(2)}


def replace(path, old, new):
    path.write_text(re.sub(old, new, path.read_text()))


def settings(suite, **check):
    path = suite.scenes / "suite.json"
    old = json.loads(path.read_text())
    suite.write("suite", {**old, "check": {**old["check"], **check}})


EDITS = {
    "texture": lambda s: s.put("scenes/art/shared.png", solid(BLUE)),
    "lost texture": lambda s: (s.scenes / "art/crate.png").unlink(),
    "MTL": lambda s: s.put("scenes/art/barrel.mtl", "newmtl paint\nKd 0 1 0\n"),
    "model": lambda s: s.put("scenes/art/crate.obj", prop(3, "crate.mtl")),
    "include": lambda s: s.put("scenes/fx/.deep/level.gdshaderinc", "const float LEVEL = 0.2;\n"),
    "rig": lambda s: s.put("rigs/dusk.json", json.dumps({**GREY, "background": "#102030"})),
    "variant": lambda s: replace(s.scenes / "lit.json", "#000000", "#00ff00"),
    "shader": lambda s: edit_water(s, "frag_color.g = 0.0;"),
    "library material": lambda s: replace(s.folder / "shaders/library/outline.gdshader",
                                          "ALBEDO = color", "ALBEDO = 1.0 - color"),
    "effect": lambda s: replace(s.folder / "shaders/library/vignette.effect", "vignette-fade",
                                "pixelate-dither"),
    "effect's pass": lambda s: replace(s.folder / "shaders/library/vignette-fade.glsl", r"}\s*$",
                                       "discard; }"),
    "tier": lambda s: replace(s.folder / "tiers.json", '"low"', '"high"'),
    "width": lambda s: settings(s, width=40),
    "tolerance": lambda s: settings(s, tolerance={"same_driver": {"rounding": 0, "local": 0}}),
    "golden": lambda s: s.put("golden/hand/barrel.png", solid(RED)),
    "lost golden": lambda s: (s.golden / "hand/lit.png").unlink(),
    "override": lambda s: s.put("golden/@llvmpipe/hand/glow.png", solid(RED)),
    "damaged text": lambda s: s.put("golden/hand/pond.txt", "tidepool-golden 1\nnonsense\n"),
    "unrelated": lambda s: s.put("scenes/art/unused.png", solid(BLUE)),
}


@pytest.fixture(scope="module")
def studio_project(tmp_path_factory, daemon):
    """Approved and committed, with an input of each kind, and one frame that is only tolerated."""
    suite = Suite(tmp_path_factory.mktemp("studio") / "project", daemon.url)
    shutil.copytree(ROOT / "shaders", suite.folder / "shaders")
    suite.put("tiers.json", '{"version": 1, "tiers": [{"name": "hand", "extends": "low"}]}')
    suite.write("suite", {"shaders": "../shaders", "tiers": "../tiers.json",
                          "check": {"tiers": ["hand"]}})
    add_textured_prop(suite, "crate")
    add_textured_prop(suite, "barrel", "shared")
    add_textured_prop(suite, "keg", "shared")
    suite.put("rigs/dusk.json", json.dumps(GREY))
    suite.put("scenes/fx/glow.gdshader", 'shader_type spatial;\n#include "a.gdshaderinc"\n'
              "void fragment() { ALBEDO = vec3(LEVEL); }\n")
    suite.put("scenes/fx/a.gdshaderinc", '#include ".deep/level.gdshaderinc"\n')
    suite.put("scenes/fx/.deep/level.gdshaderinc", "const float LEVEL = 0.9;\n")
    suite.start(pond=POND, faint=GREY, framed={**GREY, "post": [{"effect": "vignette"}]},
                hull={**GREY, "objects": [{"material": {"shader": "tidepool:outline"}}]},
                glow={**GREY, "objects": [{"material": {"shader": "fx/glow.gdshader"}}]},
                lit={"extend": "../rigs/dusk.json",
                     "check": {"variants": {"night": {"/background": "#000000"}}}})
    suite.write("faint", {**GREY, "background": "#818080"})
    suite.commit()
    return suite.folder


@pytest.fixture
def approved(studio_project, suite):
    shutil.rmtree(suite.folder)
    shutil.copytree(studio_project, suite.folder)
    return suite


def outcomes(suite, *words):
    suite.check("--retries", 0, *words, code=None)
    return {name: frame["status"] if not frame["pass"] else "passes"
            for name, frame in suite.frames.items()}


@pytest.mark.parametrize("names", [
    *([name] for name in EDITS),
    *(random.Random(seed).sample(sorted(EDITS), 3) for seed in range(4))], ids="+".join)
def test_changed_since_concludes_what_the_full_run_does(approved, names):
    for name in names:
        EDITS[name](approved)
    full = outcomes(approved)
    assert outcomes(approved, "--changed-since", "HEAD") == full
    assert (set(full.values()) == {"passes"}) == (names == ["unrelated"])
    if len(names) == 1 and names[0] not in ("tier", "width", "tolerance"):
        assert approved.rendered == {name for name in full if full[name] != "passes"} or (
            names == ["rig"])


@pytest.mark.parametrize("line", ["tidepool", "arithmetic"])
def test_goldens_of_another_version_or_driver_are_never_skipped(approved, line):
    replace(approved.golden / "hand/keg.txt", rf"(?m)^{line} .*", f"{line} another")
    approved.commit()
    assert "--refresh-all" in approved.check("--changed-since", "HEAD")
    assert approved.rendered == {"hand/keg"}
    approved.run("approve", "--refresh-all")
    approved.commit()
    approved.check("--changed-since", "HEAD")
    assert not approved.rendered


def test_a_change_that_moves_no_pixel_asks_for_no_commit(suite):
    use_shaders(suite)
    suite.start(pond=POND)
    before = suite.snapshot()
    edit_water(suite, "// A note.")
    assert "refresh" not in suite.check()
    suite.run("approve", "--all", "--refresh")
    assert suite.snapshot() == before


def test_review_shows_what_the_branch_approved_and_not_what_main_did_since(suite, page):
    suite.start(a=GREY, b=GREY, gone=GREY, mains=GREY)
    suite.commit()
    suite.git("branch", "dusk")
    suite.start(mains={**GREY, "background": "#ffffff"})
    suite.commit()
    suite.git("switch", "dusk")
    (suite.scenes / "gone.json").unlink()
    suite.start(a={**GREY, "background": "#202020"}, added=GREY)
    suite.run("approve", "--prune")
    suite.commit()
    suite.run("review", "--base", "main")
    assert suite.statuses == {"low/a": "changed", "low/added": "new", "low/gone": "missing"}
    assert "scene /background" in suite.report("summary.md")
    page.open(suite.out / "report.html")
    assert [label.text for label in page.all(".label")] == ["Before", "After", "Heat map"]
    suite.run("review", "--base", "HEAD")
    page.open(suite.out / "report.html")
    assert "nothing to show" in page.text("nav")
