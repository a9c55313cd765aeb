"""`tidepool cost` as a gate: budgets, a base, and its reports."""
import json
import subprocess
from xml.etree import ElementTree

import pytest

from .cost import chain, cost, named
from .lab import save, sweep
from .spatial import square
from .stage import front, unlit

SCENE = front(
    square("sail", name="flag", position=[-1, 1, 0]),
    {"name": "fleet", "children": [{"shape": "box", "name": f"boat{i}", "position": [i, -1, 0]}
                                   for i in (0, 1)]},
    materials={"sail": unlit()})
COUNTS = ("--tier", "low", "--gpu", "none")


@pytest.mark.parametrize("budget, most", [
    ("draws", 3), ("LOW:Triangles", 26), ("opaque.fragments", 1024 + 2 * 256),
    ("boat1.triangles", 12), ("low:fleet.triangles", 24), ("boat*.draws", 2), ("sail.triangles", 2),
    ("target-bytes", 8 * 64 * 64)])
def test_a_budget_holds_at_its_count_and_fails_just_under_it(daemon, tmp_path, budget, most):
    cost(daemon, tmp_path, SCENE, *COUNTS, "--budget", f"{budget}={most}")
    run = cost(daemon, tmp_path, SCENE, *COUNTS, "--budget", f"{budget}={most - 1}", expect=1)
    line, = (line for line in run.stdout.splitlines() if line.startswith("over budget"))
    assert f"{most:,} " in line and f"may have {most - 1:,}" in line


def test_a_budget_may_have_a_unit_or_be_about_a_compilers_figure(daemon, tmp_path):
    for budget, code in (("target_bytes=32KiB", 0), ("target_bytes=32 kB", 1), ("spills=0", 0),
                         ("opaque.mali-g52.cycles=0.01", 1), ("flag.mali-g52.work=1M", 0),
                         ("flag.mali-g52.work=1", 1)):
        cost(daemon, tmp_path, SCENE, "--tier", "low", "--gpu", "mali-g52", "--budget", budget,
             expect=code)


@pytest.mark.parametrize("budget, cause", [
    ("drawz=5", '"draws"'), ("draws", "COUNT=AMOUNT"), ("draws=many", "an amount"),
    ("draws=-1", "an amount"), ("flagg.draws=1", '"flag"'), ("mid:draws=1", "applies to nothing"),
    ("flag.texture_bytes=1", "applies to nothing"), ("mali-450.cycles=1", "no cycles"),
    ("spills=0", "no GPU")])
def test_a_budget_that_could_never_fail_is_refused(daemon, tmp_path, budget, cause):
    run = cost(daemon, tmp_path, SCENE, *COUNTS, "--budget", budget, expect=2)
    assert cause in run.stderr and run.stdout == ""


def test_a_command_that_only_compiles_takes_no_budget_on_a_count(daemon, tmp_path):
    options = ("--tier", "low", "--gpu", "mali-g52", "--compile-only", "--budget")
    assert "needs counts" in cost(daemon, tmp_path, SCENE, *options, "draws=1", expect=2).stderr
    run = cost(daemon, tmp_path, SCENE, *options, "instructions=1", expect=1)
    assert "object.frag" in run.stdout and "triangles" not in run.stdout


def test_a_tier_carries_budgets_which_a_rule_replaces(daemon, tmp_path):
    save(tmp_path / "tiers.json",
         {"version": 1, "tiers": [{"name": "low", "budgets": {"draws": 2}}]})
    save(tmp_path / "suite.json", {"version": 1, "tiers": "tiers.json"})
    assert "the tier's budget" in cost(daemon, tmp_path, SCENE, *COUNTS, expect=1).stdout
    for arguments in (("--budget", "draws=3"), ("--budget", "low:draws=3,draws=1"),
                      ("--no-tier-budgets",)):
        cost(daemon, tmp_path, SCENE, *COUNTS, *arguments)


def test_a_sweep_checks_its_budgets_before_it_times_anything(daemon, tmp_path):
    scene, out = save(tmp_path / "scene.json", SCENE), tmp_path / "out.json"
    options = (scene, "--tier", "low", "--frames", 2, "--budget")
    for budget in ("opaqe=5", "drawz=5", "flagg.draws=1", "high:draws=1"):
        assert sweep(daemon, out, *options, budget, expect=2).results is None
    sweep(daemon, out, *options, "draws=3,opaque=1e6")
    run = sweep(daemon, out, *options, "fleet.triangles=23", "--resume", expect=1)
    excess, = run.results["cells"][0]["budgets"]["excesses"]
    assert excess in run.stdout and excess.startswith("fleet: 24 triangles")
    sweep(daemon, out, *options, "opaque=1e6", "--resume")


