"""Orbiting the pond in Chromium: the frames that reach the screen, against the frame's passes."""
import statistics
import tempfile

from tests.e2e.browser import Page
from tests.e2e.studio import Studio
from tests.e2e.support import BUILD, Daemon

from .support import Result, Skipped

SECONDS = 4
ROUNDS = 3

# Drags across the picture with one event for each of the screen's frames, as a mouse does. Events
# sent through the driver would cost more than the page itself.
ORBIT = """
const [seconds] = arguments;
const stage = document.getElementById("stage");
const {left, top, width} = stage.getBoundingClientRect();
const start = performance.now();
const shown = [];
const count = ({draft, records}) => draft && shown.push([performance.now(), records[0].width]);
app.frames.shown.listen(count);
return new Promise((resolve) => requestAnimationFrame(function move() {
  const elapsed = (performance.now() - start) / 1000;
  stage.dispatchEvent(new PointerEvent("pointermove", {
    pointerId: 1, clientX: left + width * (0.5 + 0.1 * Math.sin(elapsed)), clientY: top + 10}));
  if (elapsed < seconds) requestAnimationFrame(move);
  else resolve(shown.slice());
}));
"""


def orbit(studio):
    """The milliseconds from each frame on screen to the next."""
    button = {"button": "left", "clickCount": 1, **studio.place((0.5, 0.02), "#stage")}
    studio.page.command("Input.dispatchMouseEvent", type="mousePressed", **button)
    shown = studio.app(ORBIT, SECONDS)
    studio.page.command("Input.dispatchMouseEvent", type="mouseReleased", **button)
    studio.rest()
    assert {width for _, width in shown} == {640}
    return (shown[-1][0] - shown[0][0]) / (len(shown) - 1)


def pass_total(studio):
    """The median of the same frame's passes, with nothing else running."""
    records = studio.app("""return (async () => {
        const records = [];
        while (records.length < 15) {
          records.push(await app.frames.render(app.editor.work,
                                               {width: 640, format: "jpeg", warmup: 1}));
        }
        return records.map(({passes}) => passes.map(({ms}) => ms));
    })()""")
    return statistics.median(map(sum, records))


def measure(build):
    with (tempfile.TemporaryDirectory() as folder,
          Daemon(folder, "--device", "llvmpipe", build=build) as daemon):
        studio = Studio(Page())
        studio.page.open(f"{daemon.url}/#scene=pond")
        if build != BUILD:
            studio.page.run("return import('./web/main.js').then(({app}) => { window.app = app; })")
        studio.arrive()
        studio.page.click('#tiers [value="mid"]')
        studio.rest()
        orbit(studio)
        figures = orbit(studio), pass_total(studio)
        studio.page.open("about:blank")
    return figures


def run(options):
    builds = [BUILD, options.released] if options.released else [BUILD]
    rounds = [[measure(build) for build in builds] for _ in range(ROUNDS)]
    (interval, passes), *released = (map(statistics.median, zip(*side)) for side in zip(*rounds))
    detail = f"{1000 / interval:.1f} frames a second of the pond at 640x360 on mid"
    yield Result("preview: time per frame over the frame's pass total", interval / passes, 1.5,
                 f"{detail}, in Chromium on the daemon's cores; the passes take {passes:.1f} ms")
    if not released:
        yield Skipped("preview against the last release", "give --released")
    for then, _ in released:
        yield Result("preview: time per frame over the last release's", interval / then, 1 / 1.5,
                     f"{detail}, against {1000 / then:.1f}")
