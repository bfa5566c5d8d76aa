import json
import re
import shlex
from pathlib import Path

import pytest

from nanviz import __version__
from nanviz.cli.arguments import parse_arguments
from tests.helpers import EVERY_ENGINE, vectors

ENGINE_NAMES = "classic erjang jsc spidermonkey luajit clox wren v8 ruby ocaml beam"


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


def column(run, key):
    return [record.get(key) for record in records(run)]


def test_the_json_of_a_word(nanviz):
    assert records(nanviz("box", "--json", "-8")) == [
        {
            "engine": "classic",
            "text": "-8",
            "word": "0x7ff90000fffffff8",
            "type": "int",
            "value": "-8",
            "address": None,
            "fields": [
                {"name": "sign", "high": 63, "low": 63, "value": 0},
                {"name": "exponent", "high": 62, "low": 52, "value": 2047},
                {"name": "quiet", "high": 51, "low": 51, "value": 1},
                {"name": "tag", "high": 50, "low": 48, "value": 1},
                {"name": "payload", "high": 47, "low": 0, "value": 4294967288},
            ],
            "name": "int",
        }
    ]


def test_negative_numbers_are_values_wherever_the_flags_stand(nanviz):
    run = nanviz("--engine", "JSC", "box", "-1e3", "--json", "-inf", "-", "-.5", "--", "-x")
    assert column(run, "value") == ["-1000", "-inf", "-", "-0.5", "-x"]
    assert set(column(run, "engine")) == {"jsc"}


def test_addresses_run_on_from_line_to_line(nanviz):
    run = nanviz("box", "--json", stdin="\ufeffa b\r\n\r\nc")
    assert column(run, "address") == ["0x55555555a000", "0x55555555a010", "0x55555555a020"]


def test_eval_carries_on_past_a_bad_line_and_keeps_its_names(nanviz):
    run = nanviz("eval", "--json", stdin="(define x (pow 2 40))\n(+ x y)\n(+ 1\n(+ x 1)\n")
    assert run.status == 1
    assert column(run, "error") == [None, "badarg", "syntax", None]
    assert list(records(run)[1]) == ["engine", "text", "error", "message"]
    assert [records(run)[3][key] for key in ("value", "allocations", "bytes")] == [
        "1099511627777",
        1,
        16,
    ]


def test_trace_adds_steps(nanviz):
    (steps,) = column(nanviz("eval", "--json", "--trace", "--engine", "erjang", "(+ 1 2)"), "steps")
    assert {"phase": "redispatch", "text": "ESmall.r_plus_small: both types known"} in steps


def test_compare_asks_every_engine(nanviz):
    run = nanviz("compare", "--json", "(+ 2147483647 1)")
    assert column(run, "engine") == ENGINE_NAMES.split()
    assert column(run, "type") == ["bignum"] * 2 + ["float"] * 6 + ["int"] * 3
    assert column(run, "bytes") == [16, 80, 0, 0, 0, 0, 0, 16, 0, 0, 0]


@pytest.mark.parametrize("engine", sorted({row[0] for row in vectors("words")}))
def test_decode_gives_the_recorded_values(nanviz, engine):
    rows = [row for row in vectors("words") if row[0] == engine]
    run = nanviz("decode", "--json", "--engine", engine, stdin="\n".join(row[2] for row in rows))
    for (*_, value), record in zip(rows, records(run), strict=True):
        expected = (None, value) if value.startswith("0x") else (value, None)
        assert (record["value"], record["address"]) == expected
        assert record["read_as"] == "hex"


