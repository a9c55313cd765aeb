"""Changes to materials, light, passes, animation and models, written from the code and the formats
with no look at the scenes."""
import numpy as np

from .mutation import Constant, Edit, Model, Track

LIGHT = [
    Edit("linear-curve", "mid", "color.glsl", "vec3(2.4));", "vec3(2.2));"),
    Edit("srgb-curve", "high", "color.glsl", "vec3(1.0 / 2.4)", "vec3(1.0 / 2.2)"),
    Edit("fog-start", "low", "display.glsl", "metres - u_fog_span.x",
         "metres - 1.2 * u_fog_span.x"),
    Edit("fog-distance", "mid", "display.glsl", "length(to_eye(position)), u_eye.w",
         "length(to_eye(position)), 0.0"),
    Edit("panorama-turn", "mid", "environment.glsl", "way.x - u_environment.y * way.z",
         "way.x + u_environment.y * way.z"),
    Edit("harmonics-up", "low", "environment.glsl", "u_harmonics[2] * n.y", "u_harmonics[2] * n.z"),
    Edit("panorama-seam", "mid", "environment.glsl", "uv.x += 0.5;", "uv.x += 0.52;"),
    Edit("rough-level", "high", "environment.glsl", "roughness * ROUGH_LEVELS - level);", "0.0);"),
    Edit("horizon-blur", "mid", "environment.glsl", "0.05 + roughness", "0.6 + roughness"),
    Edit("lamp-window", "low", "lamps.glsl", "window * window * pow", "window * pow"),
    Edit("lamp-decay", "mid", "lamps.glsl", "-color.w)", "-0.8 * color.w)"),
    Edit("spot-edge", "high", "lamps.glsl", "fall * inside * inside", "fall * inside"),
    Constant("spot-lift", "high", "lamps.glsl", "SPOT_LIFT", 8),
    Edit("lamp-sum", "mid", "lamps.glsl", "sqrt(light * light + lamplight)", "(light + lamplight)"),
]

PASSES = [
    Constant("neutral-knee", "high", "display.glsl", "KNEE", 0.75),
    Constant("neutral-bleach", "low", "display.glsl", "BLEACHING", 3),
    Edit("aces-gain", "mid", "display.glsl", "light *= 0.6;", "light *= 0.7;"),
    Edit("exposure", "low", "display.glsl", "* u_exposure;", ";"),
    Edit("hdr-range", "high", "display.glsl", "color = clamp(color, 0.0, BRIGHTEST);",
         "color = clamp(color, 0.0, 1.0);"),
    Edit("tonemap-pass", "high", "tonemap.frag", "tonemapped(color.rgb)", "color.rgb"),
    Edit("sky-tonemap", "low", "sky.frag", "tonemapped(color)", "color"),
    Edit("sky-blur", "mid", "sky.frag", "* ray, 0.0)", "* ray, 0.4)"),
    Edit("screen-normals", "high", "normal-roughness.frag", "normal * 0.5 + 0.5", "normal"),
    Edit("screen-uv", "mid", "spatial-surface.glsl", "gd_FRAGCOORD.xy / u_viewport",
         "(gd_FRAGCOORD.xy + 2.0) / u_viewport"),
    Edit("screen-depth", "high", "functions.glsl", "1.0 - texel.r", "texel.r"),
    Edit("bloom-strength", "low", "bloom-add.glsl", "strength * light_at",
         "0.6 * strength * light_at"),
    Edit("bloom-threshold", "mid", "bloom-bright.glsl", "peak - threshold);",
         "peak - 0.5 * threshold);"),
    Edit("bloom-spread", "high", "bloom-up.glsl", "wider, spread)", "wider, 0.6 * spread)"),
    Edit("bloom-chain", "mid", "bloom.effect", '["color", "glow"]', '["color", "up-3"]'),
    Edit("lens-focus", "low", "lens.glsl", "1.0 - sharpest /", "1.0 - 1.3 * sharpest /"),
    Edit("lens-radius", "high", "lens-blur.glsl", "radius / 720.0", "radius / 480.0"),
    Constant("occlusion-facets", "mid", "occlusion-samples.glsl", "FLATTEST", 3),
    Edit("occlusion-tint", "low", "occlusion-shade.glsl", "vec3(1.0), tint,",
         "vec3(1.0), tint.brg,"),
    Edit("ink-creases", "high", "outline-ink.glsl", "crease - 5.0, crease + 5.0",
         "crease + 45.0, crease + 55.0"),
    Edit("dither-pattern", "low", "pixelate-dither.glsl", "3.0 * bits.y", "1.0 * bits.y"),
]

