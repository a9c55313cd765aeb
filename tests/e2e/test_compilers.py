"""The compilers of phone GPUs, which `make setup` installs."""
import json
import os
import select
import signal
from pathlib import Path

import pytest

from .cost import GPUS, LOW_GPUS, ask, chain, cost, named, sheet
from .lab import save
from .service import workers
from .spatial import material, square
from .stage import SIDE, at, front, unlit
from .support import Daemon, tidepool

LOOP = """uniform int turns = 3;
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 v = pixel / iResolution.xy;
    for (int i = 0; i < turns; i++)
        v = fract(v.yx * v + 0.3);
    color = vec4(v, 0.0, 1.0);
}"""


def posted(source, name="glow"):
    return {"size": [16, 16], "post": [{"name": name, "source": source, "channels": []}]}


def programs(counted, name="glow"):
    return {gpu: named(figures["programs"])[name] for gpu, figures in counted["gpus"].items()}


@pytest.fixture
def uncached(tmp_path):
    with Daemon(tmp_path, "--workers", 1, env={"XDG_CACHE_HOME": str(tmp_path)}) as running:
        yield running


def compilers_of(daemon):
    worker, = workers(daemon)
    return [int(child) for child in
            Path(f"/proc/{worker}/task/{worker}/children").read_text().split()]


def test_a_shader_made_a_tenth_longer_is_named_on_each_gpu_and_an_unchanged_one_is_not(
        daemon, tmp_path):
    save(tmp_path / "base/scene.json", posted(chain(40)))
    (tmp_path / "head").mkdir()
    options = ("--tier", "low", "--gpu", "all", "--base", "../base")
    same = cost(daemon, tmp_path / "head", posted(chain(40)), *options)
    assert "nothing moved" in same.stdout
    run = cost(daemon, tmp_path / "head", posted(chain(44)), *options, "--json", expect=1)
    dearer = [finding for finding in json.loads(run.stdout)["cells"][0]["findings"]
              if finding["kind"] == "dearer" and finding["subject"] == "glow"]
    assert sorted(finding["gpu"] for finding in dearer) == sorted(GPUS)
    cost(daemon, tmp_path / "head", posted(chain(44)), *options, "--threshold", 12)
    assert "moved: " in cost(daemon, tmp_path / "head", posted(chain(36)), *options).stdout


def test_fresh_compilers_used_ones_and_the_cache_give_the_same_bytes(daemon, uncached):
    scene = front(square({"color": "#808080"}), post=[{"source": chain(9)}])
    fresh = ask(uncached, scene, tier="low", gpu="all")
    assert set(fresh.json["gpus"]) == set(GPUS)
    for child in compilers_of(uncached):
        os.kill(child, signal.SIGKILL)
    assert ask(uncached, scene, tier="low", gpu="all").body == fresh.body
    sheet(daemon, posted(LOOP), tier="low", gpu="all")
    assert sheet(daemon, scene, tier="low", gpu="all")["gpus"] == fresh.json["gpus"]


def test_a_compiler_that_has_gone_and_a_damaged_cache_are_replaced(uncached, tmp_path):
    first = sheet(uncached, posted(chain(5)), gpu="adreno-630")
    child, = compilers_of(uncached)
    assert "NoNewPrivs:\t1" in Path(f"/proc/{child}/status").read_text()
    os.kill(child, signal.SIGALRM)  # as when it has been idle
    entry, = (tmp_path / "tidepool/figures").iterdir()
    entry.write_bytes(b"\x00" * 8 + b"\x40" * 8 + entry.read_bytes()[16:])
    assert sheet(uncached, posted(chain(5)), gpu="adreno-630") == first


def test_a_full_cache_of_figures_loses_the_least_recently_used(uncached, tmp_path):
    sheet(uncached, posted(chain(5)), gpu="adreno-630")
    folder = tmp_path / "tidepool/figures"
    used, = folder.iterdir()
    others = [folder / f"{index:064x}" for index in range(8192)]
    for age, path in enumerate([folder / "notes", used, *others]):
        path.touch()
        os.utime(path, (age, age))
    for length in 5, 6:
        sheet(uncached, posted(chain(length)), gpu="adreno-630")
    assert [path for path in others if path.exists()] == others[820:]
    assert used.exists() and (folder / "notes").exists()


def test_a_compiler_that_hangs_ends_with_its_worker_at_the_deadline(tmp_path):
    with Daemon(tmp_path, "--workers", 1, "--timeout", 6,
                env={"XDG_CACHE_HOME": str(tmp_path)}) as hasty:
        sheet(hasty, posted(chain(1)), gpu="adreno-630", dry=True)
        child, = compilers_of(hasty)
        ended = os.pidfd_open(child)
        os.kill(child, signal.SIGSTOP)
        assert ask(hasty, posted(chain(2)), gpu="adreno-630", dry=True).status == 504
        assert select.select([ended], [], [], 30)[0]
        os.close(ended)


