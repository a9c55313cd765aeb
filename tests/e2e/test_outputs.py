"""No command replaces a file that it reads, or one of another kind than it writes."""
import json

import pytest

from .lab import save, sweep
from .support import encode, tidepool

FORMS = ("csv", "trace", "benchmark", "html")
RED = encode([[[255, 0, 0]]])


def assert_refused(folder, cause, *arguments):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    run = tidepool(*arguments, cwd=folder)
    assert run.returncode == 2 and cause in run.stderr, run.stderr
    assert contents() == before


@pytest.fixture
def swept(board, tmp_path):
    scene = save(tmp_path / "scene.json", {})
    for name in ("a.json", "b.json"):
        sweep(board, tmp_path / name, scene, "--tier", "low", "--frames", 2)
    board.profiles.clear()
    return tmp_path


@pytest.mark.parametrize("form", FORMS)
def test_a_report_replaces_only_an_earlier_one_of_its_form(swept, form):
    assert_refused(swept, "a.json: it is not", "report", f"--{form}", "a.json", "b.json")
    assert_refused(swept, "this command reads it", "report", f"--{form}", "./b.json", "b.json")
    for other in FORMS:
        assert tidepool("report", f"--{other}", other, "a.json", cwd=swept).returncode == 0
    for other in set(FORMS) - {form}:
        assert_refused(swept, "it is not", "report", f"--{form}", other, "a.json")
    assert tidepool("report", f"--{form}", form, "b.json", cwd=swept).returncode == 0


@pytest.mark.parametrize("cause, outputs", [
    ("this command reads it", "--out new.json --csv scene.json"),
    ("this command reads it", "--out new.json --trace tiers.json --tiers tiers.json"),
    ("this command reads it", "--out new.json --html shaders/a.frag --shaders shaders"),
    ("it is not", "--out new.json --benchmark a.json"),
    ("it is not", "--out new.json --html index.html"),
    ("two outputs", "--out new.json --trace shaders/../new.json"),
    ("two outputs", "--out new.json --csv out/x --html ./out/x")])
def test_a_sweep_refuses_a_bad_output_before_it_measures(board, swept, cause, outputs):
    save(swept / "tiers.json", {"version": 1, "tiers": []})
    save(swept / "shaders" / "a.frag", "")
    (swept / "index.html").write_text("<!doctype html><title>Our game</title>")
    assert_refused(swept, cause, "sweep", "--server", board.url, "scene.json", *outputs.split())
    assert not board.profiles


@pytest.mark.parametrize("output", [
    "wall0.png", "link.png", "skin0.png", "notes0.png", "wall0.png --until 0.1",
    "skin0.png --until 0.1", "wall#.png --until 0.1", "skin#.png --until 0.1",
    "notes#.png --until 0.1"])
def test_a_render_keeps_its_textures_and_files_that_are_no_pictures(daemon, tmp_path, output):
    (tmp_path / "wall0.png").write_bytes(RED)
    (tmp_path / "skin0.png").write_bytes(RED)
    (tmp_path / "notes0.png").write_text("notes")
    (tmp_path / "link.png").symlink_to("wall0.png")
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd skin0.png\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    (tmp_path / "scene.json").write_text(json.dumps({"size": [8, 8], "objects": [
        {"model": "a.obj"}, {"shape": "box", "material": {"texture": "wall0.png"}}]}))
    assert_refused(tmp_path, "will not overwrite", "render", "--server", daemon.url, "scene.json",
                   "-o", *output.split())


def test_a_render_replaces_another_picture(daemon, tmp_path):
    (tmp_path / "old.png").write_bytes(RED)
    scene = save(tmp_path / "scene.json", {"size": [8, 8]})
    run = tidepool("render", "--server", daemon.url, scene, "-o", tmp_path / "old.png")
    assert run.returncode == 0 and (tmp_path / "old.png").read_bytes() != RED
