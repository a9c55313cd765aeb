"""`make mutants` is too slow for CI, so this keeps its edits from drifting off the shaders."""
import shutil

from ..gate.blind_mutants import BLIND_MUTANTS
from ..gate.mutants import MUTANTS
from ..gate.mutation import ShaderMutant
from ..gate.support import SHADERS, Broken


def test_each_shader_mutant_finds_its_text(tmp_path):
    lost = []
    for mutant in MUTANTS + BLIND_MUTANTS:
        if isinstance(mutant, ShaderMutant):
            shutil.copy(next(SHADERS.rglob(mutant.file)), tmp_path)
            try:
                mutant.apply(None, tmp_path)
            except Broken as reason:
                lost.append(f"{mutant.name}: {reason}")
    assert not lost, "\n".join(lost)
