"""Every built-in program, on the compilers of its tier's GPUs."""
import json

from .cost import LOW_GPUS, MID_GPUS
from .support import ROOT, tidepool

# No frame of a game has these: they serve the preview, an `output`, llvmpipe, or cost itself.
ASIDE = {"pick.frag", "mark.frag", "show.frag", "water-map.frag", "resolve.frag", "count.frag",
         "trial.vert", "trial.frag", "interface.version"}


def test_every_built_in_program_compiles_for_its_tiers_gpus():
    used, failures = set(), set()
    for tier, gpus in (("low", LOW_GPUS), ("mid", MID_GPUS)):
        run = tidepool("cost", "scenes", "tests/gate/scenes/pbr.json", "--tier", tier,
                       "--compile-only", "--json", cwd=ROOT, timeout=900)
        assert run.returncode in (0, 1), run.stderr
        for cell in json.loads(run.stdout)["cells"]:
            assert set(cell["gpus"]) == set(gpus)
            used |= set(cell["shaders"])
            failures |= {finding["message"] for finding in cell["findings"] if finding["fails"]}
    assert not failures, "\n".join(sorted(failures))
    assert {path.name for path in (ROOT / "shaders").rglob("*.*")} - used == ASIDE
