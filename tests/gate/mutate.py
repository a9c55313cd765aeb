"""Applies each change in mutants.py alone, and counts how many of them the suite catches."""
import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, Daemon, tidepool
from .mutants import MUTANTS
from .support import SCENES, SHADERS, Broken, check

OUT = BUILD / "mutants"
# The peak FLIP error of a catch. A frame that fails with less only brushes the effect.
VISIBLE = 0.1


def judge(mutant, baseline, server, scratch):
    """The first frame that fails with the mutant applied, and visibly so, or None."""
    shutil.rmtree(scratch, ignore_errors=True)
    scenes = shutil.copytree(SCENES, scratch / "scenes")
    shaders = shutil.copytree(SHADERS, scratch / "shaders")
    mutant.apply(scenes, shaders)
    for frame in baseline:
        if frame["tier"] == mutant.tier and mutant.may_affect(frame):
            [result] = check(OUT / mutant.name, frame["id"], "--server", server,
                             scenes=scenes, shaders=shaders)
            if not result["pass"] and result["verdict"]["flip"]["max"] >= VISIBLE:
                return result
    return None


def judge_loosely(mutant, frame):
    """The frame's verdict if its golden had come from another driver."""
    pair = [OUT / mutant.name / frame["images"][role] for role in ("golden", "actual")]
    return json.loads(tidepool("diff", *pair, "--other-driver", "--json").stdout)


def measure(mutants, server, scratch):
    # A suite that fails as it stands would seem to catch everything.
    baseline = check(OUT / "unchanged", "--server", server)
    if not all(frame["pass"] and frame["golden"]["same_driver"] for frame in baseline):
        sys.exit("The unchanged suite must pass, on its goldens' own driver: see `make check`.")
    baseline.sort(key=lambda frame: (frame["width"] * frame["height"], frame["id"]))

    print(f"{'':7} {'mutant':17} {'first frame to fail':25} FLIP  local  as another  blamed pass")
    caught = caught_loosely = 0
    for mutant in mutants:
        try:
            frame = judge(mutant, baseline, server, scratch)
        except Broken as reason:
            print(f"BROKEN  {mutant.name}: {reason}")
            continue
        if not frame:
            print(f"ESCAPED {mutant.name} on {mutant.tier}")
            continue
        caught += 1
        loose = judge_loosely(mutant, frame)
        caught_loosely += not loose["pass"]
        print(f"caught  {mutant.name:17} {frame['id']:25} {loose['flip']['max']:4.2f} "
              f"{frame['verdict']['rules']['local']['value']:6.4f} "
              f"{loose['rules']['local']['value']:6.4f} {'no ' if loose['pass'] else 'yes'}  "
              f"{frame['blame'].get('pass', 'unknown')}")
    print(f"{caught} of {len(mutants)} caught. In {caught_loosely} of them that frame also fails "
          f"the limits for another driver.\nThe reports are in {OUT}")
    return caught == len(mutants)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the mutants to apply; all by default")
    names = parser.parse_args().names
    for name in set(names) - {mutant.name for mutant in MUTANTS}:
        parser.error(f"there is no mutant {name}")
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [mutant for mutant in MUTANTS if mutant.name in names or not names]
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        return not measure(chosen, daemon.url, Path(folder) / "mutant")


sys.exit(main())
