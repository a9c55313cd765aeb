"""The two kinds of mutant: an edit of a shader, and a new value for a scene's field."""
import json
import re
from dataclasses import dataclass

from .support import GOLDEN, Broken


@dataclass
class ShaderEdit:
    """Replaces text that occurs once in a file. White space in `old` matches any."""
    name: str
    tier: str
    file: str
    old: str
    new: str

    def apply(self, scenes, shaders):
        path = shaders / self.file
        pattern = r"\s*".join(map(re.escape, self.old.split()))
        original = path.read_text() if path.exists() else ""
        text, count = re.subn(pattern, lambda _: self.new, original)
        if count != 1:
            raise Broken(f"{self.file} has `{self.old}` {count} times, not once")
        path.write_text(text)

    def may_affect(self, frame):
        """A golden's metadata lists the shaders that went into it."""
        metadata = (GOLDEN / frame["golden"]["path"]).with_suffix(".txt").read_text()
        return re.search(rf"^shader \w+ {re.escape(self.file)}$", metadata, re.MULTILINE)


@dataclass
class SceneEdit:
    """Sets the field at a JSON Pointer. A `value` that is a function is given the old value."""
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
                owner = owner.setdefault(step, {}) if isinstance(owner, dict) else owner[step]
            owner[last] = self.value(owner[last]) if callable(self.value) else self.value
        except (OSError, LookupError, TypeError) as cause:
            raise Broken(f"{path.name} has no {self.pointer}") from cause
        path.write_text(json.dumps(scene))

    def may_affect(self, frame):
        return frame["name"].partition("@")[0] == self.scene
