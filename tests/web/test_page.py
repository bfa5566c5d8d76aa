"""The built site, in Chromium. Each start takes seconds, so each test tells a whole story."""

import re
from pathlib import Path

import pytest

from nanviz.classroom import COURSE
from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.syntax.formats import NEWEST_FORMAT
from tests.helpers import course, flame_dump
from tests.web.browsing import link
from tests.web.course import TOY, WEEK_ONE

pytestmark = pytest.mark.browser

SLOW = ":compare --engines all (sum 1 140000)"
FORTY_TWO = "0x7ff900000000002a"


def downloaded(tab, action):
    with tab.page.expect_download() as download:
        action()
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def test_a_first_visit_and_a_reload(visitor, site):
    tab = visitor(permissions=["clipboard-read", "clipboard-write"])
    # Hold back the page's script, and then Python, and type during each wait.
    held, script, python = [], "**/main.js*", "**/packages-tar.bin*"
    for part in (script, python):
        tab.page.route(part, lambda route: held.append(route), times=1)
    with tab.page.expect_request(script):
        tab.page.goto(site, wait_until="commit")
    assert FORTY_TWO in tab.page.inner_text("#opening")
    tab.page.keyboard.type("(+ 2147")
    with tab.page.expect_request(python):
        held.pop().continue_()
    tab.enter("483647 1)")
    assert "$> (+ 2147483647 1)" in tab.page.inner_text("#opening")
    held.pop().continue_()
    tab.started().shows("= 2147483648")
    assert not re.search(r"\^[qtcw]", tab.screen.splitlines()[-1])

    tab.enter("42", ":copy")
    tab.shows("Copied")
    assert tab.page.evaluate("navigator.clipboard.readText()") == FORTY_TWO
    tab.page.evaluate("navigator.clipboard.writeText('0.5')")
    tab.press("Control+v", "Enter")
    tab.shows("0x3fe0000000000000")

    name, text = downloaded(tab, lambda: tab.enter(":save mine.txt"))
    lines = f":format {NEWEST_FORMAT}\n:engine classic\n(+ 2147483647 1)\n42\n0.5\n"
    assert (name, text) == ("mine.txt", lines)
    assert downloaded(tab, lambda: tab.click("Save")) == ("nanviz.txt", text)
    name, svg = downloaded(tab, lambda: tab.enter(":screenshot"))
    assert name == "nanviz-1.svg" and FORTY_TWO in svg

    tab.click("Projector")
    tab.enter(":engine ruby", ":round up", ":theme light")
    tab.page.wait_for_selector("html[data-theme=light]")
    tab.reload().shows("nanviz · ruby", "= 2147483648", "0x0000000000000055")
    assert tab.page.get_attribute("html", "data-theme") == "light"
    tab.press("ArrowUp")
    tab.shows("$> :theme light")
    assert tab.page.get_attribute("#projector", "aria-pressed") == "true"
    assert downloaded(tab, lambda: tab.click("Save"))[1].endswith("0.5\n:round up\n")

    later = tab.beside().open(site + "index.html")
    later.shows("nanviz · ruby", "= 2147483648")
    later.click("My work")
    later.click("Forget…")
    later.click("Forget them")
    later.shows("nanviz · classic", but_not="2147483648")

    later.page.evaluate("""() => {
        for (let size = 2 ** 22; size >= 1; size /= 2) {
            try { localStorage.other = (localStorage.other ?? "") + "x".repeat(size); } catch {}
        }
    }""")
    later.enter("42")
    later.says("no room to keep this work")


def test_one_file_runs_from_disk_offline_with_the_teachers_engine(visitor, folder):
    assert (folder / "one.html").stat().st_size < 16_000_000
    tab = visitor(offline=True).open((folder / "one.html").as_uri())
    tab.enter("(+ 20 1)")
    tab.shows("nanviz · toy", "0x000000000000002a")
    tab.enter(SLOW)
    tab.page.wait_for_selector("#working progress[value]")
    tab.press("Escape")
    tab.shows("Cancelled.")
    tab.reload().shows("nanviz · toy", "= 21")


