"""Times the site in Chromium, beside the same site with an empty Textual app in it."""

from contextlib import contextmanager
from pathlib import Path
from statistics import median
from unittest.mock import patch

from nanviz.cli.main import main
from nanviz.web.builder import bundle
from tests.web.browsing import LAPTOP, Tab, chromium, serving

PRESSES = 30

# The page keeps its own time, so that talking to the browser is not counted.
_STOPWATCH = """
window.keyTimes = [];
let pressed = null;
addEventListener("keydown", () => { pressed = performance.now(); }, true);
new MutationObserver(() => {
    const text = document.querySelector(".xterm-rows")?.textContent ?? "";
    if (/F1.help|ype.here/.test(text)) window.firstFrame ??= performance.now();
    if (pressed !== null && text !== window.lastText) {
        keyTimes.push(performance.now() - pressed);
        pressed = null;
    }
    window.lastText = text;
}).observe(document, { childList: true, subtree: true });
"""
_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


def build_sites(folder):
    assert main(["site", "-o", str(folder / "ours")]) == 0
    installed_files = bundle.installed_files
    floor = {"nanviz/web/inside/visit.py": Path(__file__).with_name("floor_visit.py").read_bytes()}
    with patch.object(bundle, "installed_files", lambda name: installed_files(name) | floor):
        assert main(["site", "-o", str(folder / "floor")]) == 0


def visit(browser, address):
    """Seconds to the first paint, to the app's first frame, and from a key to its text."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.add_init_script(_STOPWATCH)
        tab = Tab(context.new_page()).open(address)
        page = tab.page
        page.keyboard.type("(+ 8 -8 .1234")
        tab.shows(".1234")
        page.wait_for_timeout(1000)
        page.evaluate("keyTimes.length = 0")
        for number in range(PRESSES):
            tab.press("Backspace" if number % 2 else "5")
            page.wait_for_timeout(150)
        times = page.evaluate(f"[{_FIRST_PAINT}, firstFrame, keyTimes]")
        return times[0] / 1000, times[1] / 1000, median(times[2]) / 1000


@contextmanager
def visits(folder):
    """Gives a function that makes one first visit to "ours" or to "floor"."""
    build_sites(folder)
    with serving(folder) as host, chromium() as browser:
        yield lambda name: visit(browser, f"{host}{name}/")
