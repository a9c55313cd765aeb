"""What a suite can hold besides plain scenes, and how a large one is sent to the farm."""
import json
import threading
from collections import Counter

import numpy as np
import pytest

from .fleet import Fleet
from .rig import rig
from .suite import GREY, Proxy, Suite, prop, solid
from .support import Daemon, encode

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


@pytest.fixture
def suite(tmp_path, daemon):
    return Suite(tmp_path, daemon.url)


def listed(suite, *words):
    return suite.check("--list", *words).split()


def corner(suite, name):
    return tuple(suite.pixels(f"low/{name}.png")[0, 0, :3])


def test_scenes_suites_and_tiers_take_comments_and_trailing_commas(suite):
    (suite.scenes / "suite.json").unlink()
    suite.put("scenes/suite.jsonc", '{"tiers": "t.jsonc", /* , */ "check": {"tiers": ["a",],},}')
    suite.put("scenes/t.jsonc", '{"version": 1, "tiers": [{"name": "a", "extends": "low"},]}//')
    suite.put("scenes/grey.jsonc", '// Grey\r\n{"size": [8, 8], "description": "// ,}",\r\n}')
    suite.check(code=1)
    assert suite.statuses == {"a/grey": "new"}
    suite.put("scenes/grey.jsonc", '/* One\ntwo */\n{"size": [8 8]}')
    assert "grey.jsonc:3:13:" in suite.check(code=2)


def test_a_scene_extends_others_whose_paths_lead_from_their_own_folders(suite):
    suite.put("scenes/rigs/wall.png", solid(BLUE))
    wall = {"scale": 100, "material": {"texture": "wall.png", "shading": "unlit"}}
    suite.start(**{
        "rigs/plain": {**GREY, "camera": {"position": [0, 0, 60]}, "check": {"skip": True}},
        "rigs/walled": {"extend": "plain.json", "objects": [wall], "check": {"skip": True}},
        "deep/a": {"extend": "../rigs/walled.json", "camera": {"fov": 20}},
        "b": {"extend": "rigs\\walled.json", "objects": None, "background": "#ff0000"}})
    assert set(suite.statuses) == {"low/deep/a", "low/b"}
    assert (corner(suite, "deep/a"), corner(suite, "b")) == (BLUE[:3], RED[:3])


@pytest.mark.parametrize("other, message", [
    ('{"extend": "a.json"}', "in a loop"), ('{\n"size": }', "b.json:2:"), ("[]", "JSON object"),
    ('{"extend": 1}', "path of a scene"), ('{"extend": "c.json"}', "cannot read scenes/c.json")])
def test_a_fault_in_an_extended_scene_is_named(suite, other, message):
    suite.write("a", {"extend": "b.json"})
    suite.put("scenes/b.json", other)
    printed = suite.check("a", code=2)
    assert "a.json: /extend: " in printed and message in printed


def test_variants_multiply_frames_and_a_scenes_name_selects_them_all(suite):
    variants = {"night": {"/background": "#000010"}, "a/b": {"/sky/height": 5}}
    suite.start(a={**GREY, "check": {"variants": variants}}, b=GREY)
    assert listed(suite, "a") == ["low/a", "low/a+night", "low/a+a_b"]
    assert (corner(suite, "a"), corner(suite, "a+night")) == ((128, 128, 128), (0, 0, 16))
    suite.write("a", {**GREY, "check": {"variants": {"bad": {"/objects/3/scale": 2}}}})
    assert "/check/variants/bad/~1objects~13~1scale" in suite.check(code=2)
    assert not suite.results["orphans"]
    suite.write("a", GREY)
    suite.check()
    assert suite.results["orphans"] == ["low/a+a_b.png", "low/a+night.png"]


def test_models_are_checked_from_several_sides_with_no_scene(suite):
    suite.write("suite", {"models": [{"glob": "../art/**/*.obj"}], "check": {"tiers": ["low"]}})
    for path in ("art/a.obj", "art/deep/er/B.OBJ", "art/.hidden/c.obj"):
        suite.put(path, prop())
    suite.start()
    sides = ("", "+back", "+below", "+size")
    assert set(suite.statuses) == {f"low/art/{name}{side}" for name in ("a", "deep/er/B")
                                   for side in sides}
    assert len({suite.pixels(f"low/art/a{side}.png").tobytes() for side in sides}) == len(sides)
    suite.commit()
    suite.put("art/a.obj", prop(2))
    for mode in ("--base", "--changed-since"):
        suite.check(mode, "HEAD", code=1)
        assert suite.rendered == {f"low/art/a{side}" for side in sides}


