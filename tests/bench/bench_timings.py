"""How true a profile's times are, on each kind of clock."""
import json
import statistics
import tempfile

from ..e2e.lab import looping_scene
from ..e2e.support import Daemon
from .support import Result, Skipped

TURNS = {"single": 200, "triple": 600, "double": 400}
CLOCKS = {"llvmpipe": "device=llvmpipe", "llvmpipe, by CPU time": "device=llvmpipe&cpu_time=true",
          "zink": "device=zink"}


def measure(daemon, where, query):
    reply = daemon.request("POST", f"/v1/profile?{query}&tier=mid&frames=40&warmup=3",
                           json.dumps(looping_scene([256, 256], **TURNS)).encode())
    if reply.status != 200:
        yield Skipped(f"timings on {where}", reply.json["detail"])
        return
    samples = {each["name"]: each["samples_ms"] for each in reply.json["passes"]}
    ratios = {name: statistics.median(ms / single for ms, single in
                                      zip(samples[name], samples["single"])) for name in TURNS}
    error = max(abs(ratios[name] * TURNS["single"] / TURNS[name] - 1) for name in TURNS)
    yield Result(f"error in passes of known cost on {where}", error, 0.1,
                 f"1 : 2 : 3 reads as 1 : {ratios['double']:.2f} : {ratios['triple']:.2f} "
                 f"on the {reply.json['clock']} clock")
    share = statistics.median(sum(passes) / frame for frame, *passes in
                              zip(reply.json["frame_ms"], *samples.values()))
    yield Result(f"gap between the passes and the frame on {where}", abs(share - 1), 0.05,
                 f"the passes add up to {share:.1%} of the frame")


def run(options):
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        for where, query in CLOCKS.items():
            yield from measure(daemon, where, query)
