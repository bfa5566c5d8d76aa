"""The private names that `tui/internals.py` leans on. A new Textual may change any of them."""

import inspect
import re

import pytest
from textual.app import App

from nanviz.tui.internals import BriefOnCrash, FooterKey, XTermParser
from tests.helpers import ROOT


async def test_a_crash_still_reaches_our_report(capsys):
    class Crashing(BriefOnCrash):
        def on_mount(self):
            raise ZeroDivisionError

    await Crashing().run_async(headless=True)
    assert "_fatal_error" in vars(App)
    assert re.search("ZeroDivisionError\nnanviz: this is a fault", capsys.readouterr().err)


def test_a_footer_key_is_made_as_before():
    key = FooterKey("f1", "F1", "help", "show")
    assert (key.key, key.key_display, key.description, key.action) == ("f1", "F1", "help", "show")


def test_the_parser_gives_an_escape_when_its_input_ends():
    parser = XTermParser()
    assert [event.key for event in (*parser.feed("a\x1b"), *parser.feed(""))] == ["a", "escape"]


def test_the_driver_still_makes_its_decoder_by_that_name():
    driver = pytest.importorskip("textual.drivers.linux_driver")
    assert ' getincrementaldecoder("utf-8")()' in inspect.getsource(driver.LinuxDriver)


def test_no_other_file_imports_a_private_module():
    private = re.compile(r"^\s*from textual[\w.]*\._", re.MULTILINE)
    sources = (ROOT / "nanviz").rglob("*.py")
    assert [p.name for p in sources if private.search(p.read_text("utf-8"))] == ["internals.py"]
