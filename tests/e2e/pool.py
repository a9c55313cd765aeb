"""Water seen from straight above, where a pixel is a known place on its surface."""
import numpy as np

SIDE = 256
METRES = 8
PIXEL = METRES / SIDE
ABOVE = {"position": [0, 20, 0], "target": [0, 0, 0], "up": [0, 0, -1], "ortho_height": METRES}
# Opaque, and with no red, so that red is foam and rings alone.
PLAIN = {"shallow_color": "#00ff00", "deep_color": "#0000ff", "foam": False, "spray": False,
         "ripples": False, "shadow": 0}
EVEN_RINGS = {"color": "#ffffff", "breakup": 0, "wobble": 0, "open_water": 0, "wake": False}
Z, X = (np.indices((SIDE, SIDE)) + 0.5) * PIXEL - METRES / 2


def solid(shape="box", **fields):
    return {"shape": shape, "material": {"shading": "unlit", "color": "#000000"}, **fields}


def bed(depth, **fields):
    return solid("plane", **{"position": [0, -depth, 0], "scale": 60, **fields})


def pool(*objects, camera=ABOVE, **water):
    return {"size": [SIDE, SIDE], "background": "#000000", "camera": camera,
            "objects": list(objects), "water": [{**PLAIN, **water}]}


def white(pixels):
    return pixels[..., 0] > 128


def spot(pixels, x, z):
    return pixels[int(SIDE / 2 + z / PIXEL), int(SIDE / 2 + x / PIXEL)]


def runs(line):
    """The middle of each run of true values, in metres from the line's start."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], line, [0]])))
    return edges.reshape(-1, 2).mean(axis=1) * PIXEL


def project(camera, point):
    """The row and column at which a camera with Y up shows a point."""
    eye = np.array(camera["position"], float)
    ahead = np.array(camera["target"]) - eye
    ahead /= np.linalg.norm(ahead)
    right = np.cross(ahead, [0, 1, 0])
    right /= np.linalg.norm(right)
    offset = np.array(point) - eye
    height = (camera.get("ortho_height")
              or 2 * np.tan(np.radians(camera["fov"] / 2)) * (offset @ ahead))
    return (int(SIDE * (0.5 - offset @ np.cross(right, ahead) / height)),
            int(SIDE * (0.5 + offset @ right / height)))
