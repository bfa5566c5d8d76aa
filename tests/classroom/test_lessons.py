from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.classroom import COURSE
from nanviz.classroom.handouts.formats import FORMATS
from nanviz.classroom.handouts.handout import lesson_handout
from nanviz.classroom.lessons.claims import check_claim, latest
from nanviz.classroom.lessons.lesson import load_lesson, parse_lesson
from nanviz.classroom.lessons.player import check_lesson
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.progress import CancelledError, Progress
from tests.helpers import bench_after, course

LESSON = """\
# Mine

First, "text".
---
```nanviz
(+ -1 "a")
=> badarg
```

> Predict: what now?

Overflow.

```nanviz
(+ 2147483647 1)
=> 2147483648
```

```text
---
```
"""


def check(nanviz, text):
    Path("mine.md").write_bytes(text.encode())
    return nanviz("lesson", "--check", "mine.md")


@pytest.mark.parametrize("name", COURSE)
def test_every_shipped_lesson_is_true_and_asks_for_predictions(nanviz, name):
    status, out, err = nanviz("lesson", "--check", name)
    assert (status, err) == (0, "")
    assert out.endswith("claims: no problems\n")
    assert sum(page.asks for page in load_lesson(name).pages) >= 3
    assert name in nanviz("lesson").out


def test_steps_and_pages():
    lesson = parse_lesson(LESSON, "mine.md")
    assert lesson.title == "Mine"
    assert [(page.step, page.asks, len(page.lines)) for page in lesson.pages] == [
        (1, False, 0),
        (2, True, 2),
        (2, False, 2),
    ]


@pytest.mark.parametrize(
    "text",
    [
        LESSON,
        "\ufeff" + LESSON.replace("\n", "\r\n"),
        LESSON.replace("\n", "\n\n").rstrip(),
        LESSON.replace("(+ -1", "\t(+\t−1")
        .replace('"a"', "“a”")
        .replace("```nanviz", "``` NanViz"),
    ],
)
def test_a_lesson_as_people_save_it(nanviz, text):
    assert check(nanviz, text) == (
        0,
        "mine.md: checked 2 steps, 2 lines, 2 claims: no problems\n",
        "",
    )


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (
            "=> 2147483648",
            "=> -2147483648",
            "16: the lesson claims -2147483648, but it is 2147483648",
        ),
        ("=> 2147483648", "= 9", "16: this looks like a claim"),
        ("=> 2147483648", "-> 9", "16: this looks like a claim"),
        ("=> 2147483648", "; => 9", "16: this looks like a claim"),
        ("=> 2147483648", "⇒ 9", "16: the lesson claims 9"),
        ("=> badarg", "", "6: badarg: "),
        ("=> badarg", "=> 1", "7: the lesson claims 1, but it is badarg"),
        ('(+ -1 "a")', "", "7: nothing has been entered"),
        ("=> 2147483648", ":flip 99", "16: bits are numbered"),
        ("=> 2147483648", ":save stolen.txt", "16: :save is not a command"),
        ("=> 2147483648", ":screenshot stolen.svg", "16: :screenshot is not a command"),
        ("```text\n---\n```", "```nanviz\n1", "19: this block is never closed"),
        ("```text", "```nanvis", "19: this block is marked nanvis"),
    ],
)
def test_a_mistake_is_reported_with_file_and_line(nanviz, old, new, problem):
    status, _, err = check(nanviz, LESSON.replace(old, new))
    assert status == 1
    assert err.startswith(f"mine.md:{problem}")
    assert [path.name for path in Path().iterdir()] == ["mine.md"]


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("-8", "−8, INT, 0x7ff90000fffffff8"),
        ("0.5", ".50"),
        ("2147483648", "2147483648"),
        ('"a, b"', "a, b"),
        ("hello", '"hello"'),
        ("(fact 13)", "bignum, 1 allocation, 16 bytes"),
        ("(< 1 2)", "True, no allocation"),
    ],
)
def test_true_claims(line, claim):
    assert check_claim(claim, latest(bench_after(line))) is None


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("-0.0", "0"),
        ("2", "2.0"),
        ("9007199254740993", "9007199254740993"),
        ("(+ 0.1 0.2)", "0.3"),
        ("1", "1, float"),
        ("1", "1 allocation"),
        ("1", ""),
        ("hello", "Hello"),
    ],
)
def test_false_claims(line, claim):
    with pytest.raises(NanvizError, match="claims"):
        check_claim(claim, latest(bench_after(line)))


