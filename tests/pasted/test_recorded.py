"""Output recorded from gdb 13, lldb 14, xxd, hexdump and od. The words are the programs' own."""

import json
import random
import re
import struct

import pytest

from nanviz.pasted.debuggers import read_pasted
from nanviz.pasted.findings import Omissions, Refusal, Repeat, Skipped, folded
from nanviz.pasted.recognise import looks_pasted, read_anything
from nanviz.pasted.spellings import WORD_64, Reading, WordType
from tests.helpers import vectors
from tests.pasted.test_pasted import AT, DEBUGGERS, SPELLINGS, A, B

RECORDED = [(json.loads(row[1]), row[2]) for row in vectors("dumps") + vectors("recorded")]
NARROW, WIDE = WordType(32), WordType(128)


def read(text, expected=WORD_64):
    return list(read_pasted(text.split("\n"), expected))


def words(found):
    kept = (item for item in found if not isinstance(item, Skipped))
    return [item.word if isinstance(item, Reading) else "refuse" for item in kept]


def binary32(text):
    return int.from_bytes(struct.pack("<f", float(text)), "little")


@pytest.mark.parametrize(("text", "spelled"), RECORDED, ids=[text[:40] for text, _ in RECORDED])
def test_recorded_output(text, spelled):
    wanted = ["refuse"] if spelled == "refuse" else [int(word, 16) for word in spelled.split()]
    assert words(read(text)) == wanted
    assert words(read("\ufeff" + text.replace("\n", "\r\n\n"))) == wanted
    assert looks_pasted(text)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("$1 = {a = 1, b = {2, 3}, c = {d = 4}}", "a b[0] b[1] c.d"),
        ("(gdb) p vm.stack\n$1 = {{v = 1} <repeats 2 times>}", "vm.stack[0].v vm.stack[1].v"),
        ("(Value[9]) $1 = ([7] = 1, [8] = 2)", "[7] [8]"),
        ("$7 = 1\nlocal = 2\nrax=0000000000000003\nv=v@entry=4", "$7 local rax v"),
        (f"{AT}{A:#x}\t{B:#x}", "0x555555558020 0x555555558028"),
        ("0000020 3ff8000000000000 3ff8000000000000\n0000040", "0x10 0x18"),
    ],
)
def test_words_keep_their_names_indexes_and_addresses(text, labels):
    assert [reading.label for reading in read(text)] == labels.split()


def test_one_unreadable_member_does_not_lose_the_rest():
    first, nan, missing, last = read("(S) $4 = (u = 1, d = NaN, e = <optimized out>, v = 2)")
    assert (first.word, last.word) == (1, 2)
    assert (nan.text, missing.member) == ("d = NaN", "e")


def test_a_long_run_is_folded_and_a_short_one_is_not():
    found = list(folded(read("$1 = {7, 7, 7, 0 <repeats 16380 times>, 1}")))
    assert [item.label for item in found[:4]] == ["[0]", "[1]", "[2]", "[3]"]
    assert isinstance(found[4], Repeat)
    assert (found[4].last.label, found[4].times, found[5].label) == ("[16382]", 16380, "[16383]")


def test_what_is_skipped_is_counted():
    omissions = Omissions()
    for found in read("(gdb) bt\n#0 f ()\n#1 main ()\n(gdb) p s\n$1 = {kind = RED, v = 1}"):
        if isinstance(found, Skipped):
            omissions.add(found)
    assert re.search(r"1 member .*\(s\.kind\).* 2 lines .*nanviz annotate", str(omissions))


@pytest.mark.parametrize(
    ("expected", "text", "wanted"),
    [
        (NARROW, "0xC0F00000 c0f00000 00000055 -8", [0xC0F00000, 0xC0F00000, 0x55, 0xFFFFFFF8]),
        (NARROW, "c0f0 0000", [0xC0F00000]),
        (NARROW, f"{AT}0x00000055\t0xfffffff1", [0x55, 0xFFFFFFF1]),
        (NARROW, f"{AT}{A:#x}", [42, 0x7FF90000]),
        (NARROW, "(uint32_t[2]) $1 = ([0] = 85, [1] = 7)", [85, 7]),
        *((NARROW, text, ["refuse"]) for text in ("1.5", "inf", "40490000", f"{A:#x}", "nan(0x1)")),
        (WordType(32, binary32), "1.5\n(float) $1 = 2\n$2 = -0", [0x3FC00000, 1 << 30, 1 << 31]),
        (WordType(32, binary32), "(double) $1 = 2", ["refuse"]),
        (WordType(16), "3c00\n0b101\n0 01111 0000000000", [0x3C00, 5, 0x3C00]),
        (WordType(16), "3e00", ["refuse"]),
        (WordType(5), "0x1f\n01101\n12\n0x20", [31, 13, 12, "refuse"]),
        (WIDE, f"0x{3:016x}{42:016x}\n0x{42:016x} 0x{3:016x}", [3 << 64 | 42] * 2),
        (WIDE, f"{AT}0x{42:016x}\t0x{3:016x}\n$1 = {{0x2a, 0x3}}", [3 << 64 | 42] * 2),
        (WIDE, "$1 = {v = {i = 42, n = 2.0750757125332355e-322}, t = 3 '\\003'}", [3 << 64 | 42]),
        *((WIDE, text, ["refuse"]) for text in (f"{A:#x}", f"{AT}{A:#x}", "1.5")),
        (WordType(or_wider=True), f"0x{3:016x}{42:016x}\n0x1{A:x}", [3 << 64 | 42, "refuse"]),
    ],
)
def test_other_widths(expected, text, wanted):
    assert words(read(text, expected)) == wanted


@pytest.mark.parametrize(
    ("text", "widths"), [("0xC0F00000", [32, 64, 128]), (f"{42:#018x}", [64]), ("1.5", [64])]
)
def test_a_short_word_fits_many_widths(text, widths):
    assert [width for width in (16, 32, 64, 128) if read(text)[0].fits(width)] == widths


@pytest.mark.parametrize(("tool", "text", "spelled"), vectors("logs"))
def test_a_log_pasted_into_the_app_gives_its_words(tool, text, spelled):
    assert looks_pasted(json.loads(text))
    found = read_anything(json.loads(text).split("\n"), WORD_64)
    assert words(found) == [int(word, 16) for word in spelled.split()]


def mutated(text, texts, chance):
    for _ in range(chance.randrange(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 1, 1, 2, 9, 40))
        other = chance.choice(texts)
        at = chance.randrange(len(other))
        patches = ("", chance.choice("{}()<>\"'=,*:`\n\t -0x×٣²é\ud800"), other[at : at + 25])
        text = text[:start] + chance.choice(patches) + text[end:]
    return text


def test_damaged_output_gives_words_that_fit_or_refusals(seed=1, rounds=3000):
    chance = random.Random(seed)
    texts = [text for text, _ in RECORDED + DEBUGGERS + SPELLINGS]
    for _ in range(rounds):
        text = mutated(chance.choice(texts), texts, chance)
        expected = chance.choice((WORD_64, WORD_64, NARROW, WIDE, WordType(5)))
        looks_pasted(text)
        for found in read_anything(text.split("\n"), expected):
            assert not isinstance(found, Reading) or 0 <= found.word < 1 << expected.width, text
            assert not isinstance(found, Refusal) or found.failure.message, text