def test_a_folder_opened_from_disk_says_what_it_needs(visitor, folder):
    tab = visitor()
    tab.page.goto((folder / "site" / "index.html").as_uri())
    tab.page.get_by_text("This folder needs a web server").wait_for()


def test_the_teachers_lesson_is_played_kept_and_shared(visitor, site):
    tab = visitor().open(site)
    tab.click("Lessons")
    tab.shows("Week one", COURSE[0])
    tab.press("Enter")
    tab.shows("An int is doubled.", "0x000000000000002a")
    tab.has("back", enabled=False)
    tab.click("Next")
    tab.shows("what is the word of the sum?")
    tab.click("Next")
    tab.shows("The tags add up", "0x0000000000000006")
    address, note = tab.share()
    assert address == site + "#v=1&lesson=week1.md&step=2&part=2"
    assert "step 2 of the lesson “Week one”. It leaves out whatever you typed" in note
    tab.reload().shows("The tags add up", "0x0000000000000006")

    tab.enter(":leave", "777")
    tab.shows("$> 777")
    tab.page.goto(site + "#lesson=week1&step=2")
    tab.shows("what is the word of the sum?")
    tab.enter(":leave")
    tab.shows("$> 777")
    assert tab.page.locator(".banner").count() == 0

    tab.page.goto(site + "#lesson=week1.md&step=30")
    tab.shows("there is no step 30; this lesson has 2 steps", "step 2 of 2")
    tab.page.goto(site + "#leson=week1.md")
    tab.says("leson is not one of")


def test_a_dump_is_dropped_and_a_collection_is_replayed(visitor, site, tmp_path):
    tab = visitor().open(site)
    tab.enter("(+ 20 22)")
    tab.drop("heap.txt", flame_dump([0, 1, 0x2001], roots="0x1001"))
    tab.shows("classic finds no object here")
    tab.drop("flame.toml", Path(course("forest_flame")).read_text("utf-8"))
    tab.shows("a dump · 1 problem", "✗ outside")
    for name in ("one.txt", "two.txt"):
        (tmp_path / name).write_text(flame_dump([0, 0], roots="0x1001"))
    tab.pick(tmp_path / "one.txt", tmp_path / "two.txt")
    tab.says("two.txt is a heap's dump, and is not shown")
    tab.shows("a dump · no problem")
    tab.enter(":tokens")
    tab.shows("= 42")

    tab.enter("(define a (vector 1))", "(vector 2)", "(gc copying)")
    tab.page.goto(tab.share()[0])
    tab.says("A shared link")
    tab.click("Trace")
    tab.click("Next")
    tab.shows("copying · step 2 of")
    tab.reload().shows("copying freed 1 object (24 B)")


def test_files_are_opened_and_a_link_carries_them(visitor, site, tmp_path):
    tab = visitor().open(site)
    tab.drop("mine.toml", "\ufeff" + TOY.replace("tag=0", "tag=00").replace("\n", "\r\n"))
    tab.shows("nanviz · mine")
    tab.enter("21")
    tab.shows("0x0000000000000054")
    tab.drop("mine.toml", "[[case]]\ntipe = 1")
    tab.says("mine.toml: ")
    tab.drop("word.svg", '<?xml version="1.0"?>\n<svg></svg>')
    tab.says("word.svg seems to be an SVG picture")
    tab.drop("clash.toml.txt", TOY.replace("0x7", "0x6"))
    tab.shows("nanviz · clash · faulty", "seems to be an engine file")
    tab.enter(":engine mine.toml")
    (tmp_path / "wide.txt").write_text("42", "utf-16")
    tab.pick(tmp_path / "wide.txt")
    tab.says("Cannot read wide.txt: it is not UTF-8")

    (tmp_path / "my lesson.md").write_text(WEEK_ONE.replace("toy.toml", "other.toml"))
    (tmp_path / "other.toml").write_text(TOY)
    tab.pick(tmp_path / "my lesson.md", tmp_path / "other.toml")
    tab.shows("An int is doubled.", "other")
    tab.press("PageDown")
    tab.shows("step 2 of 2")
    lesson, _ = tab.share()
    tab.enter(":leave", ":flip 3")
    lines, note = tab.share()
    assert "your 1 line, in mine. It leaves out the bits that you flipped" in note

    friend = visitor().open(lesson)
    friend.shows("step 2 of 2", "0x000000000000002a")
    friend.page.goto(lines)
    friend.shows("nanviz · mine", "0x0000000000000054")
    friend.enter(":engine ruby")
    friend.shows("nanviz · ruby")
    friend.reload().click("Engine")
    friend.enter("mine")
    friend.shows("nanviz · mine", "0x0000000000000054")


