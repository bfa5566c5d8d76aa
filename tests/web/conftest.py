"""The site is built once, as a folder and as one file, and one Chromium visits it."""

import os
import shutil
from importlib.util import find_spec

import pytest

from nanviz.cli.main import main
from tests.web.browsing import LAPTOP, Tab, chromium, find_chromium, serving
from tests.web.course import write_course


def require(needs):
    if missing := [name for name, found in needs.items() if not found]:
        stop = pytest.fail if "BROWSER_REQUIRED" in os.environ else pytest.skip
        stop(f"needs {' and '.join(missing)}")


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    require({"npm": shutil.which("npm")})
    folder = tmp_path_factory.mktemp("sites")
    lesson, toy = str(write_course(folder)), str(folder / "toy.toml")
    assert main(["site", "-o", str(folder / "site"), lesson]) == 0
    assert main(["site", "-o", str(folder / "one.html"), "--engine", toy, lesson]) == 0
    return folder


@pytest.fixture(scope="package")
def host(folder):
    with serving(folder) as address:
        yield address


@pytest.fixture(scope="package")
def site(host):
    return host + "site/"


@pytest.fixture(scope="package")
def browser(folder):
    require({"Chromium": find_chromium(), "Playwright": find_spec("playwright")})
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, host, folder):
    """Makes a tab with storage of its own. None may throw an error, or ask another host."""
    contexts, faults = [], []

    def check_request(request):
        if not request.url.startswith((host, folder.as_uri(), "data:", "blob:")):
            faults.append(request.url)

    def make(**options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP} | options))
        contexts[-1].on("request", check_request)
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        return Tab(contexts[-1].new_page())

    yield make
    for context in contexts:
        context.close()
    assert faults == []
