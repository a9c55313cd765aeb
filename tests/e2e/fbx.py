"""FBX files made to order, as text or in the binary form."""
import struct
import zlib

import numpy as np

TICKS = 46186158000


class Id(int):
    """A number that the binary form keeps in 64 bits."""


def properties(**values):
    kinds = {1: "double", 3: "Vector3D"}
    return ("Properties70", [], [
        ("P", [name, kinds[np.size(value)], "", "A", *map(float, np.ravel(value))], [])
        for name, value in values.items()])


def leaf(name, *values):
    return (name, list(values), [])


class Fbx:
    """In metres with Y up, unless the settings say otherwise."""

    def __init__(self, up=1, unit=100.0):
        self.objects, self.links = [], []
        self.settings = ("Properties70", [], [leaf("P", "UpAxis", "int", "Integer", "", up),
                                              leaf("P", "UnitScaleFactor", "double", "", "", unit)])

    def add(self, record, name, kind, *children, parent=None, slot=None):
        number = Id(len(self.objects) + 1)
        self.objects.append((record, [number, (record, name), kind],
                             [leaf("Version", 100), *children]))
        if parent is not None:
            self.link(number, parent, slot)
        return number

    def link(self, child, parent, slot=None):
        self.links.append(leaf("C", "OP" if slot else "OO", Id(child), Id(parent),
                               *filter(None, [slot])))

    def model(self, name, parent=0, kind="Mesh", **values):
        return self.add("Model", name, kind, properties(**values), parent=parent)

    def polygon(self, model, corners=((-.5, -.5), (.5, -.5), (.5, .5), (-.5, .5))):
        count = len(corners)
        mapping = leaf("ReferenceInformationType", "Direct")
        layers = [("LayerElementUV", [0], [
            leaf("MappingInformationType", "ByPolygonVertex"), mapping,
            leaf("UV",
                 np.ravel(corners) + 0.5)]),
                  ("LayerElementMaterial", [0], [
                      leaf("MappingInformationType", "AllSame"), mapping,
                      leaf("Materials", np.zeros(1, "<i4"))])]
        return self.add(
            "Geometry", "", "Mesh", leaf("Vertices", np.c_[corners, np.zeros(count)].ravel()),
            leaf("PolygonVertexIndex", np.array([*range(count - 1), -count], "<i4")), *layers,
            ("Layer", [0], [("LayerElement", [], [leaf("Type", layer[0]), leaf("TypedIndex", 0)])
                            for layer in layers]), parent=model)

    def material(self, model, name, **values):
        return self.add("Material", name, "", properties(**values), parent=model)

    def skin(self, geometry, joint):
        """Binds a square wholly to one joint, at the origin."""
        skin = self.add("Deformer", "skin", "Skin", parent=geometry)
        cluster = self.add(
            "Deformer", "cluster", "Cluster", leaf("Indexes", np.arange(4, dtype="<i4")),
            leaf("Weights", np.ones(4)), leaf("Transform", np.eye(4).ravel()),
            leaf("TransformLink", np.eye(4).ravel()), parent=skin)
        self.link(joint, cluster)

    def take(self, name, target, slot, axis, keys):
        """A clip that moves one number, through keys of a time and a value."""
        layer = self.add("AnimationLayer", "base", "", parent=self.add("AnimationStack", name, ""))
        driver = self.add("AnimationCurveNode", axis, "", parent=layer)
        self.link(driver, target, slot)
        times, values = np.transpose(keys)
        self.add("AnimationCurve", "", "", leaf("KeyTime", (times * TICKS).astype("<i8")),
                 leaf("KeyValueFloat", values.astype("<f4")), parent=driver, slot=f"d|{axis}")

    def records(self):
        return [("FBXHeaderExtension", [], [leaf("FBXVersion", 7400)]),
                ("GlobalSettings", [], [self.settings]), ("Objects", [], self.objects),
                ("Connections", [], self.links)]

    def text(self):
        def spell(value):
            if isinstance(value, np.ndarray):
                return f"*{value.size} {{\na: {','.join(map(str, value))}\n}}"
            value = "::".join(value) if isinstance(value, tuple) else value
            return f'"{value}"' if isinstance(
                value, str) else str(int(value) if isinstance(value, Id) else value)

        def write(name, values, children):
            block = " {\n" + "".join(write(*child) for child in children) + "}"
            opens = bool(children) or not values
            return f"{name}: {', '.join(map(spell, values))}{block * opens}\n"
        return "; FBX 7.4.0 project file\n" + "".join(write(*each) for each in self.records())

    def binary(self):
        def pack(value):
            if isinstance(value, np.ndarray):
                data = zlib.compress(value.tobytes())
                kind = {"<f8": b"d", "<f4": b"f", "<i4": b"i", "<i8": b"l"}[value.dtype.str]
                return kind + struct.pack("<3I", value.size, 1, len(data)) + data
            if isinstance(value, (str, tuple)):
                data = (value if isinstance(value, str) else "\0\1".join(value[::-1])).encode()
                return b"S" + struct.pack("<I", len(data)) + data
            kind, form = {Id: (b"L", "<q"), int: (b"I", "<i"), float: (b"D", "<d")}[type(value)]
            return kind + struct.pack(form, value)

        def write(start, name, values, children):
            packed = b"".join(map(pack, values))
            body = name.encode() + packed
            for child in children:
                body += write(start + 13 + len(body), *child)
            body += bytes(13 * (bool(children) or not values))
            return struct.pack("<3IB", start + 13 + len(body), len(values), len(packed),
                               len(name)) + body

        file = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
        for record in self.records():
            file += write(len(file), *record)
        return file + bytes(160)
