"""Scenes for materials in Godot's language."""
import pytest

from .stage import at, front


def material(text, **uniforms):
    return {"source": "shader_type spatial;\n" + text, "uniforms": uniforms}


def square(look, **fields):
    """From -1 to 1 in X and Y, facing +Z."""
    return {"shape": "plane", "rotation": [90, 0, 0], "scale": 2, "material": look, **fields}


def showing(color, above="", modes="", **uniforms):
    """A material whose pixels are a vec3 expression's own numbers, with no sRGB curve."""
    return material(f"render_mode unshaded{modes}; {above}\nvoid fragment() {{ vec3 c = {color};"
                    "ALBEDO = mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)),"
                    "step(0.04045, c)); }", **uniforms)


def near(*shares, within=2):
    return pytest.approx([255 * share for share in shares], abs=within)


def srgb(light):
    return 12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055


def centre(daemon, look, *others, **query):
    return list(at(daemon.render(front(square(look), *others), **query), 0, 0))


def refusal(daemon, scene, **query):
    reply = daemon.post(scene, **query)
    assert reply.status in (400, 413), reply.body
    return reply.json
