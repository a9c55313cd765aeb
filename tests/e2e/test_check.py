"""`tidepool check`: what it renders, what it concludes, and whom it blames."""
import base64
import json
import os
import platform
import re
import shutil
from pathlib import Path

import pytest

from .suite import GREY, POND, Proxy, Suite, problem, solid, tinted
from .support import ROOT, decode, encode, tidepool

LIGHTER = {**GREY, "background": "#949494"}


@pytest.fixture
def suite(tmp_path, daemon):
    return Suite(tmp_path, daemon.url)


def recoloured(color, **water):
    return {**POND, "water": [{**POND["water"][0], **water}],
            "objects": [{**POND["objects"][0], "material": {"color": color, "shading": "unlit"}}]}


def test_a_new_suite_fails_then_passes_once_approved(tmp_path):
    suite = Suite(tmp_path / "first", None)
    shutil.rmtree(suite.scenes)
    suite.run("init")
    suite.write("suite", {"check": {"width": 64, "tiers": ["low"]}})
    assert "tidepool approve --all" in suite.run("check", code=1)
    suite.run("approve", "--all")
    suite.run("check")
    assert suite.statuses == {"low/pool@0": "same", "low/pool@2": "same"}
    assert {"report.html", "junit.xml", "summary.md"} < {path.name for path in suite.out.iterdir()}


def test_init_keeps_what_is_there(suite):
    suite.write("pool", GREY)
    assert "kept    scenes/pool.json" in suite.run("init")
    assert json.loads((suite.scenes / "pool.json").read_text()) == GREY


def test_no_scenes_is_a_failure_and_voids_the_last_run(suite):
    suite.start(a=GREY)
    (suite.scenes / "a.json").unlink()
    assert "no scenes" in suite.check(code=2)
    assert not (suite.out / "results.json").exists()


def test_no_golden_fails_with_retries_on_and_writes_none(suite):
    suite.write("a", GREY)
    suite.check("--retries", "3", code=1)
    assert suite.statuses == {"low/a": "new"} and not suite.golden.exists()


def test_frames_follow_the_suites_and_the_scenes_settings(suite):
    suite.write("suite", {"exclude": ["data"],
                          "check": {"tiers": ["LOW", "mid"], "times": [1, 2.5]}})
    suite.write("data/items", [1, 2])
    suite.write("deep/é b", {"check": {"tiers": ["high"]}})
    suite.write("one", {"check": {"times": [7]}})
    suite.write("off", {"check": {"skip": True}})
    assert suite.check("--list").splitlines() == ["high/deep/é b@1", "high/deep/é b@2.5", "low/one",
                                                  "mid/one"]


def test_each_time_has_its_own_golden_at_the_checks_width(suite):
    suite.start(a={**GREY, "post": [tinted("vec4(iTime, 0.0, 0.0, 1.0)")],
                   "check": {"times": [0.2, 0.4], "width": 24}})
    assert suite.pixels("low/a@0.2.png").shape == (16, 24, 4)
    assert [suite.pixels(f"low/a@{time}.png")[0, 0, 0] for time in (0.2, 0.4)] == [51, 102]


def test_a_studios_tiers_are_checked_and_their_file_is_no_scene(suite):
    suite.write("suite", {})
    suite.write("tiers", {"tiers": [{"name": "handheld", "extends": "low"}]})
    suite.write("a", GREY)
    assert suite.check("--list", "--tiers", "scenes/tiers.json").split() == [
        "low/a", "mid/a", "high/a", "handheld/a"]


@pytest.mark.parametrize("words, expected", [
    (["pond"], "low/pond@1 low/pond@2 mid/pond@1 mid/pond@2"),
    (["pond@2", "--tier", "MID"], "mid/pond@2"),
    (["low/pond"], "low/pond@1 low/pond@2"),
    (["./scenes/fx/"], "low/fx/foam[1]"),
    (["fx/foam[1]"], "low/fx/foam[1]"),
    (["*s", "scenes/fx/foam[1].json"], "low/fx/foam[1] low/ponds"),
])
def test_filters_select_frames(suite, words, expected):
    suite.write("pond", {"check": {"tiers": ["low", "mid"], "times": [1, 2]}})
    suite.write("ponds", {})
    suite.write("fx/foam[1]", {})
    assert suite.check("--list", *words).split() == expected.split()