@pytest.mark.parametrize(
    "lines",
    [
        "(vector 7 8)\n:memory\n=> 1 allocation\n:slot 1\n=> 8",
        "(total (vector 7))\n:memory\n:engine erjang\n=> 7, 1 cache line",
        ":words\n(vector 7 8)\n=> vector, 1 allocation\n:slot 1\n=> 8",
        ":memory\n(define v (vector 7))\n(set! v 0 8)\n=> #(8)\n(gc)\n=> no holes",
    ],
)
def test_with_the_heap_on_show_a_claim_is_about_the_result_until_a_slot_is_picked(nanviz, lines):
    assert check(nanviz, f"```nanviz\n:format 3\n{lines}\n```")[::2] == (0, "")


def test_a_claim_can_count_what_a_collection_did():
    """Each vector is a mark, a length and one slot, so 24 bytes."""
    lines = f":engine {course('forest_flame')}", "(vector 1)", "(define a (vector 2))"
    swept, slid = (latest(bench_after(*lines, f"(gc {k})")) for k in ("mark-sweep", "mark-compact"))
    check_claim("1, 24 bytes freed, no bytes moved, 1 hole", swept)
    check_claim("24 bytes moved, no holes", slid)
    with pytest.raises(NanvizError, match="24 bytes moved"):
        check_claim("1 hole", slid)
    with pytest.raises(NanvizError, match="claims"):
        check_claim("no holes", latest(bench_after("1")))


PIECES = [
    *LESSON.split("\n"),
    "#",
    "- a",
    "1. *b*",
    "> ```nanviz",
    "|a|b|\n|-|-|",
    "[x](y)",
    "![",
    ":trace",
    ":compare",
    "=>",
    ":reset",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6)))
def test_any_markdown_is_checked_or_refused(lines):
    try:
        lesson = parse_lesson("\n".join(lines), "fuzz.md")
    except NanvizError as error:
        assert "no steps" in str(error) or "every line is indented" in str(error)
        return
    problems = check_lesson(lesson, find_engine()).problems
    assert all(problem.number >= 1 for problem in problems)
    for write in FORMATS.values() if not problems else ():
        assert "\x1b" not in write(lesson_handout(lesson, find_engine()))


@pytest.mark.parametrize(
    ("width", "true", "false"),
    [(32, "0x000000a8", "0x0000002a"), (128, f"{42 << 2:#034x}", f"{42:#034x}")],
)
def test_a_claim_gives_a_word_at_its_engines_width(nanviz, width, true, false):
    bits = "payload tag=00" if width == 32 else "unused:64=0 payload tag=00"
    case = f'[[case]]\ntype = "int"\nname = "fixnum"\nbits = "{bits}"\n'
    Path("mine.toml").write_text(f"width = {width}\n{case}")
    lesson = "```nanviz\n:engine mine.toml\n42\n=> 0x2a, fixnum, {}\n```"
    assert check(nanviz, lesson.format(true)).status == 0
    assert f"but it is 42, int, {true}," in check(nanviz, lesson.format(false)).err


@pytest.mark.parametrize("marker", ["---\nformat: 4\n---\nOne.", "```nanviz\n:format 4\n```"])
def test_a_later_format_is_refused_by_name(nanviz, marker):
    assert "mine.md:2: this nanviz reads formats up to 3, not 4" in check(nanviz, marker).err


def test_reading_can_be_cancelled():
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(CancelledError):
        parse_lesson("- item\n" * 100_000, "long.md", progress)


@pytest.mark.parametrize("line", ["(list 1 2)", ":compare (& 6 3)", "-nan(0x7)"])
def test_check_says_when_a_lesson_seems_to_want_format_2(nanviz, line):
    assert "mine.md:2: warning: " in check(nanviz, f"```nanviz\n{line}\n```").err
    assert check(nanviz, f"```nanviz\n:format 2\n{line}\n```").err == ""
    assert check(nanviz, f"---\nformat: 2\n---\n```nanviz\n{line}\n```").err == ""


def test_a_name_is_not_taken_for_a_new_form(nanviz):
    assert check(nanviz, "```nanviz\n(define vector 7)\n(+ vector 1)\n=> 8\n```").err == ""


def test_check_takes_several_and_goes_on_past_one_that_cannot_be_read(nanviz):
    Path("a.md").write_text("One.")
    status, out, err = nanviz("lesson", "--check", "a.md", "lost.md", "boxing")
    assert [line.partition(":")[0] for line in out.splitlines()] == ["a.md", "boxing"]
    assert (status, "lost.md" in err) == (1, True)
    assert nanviz("lesson", "a.md", "boxing").status == 2


@pytest.mark.parametrize(("after", "is_whole"), [("", True), ("> Predict: then?", False)])
def test_a_handout_has_all_of_a_bare_trace_unless_a_question_follows(after, is_whole):
    lesson = parse_lesson(f"```nanviz\n(+ 1 2)\n:trace\n```\n{after}", "mine.md")
    text = FORMATS[".md"](lesson_handout(lesson, find_engine()))
    assert (" 1 test " in text, " result " in text) == (True, is_whole)
