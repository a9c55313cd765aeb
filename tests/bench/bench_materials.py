"""What a material with a shader costs: to draw, to change, to share and to translate."""
import json
import random
import statistics
import tempfile

from ..e2e.service import metric
from ..e2e.support import ROOT, TIERS, Daemon
from .support import Result

ROUNDS = 31
COMPILES = 5
LAMBERT = """shader_type spatial;
render_mode diffuse_lambert, specular_disabled;
uniform vec3 color : source_color;
void fragment() { ALBEDO = color; SPECULAR = 0.0; }"""
DISSOLVE = (ROOT / "shaders/library/dissolve.gdshader").read_text()


def yard(material, count=25, size=(1280, 720)):
    """Balls on a floor that fills the frame, all of one material."""
    balls = [{"shape": "sphere", "position": [index % 5 * 2 - 4, 0.5, index // 5 * -2 + 4],
              "material": "m"} for index in range(count - 1)]
    return {"size": size, "camera": {"position": [0, 9, 8]}, "materials": {"m": material},
            "objects": [{"shape": "plane", "scale": 60, "material": "m"}, *balls]}


def frame_ms(daemon, scene, tier):
    reply = daemon.request("POST", f"/v1/profile?tier={tier}&frames=3&warmup=1", json.dumps(scene))
    return statistics.median(reply.json["frame_ms"])


def against_lambert(daemon, tier):
    scenes = [yard({"source": LAMBERT, "uniforms": {"color": "#c08040"}}),
              yard({"shading": "lambert", "color": "#c08040"})]
    rounds = [[frame_ms(daemon, scene, tier) for scene in scenes] for _ in range(ROUNDS)]
    own, built_in = map(statistics.median, zip(*rounds))
    return Result(f"a frame of a Lambert shader over one of `lambert`, on {tier}",
                  statistics.median(first / second for first, second in rounds), 1.15,
                  f"{own:.1f} ms against {built_in:.1f} ms; medians of {ROUNDS} rounds in turn")


def unseen_shader():
    """One that not even the driver's cache on disk has met."""
    return DISSOLVE.replace("2.7", f"{2 + random.random():.7f}")


def draw(daemon, source, count=2, **uniforms):
    return daemon.record(yard({"source": source, "uniforms": uniforms}, count, (64, 36)),
                         tier="low", cold="true")


def programs_made(daemon, *arguments, **uniforms):
    """Once meshes and targets are on the device, only programs add to its objects."""
    before = metric(daemon, "gl_objects")
    draw(daemon, *arguments, **uniforms)
    return metric(daemon, "gl_objects") - before


def compiles(daemon):
    draw(daemon, DISSOLVE)
    source = unseen_shader()
    shared = programs_made(daemon, source, 100)
    assert shared > 0
    yield Result("programs compiled for 100 objects of one material", shared, 1, "on low")
    changed = sum(programs_made(daemon, source, 100, amount=step / 10) for step in range(10))
    yield Result("programs compiled for ten changes of a uniform, over those for a new shader",
                 changed / shared, 0, f"{changed:.0f} against {shared:.0f}")


def translation(daemon):
    """A new comment needs a translation and no compiling."""
    def prepare_ms(source):
        return draw(daemon, source)["stages"]["prepare"]

    def whole_ms(source):
        record = draw(daemon, source)
        return record["stages"]["prepare"] + record["frame_ms"]
    translating = statistics.median(prepare_ms(f"{DISSOLVE}// {number}") - prepare_ms(DISSOLVE)
                                    for number in range(ROUNDS))
    compiling = statistics.median(whole_ms(unseen_shader()) - whole_ms(DISSOLVE) - translating
                                  for _ in range(COMPILES))
    return Result("translating a shader over compiling it", translating / compiling, 0.05,
                  f"{translating:.2f} ms against {compiling:.0f} ms, with what the driver "
                  "puts off until the first draw")


def run(options):
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, "--workers", 1) as daemon:
        yield from compiles(daemon)
        yield translation(daemon)
        for tier in TIERS:
            yield against_lambert(daemon, tier)
