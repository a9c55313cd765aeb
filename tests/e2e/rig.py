"""A small glTF with a skin, a morph target and a clip of each kind, as a model that moves."""
import base64
import json

import numpy as np

TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {"float32": 5126, "uint16": 5123}
LEVELS = 5


class Document:
    """A glTF's JSON and its one buffer, which can be edited in place."""

    def __init__(self, gltf, data=b""):
        self.gltf = gltf
        self.data = bytearray(data)

    @classmethod
    def read(cls, path):
        file = path.read_bytes()
        if not file.startswith(b"glTF"):
            gltf = json.loads(file)
            return cls(gltf, base64.b64decode(gltf["buffers"][0]["uri"].partition(",")[2]))
        end = 20 + int.from_bytes(file[12:16], "little")
        return cls(json.loads(file[20:end]), file[end + 8:])

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.gltf, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def add(self, rows, kind="float32"):
        """Returns the new accessor's index."""
        rows = np.asarray(rows, kind).reshape(len(rows), -1)
        self.data += bytes(-len(self.data) % 4)
        views = self.gltf.setdefault("bufferViews", [])
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes()
        accessors = self.gltf.setdefault("accessors", [])
        accessors.append({"bufferView": len(views) - 1, "componentType": COMPONENTS[kind],
                          "count": len(rows), "type": TYPES[rows.shape[1]],
                          "min": rows.min(0).tolist(), "max": rows.max(0).tolist()})
        return len(accessors) - 1

    def floats(self, index):
        """The rows of a tightly packed accessor. Writing to them changes the buffer."""
        accessor = self.gltf["accessors"][index]
        start = (self.gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
                 + accessor.get("byteOffset", 0))
        width = next(width for width, name in TYPES.items() if name == accessor["type"])
        return np.frombuffer(self.data, "float32", accessor["count"] * width,
                             start).reshape(-1, width)


def rig():
    """A post two metres high, on two joints."""
    document = Document({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}]})
    add = document.add
    points = np.array([(x, 2 * level / (LEVELS - 1), z) for level in range(LEVELS)
                       for x, z in ((-0.3, -0.2), (-0.3, 0.2), (0.3, 0.2), (0.3, -0.2))])
    quads = [(at + side, at + (side + 1) % 4) for at in range(0, len(points) - 4, 4)
             for side in range(4)]
    primitive = {
        "attributes": {"POSITION": add(points),
                       "JOINTS_0": add([(0, 1, 0, 0)] * len(points), "uint16"),
                       "WEIGHTS_0": add([(1 - y / 2, y / 2, 0, 0) for y in points[:, 1]])},
        "indices": add([corner for a, b in quads for corner in (a, b, b + 4, a, b + 4, a + 4)],
                       "uint16"),
        "targets": [{"POSITION": add([(x * y * (2 - y), 0, z) for x, y, z in points])}],
        "material": 0}
    lowered = np.eye(4)
    lowered[3, 1] = -1

    def clip(name, node, path, interpolation, values):
        sampler = {"input": add([0, 0.4, 1]), "output": add(values), "interpolation": interpolation}
        return {"name": name, "samplers": [sampler],
                "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}

    document.gltf.update(
        nodes=[{"name": "post", "mesh": 0, "skin": 0}, {"name": "foot", "children": [2]},
               {"name": "knee", "translation": [0, 1, 0]}],
        meshes=[{"primitives": [primitive]}],
        materials=[{"doubleSided": True,
                    "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.25, 0.05, 1]}}],
        skins=[{"joints": [1, 2], "inverseBindMatrices": add([np.eye(4), lowered])}],
        animations=[
            clip("Bend", 2, "rotation", "LINEAR",
                 [(0, 0, 0, 1), (0, 0, 0.6, 0.8), (0, 0, -0.6, 0.8)]),
            clip("Hop|1", 1, "translation", "STEP", [(0, 0, 0), (0, 0.6, 0), (0, 0, 0)]),
            clip("Grow", 2, "scale", "CUBICSPLINE",
                 [row for size in (1, 1.8, 1) for row in ((2, 0, 0), (size, 1, 1), (2, 0, 0))]),
            clip("Swell", 0, "weights", "LINEAR", [0, 1, 0.3])])
    return document