def test_work_is_each_programs_cost_times_its_vertices_and_fragments(daemon):
    looks = {"plain": unlit(), "wavy": material("void fragment() { ALBEDO = sin(9.0 * UV.xyx); }")}
    scene = front(*(square(name, name=name, position=[x, 0, 0]) for name, x in zip(looks, (-1, 1))),
                  materials=looks)
    counted = sheet(daemon, scene, tier="low", gpu="mali-g52,mali-450")
    assert "model" in counted["note"]
    for gpu, figures in counted["gpus"].items():
        unit, by_name = figures["unit"], named(figures["programs"])
        record = daemon.record(scene, tier="low", output=f"cost:{gpu}")
        for name, program in (("plain", by_name["object.frag"]),
                              ("wavy", by_name["/materials/wavy/source"])):
            work = program[unit] * SIDE * SIDE / 4 + program["vertex"][unit] * 4
            assert program["work"] == pytest.approx(work, abs=1.1)
            assert program["work"] == named(counted["objects"])[name]["work"][gpu]
            assert program["work"] == named(counted["materials"])[name]["work"][gpu]
        assert figures["work"] == counted["passes"][0]["work"][gpu] == pytest.approx(
            sum(program["work"] for program in figures["programs"]), abs=1)
        assert record["legend"]["most"] == pytest.approx(program[unit], abs=0.01)
        assert sum(at(record["pixels"], 1, 0)) > sum(at(record["pixels"], -1, 0))
        assert at(record["pixels"], 0, 1.5) == (0, 0, 0)


def test_a_loop_that_is_counted_once_is_marked(daemon):
    for source, loops in ((LOOP, True), (chain(40), False)):
        counted = sheet(daemon, posted(source), tier="low", gpu="all")
        assert {program["loops"] for program in programs(counted).values()} == {loops}
        assert len(counted["passes"][0].get("loops", [])) == loops * len(GPUS)


def test_a_program_that_a_tiers_gpu_refuses_fails_with_the_reason_and_the_line(daemon, tmp_path):
    (tmp_path / "edge.gdshader").write_text(
        "shader_type spatial;\n\nvoid fragment() {\n    ALBEDO = vec3(fwidth(UV.x));\n}\n")
    scene = front(square({"shader": "edge.gdshader"}))
    run = cost(daemon, tmp_path, scene, "--tier", "low", expect=1)
    line, = (line for line in run.stdout.splitlines() if line.startswith("does not compile"))
    assert all(part in line for part in ("VideoCore IV", "edge.gdshader:4:", "fwidth"))
    run = cost(daemon, tmp_path, scene, "--tier", "low", "--json", expect=1)
    verdicts = programs(json.loads(run.stdout)["cells"][0], "edge.gdshader")
    assert {gpu: (each["compiles"], each.get("line")) for gpu, each in verdicts.items()} == {
        "mali-450": (True, None), "adreno-306": (True, None), "videocore-4": (False, 4)}


def test_a_program_that_is_too_much_for_a_back_end_spills_or_fails_and_the_next_compiles(daemon):
    reads = "".join(f"vec4 c{i} = texture(iChannel0, p * {i}.5);" for i in range(32))
    total = "+".join(f"c{i}" for i in range(32))
    greedy = (f"void mainImage(out vec4 c, vec2 p) {{ {reads} vec4 k = {total};"
              f"c = {'+'.join(f'c{i} / (k + {i}.0)' for i in range(32))}; }}")
    scene = {"size": [16, 16], "post": [{"name": "greedy", "source": greedy},
                                        {"name": "glow", "source": chain(3)}]}
    scene["post"][1]["source"] = chain(3).replace("pixel / iResolution.xy",
                                                  "texture(iChannel0, pixel).xy")
    counted = sheet(daemon, scene, tier="low", gpu=",".join(LOW_GPUS))
    verdicts = programs(counted, "greedy")
    assert verdicts["mali-450"]["spills"] > 0
    assert "register allocate" in verdicts["videocore-4"]["reason"]
    assert all(program["compiles"] for program in programs(counted).values())


def test_without_the_compilers_only_a_command_that_asks_for_them_fails(tmp_path):
    save(tmp_path / "scene.json", posted(chain(1)))

    def run(*arguments):
        return tidepool("cost", "scene.json", "--tier", "low", *arguments, cwd=tmp_path,
                        env={**os.environ, "TIDEPOOL_COMPILERS": str(tmp_path / "absent")})

    for arguments, code in (((), 0), (("--gpu", "mali-450"), 3), (("--budget", "spills=0"), 3)):
        finished = run(*arguments)
        assert (finished.returncode, "make setup" in finished.stderr) == (code, True)
    assert run("--gpu", "none").stderr == ""


def test_a_gpu_is_passed_over_on_tiers_that_it_cannot_run(daemon, tmp_path):
    run = cost(daemon, tmp_path, posted(chain(1)), "--gpu", "Mali-450", "--json")
    assert {cell["tier"]: list(cell["gpus"]) for cell in json.loads(run.stdout)["cells"]} == {
        "low": ["mali-450"], "mid": [], "high": []}
    assert "only GLES 2.0" in cost(daemon, tmp_path, {}, "--gpu", "mali-450", "--tier", "mid",
                                   expect=2).stderr
    assert "mali-g52" in cost(daemon, tmp_path, {}, "--gpu", "mali-g25", expect=2).stderr
