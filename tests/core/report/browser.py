"""Chromium and Firefox, without a window, and a page in one of them as a user meets it."""

import os
import shutil

import pytest

pytest.importorskip("selenium", reason='needs pip install ".[browser]"')

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM_FLAGS = """
    --headless --disable-gpu --no-first-run --disable-background-networking --disable-quic
    --disable-component-update --disable-sync
"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "google-chrome")
    options.enable_bidi = True
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options.arguments.extend([*CHROMIUM_FLAGS.split(), *as_root])
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.enable_bidi = True
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    """An open file. Elements are named by CSS selectors, and input is the browser's real input."""

    def __init__(self, driver, path, width=1280, height=800):
        self.driver = driver
        size = {"width": width, "height": height}
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
        driver.get(path.as_uri())
        self.run("window.errors = []; onerror = (message) => errors.push(message)")
        self.wait()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self):
        """Let the page draw, and fill in what has come near the screen."""
        self.run("return new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def wait_until(self, condition):
        WebDriverWait(self, 30, 0.05).until(condition)

    def each(self, selector, expression="e.textContent"):
        """Return a JavaScript expression's value for each element `e` that is displayed."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.run(f"return {shown}.map(e => {expression})", selector)

    def one(self, selector, expression="e.textContent"):
        [value] = self.each(selector, expression)
        return value

    def box(self, selector):
        return self.one(selector, "e.getBoundingClientRect().toJSON()")

    def click(self, selector, kind="mouse", across=0.5):
        """Scroll to an element, and press whatever then lies at that place on the screen."""
        self.one(selector, "e.scrollIntoView({block: 'nearest', inline: 'nearest'})")
        self.wait()
        box = self.box(selector)
        x, y = round(box["x"] + across * box["width"]), round(box["y"] + box["height"] / 2)
        pointer = PointerInput(kind, kind)
        actions = ActionBuilder(self.driver, pointer)
        pointer.create_pointer_move(0, x, y)
        actions.pointer_action.click()
        actions.perform()
        self.wait()

    def press(self, *keys):
        """Press keys, each a character or a name such as "TAB"."""
        typed = (key if len(key) == 1 else getattr(webdriver.Keys, key) for key in keys)
        webdriver.ActionChains(self.driver).send_keys(*typed).perform()
        self.wait()

    def set_theme(self, theme):
        self.run("document.documentElement.style.colorScheme = arguments[0]", theme)

    def colours(self, selector, style):
        """Return a colour of each element, as the bytes that the browser paints for it."""
        paint = f"""{{
            const pen = new OffscreenCanvas(1, 1).getContext("2d");
            pen.fillStyle = getComputedStyle(e).{style};
            pen.fillRect(0, 0, 1, 1);
            return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        }}"""
        return [tuple(colour) for colour in self.each(selector, paint)]
