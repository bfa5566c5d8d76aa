"""In Chromium: a line that was entered is never lost unless the student says so."""

import json
import os
import random
import re

import pytest

from tests.helpers import ROOT
from tests.web.browsing import link
from tests.web.course import TOY

pytestmark = pytest.mark.browser

STORED = ROOT / "tests" / "stored"
OWN = "Your own work"


def saved_lines(tab):
    """What Save gives, which is all of the session that the tab shows."""
    with tab.page.expect_download() as download:
        tab.click("Save")
    return [
        line for line in download.value.path().read_text("utf-8").splitlines() if line[0] != ":"
    ]


def test_tabs_show_each_others_lines_and_write_over_none(visitor, host, site, folder):
    (folder / "links-to-it.html").write_text('<a href="site/#lesson=week1.md">Week one</a>')
    one = visitor()
    one.page.goto(host + "links-to-it.html")
    one.page.click("a")
    one.started().shows("An int is doubled.")
    one.page.go_back()

    two = one.beside().open(site)
    two.enter(":leave")
    two.drop("mine.toml", TOY)
    two.shows("nanviz · mine")
    two.enter("777")
    two.shows("$> 777")

    one.page.click("a")
    one.started().click("Next")
    one.shows("step 2 of 2")
    two.enter("888")
    one.click("Theme")
    one.enter(":leave")
    one.shows("nanviz · mine", "$> 777", "$> 888")

    # Neither waits to hear of the other's.
    for number in range(5):
        one.page.keyboard.type(f"10{number}")
        two.enter(f"20{number}")
        one.press("Enter")
    wanted = {"777", "888", *(f"{tab}0{number}" for tab in "12" for number in range(5))}
    for tab in (one, two):
        tab.shows("104", "204")
    assert sorted(saved_lines(one.reload())) == sorted(saved_lines(two)) == sorted(wanted)

    two.enter(":reset", "5")
    one.shows("$> 5", but_not="204")
    assert saved_lines(one) == ["5"]


def test_transcripts_and_a_cancelled_replay_lose_no_later_line(visitor, site, tmp_path):
    tab = visitor().open(site)
    tab.enter("777")
    slow = "(sum 1 140000)"
    (tmp_path / "quick.txt").write_text("1234\n")
    (tmp_path / "slow.txt").write_text(":format 2\n:engine cpython\n1\n" + f"{slow}\n" * 40)
    tab.pick(tmp_path / "quick.txt", tmp_path / "slow.txt")
    tab.page.wait_for_function("() => document.querySelector('progress').value > 0.1")
    tab.press("Escape")
    tab.shows("of 41 lines of slow.txt loaded")
    done = int(re.search(r"only (\d+) of", tab.screen)[1])
    tab.says("The rest is still kept")
    tab.enter("888")
    assert saved_lines(tab) == ["1", *[slow] * (done - 1), "888"]
    tab.shows("not loaded of")
    assert "leaves out the lines that were not loaded" in tab.share()[1]

    tab.show_work("quick.txt")
    tab.enter("999")
    tab.shows("$> 1234", "$> 999")
    later = tab.beside()
    tab.page.close()
    assert saved_lines(later.open(site)) == ["1234", "999"]
    later.click("Back to my work")
    assert saved_lines(later) == ["777"]
    later.click("My work")
    assert "42 lines · 888" in later.page.inner_text("#works")


def test_the_work_and_links_of_earlier_releases_open_whole(visitor, host, site):
    stored = json.loads((STORED / "format-2" / "browser.json").read_text("utf-8"))
    lines = json.loads(stored["localStorage"]["nanviz:/old/:work"])["session"].splitlines()
    lines = [line for line in lines if line[0] != ":"]
    tab = visitor()
    tab.page.goto(host)
    fill = """(shelves) => {
        for (const [shelf, items] of Object.entries(shelves))
            for (const [key, value] of Object.entries(items))
                window[shelf].setItem(key.replace("/old/", "/site/"), value);
    }"""
    tab.page.evaluate(fill, stored)
    tab.open(site).shows("nanviz · luajit", "$> (set! 1234)")
    assert tab.page.get_attribute("html", "data-theme") == "light"
    tab.click("Back to my work")
    tab.enter("(+ 1 2)")
    tab.shows("nanviz · ruby", "= 3")
    with tab.reload().page.expect_download() as download:
        tab.click("Save")
    text = download.value.path().read_text("utf-8")
    assert ":format 2\n(define gc 7)" in text.replace(":engine ruby\n", "")
    assert saved_lines(tab) == [*lines, "(+ 1 2)"]
    tab.enter(":lesson extra.md")
    tab.shows("An int is shifted.", "0x0000000000000054")

    tab.page.goto(site + (STORED / "format-2" / "link.txt").read_text().strip())
    tab.shows("step 2 of 2")
    assert saved_lines(tab) == lines
    tab.page.goto(site + (STORED / "link-1.txt").read_text().strip())
    tab.shows("The tags add up", "0x0000000000000006")
    tab.enter(":leave")
    tab.shows("nanviz · mine", "$> 21", "0x0000000000000054")


