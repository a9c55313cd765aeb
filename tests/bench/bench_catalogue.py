"""A folder of models on three tiers: the full run, the runs after one edit, and the report."""
import json
import random
import subprocess
import tempfile
from pathlib import Path

from ..e2e.browser import Page
from ..e2e.suite import Suite
from ..e2e.support import BUILD
from .support import Result

MEBIBYTE = 1 << 10  # in KiB
# The mean time between a page's frames while a list scrolls by some pixels in each.
SCROLL = """
const list = document.querySelector(arguments[0]);
const nextFrame = () => new Promise(requestAnimationFrame);
return (async () => {
  const start = await nextFrame();
  let end = start;
  for (let step = 0; step < 100; step++) {
    list.scrollTop += arguments[1];
    end = await nextFrame();
  }
  return (end - start) / 100;
})();"""


def add_options(parser):
    parser.add_argument("--models", type=int, default=1000, help="the size of the large suite")


def boulder(seed, sides=24):
    """An OBJ of about a thousand triangles."""
    chance = random.Random(seed)
    lines = [f"v {x / sides:.3f} {chance.random() / 8:.3f} {z / sides:.3f}"
             for x in range(sides) for z in range(sides)]
    corners = (x * sides + z + 1 for x in range(sides - 1) for z in range(sides - 1))
    return "\n".join(lines + [f"f {at} {at + 1} {at + sides + 1} {at + sides}" for at in corners])


def cost(suite, code, *arguments):
    """Seconds; CPU seconds of the CLI with its daemon; and the largest process's peak KiB."""
    report = suite.folder.parent / "time"
    done = subprocess.run(["/usr/bin/time", "-qo", report, "-f", "%e %U %S %M", BUILD / "tidepool",
                           *arguments], cwd=suite.folder, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    seconds, user, system, memory = map(float, report.read_text().split())
    return seconds, user + system, memory


def start_suite(folder, count):
    """Returns it, and the cost of its first check."""
    suite = Suite(folder / str(count), None)
    suite.write("suite", {"models": [{"glob": "props/**/*.obj"}]})
    for index in range(count):
        suite.put(f"scenes/props/{index % 20}/{index}.obj", boulder(index))
    first = cost(suite, 1, "check")
    return suite, first


def share_of_rendering(suite):
    """The daemon's share of the CPU time of a passing check. The rest is the CLI's own."""
    _, together, _ = cost(suite, 0, "check")
    with subprocess.Popen([BUILD / "tidepoold", "--private", "--listen", "127.0.0.1:0"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as daemon:
        url = daemon.stdout.readline().split()[-1]
        _, own, _ = cost(suite, 0, "check", "--server", url)
    return 1 - own / together


def measure_report(suite):
    page = Page()
    page.open(suite.out / "report.html")
    frames = len(json.loads(suite.report("results.json"))["frames"])
    opened = page.run("return performance.getEntriesByType('navigation')[0].loadEventStart")
    still = page.run(SCROLL, "#frames", 0)
    for name, selector in (("list", "#frames"), ("contact sheet", "#sheet")):
        moving = page.run(SCROLL, selector, 100)
        yield Result(f"scrolling a report's {name}, against a still page", moving / still, 1.5,
                     f"{moving:.0f} ms a frame against {still:.0f} ms; {frames} failed frames, "
                     f"opened in {opened:.0f} ms")
        page.click("#show-sheet")
    page.open("about:blank")


def run(options):
    with tempfile.TemporaryDirectory() as name:
        start_suite(Path(name) / "warm-up", 1)
        small, _ = start_suite(Path(name), max(options.models // 10, 1))
        large, first = start_suite(Path(name), options.models)
        yield from measure_report(large)
        for suite in (small, large):
            suite.run("approve", "--all", timeout=None)
        usual, full = cost(small, 0, "check"), cost(large, 0, "check")
        size = f"{options.models} models, {len(large.frames)} frames"
        yield Result("ten times the models", full[0] / usual[0], 11,
                     f"{full[0]:.1f} s against {usual[0]:.1f} s; {size}")
        peak = max(first[2], full[2]) / MEBIBYTE
        yield Result("a check's memory, against 300 MB", peak / 286, 1,
                     f"{first[2] / MEBIBYTE:.0f} MiB all new, {full[2] / MEBIBYTE:.0f} MiB passing")
        yield Result("a check's share that is not rendering", 1 - share_of_rendering(small), 0.15,
                     "the CLI's CPU time, of that of the CLI, the daemon and its workers")
        large.commit()
        large.put("scenes/props/0/0.obj", boulder(-1))
        for mode in ("--base", "--changed-since"):
            seconds, _, _ = cost(large, 1, "check", mode, "HEAD")
            yield Result(f"check {mode} after an edit of one model", seconds / full[0], 0.02,
                         f"{seconds:.2f} s against {full[0]:.1f} s; {len(large.rendered)} rendered")
