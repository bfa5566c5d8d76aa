"""Files that are huge, oddly saved or not files at all, and streams that are closed."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.errors import NanvizError
from nanviz.session.session import Session
from tests.helpers import bench_after

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, links and pipes")
LESSON = "# Mine\n\nA sum.\n\n```nanviz\n(+ 1 2)\n=> 3\n```\n"


def shell(line):
    command = f'nanviz() {{ "$0" -m nanviz "$@"; }}; {line}'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], capture_output=True, text=True, timeout=60
    )
    return done.returncode, done.stdout, done.stderr


@posix_only
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nanviz eval 1 >&-", "nanviz: cannot write the output: it is closed\n"),
        ("nanviz box <&-", "nanviz: cannot read standard input: it is closed\n"),
        ("nanviz eval '(+' 2>&-", ""),
    ],
)
def test_a_closed_stream(line, message):
    assert shell(line) == (1, "", message)


@posix_only
@pytest.mark.parametrize("name", ["loop.md", "x" * 300 + ".md", "x" * 300], ids=lambda n: n[-7:])
@pytest.mark.parametrize(
    "command",
    ["export boxing -o {}.md", "export {} -o out.md", "lesson --check {}", "open {}", "repl {}"],
)
def test_a_name_that_the_system_refuses_is_one_line(nanviz, command, name):
    for link in ("loop.md", "loop.md.md"):
        Path(link).symlink_to(link)
    status, out, err = nanviz(*command.format(name).split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert any(cause in err for cause in ("symbolic links", "name too long", "no lesson or file"))
    assert Path("loop.md.md").is_symlink()


@posix_only
def test_only_the_command_line_reads_a_pipe():
    os.mkfifo("pipe.md")
    with pytest.raises(NanvizError, match="a pipe"):
        load_lesson("pipe.md")
    assert shell("echo 42 | nanviz export /dev/stdin -o out.md")[0] == 0
    assert "0x7ff900000000002a" in Path("out.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (textwrap.indent(LESSON, "    ").encode(), "indented"),
        (textwrap.indent(LESSON, "\t").lstrip().encode(), "indented"),
        (LESSON.replace("\n\n```nanviz", "\n    ```nanviz").encode(), "indented"),
        (LESSON.encode("utf-16-le"), "UTF-16"),
        (LESSON.encode("utf-16-be"), "UTF-16"),
        (b"- a\n" * 1_250_000, "too long"),
        (b"*a* " * 1_250_000, "too long"),
        (b"```\n" + b"a\n" * 10_001 + b"```", "10,000 paragraphs"),
    ],
    ids=range(8),
)
def test_a_lesson_that_cannot_be_read_fails_and_says_why(nanviz, data, cause):
    Path("mine.md").write_bytes(data)
    status, _, err = nanviz("lesson", "--check", "mine.md")
    assert status == 1
    assert cause in err


def test_a_lesson_that_is_all_narration_passes(nanviz):
    Path("mine.md").write_text("# Talk\n\nIn C:\n\n    int x = 1;\n\n---\n" + "word " * 50_000)
    assert nanviz("lesson", "--check", "mine.md").status == 0


def test_an_indented_example_beside_real_blocks_is_a_warning(nanviz):
    Path("mine.md").write_text(LESSON + "\n" + textwrap.indent(LESSON, "    "))
    status, out, err = nanviz("lesson", "--check", "mine.md")
    assert (status, out.endswith("no problems, 1 warning\n")) == (0, True)
    assert err.startswith("mine.md:14: warning: this block is indented")


def test_switching_engines_enters_each_line_once_in_each(monkeypatch):
    entered, enter = [], Session.enter
    monkeypatch.setattr(Session, "enter", lambda *args: entered.append(1) or enter(*args))
    lines = [f"(+ {n} 2147483647) a" for n in range(50)]
    bench = bench_after(*(x for a in lines for x in (a, ":engine ruby", ":engine classic")))
    assert len(entered) == 2 * len(lines)
    fresh = bench_after(*lines)
    assert [row.word for row in bench.session.rows] == [row.word for row in fresh.session.rows]


def test_a_huge_svg_is_refused(nanviz):
    Path("talk.txt").write_text("1 2 3 4 5 6 7 8\n" * 1249)
    assert "2,000 as an SVG" in nanviz("export", "talk.txt", "-o", "out.svg").err