def test_a_broken_clip_fails_its_own_frames_and_a_lost_one_leaves_orphans(suite):
    suite.write("suite", {"models": [{"glob": "*.gltf"}], "check": {"tiers": ["low"], "width": 64}})
    model = rig()
    suite.put("scenes/post.gltf", model.text())
    suite.start()
    suite.commit()
    assert listed(suite, "post+Hop_1") == [f"low/post+Hop_1@{share}" for share in (0.2, 0.5, 0.8)]
    model.floats(model.gltf["animations"][0]["samplers"][0]["output"])[:] = (0, 0, 0, 1)
    model.gltf["animations"].pop()
    suite.put("scenes/post.gltf", model.text())
    for words in (["--base", "HEAD"], []):
        suite.check(*words, code=1)
        assert {name.partition("@")[0] for name, status in suite.statuses.items()
                if status == "changed"} == {"low/post+Bend"}
    suite.run("approve", "--prune")
    assert not list(suite.golden.rglob("*Swell*")) and list(suite.golden.rglob("*Grow*"))


def test_two_clips_of_one_name_are_both_played(suite):
    suite.write("suite", {"models": [{"glob": "*.gltf"}], "check": {"tiers": ["low"], "width": 64}})
    model = rig()
    suite.put("scenes/a.gltf", model.text())
    model.gltf["animations"][3]["name"] = "Bend"
    suite.put("scenes/b.gltf", model.text())
    suite.start()
    assert np.array_equal(suite.pixels("low/a+Swell@0.5.png"), suite.pixels("low/b+clip-3@0.5.png"))


def test_cameras_multiply_frames_and_a_new_one_renames_none(suite):
    scene = {**GREY, "objects": [{}], "cameras": {"near": {"position": [0, 0, 2]},
                                                  "far": {"position": [0, 0, 9]}}}
    suite.start(a={**scene, "check": {"cameras": ["near"]}})
    suite.start(a={**scene, "check": {"cameras": ["near", "far"], "variants": {"b": {}}}})
    assert suite.statuses == {"low/a+near": "same", "low/a+far": "new", "low/a+b+near": "new",
                              "low/a+b+far": "new"}
    near, far = ((suite.pixels(f"low/a+{name}.png")[..., :3] != 128).any(-1).sum()
                 for name in ("near", "far"))
    assert near > 10 * far > 0