def test_vary_finds_objects_by_name(daemon, tmp_path):
    def boats(pointer):
        run = cost(daemon, tmp_path, SCENE, *COUNTS, "--json", "--vary", pointer + "=1,0.5")
        return [[named(cell["objects"])[name]["fragments"] for name in ("boat0", "boat1")]
                for cell in json.loads(run.stdout)["cells"]]

    assert boats("/objects/boat1/scale") == [[256, 256], [256, 64]]
    assert boats("/objects/fleet/children/boat*/scale") == [[256, 256], [64, 64]]
    assert '"boat1"' in cost(daemon, tmp_path, SCENE, *COUNTS, "--vary", "/objects/baot1/scale=1",
                             expect=2).stderr


def test_against_a_git_revision_it_says_what_moved_and_where(daemon, tmp_path):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words],
                       cwd=tmp_path, check=True, capture_output=True)

    git("init")
    git("commit", "--allow-empty", "-m", "empty")
    assert "the scene is new" in cost(daemon, tmp_path, SCENE, *COUNTS, "--base", "HEAD").stdout
    git("add", ".")
    git("commit", "-m", "scene")
    assert "nothing moved" in cost(daemon, tmp_path, SCENE, *COUNTS, "--base", "HEAD").stdout
    grown = {**SCENE, "objects": [{**SCENE["objects"][0], "shape": "box"}, SCENE["objects"][1]]}
    lines = cost(daemon, tmp_path, grown, *COUNTS, "--base", "HEAD", expect=1).stdout.splitlines()
    assert "dearer: ./scene low 64x64: frame: 26 to 36 triangles" in lines
    assert "moved: ./scene low 64x64: flag: 2 to 12 triangles (object)" in lines
    wider = cost(daemon, tmp_path, {**SCENE, "size": [128, 128]}, *COUNTS, "--base", "HEAD",
                 expect=1)
    assert "1,536 to 6,144 fragments" in wider.stdout


def test_the_reports_keep_names_as_text_and_put_the_dearest_first(daemon, tmp_path, page):
    odd = '</script><b>"a" & `b` | c'
    scene = front({**square(unlit(), name="small"), "scale": 0.5, "position": [1.5, 1.5, 0]},
                  square(unlit(), name=odd),
                  post=[{"name": "glow", "source": chain(40).replace(
                      "pixel / iResolution.xy", "texture(iChannel0, pixel).xy")}])
    options = ("--tier", "low", "--gpu", "mali-g52", "--budget", f"{odd}.triangles=1", "--html",
               "c.html", "--markdown", "c.md", "--junit", "c.xml")
    run = cost(daemon, tmp_path, scene, *options, expect=1)
    written = [(tmp_path / name).read_bytes() for name in ("c.html", "c.md", "c.xml")]
    assert cost(daemon, tmp_path, scene, *options, expect=1).stdout == run.stdout
    assert written == [(tmp_path / name).read_bytes() for name in ("c.html", "c.md", "c.xml")]

    failure, = ElementTree.parse(tmp_path / "c.xml").iter("failure")
    assert failure.get("message").startswith(odd + ": 2 triangles")
    markdown = written[1].decode()
    assert markdown.startswith("## tidepool cost failed") and odd.replace("|", "\\|") in markdown
    page.open(tmp_path / "c.html")
    assert odd in page.find("#problems").text
    firsts = [table.find_element("css selector", "td").text.split("\n")[0]
              for table in page.all("#sheet table")[:4]]
    assert firsts == ["glow", "glow", "unlit", odd]
    for text in (run.stdout, markdown, page.find("body").text):
        assert "Work is a model" in text and " ms" not in text
    assert "scene.json" in cost(daemon, tmp_path, scene, "--html", "scene.json", expect=2).stderr


def test_a_broken_scene_fails_its_own_cells_and_leaves_the_reports(daemon, tmp_path):
    save(tmp_path / "bad.json", {"objects": [{"shape": "blob"}]})
    run = cost(daemon, tmp_path, SCENE, "bad.json", *COUNTS, "--json", "--junit", "c.xml", expect=2)
    assert [cell["passed"] for cell in json.loads(run.stdout)["cells"]] == [True, False]
    assert "blob" in run.stderr
    assert ElementTree.parse(tmp_path / "c.xml").getroot().get("errors") == "1"
