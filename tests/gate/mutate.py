"""Applies each change in mutants.py alone, and counts how many of them the suite catches."""
import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

from ..e2e.support import BUILD, Daemon
from .mutants import MUTANTS
from .support import GOLDEN, SCENES, SHADERS, Broken, check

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


def rename_driver(folder):
    """A copy of the goldens that claims to come from another kind of processor."""
    shutil.copytree(GOLDEN, folder)
    for path in folder.rglob("*.txt"):
        text, count = re.subn(r"(?m)^arithmetic .*", "arithmetic another", path.read_text())
        if not count:
            sys.exit(f"{path.name} has no `arithmetic` line to alter")
        path.write_text(text)
    return folder


def fails_on_renamed_driver(mutant, frame, server, scratch, renamed):
    """Checks the frame again, with the mutant that `judge` left in `scratch`."""
    [result] = check(OUT / f"{mutant.name}-renamed", frame["id"], "--server", server,
                     scenes=scratch / "scenes", shaders=scratch / "shaders", golden=renamed)
    return not result["pass"]


def measure(mutants, server, folder):
    scratch, renamed = folder / "mutant", rename_driver(folder / "renamed")
    # A suite that fails as it stands would seem to catch everything. A frame that passes strictly
    # here passes under the driver's own name too.
    baseline = check(OUT / "unchanged", "--server", server, "--tier",
                     ",".join({mutant.tier for mutant in mutants}), golden=renamed)
    if not all(frame["pass"] and not frame["loose"] for frame in baseline):
        sys.exit("The unchanged suite must equal its goldens: see `make check`.")
    baseline.sort(key=lambda frame: (frame["width"] * frame["height"], frame["id"]))

    print(f"{'':7} {'mutant':17} {'first frame to fail':25} FLIP  local renamed blamed pass")
    caught = caught_renamed = 0
    for mutant in mutants:
        try:
            frame = judge(mutant, baseline, server, scratch)
            again = frame and fails_on_renamed_driver(mutant, frame, server, scratch, renamed)
        except Broken as reason:
            print(f"BROKEN  {mutant.name}: {reason}")
            continue
        if not frame:
            print(f"ESCAPED {mutant.name} on {mutant.tier}")
            continue
        caught += 1
        caught_renamed += again
        print(f"caught  {mutant.name:17} {frame['id']:25} {frame['verdict']['flip']['max']:4.2f} "
              f"{frame['verdict']['rules']['local']['value']:6.4f} "
              f"{'caught ' if again else 'ESCAPED'} {frame['blame'].get('pass', 'unknown')}")
    print(f"{caught} of {len(mutants)} caught, and {caught_renamed} with the goldens' driver "
          f"renamed.\nThe reports are in {OUT}")
    return caught_renamed == len(mutants)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the mutants to apply; all by default")
    names = parser.parse_args().names
    for name in set(names) - {mutant.name for mutant in MUTANTS}:
        parser.error(f"there is no mutant {name}")
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [mutant for mutant in MUTANTS if mutant.name in names or not names]
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        return not measure(chosen, daemon.url, Path(folder))


sys.exit(main())