def test_a_model_exported_in_the_wrong_unit_fails(suite):
    suite.write("suite", {"models": [{"glob": "*.obj"}], "check": {"tiers": ["low"]}})
    suite.put("scenes/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    suite.start()
    suite.put("scenes/a.obj", "v 0 0 0\nv 100 0 0\nv 0 100 0\nf 1 2 3\n")
    suite.check(code=1)
    assert suite.statuses["low/a+size"] == "changed"


def test_models_take_the_place_of_the_subject_in_a_scene(suite):
    suite.write("suite", {"models": [{"glob": "props/a.*", "scene": "stages/table.json"}],
                          "check": {"tiers": ["low"]}})
    suite.put("scenes/props/a.obj", prop())
    suite.put("scenes/stages/skin.png", solid(RED))
    subject = {"name": "subject", "shape": "box",
               "material": {"texture": "skin.png", "shading": "unlit"}}
    suite.start(**{"stages/table": {**GREY, "objects": [{"children": [subject]}]}})
    assert set(suite.statuses) == {"low/props/a"}
    assert np.all(suite.pixels("low/props/a.png") == RED, -1).any()
    suite.write("stages/table", GREY)
    assert 'an object named "subject"' in suite.check(code=2)


def test_a_glob_that_matches_no_model_is_refused(suite):
    suite.write("a", GREY)
    suite.write("suite", {"models": [{"glob": "*.glb"}]})
    assert 'the glob "*.glb": no model matches' in suite.check(code=2)


def shoot(suite, code, *words):
    return suite.run("check", "--frames", "shots", *words, code=code)


def test_screenshots_get_verdicts_masks_and_approval(suite):
    suite.start(scene=GREY)
    picture = np.full((32, 32, 3), 90)
    for name in ("low/hud.png", "low/menu.png", "title.JPG"):
        suite.put(f"shots/{name}", encode(picture, "JPEG" if name.endswith("JPG") else "PNG"))
    mask = {"x": 0, "y": 0, "width": 8, "height": 8}
    suite.write("suite", {"check": {"tiers": ["low"]}, "screenshots": [
        {"glob": "*/hud", "check": {"tolerance": {"masks": [mask]}}}]})
    shoot(suite, 1)
    suite.run("approve", "--all")
    shoot(suite, 0, "--strict")
    suite.check("--strict")
    picture[:8, :8] = 200
    for name in ("hud", "menu"):
        suite.put(f"shots/low/{name}.png", encode(picture))
    for index in (1, 2):
        shoot(suite, None, "--shard", f"{index}/2", "--out", f"part{index}")
    suite.run("merge", "part1", "part2", code=1)
    assert suite.statuses == {"low/hud": "tolerated", "low/menu": "changed", "title": "same"}
    suite.run("approve", "menu")
    shoot(suite, 0)


def test_a_screenshot_that_is_gone_or_unreadable_fails(suite):
    for name in ("a", "b"):
        suite.put(f"shots/{name}.png", solid(RED))
    shoot(suite, 1)
    suite.run("approve", "--all")
    (suite.folder / "shots/b.png").unlink()
    shoot(suite, 1)
    assert suite.statuses == {"a": "same", "b": "missing"}
    suite.run("approve", "--prune")
    shoot(suite, 0)
    suite.put("shots/c.tga", b"\0\0\2")
    assert "c.tga" in shoot(suite, 2)


def test_frames_with_one_cause_are_grouped_and_approved_as_one(suite, page):
    suite.start(a=GREY, b=GREY, c=GREY, d=GREY)
    for name in "ab":
        suite.write(name, {**GREY, "background": "#101010"})
    suite.write("c", {**GREY, "sky": True})
    suite.check("--sheet", "--artifact-url", "https://ci.test/my run", code=1)
    first, second = suite.results["causes"]
    assert (first["frames"], second["frames"]) == (2, 1) and "scene /background" in first["text"]
    summary = suite.report("summary.md")
    assert summary.index(first["id"]) < summary.index("| Frame |")
    assert "![heat](https://ci.test/my%20run/images/low/a.heat.png)" in summary

    page.open(suite.out / "report.html")
    page.click("#show-sheet")
    page.until(lambda: page.run("return [...document.querySelectorAll('#sheet img')]"
                                ".map((image) => image.naturalWidth)") == [48] * 4)
    page.click("#causes button")
    assert len(page.all("#sheet li")) == 2
    suite.run(*page.text("#approve-all code").split()[1:])
    suite.check(code=1)
    assert [name for name, status in suite.statuses.items() if status != "same"] == ["low/c"]


def test_a_warm_suite_takes_one_request_a_frame(suite, daemon):
    suite.put("scenes/a.obj", prop(material="a.mtl"))
    suite.put("scenes/a.mtl", "newmtl paint\nmap_Kd a.png\n")
    suite.put("scenes/a.png", solid(RED))
    suite.start(a={**GREY, "objects": [{"model": "a.obj"}], "check": {"times": [0, 1, 2]}})
    with Proxy(daemon, lambda request: None) as proxy:
        suite.run("check", "--server", proxy.url)
    assert len(proxy.requests) == 3


def test_a_scenes_frames_go_to_the_worker_that_drew_it(tmp_path):
    slow = {"size": [64, 64], "water": [{}]}
    own = {"size": [8, 8], "post": [{"source": "void mainImage(out vec4 c, in vec2 p) "
                                               "{ c = vec4(0.25); }"}]}

    def compiles(**headers):
        reply = daemon.post(own, {"Accept": "application/json", **headers}, tier="low")
        return any(entry["cold"] for entry in reply.json["passes"])

    def busy():
        return b'tidepool_workers_busy{device="llvmpipe"} 1' in daemon.request(
            "GET", "/metrics").body

    with Daemon(tmp_path, "--workers", 2, "--device", "llvmpipe") as daemon:
        first_worker = threading.Thread(target=daemon.post, args=(slow,), kwargs={"warmup": 300})
        first_worker.start()
        while first_worker.is_alive() and not busy():
            pass
        assert compiles(**{"Tidepool-Scene": "own"})
        first_worker.join()
        assert not compiles(**{"Tidepool-Scene": "own"})
        assert compiles()


def test_one_check_finds_every_machine_of_a_fleet(tmp_path):
    suite = Suite(tmp_path / "project", None)
    suite.write("a", {**GREY, "check": {"times": list(range(200))}})
    with Fleet(tmp_path, *[["--workers", 1, "--device", "llvmpipe"]] * 5) as fleet:
        suite.run("check", "--server", fleet.url, code=1)
    frames = json.loads(suite.report("results.json"))["frames"]
    assert len(Counter(frame["machine"] for frame in frames)) == 5
