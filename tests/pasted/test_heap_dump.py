"""Each printer below follows the format string of the tool or the course that it is named for."""

import random

import pytest

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.pasted.debuggers import read_pasted
from nanviz.pasted.findings import Skipped
from nanviz.pasted.heap_dump import HeapDump, looks_like_heap_dump, read_heap_dump
from nanviz.pasted.recognise import looks_pasted
from nanviz.pasted.spellings import WordType
from tests.pasted.test_recorded import mutated

START, STACK, RULE = 0x55D0C0A0, 0x7FFE1000, "-" * 41
WORDS = [0x58, 0, 0x55D0C0A1, 0x1234, 0x0B, 0xFFFFFFF8, 0x10000119, 0x0B01, 10]


def slots(size, start=START):
    return [(start + index * size, word) for index, word in enumerate(WORDS)]


def in_units(size, unit, per_line, spell, gap):
    memory = b"".join(word.to_bytes(size, "little") for word in WORDS)
    units = [
        spell(int.from_bytes(memory[at : at + unit], "little"))
        for at in range(0, len(memory), unit)
    ]
    return [
        f"{START + at * unit:#x}{gap}" + gap[-1].join(units[at : at + per_line])
        for at in range(0, len(units), per_line)
    ]


def pointer(word):
    return hex(word) if word else "(nil)"


