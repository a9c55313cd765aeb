"""What a benchmark reports. Each bench_*.py module has a run(options) that yields these."""
import subprocess
import time
from dataclasses import dataclass


@dataclass
class Result:
    """A ratio of two figures from one run. It meets its target at or under `limit`."""
    name: str
    ratio: float
    limit: float
    detail: str


@dataclass
class Skipped:
    name: str
    reason: str


def process_ms(command, statuses=(0,), **options):
    """How long a command takes, from its start to its exit."""
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, **options)
    elapsed = 1000 * (time.perf_counter() - start)
    assert finished.returncode in statuses, finished.stderr
    return elapsed
