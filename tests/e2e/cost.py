"""What the tests of `tidepool cost` share."""
import json
import urllib.parse

from .lab import save
from .support import tidepool

LOW_GPUS = ("mali-450", "adreno-306", "videocore-4")
MID_GPUS = ("mali-g52", "mali-g57", "adreno-630", "videocore-6")
GPUS = LOW_GPUS + MID_GPUS


def ask(daemon, scene, **query):
    return daemon.request("POST", "/v1/cost?" + urllib.parse.urlencode({"gpu": "none", **query}),
                          json.dumps(scene))


def sheet(daemon, scene, **query):
    reply = ask(daemon, scene, **query)
    assert reply.status == 200, reply.body
    return reply.json


def named(rows):
    return {row["name"]: row for row in rows}


def cost(daemon, folder, scene, *arguments, expect=0):
    """Runs the command in `folder`, on a scene that it saves there."""
    save(folder / "scene.json", scene)
    run = tidepool("cost", "scene.json", "--server", daemon.url, *arguments, cwd=folder)
    assert run.returncode == expect, run.stdout + run.stderr
    return run


def chain(steps):
    """A post pass of this many steps, each of which needs the one before."""
    return ("void mainImage(out vec4 color, in vec2 pixel) {\n"
            "    vec2 v = pixel / iResolution.xy;\n"
            + "".join(f"    v = fract(v.yx * v + {0.1 + i / 64});\n" for i in range(steps))
            + "    color = vec4(v, 0.0, 1.0);\n}")