def test_the_sites_engine_is_the_teachers_and_a_student_can_edit_a_copy(visitor, host, folder):
    page = folder / "corrected.html"
    page.write_text((folder / "one.html").read_text("utf-8"), "utf-8")
    tab = visitor().open(host + page.name)
    tab.enter("21")
    tab.shows("0x000000000000002a")
    page.write_text(page.read_text("utf-8").replace("payload tag=0", "payload tag=00"), "utf-8")
    tab.reload().shows("0x0000000000000054")

    tab.drop("toy.toml", TOY.replace("tag=0", "tag=000"))
    tab.shows("0x00000000000000a8")
    tab.says("Your toy.toml differs from this site's")
    tab.enter(":lesson week1.md")
    tab.shows("An int is doubled.", "0x0000000000000054")
    tab.enter(":leave")
    tab.click("Use the site's")
    tab.shows("0x0000000000000054", but_not="An int is doubled.")

    tab.click("Edit")
    tab.page.fill("#editor-text", "[[case]]\ntipe = 1")
    tab.shows("my-toy.toml: ", "did you mean type? The last good version")
    tab.reload().click("Edit")
    tab.shows("last good version")
    assert tab.page.input_value("#editor-text") == "[[case]]\ntipe = 1"
    tab.drop("my-toy.toml", f"# Dropped.\n{TOY}")
    tab.page.wait_for_function("() => document.querySelector('#editor-text').value[0] === '#'")
    tab.page.fill("#editor-text", TOY.replace("tag=0", "tag=0000"))
    tab.shows("nanviz · my-toy", "0x0000000000000150")
    tab.reload().shows("nanviz · my-toy", "0x0000000000000150")


def test_buttons_do_what_they_say_or_look_disabled(visitor, site):
    tab = visitor().open(site)
    for button in ("back", "next", "escape"):
        tab.has(button, enabled=False)
    tab.enter("(+ 2147483647 1)")
    tab.click("Help")
    tab.shows("Typing")
    tab.click("Next")
    tab.shows("Help", but_not="Typing")
    tab.click("Trace")
    tab.shows("Trace of", "step 1 of")
    for button, step in [("Next", 2), ("Next", 3), ("Back", 2)]:
        tab.click(button)
        tab.shows(f"step {step} of")

    tab.click("Engine")
    tab.shows("▸ classic")
    tab.click("Next")
    tab.shows("which engine?", but_not="▸ classic")
    tab.click("Lessons")
    tab.shows("Week one", but_not="which engine?")
    tab.enter("quiz")
    tab.shows("Question 1 of")
    assert "It leaves out the quiz" in tab.share()[1]
    tab.enter("?")
    tab.has("next", enabled=True)
    while "Question 1 of" in tab.screen:  # A long answer is paged through first.
        tab.page.click("[name=next]", force=True)
    tab.click("Esc")
    tab.enter(":engine nope")
    tab.shows("nope; the Engine button")

    def type_size():
        return tab.page.evaluate(
            "parseFloat(getComputedStyle(document.querySelector('.xterm-rows')).fontSize)"
        )

    sizes = [type_size()]
    while tab.page.is_enabled("#larger"):
        tab.click("Larger type")
        sizes.append(type_size())
    tab.click("Projector")
    assert sizes == sorted(sizes) and sizes[0] < sizes[-1] == type_size()


