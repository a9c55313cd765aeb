"""Every built-in program, on the compilers of its tier's GPUs."""
import json
import os

from .cost import LOW_GPUS, MID_GPUS, sheet
from .support import ROOT

SCENES = sorted(path for folder in ("scenes", "tests/gate/scenes")
                for path in (ROOT / folder).rglob("*.json") if path.name != "suite.json")
# No frame of a game has these: they serve the preview, an `output`, llvmpipe, or cost itself.
ASIDE = {"pick.frag", "mark.frag", "show.frag", "water-map.frag", "resolve.frag", "count.frag",
         "trial.vert", "trial.frag", "interface.version"}


def test_every_built_in_program_compiles_for_its_tiers_gpus(daemon):
    files = {path: daemon.upload(path.read_bytes()) for path in (ROOT / "scenes").rglob("*.*")
             if path.suffix != ".json"}
    used, failures = set(), set()
    for tier, gpus in (("low", LOW_GPUS), ("mid", MID_GPUS)):
        for path in SCENES:
            scene = json.loads(path.read_text())
            scene["assets"] = {os.path.relpath(file, path.parent): digest
                               for file, digest in files.items()}
            outline = sheet(daemon, scene, tier=tier, gpu="tier", dry=True)
            assert tuple(outline["gpus"]) == gpus
            used |= set(outline["shaders"])
            failures |= {(gpu, program["name"], program["variant"], program["reason"])
                         for gpu, figures in outline["gpus"].items()
                         for program in figures["programs"] if not program["compiles"]}
    assert not failures
    assert {path.name for path in (ROOT / "shaders").rglob("*.*")} - used == ASIDE
