"""Compiles each engine's header, with every warning and UBSan, and compares it with the codec."""

import math
import os
import random
import re
import shutil
import subprocess

import pytest

from nanviz.codec import OutOfRangeError, bits_to_double, double_to_bits
from nanviz.definition.c_header.header import c_header
from nanviz.definition.catalogue import find_engine
from tests.course_schemes import COURSE_ENGINES, engine_of
from tests.helpers import EVERY_ENGINE
from tests.public_vms import PUBLIC_ENGINES

pytestmark = pytest.mark.conformance

FLAGS = "-std=c11 -pedantic -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover=all"
ODD_ENGINES = {
    "two widths": engine_of("int: unused:31=0 payload:32 tag=0", "int: payload tag=1"),
    "wide ints": engine_of("int: payload tag=0", "atom: payload tag=1", top="width = 128"),
    "whole word": engine_of("int: payload"),
    "one bool": engine_of("int: payload tag=0", "float: payload:32 tag:32=3", true=1),
    "dead": engine_of("invalid", "int: payload tag=0", "pair: address tag=1; offset = -7"),
    "one word twice": engine_of("int: payload tag=0", true=1, false=1, nil=1, null=3),
    "hostile names": engine_of(
        "int: payload tag=000",
        'pointer: address tag=001; name = "int"',
        'pointer: address tag=010; name = "*/ #error /* ??/"',
        'pointer: address tag=011; name = "閉包\\\\"',
        'pointer: address tag=100; name = "箱"',
        'object: address tag=101; name = "Int"',
        top='summary = "*\\\\"',
        **{"int_mask": 7, "value_h": 15, "word": 23, '"#t"': 31, '"t?"': 39, "int_max": 47},
    ),
    **{name: find_engine(name) for name in ("e2m2", "ue3m4", "e11m3", "e3m52")},
}
ALL = EVERY_ENGINE | COURSE_ENGINES | ODD_ENGINES | {"narrow": PUBLIC_ENGINES["micropython_c"]}

# For each word: which types it is, what it unboxes to, and what that boxes to again.
PROGRAM = """\
#include "value.h"
#include "value.h"
#include <stdio.h>
__extension__ typedef unsigned __int128 wide;
static void put(wide n) {
    printf(" %016llx%016llx", (unsigned long long)(n >> 64), (unsigned long long)n);
}
int main(void) {
    unsigned long long high, low;
    CONSTANTS
    while (puts(""), scanf("%llx %llx", &high, &low) == 2) {
        nv_value v = (nv_value)(((wide)high << 64 | low) & ALL_ONES);
        BODY
    }
}
"""
FLOATS = [0.0, -0.0, 1.0, -1.5, 0.1, 2.0**-255, 2.0**257, 5e-324, 1e308, math.inf, -math.inf]


def samples(layout):
    """Random words with each case's tag, and each case's nearest neighbours."""
    dice, words = random.Random(layout.name), []
    for case in layout.cases:
        free, match = layout.all_ones & ~case.test.mask, case.test.match
        words += [match, match | free, *(match ^ (1 << bit) for bit in range(layout.width))]
        words += [match | (dice.getrandbits(layout.width) & free) for _ in range(100)]
    doubles = [*FLOATS, *(dice.uniform(-8, 8) * 2.0 ** dice.randint(-30, 30) for _ in range(300))]
    doubles += [n / 64 for n in range(-300, 300)]  # Ties, for the narrow formats.
    return [*words, *map(double_to_bits, doubles), *(top << 48 for top in range(0x7FF0, 0x8000))]


def type_of(layout, case):
    if case.kind != "float":
        return case.kind
    if case.points:
        return "heap_double"
    return "double" if case.format.shape == layout.float_format.shape else case.format.name


def statements(header, types):
    for name in types:
        yield f'if (nv_is_{name}(v)) printf(" {name}");'
    for name in types:
        if found := re.search(rf"(\w+ \*?)nv_unbox_{name}\(", header):
            value = f"nv_unbox_{name}(v)"
            shown = {"double ": "nv_to_bits", "void *": "(uintptr_t)"}.get(found[1], "")
            again = f"put(nv_box_{name}({value}));" if f"nv_box_{name}(" in header else "put(0);"
            yield f"if (nv_is_{name}(v)) {{ put({shown}({value})); {again} }}"
    if "nv_box_double(" in header:
        fits = "nv_fits_double(nv_from_bits(low))" if "nv_fits_double(" in header else "1"
        yield f'printf(" /"); if ({fits}) put(nv_box_double(nv_from_bits(low)));'