@pytest.mark.parametrize("words, message", [
    (["a", "b"], 'no frame matches "b"'),
    (["foam"], 'did you mean "fx/foam"'),
    (["--tier", "low,hihg"], 'did you mean "high"'),
    (["--tier", "high"], "leave no frame"),
    (["--shard", "0/2"], "--shard takes"),
    (["--shard", "3/2"], "--shard takes"),
    (["--shard", "1/-1"], "--shard takes"),
])
def test_a_filter_that_is_wrong_is_refused(suite, words, message):
    suite.write("a", GREY)
    suite.write("fx/foam", GREY)
    assert message in suite.check(*words, code=2)


@pytest.mark.parametrize("name, content, message", [
    ("suite", {"version": 2, "novel": 1}, "suite.json: version 2"),
    ("suite", {"check": {"tier": []}}, "suite.json: /check/tier: "),
    ("b", {"check": {"tiers": ["ultra"]}}, "b.json: /check/tiers: "),
    ("b", {"check": {"times": [1, 1.0]}}, "listed twice"),
    ("a@1", {}, "share the golden low/a@1.png"),
])
def test_bad_settings_are_named(suite, name, content, message):
    suite.write("a", {**GREY, "check": {"times": [1, 2]}})
    suite.write(name, content)
    assert message in suite.check(code=2)


def test_a_broken_scene_is_exit_2_and_the_others_are_still_checked(suite):
    suite.start(a=GREY, b=GREY, c=GREY)
    (suite.scenes / "a.json").write_text("{")
    suite.write("b", {"sise": 1})
    printed = suite.check(code=2)
    assert "scenes/a.json:1:" in printed and "scenes/b.json: /sise" in printed
    assert suite.statuses == {"*/a": "error", "low/b": "error", "low/c": "same"}
    assert suite.results["orphans"] == []
    suite.check("low/a", code=2)


def test_a_lost_farm_is_exit_3_and_is_not_asked_for_every_frame(suite, daemon):
    suite.write("a", {**GREY, "check": {"times": list(range(20))}})
    with Proxy(daemon, lambda request: problem(401, "unauthorized")) as proxy:
        assert suite.run("check", "--server", proxy.url, code=3).count("made-up") == 1
    assert len(proxy.requests) <= 4 and suite.results["summary"]["error"] == 20


def test_tolerances_and_masks_add_up_from_suite_and_scene(suite):
    def marked(*lefts):
        tests = " || ".join(f"(p.x > {left}.0 && p.x < {left + 4}.0)" for left in lefts)
        return [tinted(f"{tests} ? vec4(1.0) : texture(iChannel0, p / iResolution.xy)")]

    def mask(left):
        return {"masks": [{"x": left, "width": 4, "height": 32}]}

    suite.start(a=GREY)
    suite.write("suite", {"check": {"tiers": ["low"],
                                    "tolerance": {**mask(4), "same_driver": {"rounding": 20}}}})
    suite.write("a", {**LIGHTER, "post": marked(4, 20), "check": {"tolerance": mask(20)}})
    suite.check()
    assert suite.statuses == {"low/a": "tolerated"}
    suite.write("a", {**LIGHTER, "post": marked(4, 20, 24), "check": {"tolerance": mask(20)}})
    suite.check(code=1)
    suite.write("a", {**LIGHTER, "check": {"tolerance": {"same_driver": {"rounding": 19}}}})
    suite.check(code=1)


def test_a_change_of_size_fails(suite):
    suite.start(a=GREY)
    suite.write("a", {**GREY, "size": [49, 32]})
    assert re.search(r"49\D32", suite.check(code=1))
    assert suite.frames["low/a"]["approvable"]


def edit_shaders(suite, **endings):
    """Copies the shaders, and adds a line to the end of the `main` of some."""
    folder = shutil.copytree(ROOT / "shaders", suite.folder / "shaders", dirs_exist_ok=True)
    for name, ending in endings.items():
        [path] = folder.rglob(f"{name}.frag")
        path.write_text(path.read_text().replace("void main()", "void shade_as_before()")
                        + f"void main() {{ shade_as_before(); {ending} }}\n")
    return folder


def test_a_shader_change_is_blamed_on_its_pass_and_touches_no_other_client(suite):
    suite.start(pond=POND)
    edit_shaders(suite)
    suite.check("--shaders", "shaders")
    edit_shaders(suite, water="frag_color.r = 0.0;")
    printed = suite.check("--shaders", "shaders", code=1)
    assert "first diverges in pass water; changed since approval: shader water.frag" in printed
    suite.check()