PRINTERS = {
    "forest flame": lambda size: [RULE, *(f"{a:#x}: {w:#x}" for a, w in slots(size)[::-1]), RULE],
    "garter heap": lambda size: [
        f"In naive_print_heap from {START:#x} to {START + 9 * size:#x}",
        *(f"  {i}/{a:#x}: {pointer(w)} ({w})" for i, (a, w) in enumerate(slots(size))),
    ],
    "garter stack": lambda size: [
        f"{'RBP' if w == 10 else '   '} {a:#018x}: {f'{w:#018x}' if w else '0' * 18}\t==>  {w}"
        for a, w in slots(size)
    ],
    "maryland": lambda size: [RULE, "HEAP:", *(f"[{a:x}] = {w:016x}, INT" for a, w in slots(size))],
    "%p": lambda size: ["=== heap ===", *(f"{a:#x}: {pointer(w)}" for a, w in slots(size))],
    "x/x": lambda size: in_units(size, size, 16 // size, f"0x{{:0{2 * size}x}}".format, " <h>:\t"),
    "x/wx": lambda size: in_units(size, 4, 4, "0x{:08x}".format, ":\t"),
    "x/bx": lambda size: in_units(size, 1, 8, "0x{:02x}".format, ":\t"),
    "x/d": lambda size: [
        f"(gdb) x/9d{'w' if size == 4 else 'g'} heap",
        *in_units(size, size, 2, str, ":\t"),
    ],
    "memory read": lambda size: in_units(size, 1, 16, "{:02x}".format, ": "),
}


@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.parametrize("printer", PRINTERS)
def test_every_printer_gives_the_same_heap_and_decode_the_same_words(printer, width):
    lines = PRINTERS[printer](width // 8)
    text = "\n".join([*lines, "roots: 0x55d0c0a1, (nil) 7"])
    wanted = HeapDump(START, WORDS, [0x55D0C0A1, 0, 7])
    assert read_heap_dump(text, width) == wanted
    assert read_heap_dump("\ufeff" + text.replace("\n", " \r\n\r\n"), width) == wanted
    assert read_heap_dump(text.replace("\n", "\r"), width) == wanted  # As a terminal pastes it.
    assert looks_like_heap_dump(text.replace("\n", "\r"))
    assert looks_like_heap_dump(text) and looks_pasted(text)
    found = [one for one in read_pasted(lines, WordType(width)) if not isinstance(one, Skipped)]
    assert sorted((int(one.label, 16), one.word) for one in found) == slots(width // 8)


@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.parametrize("spell", [hex, pointer])
def test_short_words_in_rows_are_whole_if_the_addresses_say_so(spell, width):
    size = width // 8
    assert read_heap_dump("\n".join(in_units(size, size, 2, spell, ": ")), width).words == WORDS
    text = f"0x1000: 0x0 0x2\n{0x1000 + 2 * size:#x}: 0x10000021 0x10000049"
    assert read_heap_dump(text, width).words == [0, 2, 0x10000021, 0x10000049]


@pytest.mark.parametrize("form", ["{:X}: {:016X}", "{:x}: {:x}", "{:#x}: {:x}", "[{:x}] = {:x}"])
def test_hex_needs_no_0x_in_any_case(form):
    text = "\r\n".join(form.format(*slot) for slot in slots(8))
    assert read_heap_dump(text, 64) == HeapDump(START, WORDS, None)


@pytest.mark.parametrize(
    ("stack", "roots"),
    [
        (
            f"STACK:\n[{STACK:x}] = {16:016x}, INT\n[{STACK + 8:x}] = {10:016x}, CONS",
            [16, 10],
        ),
        (f"Stack:\n{RULE}\n{STACK + 8:#x}: 0x58\n{STACK:#x}: 0x1\n{RULE}", [0x58, 1]),
        (f"STACK:\n(gdb) x/2gx $rsp\n{STACK:#x}:\t{1:#018x}\t{2:#018x}", [1, 2]),
        ("STACK:\n0x11\n0x21 0x31\nroots: 5", [0x11, 0x21, 0x31, 5]),
        ("STACK:", []),
        ("roots:", []),
        (
            f"RSP: {STACK:#018x}\t==>  1\nRBP: {STACK + 8:#018x}\t==>  2\n(difference: -1)\n"
            f"Requested return val: {2:#018x}\t==> 1\nNum args: 0\n"
            f"    {STACK:#018x}: {2:#018x}\t==>  1\n"
            f"BOT {STACK + 8:#018x}: {STACK:#018x}\t==>  old rbp\n"
            f"    {STACK + 16:#018x}: {0x401001:#018x}\t==>  saved ret",
            [2],
        ),
    ],
)
def test_the_stack_gives_roots_in_the_order_printed(stack, roots):
    heap = "HEAP:\n0x1000: 0x2"
    for text in (f"{stack}\n{heap}", f"{heap}\n{stack}"):
        assert read_heap_dump(text, 64) == HeapDump(0x1000, [2], roots)


def test_a_heap_may_be_empty():
    assert read_heap_dump("STACK:\n0x10: 0x2\nHEAP:\n", 64) == HeapDump(0, [], [2])


@pytest.mark.parametrize(
    ("text", "width", "cause"),
    [
        ("0x10: 0x1\n0x18: 0x1\n\n0x28: 0x1", 64, "line 4: there is a gap of 8 bytes at 0x20"),
        ("0x10: 0x1\n0x18: 0x1\n0x10: 0x1", 64, "line 3: the address 0x10 is on line 1 too"),
        ("0x10: 0x1\n0x14: 0x1\n0x18: 0x1", 64, "words have 32 bits"),
        ("0x10: 0x1\n0x18: 0x1\n0x20: 0x1", 32, "words have 64 bits"),
        ("0/0x10: 0x100000000 (4294967296)", 32, "line 1: 0x100000000 does not fit in 32 bits"),
        ("0x7ffe0: 0x1\n0x10: 0x1", 64, "says STACK:"),
        ("STACK:\n0x7ffe0: 0x1\n0x10: 0x1", 64, "line 3: .* write HEAP: above it"),
        ("0x10: 0x1\nSegmentation fault", 64, "line 2: Segmentation fault is not an address"),
        ("0x10: 0x1\n0x18: 0xzz", 64, "line 2: "),
        ("0x10: 0x1\n0x18:", 64, "line 2: "),
        ("0x10: 0x1\n0x18: 10", 64, "line 2: .*may not be whole words"),
        (f"0x10:\t{1:#018x}\t{2:#018x}\n0x20:\t0x00000", 64, "line 2: 0x00000 has lost digits"),
        ("0x10:\tCannot access memory at address 0x10", 64, "line 1: the debugger could not read"),
        ("0x10: 0x00000001 0x00000002 0x00000003", 64, "4 bytes into a word"),
        ("roots: 10000119", 64, "line 1: 10000119 could be hex or decimal"),
        ("\n", 64, "no dump here"),
    ],
)
def test_a_fault_is_named_with_its_line(text, width, cause):
    with pytest.raises(InputError, match=cause):
        read_heap_dump(text, width)


def test_the_limit_counts_words_and_roots(monkeypatch):
    monkeypatch.setattr(limits, "DUMP_WORDS", 3)
    assert read_heap_dump("0x10: 0x1\n0x18: 0x1\nroots: 1", 64).roots == [1]
    with pytest.raises(LimitError, match=r"line 3: .* 3 words"):
        read_heap_dump("0x10: 0x1\n0x18: 0x1\nroots: 1 2", 64)


@pytest.mark.parametrize(
    "text", ["0x10:\t0x0000000000000001", "(+ 1 2)", "STACK:\n1 2", "roots: of a square", "[0] = 5"]
)
def test_other_text_is_no_heap_dump(text):
    assert not looks_like_heap_dump(text)


def test_a_damaged_dump_is_read_or_refused():
    chance = random.Random(1)
    texts = ["STACK:\n0x10: 0x1\nHEAP:\n" + "\n".join(lines(8)) for lines in PRINTERS.values()]
    for _ in range(2000):
        text, width = mutated(chance.choice(texts), texts, chance), chance.choice((32, 64, 128))
        try:
            dump = read_heap_dump(text, width)
        except InputError as error:
            assert str(error), text
        else:
            assert all(0 <= word < 1 << width for word in dump.words + (dump.roots or [])), text
