"""Takes the pictures of the preview that the docs show: python3 -m tests.screenshot docs/images"""
import io
import sys
import tempfile

from PIL import Image

from .e2e.browser import Page
from .e2e.studio import Studio
from .e2e.support import Daemon


def save(page, path):
    picture = Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB")
    picture.quantize(method=Image.Quantize.LIBIMAGEQUANT).save(path, optimize=True)


def main(images):
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        page = Page()
        page.resize(1440, 790)
        page.open(daemon.url)
        studio = Studio(page)
        studio.rest()
        page.until(lambda: not page.all(".card img:not([src])"), "the thumbnails")
        studio.select("/water/0")
        page.click('[data-pointer="/water/0/foam"] summary')
        page.click('[data-pointer="/water/0/max_depth"] .label')
        page.click('#tiers [value="high"]')
        studio.rest()
        save(page, f"{images}/preview.png")

        page.resize(1440, 900)
        page.click('[data-scene="harbour"] button')
        studio.select("/materials/palm")
        page.click("#graph-toggle")
        studio.rest()
        page.find("#graph[aria-busy=false]")
        save(page, f"{images}/preview-graph.png")
        page.open("about:blank")


if __name__ == "__main__":
    main(*sys.argv[1:])