class Walk:
    """Does what students do, at random, and notes which lines each work must then have."""

    def __init__(self, first, site, course_page, seed):
        self.random, self.site, self.course_page = random.Random(seed), site, course_page
        self.lines = {OWN: []}
        self.tabs = {first.open(site): OWN}
        """The work that each open tab shows."""
        self.numbers = iter(range(1000, 9999))

    def run(self):
        """Shuffled, so that every walk has each action. Those that start Python are slow."""
        quick = [self.enter] * 5 + [self.theme, self.lesson, self.link, self.file, self.switch]
        actions = [*quick, *quick, self.reload, self.frame, self.reset]
        self.random.shuffle(actions)
        for action in [self.new_tab, *actions]:
            tab = self.random.choice(list(self.tabs))
            print(action.__name__, "in tab", list(self.tabs).index(tab))
            tab.frame.focus(".xterm textarea")
            action(tab)

    def enter(self, tab):
        line = str(next(self.numbers))
        tab.enter(line)
        tab.shows(f"$> {line}")
        saved_lines(tab)  # The draft shows before the line is entered, and this comes after.
        self.lines[self.tabs[tab]].append(line)

    def reset(self, tab):
        self.check(tab)
        tab.enter(":reset")
        assert saved_lines(tab) == []
        self.lines[self.tabs[tab]] = []

    def theme(self, tab):
        tab.click(self.random.choice(["Theme", "Projector", "Smaller type"]))

    def lesson(self, tab):
        tab.frame.evaluate("location.hash = 'lesson=week1.md'")
        tab.shows("step 1 of 2")
        tab.click("Next")
        tab.enter(":leave")
        tab.shows("Tokens", but_not="of 2")
        self.tabs[tab] = OWN

    def link(self, tab):
        line = str(next(self.numbers))
        tab.frame.evaluate("(hash) => location.hash = hash", link(line))
        self.arrive(tab, line)

    def file(self, tab):
        line = str(next(self.numbers))
        tab.drop(f"{line}.txt", line)
        self.arrive(tab, line)

    def arrive(self, tab, line):
        tab.shows(f"$> {line}")
        self.tabs[tab], self.lines[line] = line, [line]

    def switch(self, tab, work=None):
        """A work is told from the others by its own first line, which leads back to it."""
        work = work or self.random.choice(list(self.lines))
        if work != OWN:
            tab.drop(f"{work}.txt", work)
            tab.says(f"{work}.txt")
            if work not in self.lines[work]:  # It was reset, and the file brings its line again.
                self.lines[work].append(work)
        elif self.tabs[tab] != OWN:
            tab.show_work(OWN)
        self.tabs[tab] = work

    def reload(self, tab):
        if tab.frame is tab.page:
            tab.reload()

    def new_tab(self, tab):
        self.replace(tab, tab.beside().open(self.site + "#lesson=week1.md"))

    def frame(self, tab):
        new = tab.beside()
        new.page.goto(self.course_page)
        new.frame = new.page.frames[1]
        self.replace(tab, new.started())

    def replace(self, old, new):
        new.frame.focus(".xterm textarea")
        new.enter(":leave")
        new.shows("Tokens", but_not="of 2")
        self.tabs[new] = OWN
        if len(self.tabs) > 2:
            old.page.close()
            del self.tabs[old]

    def check(self, tab):
        """Another tab's latest line may take a moment to arrive."""
        wanted = sorted(self.lines[self.tabs[tab]])
        assert any(sorted(saved_lines(tab)) == wanted for _ in range(10)), wanted


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 1))))
def test_a_random_walk_of_tabs_frames_links_files_and_reloads(visitor, host, site, folder, seed):
    frame = '<iframe src="site/#lesson=week1.md" width="1200" height="640"></iframe>'
    (folder / "framed.html").write_text(frame)
    walk = Walk(visitor(), site, host + "framed.html", seed)
    walk.run()
    for tab in walk.tabs:
        walk.check(tab)
    last = tab.beside().open(site + "#lesson=week1.md")
    walk.replace(tab, last)
    for work in walk.lines:
        walk.switch(last, work)
        walk.check(last)