MATERIALS = [
    Edit("pbr-dielectric", "mid", "pbr.glsl", "saturate(specular.rgb)",
         "saturate(3.0 * specular.rgb)"),
    Edit("pbr-metal", "low", "pbr.glsl", "base * (1.0 - finish.x)",
         "base * (1.0 - 0.8 * finish.x)"),
    Edit("pbr-mirror", "high", "pbr.glsl", "reflect(-view, matter.normal)", "matter.normal"),
    Edit("pbr-glint", "mid", "pbr.glsl", "fresnel * glint", "fresnel * glint * 0.6"),
    Edit("ggx-width", "high", "physical.glsl", "* larger(roughness, SMOOTHEST);", ";"),
    Edit("fresnel-power", "mid", "physical.glsl", "rest * rest * rest * rest * rest",
         "rest * rest"),
    Edit("specular-scale", "high", "spatial-light.glsl", "0.16 * gd_SPECULAR", "0.5 * gd_SPECULAR"),
    Edit("lambert-mode", "low", "spatial-light.glsl", "return saturate(facing);",
         "return saturate(facing * facing);"),
    Edit("wrap-mode", "mid", "spatial-light.glsl", "facing + roughness, 0.0", "facing, 0.0"),
    Edit("toon-mode", "high", "spatial-light.glsl", "ease(-roughness,", "ease(-0.5 - roughness,"),
    Edit("burley-gain", "low", "spatial-light.glsl", "- 0.5; // Burley's", "+ 1.5;"),
    Edit("toon-glint", "mid", "spatial-light.glsl", "- 1.0 + spread", "- 0.9 + spread"),
    Edit("own-light-color", "high", "spatial-light.glsl", "light.color * gd_PI",
         "light.color * 2.5"),
    Edit("backlight", "mid", "spatial-light.glsl", "* saturate(1.0 - diffuse)", "* diffuse"),
    Edit("rim-width", "high", "spatial-light.glsl", "16.0 * saturate", "8.0 * saturate"),
    Constant("clearcoat", "mid", "spatial-light.glsl", "COAT_REFLECTANCE", 3),
    Edit("occlusion", "high", "spatial-light.glsl", "(1.0 - gd_METALLIC) * gd_AO;",
         "(1.0 - gd_METALLIC);"),
    Edit("own-emission", "low", "spatial-light.glsl", "+ gd_EMISSION", "+ 0.8 * gd_EMISSION"),
    Edit("own-alpha", "high", "spatial-light.glsl", "saturate(gd_ALPHA));",
         "saturate(gd_ALPHA * 1.2));"),
    Edit("scissor", "low", "spatial-surface.glsl", "< gd_ALPHA_SCISSOR_THRESHOLD",
         "< 1.2 * gd_ALPHA_SCISSOR_THRESHOLD"),
    Edit("view-vector", "mid", "spatial-surface.glsl", "-gd_VERTEX, u_eye.w", "-gd_VERTEX, 0.0"),
    Edit("normal-map-depth", "high", "spatial-surface.glsl", "mapped, gd_NORMAL_MAP_DEPTH",
         "mapped, 0.6 * gd_NORMAL_MAP_DEPTH"),
    Edit("binormal", "low", "spatial-vertex.glsl", "* tangent.w;", "* -tangent.w;"),
    Edit("displacement", "mid", "spatial-vertex.glsl", "gd_vertex();", ""),
    Edit("billboard", "high", "spatial-vertex.glsl",
         "points = u_from_view * gd_MODELVIEW_MATRIX;", ""),
    Edit("glass-index", "mid", "glass.gdshader", "1.0 / index", "0.8 / index"),
    Edit("hull-width", "high", "outline.gdshader", "* width;", "* width * 1.5;"),
    Edit("source-color", "low", "functions.glsl", "vec4(to_linear(texel.rgb), texel.a)", "texel"),
]


