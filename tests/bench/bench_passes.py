"""What a scene's own targets cost, in time and in memory."""
import json
import statistics
import tempfile

from ..e2e.support import Daemon
from ..e2e.test_passes import copy, image
from .support import Result

ROUNDS = 15
BUSY = """vec4 busy(vec2 uv) {
    for (int i = 0; i < 40; i++) uv = sin(3.0 * uv.yx + 1.0);
    return vec4(uv, 0, 1);
}"""


def profile(daemon, targets, post):
    scene = {"objects": [{"shape": "rock"}], "targets": targets, "post": post}
    return daemon.request("POST", "/v1/profile?frames=3&warmup=1", json.dumps(scene)).json


def pass_ms(reply, name):
    return sum(statistics.median(each["samples_ms"]) for each in reply["passes"]
               if each["name"] == name)


def run(options):
    busy = image("busy(uv)", before=BUSY)
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        small, whole = map(statistics.median, zip(*(
            [pass_ms(profile(daemon, {"t": {**busy, "scale": scale}}, [copy("t")]), "t")
             for scale in (0.25, 1)] for _ in range(ROUNDS))))
        yield Result("a pass at scale 0.25 over the same at full size", small / whole, 0.1,
                     f"{small:.1f} ms against {whole:.1f} ms")

        unread = {"t": busy, "v": {"view": True}}
        more, less = map(statistics.median, zip(*(
            [statistics.median(profile(daemon, targets, [])["frame_ms"])
             for targets in (unread, {})]
            for _ in range(ROUNDS))))
        yield Result("a frame with two targets that nothing reads, over one without", more / less,
                     1.05, f"{more:.1f} ms against {less:.1f} ms")

        chain = {f"t{i}": copy(f"t{i - 1}") if i else image("vec4(uv, 0, 1)") for i in range(32)}
        held = profile(daemon, chain, [copy("t31")])["target_bytes"]
        yield Result("the memory of 32 chained passes, in targets", held / (1280 * 720 * 4), 3,
                     f"{held / 2 ** 20:.1f} MiB")
