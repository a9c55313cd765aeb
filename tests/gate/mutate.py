"""Applies each mutant alone, and counts how many of them the gate catches."""
import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from ..e2e.rig import rig
from ..e2e.support import BUILD, Daemon, encode
from .blind_mutants import BLIND_MUTANTS
from .mutants import MUTANTS
from .support import GOLDEN, SCENES, SHADERS, Broken, check

OUT = BUILD / "mutants"
MORE_SCENES = Path(__file__).with_name("scenes")
# The peak FLIP error of a catch. A frame that fails with less only brushes the effect.
VISIBLE = 0.1


def write_pictures(folder):
    """A panorama with a bright patch and a band of colours, and a mid-toned texture."""
    rows, columns = np.mgrid[:32, :64]
    panorama = np.stack([90 + 40 * (columns // 8 % 4), 220 - 6 * rows, 200 - 2 * columns,
                         127 + 3 * ((abs(columns - 40) < 5) & (abs(rows - 10) < 4))], -1)
    (folder / "panorama.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n"
                                          + panorama.astype(np.uint8).tobytes())
    (folder / "tones.png").write_bytes(encode(panorama[..., :3]))


class Trial:
    """A copy of the project in `folder`, which each mutant is compared with under --base."""

    def __init__(self, folder, server):
        self.folder = folder
        self.server = server
        self.base = folder / "base"
        self.branch = folder / "branch"
        shutil.copytree(SCENES, self.base / "scenes")
        shutil.copytree(SHADERS, self.base / "shaders")

    def check(self, out, *words, project=None, golden="none", **options):
        return check(OUT / out, "--server", self.server, *words, scenes="scenes", shaders="shaders",
                     golden=golden, cwd=project or self.branch, **options)

    def list_frames(self, tiers):
        """The unchanged frames, each with the `provenance` that says what it reads."""
        return self.check("unchanged", "--tier", tiers, project=self.base, may_be_new=True)

    def prepare(self, tiers):
        shutil.copytree(MORE_SCENES, self.base / "scenes", dirs_exist_ok=True)
        (self.base / "scenes/rig.gltf").write_text(rig().text())
        write_pictures(self.base / "scenes")
        path = self.base / "scenes/suite.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "models": [{"glob": "rig.*"}]}))
        return self.list_frames(tiers)

    def judge(self, mutant, frame):
        [result] = self.check(mutant.name, frame["id"], "--base", self.base)
        return result

    def catch(self, mutant, frames):
        """The first frame that fails with the mutant applied, and visibly so, or None."""
        shutil.rmtree(self.branch, ignore_errors=True)
        shutil.copytree(self.base, self.branch)
        mutant.apply(self.branch / "scenes", self.branch / "shaders")
        for frame in frames:
            if frame["tier"] == mutant.tier and mutant.may_affect(frame):
                result = self.judge(mutant, frame)
                if not result["pass"] and result["verdict"]["flip"]["max"] >= VISIBLE:
                    return result
        return None


class GoldenTrial(Trial):
    """Holds each mutant to the goldens, and to a copy that claims another kind of processor."""

    def prepare(self, tiers):
        self.renamed = shutil.copytree(GOLDEN, self.folder / "renamed")
        for path in self.renamed.rglob("*.txt"):
            text, count = re.subn(r"(?m)^arithmetic .*", "arithmetic another", path.read_text())
            if not count:
                sys.exit(f"{path.name} has no `arithmetic` line to alter")
            path.write_text(text)
        # A suite that fails as it stands would seem to catch everything.
        frames = self.check("unchanged", "--tier", tiers, project=self.base, golden=GOLDEN)
        if not all(frame["pass"] and not frame["loose"] for frame in frames):
            sys.exit("The unchanged suite must equal its goldens: see `make check`.")
        for frame in frames:
            frame["provenance"] = (GOLDEN / frame["golden"]["path"]).with_suffix(".txt").read_text()
        return frames

    def judge(self, mutant, frame):
        [result] = self.check(mutant.name, frame["id"], golden=GOLDEN)
        if result["pass"]:
            return result
        [again] = self.check(f"{mutant.name}-renamed", frame["id"], golden=self.renamed)
        return again if again["pass"] else result


def measure(mutants, trial):
    frames = trial.prepare(",".join({mutant.tier for mutant in mutants}))
    # Small frames first, and of those the ones that read fewest shaders: they compile soonest.
    frames.sort(key=lambda frame: (frame["width"] * frame["height"],
                                   frame["provenance"].count("\nshader "), frame["id"]))
    print(f"{'':7} {'mutant':17} {'first frame to fail':36} FLIP  local blamed pass")
    caught = 0
    for mutant in mutants:
        try:
            frame = trial.catch(mutant, frames)
        except Broken as reason:
            print(f"BROKEN  {mutant.name}: {reason}")
            continue
        if not frame:
            print(f"ESCAPED {mutant.name} on {mutant.tier}")
            continue
        caught += 1
        print(f"caught  {mutant.name:17} {frame['id']:36} {frame['verdict']['flip']['max']:4.2f} "
              f"{frame['verdict']['rules']['local']['value']:6.4f} "
              f"{frame['blame'].get('pass', 'unknown')}")
    print(f"{caught} of {len(mutants)} caught.\nThe reports are in {OUT}")
    return caught == len(mutants)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the mutants to apply; all by default")
    parser.add_argument("--goldens", action="store_true", help="in place of --base")
    options = parser.parse_args()
    known = {mutant.name: mutant for mutant in MUTANTS + BLIND_MUTANTS}
    for name in set(options.names) - set(known):
        parser.error(f"there is no mutant {name}")
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [known[name] for name in options.names] or (
        MUTANTS if options.goldens else MUTANTS + BLIND_MUTANTS)
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        trial = (GoldenTrial if options.goldens else Trial)(Path(folder), daemon.url)
        return not measure(chosen, trial)


sys.exit(main())
