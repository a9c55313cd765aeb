"""What a benchmark reports. Each bench_*.py module has a run(options) that yields these."""
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from ..e2e.service import workers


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


def process_cost(command, status=0, **options):
    """Seconds, and the peak KiB of the largest process: the CLI, its daemon or a worker."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          **options) as process:
        _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, command
    return time.perf_counter() - start, usage.ru_maxrss


def worker_ms(daemon):
    """The CPU time of its workers, which other load disturbs less than it does the clock."""
    return sum(int(path.read_text().split()[0]) for worker in workers(daemon)
               for path in Path(f"/proc/{worker}/task").glob("*/schedstat")) / 1e6


def peak_mib(daemon):
    worker, = workers(daemon)
    return int(Path(f"/proc/{worker}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def request_ms(daemon, scene, headers=None, **query):
    """How long the client waits for a frame, and the reply."""
    body = json.dumps(scene).encode()
    start = time.perf_counter()
    reply = daemon.post(body, headers, **query)
    elapsed = 1000 * (time.perf_counter() - start)
    assert reply.status == 200, reply.body
    return elapsed, reply


def assets_of(daemon, folder, pattern):
    """Uploads files, and returns a scene's `assets`."""
    return {str(path.relative_to(folder)): daemon.upload(path.read_bytes())
            for path in folder.glob(pattern) if path.is_file()}


def turned(scene, degrees):
    """The scene with its camera taken that far round its target."""
    (x, y, z), (to_x, _, to_z) = (scene["camera"][key] for key in ("position", "target"))
    arm = complex(x - to_x, z - to_z) * 1j ** (degrees / 90)
    position = [to_x + arm.real, y, to_z + arm.imag]
    return {**scene, "camera": {**scene["camera"], "position": position}}
