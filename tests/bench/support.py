"""What a benchmark reports. Each bench_*.py module has a run(options) that yields these."""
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
