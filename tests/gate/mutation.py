"""The kinds of mutant: edits of a shader, and new values for a scene's field."""
import json
import re
from dataclasses import dataclass

from .support import GOLDEN, Broken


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
        """A golden's metadata lists the shaders that went into it."""
        metadata = (GOLDEN / frame["golden"]["path"]).with_suffix(".txt").read_text()
        return re.search(rf"^shader \w+ {re.escape(self.file)}$", metadata, re.MULTILINE)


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


def times(factor, default=None):
    return lambda old: (default if old is None else old) * factor


def plus(amount, default=None):
    return lambda old: (default if old is None else old) + amount