def test_shaders_and_scenes_saved_on_windows_are_no_change(suite):
    suite.start(pond=POND)
    (suite.scenes / "pond.json").write_text(json.dumps(POND, indent=4).replace("96", "96.0"))
    for path in [*edit_shaders(suite).rglob("*.*"), *suite.scenes.iterdir()]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    suite.check("--shaders", "shaders")
    assert suite.statuses == {"low/pond": "same"} and not suite.frames["low/pond"]["stale"]


def test_several_edits_that_only_one_pass_reads_are_blamed_on_it(suite):
    suite.start(pond=POND)
    [include] = edit_shaders(suite, water="frag_color.r = 0.0;").rglob("foam.glsl")
    include.write_text(include.read_text() + "// Edited.\n")
    suite.check("--shaders", "shaders", code=1)
    blame = suite.frames["low/pond"]["blame"]
    assert (blame["pass"], blame["changed"]) == ("water", ["shader foam.glsl", "shader water.frag"])


def test_a_pass_that_reads_nothing_that_changed_is_not_blamed(suite):
    suite.start(pond=POND)
    # As a tolerated change to the renderer's own code would leave it.
    text = suite.golden / "low/pond.txt"
    text.write_text(re.sub(r"pass \w+ opaque", "pass 0123456789abcdef opaque", text.read_text()))
    edit_shaders(suite, water="frag_color.r = 0.0;")
    assert "unknown, but no earlier than opaque" in suite.check("--shaders", "shaders", code=1)
    assert "pass" not in suite.frames["low/pond"]["blame"]


def test_a_shader_that_no_pass_asks_for_is_reported_once(suite):
    suite.start(a=GREY, b=GREY)
    (edit_shaders(suite) / "watr.frag").write_text("")
    assert suite.check("--shaders", "shaders", code=2).count('--shaders: unknown shader') == 1


def test_a_changed_asset_or_scene_field_is_named(suite):
    scene = {**GREY, "objects": [{"material": {"texture": "t.png"}}]}
    (suite.scenes / "t.png").write_bytes(solid([255, 0, 0, 255]))
    suite.start(a=scene, b={**GREY, "post": [tinted("vec4(1.0)")]})
    (suite.scenes / "t.png").write_bytes(solid([0, 255, 0, 255]))
    suite.write("a", dict(reversed(scene.items()), description="Reordered."))
    suite.write("b", {**GREY, "post": [tinted("vec4(1.0)"), tinted("vec4(0.5)", "dim")]})
    suite.check(code=1)
    assert suite.frames["low/a"]["blame"]["changed"] == ["asset t.png"]
    blame = suite.frames["low/b"]["blame"]
    assert (blame["pass"], blame["changed"]) == ("dim", ["scene /post/1"])


def test_a_removed_pass_takes_the_blame(suite):
    suite.start(a={**GREY, "post": [tinted("texture(iChannel0, p) + 0.2")]})
    suite.write("a", GREY)
    suite.check(code=1)
    assert suite.frames["low/a"]["blame"]["pass"] == "tint"


def test_stale_digests_blame_no_pass_until_they_are_refreshed(suite):
    suite.start(pond=recoloured("#b07040"))
    picture = suite.snapshot()["low/pond.png"]
    tolerated, changed = recoloured("#b17040"), recoloured("#b17040", deep_color="#ff0000")
    suite.write("pond", changed)
    assert "the pass is unknown" in suite.check(code=1)
    assert "pass" not in suite.frames["low/pond"]["blame"]

    suite.write("pond", tolerated)
    assert "tidepool approve --refresh" in suite.check()
    suite.run("approve", "--refresh")
    assert suite.snapshot()["low/pond.png"] == picture
    assert "--refresh" not in suite.check()
    suite.write("pond", changed)
    suite.check(code=1)
    assert suite.frames["low/pond"]["blame"]["pass"] == "water"