def scale(factor):
    return lambda rows: np.multiply(rows, factor, out=rows)


def reverse(rows):
    rows[:] = rows[::-1].copy()


def freeze(rows):
    rows[:] = rows[0]


def delay(rows):
    rows[:] = rows[-1] * (rows / rows[-1]) ** 0.7


def first(items, **wanted):
    return next(item for item in items if wanted.items() <= item.items())


def attribute(document, name):
    primitives = (part for mesh in document.gltf["meshes"] for part in mesh["primitives"])
    return document.floats(next(part["attributes"][name] for part in primitives
                                if name in part["attributes"]))


def interpolate(old, new):
    def change(document):
        samplers = (each for clip in document.gltf["animations"] for each in clip["samplers"])
        first(samplers, interpolation=old)["interpolation"] = new
    return change


def retarget(document):
    targets = (each["target"] for clip in document.gltf["animations"] for each in clip["channels"])
    first(targets, path="rotation")["node"] = document.gltf["skins"][0]["joints"][0]


def swap_weights(document):
    weights = attribute(document, "WEIGHTS_0")
    weights[:, :2] = weights[:, 1::-1].copy()


def move_bind_pose(document):
    document.floats(document.gltf["skins"][0]["inverseBindMatrices"])[-1, 13] += 0.1


def shrink_morph(document):
    target = document.gltf["meshes"][0]["primitives"][0]["targets"][0]
    scale(0.7)(document.floats(target["POSITION"]))


def darken(document):
    material = document.gltf["materials"][0].setdefault("pbrMetallicRoughness", {})
    color = material.get("baseColorFactor", [1, 1, 1, 1])
    material["baseColorFactor"] = [0.8 * part for part in color[:3]] + color[3:]


def change_node(**fields):
    return lambda document: next(node for node in document.gltf["nodes"]
                                 if "mesh" in node and "skin" not in node).update(fields)


def drop_part(document):
    next(mesh for mesh in document.gltf["meshes"] if mesh["primitives"][1:])["primitives"].pop(0)


ANIMATION = [
    Track("track-frozen", "low", "rotation", "output", freeze),
    Track("track-reversed", "mid", "rotation", "output", reverse),
    Track("key-delayed", "high", "rotation", "input", delay),
    Track("stride", "low", "translation", "output", scale(0.85)),
    Track("squash", "mid", "scale", "output", scale(0.9)),
    Track("morph-weights", "high", "weights", "output", scale(0.7)),
    Model("linear-to-step", "low", interpolate("LINEAR", "STEP")),
    Model("step-to-linear", "mid", interpolate("STEP", "LINEAR")),
    Model("wrong-joint", "high", retarget),
    Model("skin-weights", "low", swap_weights),
    Model("bind-pose", "mid", move_bind_pose),
    Model("morph-shape", "high", shrink_morph),
]

MODELS = [
    Model("model-color", "low", darken),
    Model("model-normals", "mid",
          lambda document: scale([1, -1, 1])(attribute(document, "NORMAL"))),
    Model("model-unit", "high", change_node(scale=[1.05] * 3)),
    Model("model-pivot", "low", change_node(translation=[0, 0.1, 0])),
    Model("model-mirrored", "mid", change_node(scale=[-1, 1, -1])),
    Model("model-part-lost", "high", drop_part),
]

BLIND_MUTANTS = LIGHT + PASSES + MATERIALS + ANIMATION + MODELS
