"""Runs `tidepool check` on the project's goldens, and reads what it concluded."""
import json
from pathlib import Path

from ..e2e.support import ROOT, tidepool

SCENES = ROOT / "scenes"
SHADERS = ROOT / "shaders"
GOLDEN = ROOT / "golden"
SUITE_SECONDS = 3600


class Broken(Exception):
    """The check could not judge the frames, so there is nothing to count."""


def check(out: Path, *arguments, scenes=SCENES, shaders=SHADERS, golden=GOLDEN, may_be_new=False,
          **options):
    """The frames of one run. A failure is not rendered again, since flakes are not the subject."""
    done = tidepool("check", "--scenes", scenes, "--golden", golden, "--shaders", shaders,
                    "--out", out, "--retries", 0, *arguments, timeout=SUITE_SECONDS, **options)
    if done.returncode > 1:
        raise Broken(done.stderr.strip())
    frames = json.loads((out / "results.json").read_text())["frames"]
    if not may_be_new and any(frame["status"] == "new" for frame in frames):
        raise Broken("some frames have no golden or no base: run `make check`")
    return frames