def boxed_double(engine, value):
    layout = engine.layout
    if math.isnan(value) and engine.numbers.clean_nans:
        value = bits_to_double(layout.canonical_nan)
    try:
        return [layout.box_double(value)]
    except OutOfRangeError:
        return []


def compare_word(engine, word, name, numbers):
    layout = engine.layout
    case, payload = layout.case(word), layout.decode(word)[1]
    assert name == ([] if case.kind == "invalid" else [type_of(layout, case)])
    if not numbers:
        assert case.kind not in ("int", "float", "bool", "char", "string", "pair", "vector")
    elif layout.is_double(word):
        value = layout.unbox_double(word)
        assert repr(bits_to_double(numbers[0])) == repr(value)
        assert math.isnan(value) or numbers[1] == layout.try_to_box(
            layout.cases_of("float"), payload
        )
    elif case.kind == "bool":
        assert numbers[0] == bool(payload)
        assert numbers[1] in (0, engine.constants["true" if payload else "false"])
    else:
        assert numbers[0] == payload % (2**64 if case.points else 2**128)
        makers = layout.cases_of(case.kind)
        assert layout.try_to_box(makers[:1] if case.points else makers, payload) in (
            numbers[1],
            None,
        )


@pytest.mark.parametrize("name", ALL)
def test_the_header_agrees_with_the_codec(name, tmp_path):
    if not shutil.which("gcc"):
        assert "gcc" not in os.environ.get("CONFORMANCE_REQUIRED", "").split(), "no gcc"
        pytest.skip("gcc is not installed")
    engine, header = ALL[name], c_header(ALL[name])
    layout = engine.layout
    types = dict.fromkeys(type_of(layout, case) for case in layout.cases if case.kind != "invalid")
    constants = {
        name: word for name, word in engine.constants.items() if name in ("true", "nil", "eof")
    }
    program = PROGRAM.replace("BODY", "\n".join(statements(header, types)))
    program = program.replace(
        "CONSTANTS", "".join(f"put(NV_{name.upper()});" for name in constants)
    )
    program = program.replace("ALL_ONES", f"(~(wide)0 >> {128 - layout.width})")
    (tmp_path / "value.h").write_text(header, "utf-8")
    (tmp_path / "main.c").write_text(program)
    subprocess.run(["gcc", *FLAGS.split(), "main.c", "-o", "main"], cwd=tmp_path, check=True)

    words = samples(layout)
    text = "".join(f"{word >> 64:x} {word % 2**64:x}\n" for word in words)
    run = subprocess.run([tmp_path / "main"], input=text, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    first, *lines = run.stdout.splitlines()
    assert [int(word, 16) for word in first.split()] == list(constants.values())
    for word, line in zip(words, lines, strict=True):
        of_word, tried_double, of_double = line.partition(" /")
        names = [piece for piece in of_word.split() if piece in types]
        numbers = [int(piece, 16) for piece in of_word.split()[len(names) :]]
        compare_word(engine, word & layout.all_ones, names, numbers)
        value = bits_to_double(word % 2**64)
        if tried_double and (layout.float_format.is_double or not math.isnan(value)):
            assert [int(n, 16) for n in of_double.split()] == boxed_double(engine, value), value


def test_strings_in_the_word(tmp_path):
    if not shutil.which("gcc"):
        pytest.skip("gcc is not installed")
    (tmp_path / "main.c").write_text(
        c_header(PUBLIC_ENGINES["mjs"])
        + """#include <assert.h>
        int main(void) {
            char out[9];
            assert(nv_box_string("hi", 2) == 0xfff6000000696802);
            assert(nv_box_string("hello", 5) == 0xfff7006f6c6c6568);
            assert(nv_unbox_string(0xfff6000000696802, out) == 2 && !strcmp(out, "hi"));
            assert(nv_fits_string("a\\0b", 3) && !nv_fits_string("longer", 6));
        }\n""".replace("_string", "_short_string")
    )
    subprocess.run(["gcc", *FLAGS.split(), "main.c", "-o", "main"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "main"], check=True)