def test_a_golden_from_another_driver_names_both_and_the_numbers_agree(suite):
    suite.start(a=GREY)
    suite.write("a", LIGHTER)
    printed = suite.check("--device", "softpipe", code=1)
    frame = suite.frames["low/a"]
    assert (frame["golden"]["device"]["id"], frame["device"]["id"]) == ("llvmpipe", "softpipe")
    assert "pass" not in frame["blame"] and "driver" in frame["blame"]["changed"]
    for text in (printed, (suite.out / "report.html").read_text()):
        assert frame["golden"]["device"]["renderer"] in text and "softpipe" in text
        assert frame["message"] in text
    pair = (suite.out / frame["images"][role] for role in ("golden", "actual"))
    verdict = json.loads(suite.run("diff", *pair, "--json", code=1))
    assert verdict == frame["verdict"]


@pytest.mark.parametrize("device, driver", [
    ("softpipe", "softpipe"), ("zink", "zink"), ("osmesa", "Profile) Mesa")])
def test_each_software_device_passes_on_llvmpipes_golden(suite, device, driver):
    suite.start(pond=POND)
    suite.check("--device", device)
    frame = suite.frames["low/pond"]
    assert driver in frame["device"]["renderer"] + frame["device"]["version"]
    assert frame["golden"]["device"]["id"] == "llvmpipe"
    assert frame["golden"]["same_driver"] == (frame["status"] == "same") != frame["loose"]


def test_each_vector_width_has_its_own_shader_cache(suite):
    suite.start(a={**GREY, "objects": [{}]})
    env = {**os.environ, "XDG_CACHE_HOME": str(suite.folder), "LP_NATIVE_VECTOR_WIDTH": "128"}
    env.pop("MESA_SHADER_CACHE_DIR", None)
    assert tidepool("check", "--device", "llvmpipe", cwd=suite.folder, env=env).returncode == 0
    assert "128 bits" in suite.frames["low/a"]["device"]["renderer"]
    assert [path.name for path in suite.folder.glob("tidepool/shaders*")] == ["shaders128"]


def test_a_golden_records_how_its_processor_rounds(suite):
    suite.start(a=GREY)
    text = (suite.golden / "low/a.txt").read_text()
    machine, *features = re.search(r"^arithmetic (.*)", text, re.M)[1].split()
    listed = Path("/proc/cpuinfo").read_text().split()
    assert machine == platform.machine()
    assert features == [name for name in ("fma", "f16c", "avx512_fp16", "asimdhp")
                        if name in listed]


@pytest.mark.parametrize("change", ["scene", "asset", "shader"])
def test_another_driver_excuses_no_change_of_an_input(suite, change):
    scene = {**POND, "objects": [{"scale": 3, "material": {"texture": "t.png"}}]}
    (suite.scenes / "t.png").write_bytes(solid([128, 128, 128, 255]))
    suite.start(pond=scene)
    suite.rename_driver()
    edit_shaders(suite)
    if change == "shader":
        edit_shaders(suite, water="frag_color.r += 2.6 / 255.0;")
    elif change == "scene":
        suite.write("pond", {**scene, "post": [
            tinted("texture(iChannel0, p / iResolution.xy) + vec4(3.0 / 255.0, 0.0, 0.0, 0.0)")]})
    else:
        (suite.scenes / "t.png").write_bytes(solid([130, 130, 130, 255]))
    printed = suite.check("--shaders", "shaders", code=1)
    for text in (printed, suite.report("summary.md")):
        assert "Both its inputs and the driver have changed" in text and "if it looks right" in text
    assert ", riscv64" in printed and f", {platform.machine()}" in printed
    frame = suite.frames["low/pond"]
    assert not frame["loose"] and frame["blame"]["changed"][0].startswith(change)
    suite.run("diff", *(suite.out / frame["images"][role] for role in ("golden", "actual")),
              "--other-driver")


def test_a_driver_that_draws_the_same_pixels_is_the_same_driver(suite):
    suite.start(a=GREY, b=GREY, pond=POND)
    suite.rename_driver()
    printed = suite.check() + suite.report("summary.md")
    assert all(frame["golden"]["same_driver"] for frame in suite.frames.values())
    assert not any(word in printed for word in ("loosely", "riscv64", "--refresh"))
    edit_shaders(suite, water="frag_color.r += 3.0 / 255.0;")
    suite.write("b", {**GREY, "background": "#818181"})
    assert "drew 1 other frame exactly" in suite.check("--shaders", "shaders", code=1)
    assert all(frame["golden"]["same_driver"] for frame in suite.frames.values())
    assert suite.frames["low/pond"]["blame"]["pass"] == "water"


