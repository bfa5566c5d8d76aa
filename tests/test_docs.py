"""The examples in the README and the manual are run, and their tables held to the code."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import nanviz.codec
from nanviz import limits
from nanviz.session.commands import COMMANDS
from nanviz.tui.commands import APP_COMMANDS
from tests.helpers import ROOT

PAGES = {p.name: p.read_text("utf-8") for p in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def fences(language, pages=PAGES):
    tokens = (token for name in pages for token in MarkdownIt().parse(PAGES[name]))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


SHELL_EXAMPLES = [
    example.partition("\n")[::2] for fence in fences("console") for example in fence.split("$ ")[1:]
]


@pytest.mark.parametrize(("command", "output"), SHELL_EXAMPLES, ids=[c for c, _ in SHELL_EXAMPLES])
def test_shell_examples(nanviz, command, output):
    source, _, command = command.rpartition(" | ")
    command, redirected, _ = command.partition(" > ")
    run = nanviz(*shlex.split(command)[1:], stdin=" ".join(shlex.split(source)[1:]))
    assert (run.status, run.err) == (int('"error"' in output), "")
    assert run.out if redirected else run.out.rstrip() == output.rstrip()


@pytest.mark.parametrize("text", [*fences("pycon"), nanviz.codec.__doc__], ids=["manual", "codec"])
def test_python_examples(text):
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "", "", 0))
    assert outcome.attempted and not outcome.failed


def test_the_example_lesson(nanviz):
    Path("mine.md").write_text(*fences("markdown"))
    assert nanviz("lesson", "--check", "mine.md").out.endswith("1 claim: no problems\n")


@pytest.mark.parametrize(
    "text", [fences("toml", [page])[0] for page in ("README.md", "engine-files.md", "your-vm.md")]
)
def test_the_example_engines_add(nanviz, text):
    Path("mine.toml").write_text(text)
    assert " = 42  int" in nanviz("eval", "--engine", "mine.toml", "(+ 20 22)").out


def test_the_students_engine_reads_as_the_page_says(nanviz):
    Path("mine.toml").write_text(*fences("toml", ["learning.md"]))
    assert "0x000000000000002a" in nanviz("box", "--json", "--engine", "mine.toml", "21").out
    assert '"invalid"' in nanviz("decode", "--json", "--engine", "mine.toml", "0x15").out


def test_every_limit_is_in_the_table_in_order():
    values = [value for name, value in vars(limits).items() if name.isupper() and name != "MIB"]
    rows = re.findall(r"^\| [^|]+ \| ([\d,]+)( MiB)?[ a-z]* \|", PAGES["limits-and-speed.md"], re.M)
    listed = [int(number.replace(",", "")) * (limits.MIB if mib else 1) for number, mib in rows]
    assert listed[: len(values)] == values


def test_every_command_is_documented():
    assert [
        c.name for c in (*COMMANDS.values(), *APP_COMMANDS) if f"`:{c.name}" not in PAGES["app.md"]
    ] == []
    assert [name for name in COMMANDS if f"`:{name}`" not in PAGES["writing-lessons.md"]] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_and_source_paths_exist(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    links = [folder / link for link in re.findall(r"\]\((?!http)([^)#]+)", PAGES[name])]
    sources = re.findall(r"`((?!tests)\w+/[\w/]+\.(?:py|toml))`", PAGES[name])
    assert all(path.exists() for path in [*links, *(ROOT / "nanviz" / path for path in sources)])


def test_ci_runs_the_readmes_test_command():
    assert fences("sh", ["README.md"])[1] in (ROOT / ".ci" / "run").read_text()
