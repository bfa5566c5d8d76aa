"""The shared part of the plugin, over made-up memory: what no healthy process would hold."""

import random
import re
import struct
from pathlib import Path

import pytest

from nanviz.debugger.plugin import Plugin
from nanviz.debugger.program import CType, Datum
from nanviz.errors import NanvizError

BASE = 0x7F00_0000_0000
LISP = """\
[[case]]
type = "int"
bits = "payload tag=0"
[[case]]
type = "pair"
bits = "address tag=1"
"""


class Fake:
    def __init__(self, *words, colour=False):
        self.memory, self.colour, self.reads = struct.pack(f"<{len(words)}Q", *words), colour, 0

    def read(self, address, size):
        self.reads += 1
        start = address - BASE
        return self.memory[start : start + size] if 0 <= start <= len(self.memory) - size else None

    def evaluate(self, expression, most_bytes):
        return Datum(int(expression, 0).to_bytes(8, "little"), CType("unsigned", 8))

    def find_type(self, name):
        return None

    def is_big_endian(self):
        return False

    def shows_colour(self):
        return self.colour

    def encoding(self):
        return "UTF-8"


def explain(engine, word, fake):
    plugin = Plugin(fake)
    plugin.run("nanviz-engine", engine)
    return plugin.run("nanviz", hex(word))


def summary(engine, word, *memory):
    return explain(engine, word, Fake(*memory)).split("\n")[0].partition(" = ")[2]


@pytest.mark.parametrize(
    ("engine", "word", "memory", "wanted"),
    [
        ("beam", BASE + 1, [0x1F, BASE + 1], "pair (1 . <cycle>)"),
        ("beam", BASE + 1, [BASE + 1, 0x3B], "pair (<cycle>)"),
        (
            "beam",
            BASE + 1,
            [0x1F, BASE + 0x1001],
            "pair (1 . <pointer 0x7f0000001000 (unreadable)>)",
        ),
        ("beam", BASE + 2, [1 << 46, 0x1F], f"pointer {BASE:#x} (its length, {2**40:,}, is wild)"),
        (
            "ocaml",
            BASE + 8,
            [0x4FC, 0xFF << 56],
            f"pointer {BASE + 8:#x} (its length, -248, is wild)",
        ),
        (
            "luajit",
            0xFFFD8 << 44 | BASE,
            [0] * 4,
            f"string {BASE:#x} (its header is not that of a string)",
        ),
        (
            "clox",
            0xFFFC << 48 | BASE + 3,
            [0x6F6C6C6568 << 24, 0],
            f"pointer {BASE + 3:#x} (not aligned: perhaps the middle of an object)",
        ),
        (
            "clox",
            0xFFFC << 48 | BASE,
            [6, 0, 5, 0x40, 0],
            f"pointer {BASE:#x} (a string, but 0x40 is unreadable)",
        ),
        ("spidermonkey", 0xFFFB << 48 | BASE, [0x6968], f"string {BASE:#x}"),
        ("classic", 0x7FFB << 48 | BASE, [2**64 - 1, 5], "bignum -5"),
    ],
)
def test_damaged_objects_get_a_short_answer(engine, word, memory, wanted):
    assert summary(engine, word, *memory) == wanted


def test_a_long_list_and_a_long_vector_are_cut_short():
    cells = [word for n in range(1, 5000) for word in (0x1F, BASE + 16 * n + 1)]
    assert summary("beam", BASE + 1, *cells) == f"pair ({'1 ' * 24}…)"
    page = explain("beam", BASE + 2, Fake(5000 << 6, *range(0x0F, 0x0F + 16 * 5000, 16)))
    assert "22, 23, … 4,976 more]" in page and page.endswith(" … and 4,700 more")


def test_a_list_ends_in_the_constant_empty():
    Path("lisp.toml").write_text('[constants]\nempty = "0xff"\n' + LISP)
    assert summary("lisp.toml", BASE + 1, 2, BASE + 17, 4, 0xFF) == "pair (1 2)"


