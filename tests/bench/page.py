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
window.presses = [];  // For each key, its own time and then that of each change to the text.
addEventListener("keydown", () => presses.push([performance.now()]), true);
new MutationObserver(() => {
    const text = document.querySelector(".xterm-rows")?.textContent ?? "";
    const isUncovered = document.getElementById("opening")?.hidden;
    if (isUncovered && /F1.help|ype.here/.test(text)) window.firstFrame ??= performance.now();
    if (text !== window.lastText) presses.at(-1)?.push(performance.now());
    window.lastText = text;
}).observe(document, { childList: true, subtree: true, attributeFilter: ["hidden"] });
"""
_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


def build_sites(folder):
    assert main(["site", "-o", str(folder / "ours")]) == 0
    installed_files = bundle.installed_files
    plain = Path(__file__).with_name("floor_visit.py").read_bytes()
    with_preview = plain.replace(b"HAS_PREVIEW = False", b"HAS_PREVIEW = True")
    floor = {}
    with patch.object(bundle, "installed_files", lambda name: installed_files(name) | floor):
        for name, source in (("floor", plain), ("preview-floor", with_preview)):
            floor["nanviz/web/inside/visit.py"] = source
            assert main(["site", "-o", str(folder / name)]) == 0


def visit(browser, address):
    """Seconds to the first words and the first frame; from a key to its first and last paint."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.add_init_script(_STOPWATCH)
        tab = Tab(context.new_page()).open(address)
        page = tab.page
        page.wait_for_function("() => window.firstFrame")  # A key would replace the floor's words.
        page.keyboard.type("(+ 8 -8 .1234")
        tab.shows(".1234")
        page.wait_for_timeout(1000)
        page.evaluate("presses.length = 0")
        for number in range(PRESSES):
            tab.press("Backspace" if number % 2 else "5")
            page.wait_for_timeout(150)
        words, frame, presses = page.evaluate(f"[{_FIRST_PAINT}, firstFrame, presses]")
        painted = [(times[1] - times[0], times[-1] - times[0]) for times in presses if times[1:]]
        return [ms / 1000 for ms in (words, frame, *map(median, zip(*painted, strict=True)))]


@contextmanager
def visits(folder):
    """Gives a function that makes one first visit to "ours", "floor" or "preview-floor"."""
    build_sites(folder)
    with serving(folder) as host, chromium() as browser:
        yield lambda name: visit(browser, f"{host}{name}/")
