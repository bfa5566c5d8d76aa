import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, bench_after, vectors

MARK = re.compile(" ⟨[^⟩]*⟩".encode())
ANNOTATE = [sys.executable, "-m", "nanviz", "annotate"]
STACK = "(gdb) p vm.stack\n$1 = {4609434218613702656, 9221401712017801258, 0 <repeats 254 times>}"


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


@pytest.mark.parametrize(("tool", "text", "words"), vectors("logs"))
def test_annotate_marks_the_words_of_a_log(nanviz, tool, text, words):
    found = records(nanviz("annotate", "--engine", "clox", "--json", stdin=json.loads(text)))
    assert [record["word"] for record in found] == words.split()
    marked = nanviz("annotate", "--engine", "clox", stdin=json.loads(text)).out.encode()
    assert MARK.subn(b"", marked) == (json.loads(text).encode(), len(found))
    assert nanviz("annotate", "--engine", "clox", stdin=marked).out.encode() == marked


def test_annotate_keeps_every_other_byte():
    text = b"\xef\xbb\xbf\xff\0\x1b[1m a=0x7ff900000000002a\r\n\r\r\nargv=0x00007fffffffedf8"
    out = subprocess.run(ANNOTATE, input=text, capture_output=True, check=True).stdout
    assert out == text.replace(b"2a", "2a ⟨int 42⟩".encode())


def test_annotate_answers_each_line_as_it_comes():
    with subprocess.Popen(ANNOTATE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), b"0x7ff900000000002a\n0x7ff90000")
        assert process.stdout.readline().decode() == "0x7ff900000000002a ⟨int 42⟩\n"
        assert process.communicate(b"00000007", timeout=30)[0].decode().endswith("07 ⟨int 7⟩")


def test_annotate_reads_files_and_numbers_their_lines(nanviz):
    Path("a.log").write_text("start\n\nsp[1] = 0x0000000000000055\n")
    (record,) = records(nanviz("annotate", "--engine", "ruby", "--json", "a.log"))
    assert (record["line"], record["label"], record["value"]) == (3, "sp[1]", "42")
    missing = nanviz("annotate", "b.log")
    assert missing.status == 1 and "cannot read b.log" in missing.err


