"""Each file in `engines/` is a scheme that a course teaches. The words here are its runtime's."""

import json
import shutil
from pathlib import Path

import pytest

from nanviz.errors import NanvizError
from nanviz.session.script import run_line, run_transcript
from nanviz.session.workbench import Workbench
from tests.course_schemes import FOLDER, SCHEMES

WORDS = {
    "cobra": {"21": 42, "-1": 2**64 - 2, "true": 3, "false": 1},
    "forest_flame": {"21": 42, "true": 7, "false": 3, "nil": 1},
    "garter": {"21": 42, "true": 2**64 - 1, "false": 2**63 - 1, "nil": 1},
    "dupe": {"21": 42, "true": 1, "false": 3},
    "dodger": {"21": 42, "true": 3, "false": 7, "#\\a": 97 * 4 + 1},
    "hoax": {"21": 21 * 16, "true": 0x18, "eof": 0x58, "empty": 0x98, "#\\a": 97 * 32 + 8},
    "cs1260": {"21": 84, "true": 0x9F, "false": 0x1F},
    "inc": {"21": 84, "-1": 2**32 - 4, "true": 0x6F, "empty": 0x3F, "#\\a": 0x610F},
    "shifted": {"21": 21 * 32 + 1, "nil": 3},
    "hobby": {"21": 0x7FFD_0000_0000_0015, "1.5": 0x3FF8 << 48, "nil": 0x7FFC_0000_0000_0001},
}
every_scheme = pytest.mark.parametrize("name", SCHEMES)


def beside_us(name):
    return shutil.copy(FOLDER / f"{name}.toml", f"{name}.toml")


def records(run):
    assert run.err == ""
    return [json.loads(line) for line in run.out.splitlines()]


def words(bench):
    return [(row.text, row.word) for row in bench.session.rows]


def reopened(bench):
    other = Workbench()
    run_transcript(other, bench.session.transcript(), "saved.txt", None)
    return other


@every_scheme
def test_box_and_decode(nanviz, name):
    flags = "--json", "--engine", beside_us(name)
    boxed = records(nanviz("box", *flags, *WORDS[name]))
    assert [int(record["word"], 16) for record in boxed] == list(WORDS[name].values())
    decoded = records(nanviz("decode", *flags, *(record["word"] for record in boxed)))
    assert [record["value"] for record in decoded] == [t.removeprefix("#\\") for t in WORDS[name]]
    assert {record["engine"] for record in boxed + decoded} == {name}


@every_scheme
def test_eval_compare_and_export(nanviz, name):
    path, word = beside_us(name), WORDS[name]["21"]
    (sum_,) = records(nanviz("eval", "--json", "--engine", path, "(+ 20 1)"))
    assert int(sum_["word"], 16) == word
    assert sum_["word"] in nanviz("eval", "--trace", "--engine", path, "(* 3 7)").out
    mine, _ = records(nanviz("compare", "--json", "--engines", f"{path},ruby", "(sum 1 6)"))
    assert (mine["engine"], mine["word"]) == (name, sum_["word"])
    Path("notes.txt").write_text("(+ 20 1)\n")
    for output in ("notes.md", "notes.html", "notes.svg"):
        assert nanviz("export", "--engine", path, "notes.txt", "-o", output).status == 0
        assert sum_["word"] in Path(output).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "word", "kind", "address"),
    [
        ("forest_flame", 0x7F00_0000_1001, "vector", 0x7F00_0000_1000),
        ("garter", 0x7F00_0000_1005, "pointer", 0x7F00_0000_1000),
        ("hoax", 0x7F00_0000_100A, "pair", 0x7F00_0000_1008),
        ("inc", 0x0804_100E, "string", 0x0804_1008),
        ("shifted", 0x7F00_0000_1008_0002, "pair", 0x7F00_0000_1008),
        ("hobby", 0xFFFD_5555_5555_92A0, "string", 0x5555_5555_92A0),
    ],
)
def test_pointers(nanviz, name, word, kind, address):
    (record,) = records(nanviz("decode", "--json", "--engine", beside_us(name), hex(word)))
    assert (record["type"], int(record["address"], 16)) == (kind, address)


