"""Serves a site on the loopback address, and drives Chromium as a visitor would."""

import base64
import json
import shutil
import threading
import zlib
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PATIENCE_MS = 90_000
LAPTOP = {"width": 1366, "height": 680}

SCREEN = """[...document.querySelectorAll(".xterm-rows > div")]
    .map((row) => row.textContent.replaceAll("\\u00a0", " ").trimEnd()).join("\\n")"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu"]
        )
        yield browser
        browser.close()


def packed(content):
    """Made here from the description of a link's format, and not by the page."""
    data = zlib.compress(json.dumps(content).encode())
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def link(session="", files=None, v=1):
    return f"#v={v}&data={packed({'session': session, 'files': files or {}})}"


class Tab:
    """`frame` is where nanviz is: the page itself, or an iframe in it."""

    def __init__(self, page):
        self.page = self.frame = page
        page.set_default_timeout(PATIENCE_MS)
        page.on("dialog", lambda dialog: dialog.accept())

    def open(self, address):
        self.page.goto(address)
        return self.started()

    def reload(self):
        self.page.reload()
        return self.started()

    def started(self):
        self.frame.wait_for_selector("#opening", state="hidden")
        return self

    @property
    def screen(self):
        return self.frame.evaluate(SCREEN)

    def shows(self, *texts, but_not=None):
        """Wait until the terminal does."""
        from playwright.sync_api import TimeoutError

        test = f"""([texts, unwanted]) => texts.every((text) => {SCREEN}.includes(text))
            && !(unwanted && {SCREEN}.includes(unwanted))"""
        try:
            self.frame.wait_for_function(test, arg=[texts, but_not], polling=50)
        except TimeoutError:
            raise AssertionError(f"wanted {texts}, not {but_not}, in:\n{self.screen}") from None

    def says(self, text):
        """Wait until a banner does."""
        self.frame.locator(".banner", has_text=text).wait_for()

    def enter(self, *lines):
        for line in lines:
            self.page.keyboard.type(line + "\n")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, label):
        self.frame.get_by_role("button", name=label, exact=True).first.click()

    def pick(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.click("Open")
        chooser.value.set_files(paths)

    def drop(self, name, text):
        make = """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }"""
        transfer = self.frame.evaluate_handle(make, [name, text])
        self.frame.dispatch_event("main", "drop", {"dataTransfer": transfer})

    def tap_on(self, text):
        self.shows(text)
        # A redraw replaces the spans, so one is found and measured in the same call.
        measure = """(text) => [...document.querySelectorAll(".xterm-rows span")]
            .find((span) => span.textContent.includes(text))?.getBoundingClientRect().toJSON()"""
        box = self.frame.wait_for_function(measure, arg=text[-4:]).json_value()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def swipe(self, from_x, to_x):
        for kind, x in (("touchstart", from_x), ("touchend", to_x)):
            fingers = [{"identifier": 0, "clientX": x, "clientY": 300}]
            touch = {"touches": fingers, "changedTouches": fingers}
            self.frame.dispatch_event("#terminal", kind, touch)

    def share(self):
        self.click("Share")
        self.frame.wait_for_selector("#copy-dialog[open]")
        link, note = self.frame.input_value("#copy-text"), self.frame.inner_text("#copy-note")
        self.page.keyboard.press("Escape")
        return link, note

    def has(self, button, enabled):
        """Wait until a button looks that way."""
        self.frame.wait_for_selector(
            f"nav [name={button}][aria-disabled={json.dumps(not enabled)}]"
        )

    def show_work(self, title):
        self.click("My work")
        self.frame.locator("#works li", has_text=title).get_by_text("Show").click()

    def beside(self):
        """Another tab of the same browser."""
        return Tab(self.page.context.new_page())