def test_every_marks_each_number_after_an_equals_sign(nanviz):
    line = (
        "==12== #3 0x000055d0c0a1b2c3 in copy (obj=139637976732938, n=n@entry=0x1a, i = -3) d=1.5"
    )
    assert "annotate --every" in nanviz("decode", line).err
    assert nanviz("annotate", "--engine", "ocaml", stdin=line).out == line
    marked = nanviz("annotate", "--engine", "ocaml", "--every", stdin=line).out
    assert marked.count("⟨") == 3 and "i = -3 ⟨int -2⟩" in marked
    assert nanviz("annotate", "--engine", "ocaml", "--every", stdin=marked).out == marked
    found = records(nanviz("annotate", "--every", "--json", stdin=f"{line} x1=4045000000000000"))
    assert [(one["label"], int(one["word"], 16)) for one in found] == [
        ("obj", 139637976732938),
        ("n", 26),
        ("i", 2**64 - 3),
        ("x1", 0x4045 << 48),
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("command", ["annotate", "decode", "box", "repl"])
def test_utf_16_is_named(nanviz, command, encoding):
    flags = [] if command == "repl" else ["--json"]
    run = nanviz(command, *flags, stdin="0x7ff900000000002a\r\n".encode(encoding))
    assert (run.status, run.out) == (1, "") and "UTF-16" in run.err


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_lines_are_numbered_however_they_end(nanviz, end):
    # The first line's end lies across two reads.
    text = end.join(["." * (2**16 - 1), "0x7ff900000000002a", "", "0x7ff900000000002a"])
    assert [one["line"] for one in records(nanviz("annotate", "--json", stdin=text))] == [2, 4]


def test_repeats_are_folded_for_people_and_not_for_programs(nanviz):
    assert nanviz("decode", "--brief", STACK).out.splitlines() == [
        "vm.stack[0]     0x3ff8000000000000  float 1.5",
        "vm.stack[1]     0x7ff900000000002a  int 42",
        "vm.stack[2]     0x0000000000000000  float 0.0",
        "… and so on to vm.stack[255]: the same word 254 times in all",
    ]
    drawn = nanviz("decode", STACK).out
    assert len(drawn.splitlines()) < 30 and "─ vm.stack[1] = 9221401712017801258 ─" in drawn
    labels = [record["label"] for record in records(nanviz("decode", "--json", STACK))]
    assert labels == [f"vm.stack[{index}]" for index in range(256)]


def test_decode_says_what_it_skipped_and_points_to_annotate(nanviz):
    trace = "#0  add (a=9221401712017801258) at vm.c:3"
    for text, status in ((trace, 1), (f"(gdb) bt\n{trace}", 1), (f"(gdb) bt\n{trace}\n$1 = 2", 0)):
        run = nanviz("decode", stdin=text)
        assert run.status == status and "nanviz annotate" in run.err


def test_a_log_pasted_into_the_app_is_decoded():
    bench = bench_after(":decode [vm] push value=0x3ff8000000000000 sp=0")
    assert [(row.label, row.meaning.value) for row in bench.session.rows] == [("value", 1.5)]
    assert "folded 253 repeats" in bench_after(f":decode {STACK.splitlines()[1]}").notice


@pytest.mark.parametrize("width", [32, 64, 128])
def test_saved_words_of_any_width_open_under_any_engine(width):
    Path("e.toml").write_text(f'width = {width}\n[[case]]\ntype = "int"\nbits = "payload tag=1"')
    lines = [":decode 0xfffffff1 0x00000055", ":decode 0x7ff900000000002a 0x0000000000000055"]
    bench = bench_after(":engine e.toml", *lines, ":engine classic")
    assert [row.word for row in bench.session.rows] == [0xFFFFFFF1, 0x55, 0x7FF900000000002A, 0x55]


@pytest.mark.parametrize(
    ("engine", "word", "cause"),
    [
        *((engine, "0xfffffffffffffff8", "-8 flooded") for engine in ("classic", "clox", "luajit")),
        ("ruby", "0xfffffffffffffff8", "-8, never tagged"),
        ("classic", "0x7fffffffffffffff", "NaN that was never cleaned"),
        ("clox", "0x7ffc00000000dead", "NaN that was never cleaned"),
        ("jsc", "0x0001ffffffffffff", "NaN that was never cleaned"),
        ("clox", "0xfffc5555555592bb", "middle of an object"),
        ("luajit", "0xfffdff5237613083", "middle of an object"),
        ("clox", "0xfffc000000000048", "an offset"),
        ("clox", "0xfffc000041414141", "NaN that was never cleaned"),
        ("ruby", "0xb400007123456780", "tagged top byte"),
        ("classic", "0xfffa007123456780", "tagged top byte"),
        ("clox", "0x000000000000f83f", "float 1.5, with its bytes swapped"),
        ("classic", "0x2a0000000000f97f", "int 42, with its bytes swapped"),
        ("ruby", "0x5500000000000000", "int 42, with its bytes swapped"),
        ("beam", "0x58", "header: float, 1 word"),
        ("beam", "0x8c", "header: negative bignum, 2 words"),
        ("beam", "0xc0", "header: tuple, 3 words"),
        ("ocaml", "0x7fc", "header: string, 1 word"),
        ("ocaml", "0xbebebebebebebebe", "freed"),
        ("clox", "0x2a", "42, never boxed"),
    ],
)
def test_a_word_that_looks_wrong_gets_its_usual_cause(nanviz, engine, word, cause):
    assert cause in nanviz("decode", "--brief", "--engine", engine, word).out


def test_json_and_the_drawing_give_the_cause_too(nanviz):
    assert "It is -8 in 64 bits" in records(nanviz("decode", "--json", "-8"))[0]["why"]
    assert "(float, 1 word)" in " ".join(nanviz("decode", "--engine", "beam", "0x58").out.split())


def test_no_word_from_a_real_engine_is_blamed(nanviz):
    for engine, _, word, _, value in vectors("words"):
        if value not in ("5e-324", "nan"):  # The word 1, and NaNs that were made by hand.
            assert "(" not in nanviz("decode", "--brief", "--engine", engine, word).out, word


def test_the_manuals_table_of_causes(nanviz):
    page = (ROOT / "docs" / "debugging.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(0x\w+)` \| `(\w+)` \| (.*) \|$", page)
    assert len(rows) == 7
    for word, engine, cause in rows:
        assert nanviz("decode", "--brief", "--engine", engine, word).out.endswith(f"({cause})\n")


@pytest.mark.parametrize("engine", ["classic", "jsc", "ruby", "v8"])
def test_annotates_short_cut_says_what_decode_says(nanviz, engine):
    chance = random.Random(engine)
    tops = (0, 0x3FF8, 0x4050, 0x7FF9, 0xFFFE, 0x2A00, 0x7E00)
    words = [chance.choice(tops) << 48 | chance.getrandbits(48) | 1 << 47 for _ in range(300)]
    log = "".join(f"{word:#018x}\n" for word in words)
    marked = nanviz("annotate", "--engine", engine, stdin=log).out
    brief = nanviz("decode", "--brief", "--engine", engine, stdin=log).out
    assert re.sub(" ⟨(.*)⟩", r"  \1", marked) == brief
