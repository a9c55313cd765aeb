"""Headless Chromium for the tests of pages. A test that takes `page` fails on a console error."""
import atexit
import functools
import re
import time

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

DESKTOP = (1440, 900)
TABLET = (820, 1180)
PATIENCE_S = 60
# A name for the loopback address that Chromium treats as it does a lab's machine on plain http.
LAB_HOST = "lab.test"


@functools.cache
def chromium():
    """The one browser of this process, since starting one takes seconds."""
    options = webdriver.ChromeOptions()
    # The sandbox refuses to run as root, which is how containers run tests. Most of the other flags
    # save Chromium from starting a process for each page.
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage",
                 "disable-background-networking", "disable-component-update",
                 "disable-site-isolation-trials", "renderer-process-limit=1",
                 "disable-features=BackForwardCache,SpareRendererForSitePerProcess,RenderDocument,"
                 "ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
                 f"host-resolver-rules=MAP {LAB_HOST} 127.0.0.1"):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    atexit.register(driver.quit)
    return driver


class Page:
    """The browser's tab. Elements are named by CSS selectors."""

    def __init__(self):
        self.driver = chromium()
        self.expected = []
        self.resize(*DESKTOP)

    def open(self, address):
        """Loads a URL, or a file given as a Path."""
        self.driver.get(address if isinstance(address, str) else address.resolve().as_uri())

    def command(self, method, **parameters):
        """Sends a DevTools protocol command."""
        return self.driver.execute_cdp_cmd(method, parameters)

    def resize(self, width, height):
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height,
                     deviceScaleFactor=1, mobile=False)

    def run(self, script, *arguments):
        """Runs a function body, and returns its value, or that of the promise that it returns."""
        return self.driver.execute_script(script, *arguments)

    def until(self, condition, what="the condition"):
        """Waits for a function to return something true, and returns that."""
        deadline = time.monotonic() + PATIENCE_S
        while not (value := condition()):
            assert time.monotonic() < deadline, f"gave up on {what}; console: {self.errors()}"
            time.sleep(0.03)
        return value

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector), selector)[0]

    def text(self, selector="body"):
        return self.find(selector).text

    def click(self, selector):
        self.find(selector).click()

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))

    def expect_error(self, pattern):
        """Allows console errors that match, such as Chromium's note of a reply that is a 4xx."""
        self.expected.append(pattern)

    def errors(self):
        """The unexpected console errors since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if not any(re.search(pattern, entry["message"]) for pattern in self.expected)]


@pytest.fixture
def page():
    tab = Page()
    yield tab
    errors = tab.errors()
    tab.open("about:blank")
    tab.errors()
    assert not errors, errors
