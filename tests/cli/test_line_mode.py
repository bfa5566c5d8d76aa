import json
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.cli.commands.line_mode import describe, has_short_cut, short_cut
from nanviz.vm.boxer import Boxer
from tests.helpers import EVERY_ENGINE, vectors
from tests.strategies import integers_near_edges

COMMAND = [sys.executable, "-m", "nanviz"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux devices and signals")


@pytest.mark.parametrize("row", vectors("reader"), ids=lambda row: row[0][:30])
def test_output_recorded_from_the_c_program(nanviz, row):
    assert nanviz("repl", stdin=json.loads(row[0])) == (0, json.loads(row[1]) + "\n", "")


def test_it_neither_evaluates_nor_obeys_commands(nanviz):
    values = [line.split()[-1] for line in nanviz(stdin=":reset\n(+ 1 2)").out.splitlines()]
    assert values == [":reset", "(", "+", "1", "2", ")"]


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff-1 "a b"\r\n2.5\r\n',
        '\n\n-1\t"a b"\n\n2.5',
        "−1 “a b”\r2.5\r",
        '-1\xa0"a b"\n\ufeff2.5\n',
    ],
)
def test_files_as_people_save_them(nanviz, text):
    Path("saved.txt").write_bytes(text.encode())
    clean = nanviz(stdin='-1 "a b"\n2.5\n')
    assert nanviz(stdin=text) == nanviz("repl", "saved.txt") == clean


def test_characters_and_tokens_survive_the_edges_of_chunks(nanviz):
    assert nanviz(stdin="ééé " * 30000).out == "type: string, value: ééé\n" * 30000


def test_other_kinds_and_engines(nanviz):
    assert nanviz(stdin="2147483648n").out == "type: bignum, value: 2147483648\n"
    assert nanviz("repl", "--engine", "luajit", stdin="1 true").out == (
        "type: float, value: 1.000000\ntype: bool, value: true\n"
    )


def test_escape_sequences_are_printed_as_text(nanviz):
    assert nanviz(stdin="\x1b[2J").out == "type: string, value: \\x1b[2J\n"


@pytest.mark.parametrize("line", ["x" * 100_001, "é " * 3_000_000], ids=["token", "line"])
def test_the_line_after_a_refused_one_still_runs(nanviz, line):
    status, out, err = nanviz(stdin=f"{line}\n7\n")
    assert (status, out) == (1, "type: int, value: 7\n")
    assert err.startswith("nanviz: limit: ")


def test_input_that_is_not_utf8_stops_with_one_line(nanviz):
    status, out, err = nanviz(stdin=b"1\ncaf\xe9\n")
    assert (status, out) == (1, "type: int, value: 1\n")
    assert err == "nanviz: cannot read standard input: it is not UTF-8; save it as UTF-8\n"


def test_output_streams_and_a_closed_pipe_is_quiet():
    with subprocess.Popen(COMMAND, bufsize=0, **PIPES) as process:
        process.stdin.write(b"8\n")
        assert process.stdout.readline().strip() == b"type: int, value: 8"
        process.stdout.close()
        process.stdin.write(b"9\n")
        process.stdin.close()
        assert process.stderr.read() == b""


@posix_only
def test_ctrl_c_is_quiet():
    # A shell makes a background job ignore SIGINT, and its children would inherit that.
    heed_it = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(COMMAND, bufsize=0, preexec_fn=heed_it, **PIPES) as process:
        process.stdin.write(b"8\n")
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=30), process.stderr.read()) == (130, b"")


@posix_only
@pytest.mark.parametrize("argv", [[], ["box"], ["eval", "--json"], ["worksheet"]])
@pytest.mark.sample(1)
def test_a_full_disk_is_one_line(argv):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(COMMAND + argv, input=b"1", stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"nanviz: cannot write the output: no space left on device\n"


def test_a_negative_nan_is_printed_as_c_prints_it(nanviz):
    assert nanviz(stdin="nan -nan").out == "type: float, value: nan\ntype: float, value: -nan\n"


@pytest.mark.parametrize("engine", EVERY_ENGINE.values(), ids=EVERY_ENGINE)
@settings(max_examples=settings().max_examples // 5)
@given(
    tokens=st.lists(
        integers_near_edges.map(str)
        | st.floats().map(repr)
        | st.text("-0123456789.en", min_size=1, max_size=5)
        | st.text(st.characters(categories=["L"]), min_size=1, max_size=4)
    )
)
@pytest.mark.sample(8)
def test_the_short_cut_says_what_boxing_would(engine, tokens):
    edges = str(engine.numbers.ints.start), "8388608.5"
    for token in [*tokens, *edges, "0.1", "-7", "-0", "007", "NIL", "true", "eof", "n", "word"]:
        if has_short_cut(Boxer(engine)) and (line := short_cut(engine, token)):
            assert line == describe(Boxer(engine), token)
