"""Drives Firefox and WebKitGTK, which Playwright can drive only in builds of its own."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from tests.web.browsing import PATIENCE_MS, SCREEN

ENTER, ESCAPE = "\ue007", "\ue00c"


def needs(browser):
    """Each program that this browser takes, and where it is."""
    if browser == "firefox":
        firefox = shutil.which("firefox-esr") or shutil.which("firefox")
        return {"Firefox": firefox, "geckodriver": shutil.which("geckodriver")}
    found = {name: shutil.which(name) for name in ("WebKitWebDriver", "Xvfb")}
    return found | {"MiniBrowser": next(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser"), None)}


def eventually(look, wanted):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := look()):
        assert time.monotonic() < deadline, wanted()
        time.sleep(0.1)
    return found


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def window(browser):
    programs, environment = needs(browser), dict(os.environ)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        if browser == "firefox":
            driver = programs["geckodriver"]
            options = {"moz:firefoxOptions": {"binary": programs["Firefox"], "args": ["-headless"]}}
        else:
            screen = _running("Xvfb", "-displayfd", "1", stdout=subprocess.PIPE, text=True)
            environment["DISPLAY"] = f":{stack.enter_context(screen).stdout.readline().strip()}"
            driver, binary = programs["WebKitWebDriver"], str(programs["MiniBrowser"])
            options = {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}
        stack.enter_context(_running(driver, f"--port={port}", env=environment))
        opened = Window(f"http://127.0.0.1:{port}", options)
        stack.callback(opened.ask, "", method="DELETE")
        yield opened


class Window:
    def __init__(self, driver, options):
        self.address = driver
        eventually(self._is_listening, lambda: "the driver did not start")
        session = self.ask("/session", {"capabilities": {"alwaysMatch": options}})
        self.address += f"/session/{session['sessionId']}"
        self.ask("/window/rect", {"width": 1200, "height": 800})

    def _is_listening(self):
        with suppress(URLError, ConnectionError):
            return self.ask("/status")

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.address + path, data, {"Content-Type": "application/json"})
        request.method = method or request.get_method()
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_MS / 1000) as reply:
                return json.load(reply)["value"]
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def run(self, script, *arguments):
        return self.ask("/execute/sync", {"script": script, "args": arguments})

    def open(self, address):
        self.ask("/url", {"url": address})
        return self.started()

    def reload(self):
        self.ask("/refresh", {})
        return self.started()

    def started(self):
        self.waits_for("document.getElementById('opening').hidden")
        return self

    def waits_for(self, condition):
        page_text = "return document.body.innerText"
        return eventually(lambda: self.run(f"return {condition}"), lambda: self.run(page_text))

    def shows(self, *texts):
        self.waits_for(f"{json.dumps(texts)}.every((text) => {SCREEN}.includes(text))")

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self.ask("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": keys}]})

    def enter(self, *lines):
        self.type("".join(line + ENTER for line in lines))

    def element(self, selector):
        (name,) = self.ask("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{name}"

    def click(self, selector):
        self.ask(self.element(selector) + "/click", {})

    def pick(self, path):
        self.ask(self.element("#picker") + "/value", {"text": str(path)})