def test_only_a_drivers_own_differences_are_judged_loosely_and_they_are_counted(suite, daemon):
    suite.start(a=GREY, b=GREY, c=GREY)
    suite.rename_driver()
    suite.write("c", LIGHTER)
    with Proxy(daemon, spoiling([0, 3, 0])) as proxy:
        printed = suite.run("check", "--server", proxy.url, "-j", 1, "--retries", 0, code=1)
    assert [(frame["status"], frame["loose"]) for frame in suite.frames.values()] == [
        ("same", False), ("tolerated", True), ("changed", False)]
    assert "1 frame judged loosely" in printed and suite.results["summary"]["loose"] == 1
    assert "1 frame judged loosely" in suite.report("summary.md")
    # One frame shows that the driver draws otherwise, so another that is equal proves nothing.
    assert "pass" not in suite.frames["low/c"]["blame"]


@pytest.mark.parametrize("words", [
    ["check", "--shaders", "nope"], ["check", "--tiers", "nope.json"], ["check", "--jobs", "0"],
    ["check", "--token-file", "nope"], ["check", "--strcit"], ["merge", "nope"], ["merge"],
], ids=" ".join)
def test_a_command_that_cannot_start_leaves_no_earlier_run_to_publish(suite, words):
    suite.start(a=GREY)
    suite.check("--out", "green")
    suite.run(*words, "--out", "green", code=2)
    assert not list((suite.folder / "green").iterdir())


@pytest.mark.parametrize("height, code", [(32, 2), (31, 0)])
def test_masks_that_cover_the_whole_frame_are_refused(suite, height, code):
    suite.start(a=GREY)
    suite.write("suite", {"check": {"tiers": ["low"],
                                    "tolerance": {"masks": [{"width": 24, "height": 999}]}}})
    suite.write("a", {**GREY, "check": {
        "tolerance": {"masks": [{"x": 24, "width": 24, "height": height}]}}})
    assert ("a.json: the masks cover the whole 48x32" in suite.check(code=code)) == bool(code)


def test_a_suite_names_its_shaders_tiers_and_goldens_and_options_override_them(suite):
    (suite.folder / "tiers.json").write_text('{"tiers": [{"name": "tv", "extends": "low"}]}')
    suite.write("suite", {"shaders": "../shaders", "tiers": "..\\tiers.json", "golden": "../kept/",
                          "check": {"tiers": ["tv"]}})
    edit_shaders(suite)
    suite.start(pond=POND)
    assert (suite.folder / "kept/tv/pond.png").exists() and not suite.golden.exists()
    edit_shaders(suite, water="frag_color.r = 0.0;")
    assert "shader water.frag" in suite.check(code=1)
    suite.check("--shaders", ROOT / "shaders")
    assert "1 new" in suite.check("--golden", "other", code=1)


def test_init_keeps_a_link_that_leads_nowhere(suite):
    (suite.scenes / "pool.json").symlink_to("unmounted/pool.json")
    suite.run("init")
    assert (suite.scenes / "pool.json").is_symlink()


def test_a_renders_warnings_reach_the_console_the_summary_and_junit(suite):
    scene = {**GREY, "strokes": [{}]}
    suite.start(a=scene, b=scene)
    printed = suite.check()
    [warning] = suite.frames["low/a"]["warnings"]
    assert printed.count(warning) == 1 and "low/a and 1 more" in printed
    assert warning in suite.report("summary.md") and suite.report("junit.xml").count(warning) == 2


@pytest.mark.parametrize("name", ["summary.md", "results.json", "junit.xml", "report.html"])
def test_a_users_file_with_a_reports_name_is_never_replaced(suite, name):
    suite.start(a=GREY)
    suite.check("--out", "part")
    (suite.folder / name).write_text("My own.")
    for printed in (suite.check("--out", ".", code=2),
                    suite.run("merge", "part", "--out", ".", code=2)):
        assert f"will not overwrite ./{name}" in printed
    assert (suite.folder / name).read_text() == "My own."


def test_a_run_removes_the_last_ones_pictures_and_no_others(suite):
    suite.write("a", GREY)
    suite.check("--out", ".", code=1)
    (suite.folder / "images/sun.heat.png").write_bytes(solid([0, 0, 0, 255]))
    suite.run("approve", "--all", "--out", ".")
    suite.check("--out", ".")
    assert [path.name for path in suite.folder.glob("images/**/*.png")] == ["sun.heat.png"]


