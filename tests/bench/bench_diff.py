"""`tidepool diff` beside odiff, as processes, on 1080p pairs with a photograph's detail."""
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from ..e2e.support import BUILD, encode
from .support import Result, Skipped, process_ms

SIZE = (1920, 1080)
RUNS = 15
MEMORY_LIMIT_MB = 64
STATUSES = (0, 1, 22)  # odiff exits with 22 for a difference


def add_options(parser):
    parser.add_argument("--odiff", default=os.environ.get("ODIFF"),
                        help="odiff's native binary, from the npm package odiff-bin")


def photograph():
    """Noise with detail at every scale, which a PNG packs no better than it does a photograph."""
    random = np.random.default_rng(1)
    pixels = np.full((SIZE[1], SIZE[0], 3), 128.0)
    for grain in (1, 4, 16, 64, 256):
        coarse = random.integers(0, 256, (SIZE[1] // grain, SIZE[0] // grain, 3), np.uint8)
        smooth = np.asarray(Image.fromarray(coarse).resize(SIZE, Image.Resampling.BICUBIC))
        pixels += (smooth - 128.0) * grain ** 0.5 / 32
    return pixels.clip(0, 235).astype(np.uint8)


def peak_megabytes(command):
    """Measured by a small parent, since a child's peak starts from its parent's size."""
    report = subprocess.run(["/usr/bin/time", "--format=%M", *command], capture_output=True)
    return int(report.stderr.split()[-1]) * 1024 / 1e6


def run(options):
    golden = photograph()
    block = golden.copy()
    block[500:564, 900:964] = (255, 0, 255)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "golden.png"), Path(folder, "actual.png")]
        paths[0].write_bytes(encode(golden))
        for where, actual, limit in (("everywhere", golden + 20, 2), ("in a block", block, 1.2)):
            paths[1].write_bytes(encode(actual))
            name = f"diff of a 1080p pair that differs {where}"
            commands = [[BUILD / "tidepool", "diff", *paths], [options.odiff, *paths]]
            peak = peak_megabytes(commands[0])
            yield Result(f"{name}, memory over {MEMORY_LIMIT_MB} MB", peak / MEMORY_LIMIT_MB, 1,
                         f"{peak:.1f} MB at its peak")
            if not options.odiff or not Path(options.odiff).is_file():
                yield Skipped(f"{name}, time over odiff's", "odiff is absent; give --odiff PATH")
                continue
            rounds = [[process_ms(command, STATUSES) for command in commands] for _ in range(RUNS)]
            ours, theirs = map(statistics.median, zip(*rounds))
            yield Result(f"{name}, time over odiff's", ours / theirs, limit,
                         f"{ours:.0f} ms against {theirs:.0f} ms; medians of {RUNS} runs in turn")
