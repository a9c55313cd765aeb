"""An artist's hands on the preview page, for its tests, its benchmark and its screenshot."""
import base64
import contextlib
import json
import signal
import subprocess
import zipfile

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from .browser import LAB_HOST
from .support import BUILD, decode, encode, tidepool

RED, GREEN, YELLOW = [255, 0, 0], [0, 255, 0], [255, 255, 0]
# Seen from straight ahead, the red box covers the middle of the picture.
BOXES = {
    "size": [160, 90], "background": "#000040",
    "camera": {"position": [0, 3, 8], "target": [0, 0, 0]},
    "objects": [
        {"name": "red", "scale": 2, "material": {"color": "#ff0000", "shading": "unlit"}},
        {"name": "green", "position": [3, 0, 0],
         "material": {"color": "#00ff00", "shading": "unlit"}},
    ],
}
MIDDLE = (0.5, 0.5)
SHIFT = 8  # among the DevTools protocol's modifiers


def field(pointer, control="input"):
    return f'[data-pointer="{pointer}"] {control}'


def snapshot(scene, **extra):
    return json.dumps({"version": 1, "name": "boxes", "scene": scene, **extra}).encode()


def textured(path="paint.png"):
    return {**BOXES, "objects": [{"scale": 2, "material": {"texture": path, "shading": "unlit"}}]}


@contextlib.contextmanager
def previewing(*arguments):
    """Runs `tidepool preview`, gives the address that it prints, and stops it as Ctrl+C would."""
    with subprocess.Popen([BUILD / "tidepool", "preview", *map(str, arguments)],
                          stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[1]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def lab_address(url):
    return url.replace("127.0.0.1", LAB_HOST)


def flat_png(path, colour):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode(np.full((4, 4, 3), colour)))
    return path


def count(pixels, colour):
    return int((abs(pixels[..., :3] - colour).max(axis=2) < 8).sum())


def steps(start, end, number=4):
    return [tuple(a + (b - a) * i / number for a, b in zip(start, end)) for i in range(number + 1)]


