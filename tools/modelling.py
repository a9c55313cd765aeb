"""Closed solids with a colour for each face, joints that bend them, and a writer of GLB."""
import json
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Colors = str | Sequence[str]

COMPONENT_TYPES = {"<u2": 5123, "<f4": 5126}
UPRIGHT = np.eye(3)


def turn(axis: int, degrees: float) -> np.ndarray:
    """The matrix that rotates about X (0), Y (1) or Z (2)."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = np.cos(np.radians(degrees))
    matrix[second, first] = np.sin(np.radians(degrees))
    matrix[first, second] = -matrix[second, first]
    return matrix


def quaternion(degrees: ArrayLike) -> list[float]:
    """Of the rotation about a vector by its length."""
    half = np.radians(degrees) / 2
    angle = np.linalg.norm(half)
    return [*(half * np.sinc(angle / np.pi)), np.cos(angle)]


def circle(sides: int) -> np.ndarray:
    """Points at a distance of 1 round the Y axis."""
    angles = 2 * np.pi * np.arange(sides) / sides
    return np.stack([np.sin(angles), np.zeros(sides), np.cos(angles)], axis=1)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def linear(color: str) -> list[float]:
    """An sRGB colour as glTF stores it."""
    channels = [byte / 255 for byte in bytes.fromhex(color[1:])]
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels] + [1]


class Model:
    def __init__(self, smooth: bool = False) -> None:
        self.smooth = smooth
        # For lit and for glowing faces: each corner's position, normal, colour and joint.
        self.corners: dict[bool, list[np.ndarray]] = {}
        self.joints: dict[str, tuple[str | None, np.ndarray]] = {}
        self.following = 0
        # For each clip: its seconds, and each joint's degrees about X, Y and Z at each key.
        self.clips: dict[str, tuple[float, list[dict[str, ArrayLike]]]] = {}

    def joint(self, name: str, parent: str | None, place: ArrayLike) -> None:
        """Adds a joint, which the solids added next follow."""
        self.following = len(self.joints)
        self.joints[name] = parent, np.array(place, float)

    def clip(self, name: str, seconds: float,
             pose: Callable[[float], dict[str, ArrayLike]]) -> None:
        """Adds a loop. `pose` takes an angle from 0 to a whole turn."""
        self.clips[name] = seconds, [pose(angle) for angle in np.linspace(0, 2 * np.pi, 17)]

    def loft(self, rings: Sequence[np.ndarray], colors: Colors, glows: bool = False) -> None:
        """Joins each ring of points to the next, and closes both ends. The colours repeat from
        one band to the next, and the one after the last band goes on the far end."""
        colors = [colors] if isinstance(colors, str) else colors
        sides, last = len(rings[0]), len(rings) - 1
        points = np.vstack([*rings, rings[0].mean(axis=0), rings[-1].mean(axis=0)])
        faces = []
        for here in range(sides):
            after = (here + 1) % sides
            for band in range(last):
                low, high = band * sides, (band + 1) * sides
                faces.append((band, [low + here, low + after, high + after, high + here]))
            if not np.allclose(rings[0], rings[-1]):
                faces.append((0, [len(points) - 2, after, here]))
                faces.append((last, [len(points) - 1, last * sides + here, last * sides + after]))

        areas = np.array([np.cross(points[face], np.roll(points[face], -1, axis=0)).sum(axis=0)
                          for _, face in faces])
        if sum(area @ points[face[0]] for area, (_, face) in zip(areas, faces)) < 0:
            faces, areas = [(band, face[::-1]) for band, face in faces], -areas
        shared = np.zeros_like(points)
        for area, (_, face) in zip(areas, faces):
            shared[face] += area
        for area, (band, face) in zip(areas, faces):
            for index in face[:3] + (face[2:] + face[:1] if len(face) == 4 else []):
                self.corners.setdefault(glows, []).append(np.concatenate([
                    points[index], unit(shared[index] if self.smooth else area),
                    linear(colors[band % len(colors)]), [self.following]]))

    def lathe(self, profile: Sequence[tuple[float, float]], sides: int, colors: Colors,
              center: ArrayLike = (0, 0, 0), glows: bool = False) -> None:
        """Turns pairs of radius and height about a vertical axis."""
        self.loft([circle(sides) * radius + (0, y, 0) + center for radius, y in profile],
                  colors, glows)

    def tube(self, path: ArrayLike, radii: Sequence[Any], sides: int, colors: Colors) -> None:
        """Follows a path that bends little. A radius may be a pair, for a flattened tube."""
        path = np.array(path, float)
        aside = np.eye(3)[np.argmin(np.abs(path[-1] - path[0]))]
        ahead = unit(path[-1] - path[0])
        frame = np.array([aside, unit(np.cross(ahead, aside))])
        if abs(frame[0][1]) > abs(frame[1][1]):
            frame = frame[::-1]
        self.loft([point + (circle(sides)[:, [0, 2]] * radius) @ frame
                   for point, radius in zip(path, radii)], colors)

    def box(self, center: ArrayLike, size: ArrayLike, color: str,
            facing: np.ndarray = UPRIGHT) -> None:
        square = np.array([(1, 0, 1), (1, 0, -1), (-1, 0, -1), (-1, 0, 1)])
        self.loft([((square + (0, y, 0)) * size / 2) @ facing.T + center for y in (-1, 1)], color)

    def ball(self, center: ArrayLike, radii: ArrayLike, color: str, facing: np.ndarray = UPRIGHT,
             sides: int = 18) -> None:
        angles = np.linspace(0, np.pi, sides * 2 // 3 + 2)[1:-1]
        self.loft([((circle(sides) * np.sin(a) + (0, np.cos(a), 0)) * radii) @ facing.T + center
                   for a in angles], color)

    def hoop(self, center: ArrayLike, radius: float, thickness: float, facing: np.ndarray,
             colors: Colors) -> None:
        section = circle(5)[:, [1, 0, 2]] * thickness + (0, 0, radius)
        self.loft([section @ (facing @ turn(1, angle % 360)).T + center
                   for angle in range(0, 361, 30)], colors)

    def add_rig(self, gltf: dict[str, Any], store: Callable[..., int]) -> None:
        nodes = {name: 1 + index for index, name in enumerate(self.joints)}
        unbinds = np.tile(np.eye(4, dtype="<f4"), (len(nodes), 1, 1))
        for name, (parent, place) in self.joints.items():
            unbinds[nodes[name] - 1, 3, :3] = -place
            offset = place - (self.joints[parent][1] if parent else 0)
            gltf["nodes"].append({"name": name, "translation": offset.round(4).tolist()})
            siblings = (gltf["nodes"][nodes[parent]].setdefault("children", []) if parent
                        else gltf["scenes"][0]["nodes"])
            siblings.append(nodes[name])
        gltf["nodes"][0]["skin"] = 0
        gltf["skins"] = [{"joints": list(nodes.values()),
                          "inverseBindMatrices": store(unbinds, "MAT4")}]
        for name, (seconds, poses) in self.clips.items():
            times = store(np.linspace(0, seconds, len(poses)).astype("<f4"), "SCALAR",
                          min=[0], max=[seconds])
            keys = [np.array([quaternion(pose[joint]) for pose in poses], "<f4")
                    for joint in poses[0]]
            gltf.setdefault("animations", []).append({
                "name": name,
                "samplers": [{"input": times, "output": store(turns, "VEC4")} for turns in keys],
                "channels": [{"sampler": index,
                              "target": {"node": nodes[joint], "path": "rotation"}}
                             for index, joint in enumerate(poses[0])]})

    def to_glb(self) -> bytes:
        gltf: dict[str, Any] = {"asset": {"version": "2.0", "generator": "tools/make-models"},
                                "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                                "accessors": [], "bufferViews": [], "materials": []}
        data = bytearray()

        def store(values: np.ndarray, kind: str, **more: Any) -> int:
            gltf["accessors"].append({"bufferView": len(gltf["bufferViews"]), "count": len(values),
                                      "componentType": COMPONENT_TYPES[values.dtype.str],
                                      "type": kind, **more})
            gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data),
                                        "byteLength": values.nbytes})
            data.extend(values.tobytes() + bytes(-values.nbytes % 4))
            return len(gltf["accessors"]) - 1

        primitives = []
        for glows, corners in self.corners.items():
            rows, indices = np.unique(np.round(corners, 4) + 0, axis=0, return_inverse=True)
            positions = rows[:, :3].astype("<f4")
            attributes = {
                "POSITION": store(positions, "VEC3", min=positions.min(axis=0).tolist(),
                                  max=positions.max(axis=0).tolist()),
                "NORMAL": store(unit(rows[:, 3:6]).astype("<f4"), "VEC3"),
                "COLOR_0": store((rows[:, 6:10] * 65535).astype("<u2"), "VEC4", normalized=True)}
            if self.joints:
                first = np.tile([1, 0, 0, 0], (len(rows), 1))
                attributes.update(JOINTS_0=store((rows[:, 10:] * first).astype("<u2"), "VEC4"),
                                  WEIGHTS_0=store(first.astype("<f4"), "VEC4"))
            primitives.append({"attributes": attributes, "material": len(primitives),
                               "indices": store(indices.astype("<u2"), "SCALAR")})
            gltf["materials"].append({"pbrMetallicRoughness": {"metallicFactor": 0}})
            if glows:
                gltf["materials"][-1]["extensions"] = {"KHR_materials_unlit": {}}
                gltf["extensionsUsed"] = ["KHR_materials_unlit"]
        if self.joints:
            self.add_rig(gltf, store)
        gltf.update(meshes=[{"primitives": primitives}], buffers=[{"byteLength": len(data)}])

        text = json.dumps(gltf, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text
                  + struct.pack("<I4s", len(data), b"BIN") + data)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