@pytest.mark.parametrize(
    ("name", "line", "key", "expected"),
    [
        ("forest_flame", f"(+ {2**62 - 1} 1)", "error", "badarith"),
        ("cs1260", f"(+ {2**61 - 1} 1)", "value", str(-(2**61))),
        ("hobby", "(+ 2147483647 1)", "value", "2147483648.0"),
        ("cobra", "1.5", "message", "1.5 would be a float, and cobra has none"),
    ],
)
def test_the_edges_of_arithmetic(nanviz, name, line, key, expected):
    (record,) = records(nanviz("eval", "--json", "--engine", beside_us(name), line))
    assert record[key] == expected


@every_scheme
def test_a_transcript_carries_its_engine_and_opens_without_the_file(name):
    bench, path = Workbench(), beside_us(name)
    for line in (f":engine {path}", *WORDS[name], "(define x (+ 20 1))"):
        run_line(bench, line)
    Path(path).unlink()
    again = reopened(bench)
    assert words(again) == words(bench)
    assert words(again)[: len(WORDS[name])] == list(WORDS[name].items())
    assert (again.session.engine.name, again.session.engine.text) == (name, SCHEMES[name])
    assert again.session.transcript() == bench.session.transcript()


@pytest.mark.parametrize("stem", ["ruby", "all", "my scheme", "week.2", "λ"])
def test_a_carried_engine_keeps_its_name_whatever_that_is(stem):
    Path(f"{stem}.toml").write_text(SCHEMES["hoax"])
    bench = Workbench()
    for line in (f":engine {stem}.toml", "1"):
        run_line(bench, line)
    again = reopened(bench)
    assert (again.session.engine.name, words(again)) == (stem, [("1", 16)])


def test_a_transcript_opens_no_file():
    with pytest.raises(NanvizError, match=r"cannot open cobra\.toml"):
        run_transcript(Workbench(), f":engine {beside_us('cobra')}\n1\n", "saved.txt", None)


def test_lines_of_the_first_format_stay_as_they_were():
    bench = Workbench()
    run_transcript(bench, ":engine classic\n(list 1 2)\n(define vector 7)\n", "old.txt", None)
    run_line(bench, "(list 1 2)")
    again = reopened(bench)
    assert words(again) == words(bench)
    assert [entry.format for entry in again.session.entries] == [1, 1, 3]
    assert len(again.session.entries[0].rows) == len(["(", "list", "1", "2", ")"])
    with pytest.raises(NanvizError, match="not 4"):
        run_transcript(Workbench(), ":format 4\n1\n", "later.txt", None)


@pytest.mark.parametrize(
    ("path", "is_allowed"),
    [
        ("cobra.toml", True),
        ("./cobra.toml", True),
        ("../cobra.toml", False),
        ("inner/cobra.toml", False),
        ("{here}/cobra.toml", False),
        ("link.toml", False),
    ],
)
def test_a_lesson_reaches_only_a_file_beside_it(nanviz, tmp_path, path, is_allowed):
    Path("course/inner").mkdir(parents=True)
    for folder in (".", "course", "course/inner"):
        shutil.copy(FOLDER / "cobra.toml", folder)
    Path("course/link.toml").symlink_to(tmp_path / "cobra.toml")
    line = f":engine {path.format(here=tmp_path)}"
    Path("course/tags.md").write_text(f"---\nformat: 2\n---\nTags.\n\n```nanviz\n{line}\n21\n```\n")
    status, out, err = nanviz("lesson", "--check", "course/tags.md")
    assert (status == 0) == is_allowed
    assert ("only an engine file beside it" in out + err) != is_allowed