def test_an_int_that_is_the_address_of_an_object_says_so():
    Path("lisp.toml").write_text(LISP)
    doubt = f"{BASE // 2} (untagged? perhaps an object starts at {BASE:#x})"
    assert summary("lisp.toml", BASE, 2, 4) == f"int {doubt}"
    assert summary("lisp.toml", BASE + 1, BASE, 4) == f"pair ({doubt} . 2)"
    assert summary("lisp.toml", BASE + 16, 2, 4) == f"int {BASE // 2 + 8}"


def test_a_pair_needs_no_table_and_a_user_can_give_one():
    Path("lisp.toml").write_text(LISP)
    assert summary("lisp.toml", BASE + 1, 2, 4, 6) == "pair (1 . 2)"
    Path("lisp.toml").write_text(LISP + '[[heap]]\ntype = "pair"\nname = "cell"\ndata = 8\n')
    assert summary("lisp.toml", BASE + 1, 2, 4, 6) == "cell (2 . 3)"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('type = "strng"', "did you mean string"),
        ('type = "string"\nlenght = "u32 at 4"', "did you mean length"),
        ('type = "string"\nlength = 4', '"u32 at 16"'),
        ('type = "string"\ndata = "16"', '"pointer at 24"'),
        ('type = "string"\npadded = true', "field named size"),
        ('type = "vector"', "length is missing"),
        ('type = "vector"\nlength = "u8 at 0"\nheader = "length"', "given twice"),
        ('type = "pair"\nheader = "tag:8=1"', "add up to 8 bits"),
        ('type = "pair"\nheader_at = -8', "needs a header"),
        ('type = "pair"\ncase = "int"', "try pair"),
        ('type = "bignum"\nlength = "u8 at 0"\ndigit = 30', "8, 16, 32 or 64"),
    ],
)
def test_a_mistake_in_a_heap_table_names_the_file_and_the_cause(table, cause):
    Path("lisp.toml").write_text(f"{LISP}[[heap]]\n{table}\n")
    with pytest.raises(NanvizError, match=f"lisp.toml: heap 1.*{re.escape(cause)}"):
        Plugin(Fake()).run("nanviz-engine", "lisp.toml")


def test_colour_adds_only_escapes():
    coloured = explain("ruby", 0x55, Fake(colour=True))
    assert "\x1b[33m1\x1b[m" in coloured
    assert re.sub(r"\x1b\[\d*m", "", coloured) == explain("ruby", 0x55, Fake())


@pytest.mark.parametrize(
    ("engine", "tags"),
    [
        ("ruby", [0]),
        ("beam", [1, 2]),
        ("ocaml", [0]),
        ("luajit", [0xFFFD8 << 44, 0xFFFA << 48]),
        ("clox", [0xFFFC << 48]),
        ("classic", [0x7FFA << 48, 0x7FFB << 48]),
    ],
)
def test_any_memory_gets_an_inert_answer_in_few_reads(engine, tags):
    chance = random.Random(engine)

    def pointer():
        return (BASE + 8 * chance.randrange(64)) | chance.choice(tags)

    for _ in range(200):
        makers = (pointer, *(lambda n=n: chance.getrandbits(n) for n in (3, 4, 12, 18, 64)))
        fake = Fake(*(chance.choice(makers)() for _ in range(64)))
        assert explain(engine, pointer(), fake).replace("\n", "").isprintable()
        assert fake.reads < 2000


def test_a_faulty_engine_says_so():
    Path("mine.toml").write_text("[constants]\nnil = 6\n" + LISP)
    said = Plugin(Fake()).run("nanviz-engine", "mine.toml")
    assert "faulty: the word for the int 3 reads as nil" in said


def test_a_small_int_is_not_taken_for_a_float32():
    assert "float32" not in explain("classic", 42, Fake())
