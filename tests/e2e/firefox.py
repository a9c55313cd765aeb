"""Headless Firefox. Debian has no geckodriver, so this speaks Marionette, which Firefox has built
in: WebDriver's commands, as JSON over a socket."""
import base64
import contextlib
import json
import os
import re
import socket
import subprocess

from .browser import PATIENCE_S, Page
from .service import wait_until
from .studio import Studio

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for an element's id
PREFERENCES = {
    "marionette.port": 0,
    "devtools.console.stdout.content": True,
    "browser.download.folderList": 2,
    # No background networking. The tests' own addresses are numeric.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # Fewer processes.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Element:
    """As much of Selenium's as Page and Studio use."""

    def __init__(self, page, reference):
        self.ask = lambda name, /, **parameters: page.send(name, id=reference[ELEMENT],
                                                           **parameters)

    @property
    def text(self):
        return self.ask("GetElementText")

    def get_property(self, name):
        return self.ask("GetElementProperty", name=name)

    def click(self):
        self.ask("ElementClick")

    def send_keys(self, text):
        self.ask("ElementSendKeys", text=text)


class FirefoxPage(Page):
    def __init__(self, stream, log):
        self.stream = stream
        self.log = log
        self.receive()
        self.send("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, /, **parameters):
        message = json.dumps([0, 1, "WebDriver:" + command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def open(self, address):
        self.send("Navigate", url=address if isinstance(address, str) else address.as_uri())

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def all(self, selector):
        return [Element(self, reference)
                for reference in self.send("FindElements", using="css selector", value=selector)]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("TakeScreenshot", full=False)))

    def errors(self):
        return re.findall(r"^JavaScript error: (?:http|file):.*", self.log.read(), re.MULTILINE)

    def act(self, device, *actions):
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    @contextlib.contextmanager
    def holding(self, key):
        """`key` may be None."""
        self.act("key", *[{"type": "keyDown", "value": key}] if key else [])
        yield
        self.send("ReleaseActions")


class FirefoxStudio(Studio):
    """The same hands, through WebDriver's actions."""

    def move_to(self, point, within):
        return {"type": "pointerMove",
                **{axis: round(pixel) for axis, pixel in self.place(point, within).items()}}

    def drag(self, *points, within="#picture", holding=None):
        first, *rest = (self.move_to(point, within) for point in points)
        with self.page.holding(holding):
            self.page.act("pointer", first, {"type": "pointerDown", "button": 0}, *rest,
                          {"type": "pointerUp", "button": 0})

    def press(self, keys, holding=None):
        with self.page.holding(holding):
            self.page.act("key", *({"type": kind, "value": key}
                                   for key in keys for kind in ("keyDown", "keyUp")))

    def reload(self):
        self.page.send("Refresh")
        self.arrive()


@contextlib.contextmanager
def running_firefox(folder):
    """Gives its tab. `folder` gets the profile and the downloads."""
    preferences = {**PREFERENCES, "browser.download.dir": str(folder)}
    (folder / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in preferences.items()))
    log, port = folder / "firefox.log", folder / "MarionetteActivePort"
    with log.open("w") as output, subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder],
            stdout=output, stderr=output,
            env={"PATH": os.environ["PATH"], "HOME": folder}) as process:
        try:
            address = "127.0.0.1", int(wait_until(lambda: port.exists() and port.read_text(), 120))
            with socket.create_connection(address, PATIENCE_S) as link, log.open() as written:
                yield FirefoxPage(link.makefile("rwb"), written)
        finally:
            process.terminate()