def test_a_hostile_link_can_do_only_what_a_lesson_can(visitor, site):
    tab = visitor().open(site)
    tab.enter("777")
    tab.shows("$> 777")
    downloads = []
    tab.page.on("download", lambda download: downloads.append(download))

    tab.page.goto(site + link("1\n" * 2_000_000))
    tab.says("This link was not opened: it holds more than a link may.")

    markup = "<img/src=x/onerror=document.title=1>"
    session = f':save x.txt\n:engine toy.toml\n:theme light\n{markup} "\x1b]52;c;eA==\x07[b]"\n'
    tab.page.goto(site + link(session))
    tab.shows("A shared link:1: :save is not a command", "2 more lines", markup, "\\x1b]52")
    assert (tab.page.title(), tab.page.locator("img").count()) == ("nanviz", 0)

    tab.page.goto(site + link(f"{SLOW}\n" * 100))
    tab.page.wait_for_selector("#working progress[value]")
    tab.press("Escape")
    tab.shows("Cancelled")
    assert downloads == []
    tab.click("Back to my work")
    tab.shows("$> 777")


def test_esc_cancels_with_and_without_a_way_to_pause_python(visitor, site):
    tab = visitor().open(site)
    tab.enter("777", SLOW)
    tab.page.wait_for_selector("#working progress[value]")
    tab.click("Cancel (esc)")
    tab.shows("Cancelled.", "$> 777")
    assert tab.page.locator(".banner").count() == 0

    # As in a browser that lacks WebAssembly's promise integration.
    tab.page.add_init_script("""
        const remove = "delete WebAssembly.Suspending; delete WebAssembly.promising;";
        eval(remove);
        window.Worker = class extends Worker {
            constructor(address, options) {
                const source = remove + atob(address.split(",")[1]);
                super("data:text/javascript;base64," + btoa(source), options);
            }
        };""")
    tab.reload().enter("888", SLOW)
    tab.page.wait_for_selector("#working progress[value]")
    tab.press("Escape")
    tab.says("Cancelled. Python had to start again")
    tab.enter("42")
    tab.shows("$> 777", "$> 888", FORTY_TWO)


def test_in_a_sandboxed_frame_focus_is_free_and_nothing_is_kept(visitor, host, folder):
    (folder / "course.html").write_text(
        '<input id="before" autofocus><iframe src="one.html" sandbox="allow-scripts" '
        'width="900" height="600"></iframe><input id="after">'
    )
    tab = visitor()
    tab.page.goto(host + "course.html")
    tab.frame = tab.page.frames[1]
    tab.started().says("nothing is kept")
    assert tab.page.evaluate("document.activeElement.id") == "before"
    tab.frame.click("#terminal")
    tab.enter("21")
    tab.shows("0x000000000000002a", but_not="tab pane")
    tab.press("Tab")
    tab.page.wait_for_selector("#after:focus")
    tab.click("Save")
    tab.shows("Asked the browser", but_not="Saved")
    tab.click("Copy the text")
    assert tab.frame.input_value("#copy-text").endswith("\n21\n")