class Studio:
    """Points in the picture run from (0, 0) at its top left to (1, 1)."""

    def __init__(self, page):
        self.page = page

    def visit(self, address):
        self.page.open(address)
        self.arrive()

    def arrive(self):
        """Waits for the first picture. Thumbnails would cost more than most tests do."""
        self.page.until(lambda: self.app("return app.thumbnails?.waiting.splice(0) && true"))
        self.rest()

    def open(self, daemon, scene, url=None):
        """Opens a scene as a colleague's link would."""
        link = daemon.request("POST", "/v1/links", snapshot(scene)).json["id"]
        self.visit(f"{url or lab_address(daemon.url)}/#link={link}")

    def switch(self, scene):
        """Opens another scene, without the cost of loading the page."""
        self.app("app.session.open({work: {name: 'other', scene: JSON.parse(arguments[0]), "
                 "files: {}}})", json.dumps(scene))
        self.rest()

    def app(self, body, *arguments):
        """Runs a function body with the page's parts as `app`."""
        return self.page.run("const {app} = window;" + body, *arguments)

    def rest(self):
        self.page.find("#stage[aria-busy=false]")

    def reload(self):
        self.page.driver.refresh()
        self.arrive()

    def until(self, condition):
        """Waits for something to be true of the scene, and then for its picture."""
        self.page.until(lambda: condition(self.scene), "the scene to change")
        self.rest()

    @property
    def scene(self):
        return json.loads(self.app("return JSON.stringify(app.editor.scene)"))

    def pixels(self, canvas="#frame"):
        """What is on screen, once the picture is final."""
        self.rest()
        address = self.page.run("return document.querySelector(arguments[0]).toDataURL()", canvas)
        return decode(base64.b64decode(address.partition(",")[2]))

    def place(self, point, within="#picture"):
        box = self.page.run("return document.querySelector(arguments[0]).getBoundingClientRect()",
                            within)
        return {"x": box["left"] + point[0] * box["width"],
                "y": box["top"] + point[1] * box["height"]}

    def drag(self, *points, button="left", within="#picture", shift=False):
        """Presses at the first point, and lets go at the last. One point is a click."""
        places = [self.place(point, within) for point in points]
        for kind, place in [("mousePressed", places[0]), *(("mouseMoved", p) for p in places[1:]),
                            ("mouseReleased", places[-1])]:
            self.page.command("Input.dispatchMouseEvent", type=kind, button=button, clickCount=1,
                              modifiers=SHIFT * shift, **place)

    def scroll(self, pixels):
        self.page.command("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=pixels,
                          **self.place(MIDDLE))

    def touch(self, *fingers):
        """Moves fingers together, each along its list of points."""
        for index, points in enumerate(zip(*fingers)):
            self.page.command("Input.dispatchTouchEvent",
                              type="touchMove" if index else "touchStart",
                              touchPoints=[self.place(point) for point in points])
        self.page.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, keys, holding=None):
        actions = ActionChains(self.page.driver)
        if holding:
            actions.key_down(holding).send_keys(keys).key_up(holding).perform()
        else:
            actions.send_keys(keys).perform()

    def type(self, selector, text):
        """Replaces what an input holds."""
        self.page.find(selector).send_keys(Keys.CONTROL, "a")
        self.page.command("Input.insertText", text=text)

    def choose(self, selector, value):
        self.page.click(f'{selector} option[value="{value}"]')

    def select(self, pointer):
        self.page.click(f'[data-item="{pointer}"]')
        self.page.until(lambda: self.app("return app.picker.extent !== undefined"))

    def paint(self, *points, tool="paint"):
        """Drags a brush, and waits until the daemon has placed all of the stroke."""
        self.page.click(f'[data-tool="{tool}"]')
        self.drag(*points)
        self.page.until(lambda: not self.app("return app.brush.waiting.length"))
        self.page.click('[data-tool="select"]')

    def add(self, kind):
        before = self.scene
        self.page.click("#add summary")
        self.page.click(f'[data-add="{kind}"]')
        self.until(lambda scene: scene != before)

    def drop(self, *paths, at=MIDDLE):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.page.command("Input.dispatchDragEvent", type=kind, data=data, **self.place(at))

    def download(self, button, path):
        self.page.command("Browser.setDownloadBehavior", behavior="allow",
                          downloadPath=str(path.parent))
        self.page.click("#download summary")
        self.page.click(button)
        self.page.until(path.exists, path.name)
        return path

    def render_download(self, daemon, archive):
        """Downloads the scene, unpacks it beside the archive, and renders it with the CLI."""
        with zipfile.ZipFile(self.download("#download-scene", archive)) as files:
            files.extractall(archive.parent)
        scene = archive.parent / archive.stem / f"{archive.stem}.json"
        picture = archive.with_suffix(".png")
        rendered = tidepool("render", scene, "-o", picture, "--server", daemon.url)
        assert rendered.returncode == 0, rendered.stderr
        return decode(picture.read_bytes())

    def share(self):
        self.page.click("#share")
        self.page.find("#link-dialog[open]")
        return self.page.find("#link").get_property("value")

    def value(self, selector):
        return self.page.find(selector).get_property("value")

    def expand(self, pointer):
        self.page.click(f'[data-pointer="{pointer}"] > summary')
        self.page.find(f'[data-pointer="{pointer}"][open] > div')

    def sees(self, colour, pixels=500):
        self.page.until(lambda: count(self.pixels(), colour) > pixels, f"the colour {colour}")

    def rename_object(self, name):
        """An edit that changes no pixel."""
        self.app("app.editor.set('/objects/0/name', arguments[0]); app.session.flush()", name)

    def drafts(self):
        """The edited scenes that the browser keeps, by name."""
        return self.page.run("""return import("./web/scene/drafts.js").then(({listDrafts}) =>
            Object.fromEntries(listDrafts().filter(({edited}) => edited)
              .map(({work}) => [work.name, work.scene])))""")

    def become_stranger(self, url):
        """Leaves the page, and clears all that the browser kept for it."""
        self.page.open("about:blank")
        self.page.command("Storage.clearDataForOrigin", origin=url, storageTypes="all")

    def shows(self, selector, text):
        self.page.until(lambda: text in self.page.text(selector), f"{text!r} in {selector}")


@pytest.fixture
def studio(page, daemon):
    """The page, open on BOXES, with no drafts from earlier tests."""
    page.command("Storage.clearDataForOrigin", origin=lab_address(daemon.url),
                 storageTypes="local_storage")
    opened = Studio(page)
    opened.open(daemon, BOXES)
    return opened
