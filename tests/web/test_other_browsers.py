"""The main jobs, in Firefox and in WebKitGTK, which has Safari's engine."""

import pytest

from tests.web.conftest import require
from tests.web.course import TOY
from tests.web.webdriver import ESCAPE, needs, window

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_main_jobs(name, site, folder, tmp_path):
    require(needs(name))
    with window(name) as tab:
        tab.open(site).enter("(+ 2147483647 1)")
        tab.shows("= 2147483648", "bignum")
        tab.click("[name=trace]")
        tab.click("[name=next]")
        tab.shows("step 2 of")

        (tmp_path / "mine.toml").write_text(TOY)
        tab.pick(tmp_path / "mine.toml")
        tab.shows("mine")
        tab.enter("21", ":compare --engines all (sum 1 140000)")
        tab.waits_for("document.querySelector('#working:not([hidden]) progress[value]')")
        tab.type(ESCAPE)
        tab.waits_for("document.body.innerText.includes('Cancelled')")
        tab.started().reload().shows("nanviz · mine", "= 2147483648", "0x000000000000002a")

        tab.click("#share")
        address = tab.waits_for("document.getElementById('copy-text').value")
        tab.click("#copy-dialog button")
        tab.open(site + "#lesson=week1.md&step=2").shows("what is the word of the sum?")
        tab.click("[name=next]")
        tab.shows("The tags add up", "0x0000000000000006")
        tab.open(address).shows("nanviz · mine", "= 2147483648")

        tab.open((folder / "one.html").as_uri()).enter("(+ 20 1)")
        tab.shows("nanviz · toy", "0x000000000000002a")