def test_a_phone_fits_80_by_24_and_can_type_and_turn_pages(visitor, site):
    tab = visitor(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    tab.open(site)
    assert len(tab.screen.splitlines()[0]) >= 80
    assert tab.page.locator(".xterm-screen").bounding_box()["width"] <= 390
    tab.page.fill("#line", "43")
    tab.page.fill("#line", "42")
    tab.shows("$> 42", FORTY_TWO)
    tab.page.tap("#enter")
    tab.page.fill("#line", ":lesson week1.md")
    tab.page.tap("#enter")
    tab.shows("step 1 of 2")
    tab.page.get_by_label("Next").tap()
    tab.shows("step 2 of 2")
    tab.swipe(100, 300)
    tab.shows("step 1 of 2")

    # A tablet may have a keyboard too, and its arrows belong to the app.
    tab.enter(":leave")
    tab.shows("$> 42", but_not="step 1 of 2")
    tab.page.keyboard.type("13")
    tab.press("ArrowLeft")
    tab.enter("2")
    tab.shows("$> 123", "0x7ff900000000007b")

    # Whatever is tapped meanwhile, what is in the field is the line that runs.
    tab.page.keyboard.type("(+ 10 29")
    tab.tap_on("0x7ff900000000000a")
    tab.press("Backspace")
    tab.page.tap("[name=details]")
    tab.enter("0)")
    tab.shows("$> (+ 10 20)", "= 30")
    tab.tap_on("11111111111")
    tab.enter("null")
    tab.shows("$> null")
    tab.page.get_by_label("Up").tap()
    tab.page.wait_for_function("() => document.getElementById('line').value === 'null'")


def test_no_key_leaves_a_dead_page_and_text_can_be_selected(visitor, site):
    tab = visitor(permissions=["clipboard-read", "clipboard-write"]).open(site)
    tab.enter(":quit")
    tab.shows("nothing to quit")
    keys = [f"Control+{key}" for key in "abcdefghijklmnopqrstuwxyz[]\\ "]
    keys += [f"Alt+{key}" for key in ("a", "O", "[", "]", "Escape", "Enter", "Backspace")]
    keys += [*(f"F{number}" for number in range(1, 11)), "Insert", "Tab", "PageDown"]
    for number, key in enumerate(keys):
        tab.press(key)
        if key in ("Control+p", "F1", "F2", "F3", "F4", "F5"):
            tab.press("Escape")
        tab.page.keyboard.type(f"key{number}.")
        tab.shows(f"key{number}.")
        tab.press("Control+u")
    assert tab.page.locator(".banner").count() == 0

    tab.enter("42")
    tab.shows(FORTY_TWO, "in the word itself")
    box = tab.page.locator(".xterm-screen").bounding_box()
    tab.page.keyboard.down("Shift")
    tab.page.mouse.move(box["x"] + 1, box["y"] + 1)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 1, box["y"] + 100)
    tab.page.mouse.up()
    tab.page.keyboard.up("Shift")
    tab.press("Control+c")
    assert FORTY_TWO in tab.page.evaluate("navigator.clipboard.readText()")


def test_every_lesson_and_view_and_the_quiz_on_a_projector(visitor, site):
    tab = visitor(viewport={"width": 1024, "height": 768}).open(site)
    tab.click("Projector")
    tab.shows("F1 help", but_not="^y copy")
    assert 80 <= max(map(len, tab.screen.splitlines())) < 84 and len(tab.screen.splitlines()) >= 24

    tab.enter("(+ 2147483647 1)")
    for button, title in [("Trace", "Trace"), ("Compare", "spidermonkey"), ("Help", "Typing")]:
        tab.click(button)
        tab.shows(title)
        tab.click("Esc")
        tab.shows("Tokens", but_not=title)

    for line, text in [(":map", "Map"), (":check", "sound"), (":memory", "Memory")]:
        tab.enter(line)
        tab.shows(text)
        tab.click("Esc")
        tab.shows("Tokens", but_not=text)

    # A page is reached by playing all before it, so the last one runs the whole lesson.
    for name in COURSE:
        lesson = load_lesson(name)
        tab.enter(f":lesson {name}", f":step {lesson.steps}")
        tab.shows(lesson.title[:30], f"step {lesson.steps} of {lesson.steps}")
        assert not re.search(rf"{name}:\d+: ", tab.screen)

    tab.enter(":leave", ":quiz")
    for number in range(1, 11):
        tab.shows(f"Question {number} of 10")
        tab.enter("?", "")
    tab.shows("Finished", "Score")
    assert tab.page.locator(".banner").count() == 0
