"""The kinds of mutant: edits of a shader or a model, and new values for a scene's field."""
import contextlib
import json
import re
from dataclasses import dataclass

from ..e2e.rig import Document
from .support import Broken


@dataclass
class ShaderMutant:
    name: str
    tier: str
    file: str

    def substitute(self, shaders, pattern, replace):
        path = next(shaders.rglob(self.file), None)
        text, count = re.subn(pattern, replace, path.read_text() if path else "")
        if count != 1:
            raise Broken(f"{self.file} matches `{pattern}` {count} times, not once")
        path.write_text(text)

    def may_affect(self, frame):
        return re.search(rf"(?m)^shader \w+ {re.escape(self.file)}$", frame["provenance"])


@dataclass
class Edit(ShaderMutant):
    """Replaces text that occurs once in a shader. White space in `old` matches any."""
    old: str
    new: str

    def apply(self, scenes, shaders):
        self.substitute(shaders, r"\s*".join(map(re.escape, self.old.split())), lambda _: self.new)


@dataclass
class Constant(ShaderMutant):
    """Scales a shader's named constant, whatever its value has been tuned to."""
    constant: str
    factor: float

    def apply(self, scenes, shaders):
        self.substitute(shaders, rf"(const \w+ {self.constant} =)([^;]+);",
                        rf"\1 (\2) * {float(self.factor)};")


@dataclass
class Field:
    """Sets the field of a scene at a JSON Pointer. A `value` that is a function is given the old
    one, or None if the scene leaves it out."""
    name: str
    tier: str
    scene: str
    pointer: str
    value: object

    def apply(self, scenes, shaders):
        path = scenes / f"{self.scene}.json"
        *steps, last = (int(key) if key.isdigit() else key for key in self.pointer.split("/")[1:])
        try:
            scene = owner = json.loads(path.read_text())
            for step in steps:
                if isinstance(owner, dict) and owner.get(step, True) is True:
                    owner[step] = {}
                owner = owner[step]
            old = owner.get(last) if isinstance(owner, dict) else owner[last]
            owner[last] = self.value(old) if callable(self.value) else self.value
        except (OSError, LookupError, TypeError, AttributeError) as cause:
            raise Broken(f"{path.name} has no {self.pointer}") from cause
        path.write_text(json.dumps(scene))

    def may_affect(self, frame):
        return frame["name"].partition("@")[0] == self.scene


@dataclass
class Model:
    """Changes each glTF model that has what `change` looks for."""
    name: str
    tier: str
    change: object

    def edit(self, document):
        self.change(document)

    def apply(self, scenes, shaders):
        self.files = []
        for path in sorted([*scenes.rglob("*.glb"), *scenes.rglob("*.gltf")]):
            document = Document.read(path)
            with contextlib.suppress(LookupError, StopIteration):
                self.edit(document)
                path.write_text(document.text())
                self.files.append(path.name)
        if not self.files:
            raise Broken("no model has what it changes")

    def may_affect(self, frame):
        return any(re.search(rf"(?m)^asset .*[ /]{re.escape(name)}$", frame["provenance"])
                   for name in self.files)


class Track(Model):
    """Changes the `input` or `output` rows of the first track of a node's `path`."""

    def __init__(self, name, tier, path, side, change):
        super().__init__(name, tier, change)
        self.path = path
        self.side = side

    def edit(self, document):
        sampler = next(clip["samplers"][channel["sampler"]] for clip in document.gltf["animations"]
                       for channel in clip["channels"] if channel["target"]["path"] == self.path)
        self.change(document.floats(sampler[self.side]))


def times(factor, default=None):
    return lambda old: (default if old is None else old) * factor


def plus(amount, default=None):
    return lambda old: (default if old is None else old) + amount