def test_decode_in_every_engine(nanviz):
    run = nanviz("decode", "--json", "--engine", "all", "0xfffe00000000002a", "7ff92a")
    *readings, refusal = records(run)
    sixty_four = [engine for engine in EVERY_ENGINE.values() if engine.width == 64]
    assert (run.status, len(readings), refusal["error"]) == (1, len(sixty_four), "syntax")
    assert ("jsc", "42") in [(record["engine"], record["value"]) for record in readings]


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["box", "-8"], "bits 31-0 are -8"),
        (["box", "[/]\x1b[31m"], '"[/]\\x1b[31m"'),
        (["eval", "(+ 2147483647 1)"], "bignum, 1 allocation, 16 bytes"),
        (["eval", "--trace", "(fact 20)"], "promote to a bignum"),
        (["compare", "(sum 1 1000)"], "▄"),
        (["decode", "--engine", "clox", "7ffc000000000000"], "Invalid: a box with no sign"),
        (["decode", "--engine", "all", "4045000000000000"], "Read as hex, because it has sixteen"),
        (["engines"], "SpiderMonkey 102"),
        (["--version"], f"nanviz {__version__}"),
        (["--help"], "examples:"),
    ],
)
def test_drawn_output(nanviz, argv, expected):
    status, out, err = nanviz(*argv)
    assert (status, err) == (0, "")
    assert expected in out
    assert "\x1b" not in out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    "argv",
    [
        ["frobnicate"],
        ["box", "--jsno", "1"],
        ["box", "--engine", "python", "1"],
        ["box", "--engine", "all", "1"],
        ["compare"],
        ["compare", "1", "2"],
        ["engines", "extra"],
        ["quiz", "--count", "0"],
        ["worksheet", "--answers"],
        ["export", "boxing"],
        ["export", "boxing", "-o", "out.pdf"],
        ["export", "a.md", "-o", "./a.md"],
        ["lesson", "boxing"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_exits_with_2(nanviz, argv):
    status, out, err = nanviz(*argv)
    assert (status, out) == (2, "")
    assert "nanviz" in err


@pytest.mark.parametrize(
    "command",
    [["repl"], ["open"], ["lesson", "--check"], ["export", "-o", "out.html"]],
    ids=" ".join,
)
@pytest.mark.parametrize("name", ["missing.txt", "folder.d", "utf16.txt"])
def test_an_unreadable_file_is_one_line(nanviz, command, name):
    Path("folder.d").mkdir()
    Path("utf16.txt").write_text("1 2 3\n4\n", "utf-16")
    status, out, err = nanviz(*command, name)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"nanviz: cannot read {name}: ")


@pytest.mark.parametrize("command", ["box", "eval", "decode", "compare"])
@pytest.mark.parametrize("text", ["", "caf\udce9"], ids=["empty", "not UTF-8"])
def test_an_argument_with_nothing_to_read_is_a_failure(nanviz, command, text):
    run = nanviz(command, "--json", text)
    assert (run.status, set(column(run, "error"))) == (1, {"syntax"})


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("7ff9 0000 0000 002a", [0x7FF900000000002A]),
        ("1000 2000 3000 4000", [1000, 2000, 3000, 4000]),
    ],
)
def test_hex_groups_that_the_shell_split_are_one_word(nanviz, arguments, expected):
    lines = nanviz("decode", "--json", *arguments.split()).out.splitlines()
    assert [int(json.loads(line)["word"], 16) for line in lines] == expected


def test_transcripts_and_lessons_are_known_by_their_content(nanviz):
    Path("saved.md").write_text(":engine ruby\n42\n")
    Path("lesson.txt").write_text("# Mine\n\n```nanviz\n42\n```\n")
    assert "use nanviz open" in nanviz("lesson", "--check", "saved.md").err
    assert "play it with nanviz lesson" in nanviz("open", "lesson.txt").err
    nanviz("export", "saved.md", "-o", "a.md")
    nanviz("export", "lesson.txt", "-o", "b.md")
    assert "0x0000000000000055" in Path("a.md").read_text("utf-8")
    assert Path("b.md").read_text("utf-8").startswith("# Mine")


def test_every_command_has_help_that_fits_and_its_examples_parse(nanviz):
    overview = nanviz("--help").out
    names = re.findall(r"^  ([a-z]+)  ", overview, re.M)
    assert len(set(names)) == len(names) >= 18
    pages = [nanviz(name, "--help").out for name in names]
    assert all(f"\n  nanviz {name} " in page for name, page in zip(names, pages, strict=True))
    lines = "\n".join([overview, *pages]).splitlines()
    assert max(map(len, lines)) <= 80
    examples = [shlex.split(line.partition(" > ")[0])[1:] for line in lines if "  nanviz" in line]
    assert len(set(map(tuple, examples))) == len(examples)
    assert not [line for line in lines if "  nanviz" in line and "'" in line]  # As cmd.exe needs.
    assert all(page.count("--theme") == 1 for page in pages)
    assert [parse_arguments(words).command for words in examples] == [w[0] for w in examples] != []


def test_collectors_are_compared_in_the_engine_that_is_named(nanviz):
    run = nanviz("compare", "--engine", "ocaml", "(define x (list 1))", "(gc)")
    assert "3 collectors in ocaml" in run.out