def test_a_tier_that_the_device_cannot_meet_is_no_pass(suite):
    suite.write("a", {**GREY, "check": {"tiers": ["high"]}})
    assert "cannot meet the tier high" in suite.check("--device", "softpipe", code=3)


def spoiling(levels):
    """Adds each of `levels` in turn to the red of a render."""
    def intercept(request):
        status, record = request.forward()
        pixels = decode(base64.b64decode(record["image"])) + [levels.pop(0), 0, 0, 0]
        return status, {**record, "image": base64.b64encode(encode(pixels)).decode()}
    return intercept


@pytest.mark.parametrize("levels, words, status, code", [
    ([60, 0], [], "flaky", 0),
    ([60, 0], ["--strict"], "flaky", 1),
    ([60, 90], [], "flaky", 1),
    ([60, 60], [], "changed", 1),
    ([60], ["--retries", "0"], "changed", 1),
])
def test_a_second_render_tells_a_flake_from_a_change(suite, daemon, levels, words, status, code):
    suite.start(a=GREY)
    with Proxy(daemon, spoiling(list(levels))) as proxy:
        assert status in suite.run("check", "--server", proxy.url, *words, code=code)
    frame = suite.frames["low/a"]
    assert (frame["status"], frame["approvable"]) == (status, status == "changed")
    assert len(proxy.requests) == len(levels)


def digested(proxy):
    return ["digests=true" in request.path for request in proxy.sent("POST")]


@pytest.mark.parametrize("second, words, code, renders", [
    (GREY, [], 0, [False, False, False]),
    (GREY, ["--digests"], 0, [True, True, True]),
    (GREY, ["--retries", "0"], 0, [True, True, True]),
    (LIGHTER, [], 1, [False, False, True, True]),
    ({**GREY, "seed": 2}, [], 0, [False, False, True, True]),
])
def test_passes_are_digested_only_where_that_is_needed(suite, daemon, second, words, code, renders):
    suite.start(a=GREY, b=GREY, c=GREY)
    suite.write("b", second)
    with Proxy(daemon, lambda request: None) as proxy:
        suite.run("check", "--server", proxy.url, "--jobs", 1, *words, code=code)
    assert digested(proxy) == renders
    assert ("\npass " in suite.frames["low/b"].get("provenance", "")) == (second != GREY)


def test_digests_finds_metadata_that_only_the_renderer_has_outdated(suite):
    suite.start(a=GREY)
    text = suite.golden / "low/a.txt"
    approved = text.read_text()
    text.write_text(re.sub(r"pass \w+", "pass 0123456789abcdef", approved))
    suite.check("--digests")
    suite.run("approve", "--refresh-all")
    assert text.read_text() == approved


@pytest.mark.parametrize("words, reason", [([], "--digests"), (["--digests"], "no pass's digest")])
def test_a_flake_without_digests_blames_no_pass(suite, daemon, words, reason):
    suite.start(a=GREY)
    with Proxy(daemon, spoiling([60, 0])) as proxy:
        suite.run("check", "--server", proxy.url, *words)
    blame = suite.frames["low/a"]["blame"]
    assert not blame.get("pass") and not blame["differing"] and reason in blame["text"]


def test_shards_merge_into_the_whole_run(suite):
    suite.start(a=GREY, b=GREY, c=GREY, gone=GREY)
    (suite.scenes / "gone.json").unlink()
    suite.write("b", LIGHTER)
    suite.check(code=1)
    whole = suite.statuses
    shutil.rmtree(suite.out)
    for index in range(1, 5):
        suite.check("--shard", f"{index}/4", "--out", f"part{index}", code=int(index == 2))
    assert "shard 4/4" in suite.run("merge", "part1", "part2", "part3", code=2)
    assert "two runs" in suite.run("merge", "part1", "part1", "part2", "part3", "part4", code=2)
    suite.run("merge", "part1", "part2", "part3", "part4", code=1)
    assert suite.statuses == whole and suite.results["orphans"] == ["low/gone.png"]
    suite.run("approve", "--all")
    suite.check()


def test_shards_of_different_suites_do_not_merge(suite):
    suite.start(a=GREY, b=GREY)
    suite.check("--shard", "1/2", "--out", "part1")
    suite.write("c", GREY)
    suite.check("--shard", "2/2", "--out", "part2")
    assert "other scenes" in suite.run("merge", "part1", "part2", code=2)
