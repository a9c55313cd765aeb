"""Small scenes whose pixels can be worked out by hand, and glTF files made to order."""
import base64
import json
import struct

import numpy as np

from .support import encode

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255,) * 3, (0,) * 3
QUADRANTS = encode(np.kron([[RED, GREEN], [BLUE, WHITE]], np.ones((8, 8, 1))))
SIDE = 64
METRES = 4


def front(*objects, **fields):
    """The square from -2 to 2 in X and Y, seen from +Z against black."""
    return {"size": [SIDE, SIDE], "background": "#000000", "objects": list(objects),
            "camera": {"position": [0, 0, 10], "ortho_height": METRES}, **fields}


def unlit(color="#ffffff", **fields):
    return {"shading": "unlit", "color": color, **fields}


def at(pixels, x, y):
    """The colour at a point of `front`, in metres."""
    return tuple(pixels[int((0.5 - y / METRES) * SIDE), int((0.5 + x / METRES) * SIDE), :3])


def area(pixels):
    """The square metres of `front` that are white."""
    return pixels[..., 0].mean() / 255 * METRES ** 2


def extent(pixels):
    """Left, bottom, right and top of what is not black in `front`, in metres."""
    rows, columns = np.nonzero(pixels[..., :3].max(axis=2) > 100)
    edges = np.array([columns.min(), SIDE - rows.max() - 1, columns.max() + 1, SIDE - rows.min()])
    return list((edges / SIDE - 0.5) * METRES)


def with_files(daemon, scene, files):
    return {**scene, "assets": {path: daemon.upload(data) for path, data in files.items()}}


def showing(daemon, files, fields=None, **material):
    """A scene of the first file, as an object with these `fields`."""
    model = {"model": next(iter(files)), "material": unlit(**material), **(fields or {})}
    return with_files(daemon, front(model), files)


class Gltf:
    """One square from -1 to 1 that faces +Z. Change `json`, then save it in any form."""

    def __init__(self, **material):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                     "nodes": [{"mesh": 0}], "materials": [material], "accessors": [],
                     "bufferViews": []}
        self.primitive = {"material": 0, "indices": self.add([0, 1, 2, 0, 2, 3], "<u4"),
                          "attributes": {
            "POSITION": self.add([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]),
            "TEXCOORD_0": self.add([(0, 1), (1, 1), (1, 0), (0, 0)])}}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def store(self, data):
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def add(self, values, form="<f4"):
        """Stores an accessor, and returns its index."""
        values = np.array(values, form).reshape(len(values), -1)
        self.json["accessors"].append({
            "bufferView": self.store(values.tobytes()), "count": len(values),
            "componentType": {"<f4": 5126, "<u4": 5125, "<u2": 5123}[form],
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
            "min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()})
        return len(self.json["accessors"]) - 1

    def texture(self, source=QUADRANTS, sampler=None, **reference):
        """Gives the material a picture: a file's bytes to embed, or a URI."""
        image = ({"uri": source} if isinstance(source, str)
                 else {"bufferView": self.store(source), "mimeType": "image/png"})
        self.json.update(images=[image], samplers=[sampler or {}],
                         textures=[{"source": 0, "sampler": 0}])
        base = self.json["materials"][0].setdefault("pbrMetallicRoughness", {})
        base["baseColorTexture"] = {"index": 0, **reference}
        return self

    def animate(self, name, node, path, times, values, interpolation="LINEAR"):
        """Adds a clip of one channel."""
        self.json.setdefault("animations", []).append({
            "name": name, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": self.add(times), "output": self.add(values),
                          "interpolation": interpolation}]})
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.data), len(text),
                            b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
                + self.data)
