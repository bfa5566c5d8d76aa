"""`check --against`, on headers that are written by hand and on nanviz's own."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from nanviz.definition.c_header.header import c_header
from nanviz.definition.probe import program
from nanviz.definition.probe.against import try_macros
from tests.course_schemes import engine_of, engine_text
from tests.helpers import EVERY_ENGINE
from tests.public_vms import CLEANED, PUBLIC_ENGINES, PUBLIC_VMS
from tests.test_docs import fences

pytestmark = pytest.mark.conformance

NAMES = """
[c]
type = "Value"
nil = { is = "IS_NIL", word = "NIL_VAL" }
int = { is = "IS_INT", box = "INT_VAL", unbox = "AS_INT" }
string = { is = "IS_STR", box = "STR_VAL", unbox = "AS_STR" }
float = { is = "IS_NUM", box = "num_val", unbox = "as_num" }
"""
HOBBY = (
    engine_text(
        "int: tag:16=0x7ffd unused:16=0 payload:32",
        "string: tag:16=0xfffd address:48",
        "float",
        nil=0x7FFC000000000001,
    )
    + NAMES
)
HEADER = """\
#include <stdint.h>
typedef uint64_t Value;
#define QNAN 0x7ffc000000000000
#define NIL_VAL (QNAN | 1)
#define IS_NIL(v) ((v) == NIL_VAL)
#define IS_INT(v) ((v) >> 48 == 0x7ffd)
#define INT_VAL(i) (0x7ffd000000000000 | (uint32_t)(i))
#define AS_INT(v) ((int32_t)(v))
#define IS_STR(v) ((v) >> 48 == 0xfffd)
#define STR_VAL(p) (0xfffd000000000000 | (uintptr_t)(p))
#define AS_STR(v) ((char *)((v) & 0xffffffffffff))
#define IS_NUM(v) (((v) & QNAN) != QNAN)
typedef union { Value v; double d; } Pun;
static inline Value num_val(double d) { return d != d ? 0x7ff8000000000000 : (Pun){.d = d}.v; }
static inline double as_num(Value v) { return (Pun){v}.d; }
"""


@pytest.fixture(autouse=True)
def compiler(monkeypatch):
    if not shutil.which("gcc"):
        assert "gcc" not in os.environ.get("CONFORMANCE_REQUIRED", "").split(), "no gcc"
        pytest.skip("gcc is not installed")
    monkeypatch.setenv("CC", "gcc")


@pytest.fixture
def against(nanviz):
    def against(header=HEADER, *flags, file=HOBBY):
        Path("mine.toml").write_text(file)
        Path("value.h").write_text(header)
        return nanviz("check", "mine.toml", "--against", "value.h", *flags)

    return against


def slipped(old, new):
    assert HEADER.count(old) == 1
    return HEADER.replace(old, new)


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


SCALED = engine_of("int: payload tag=1", "pair: address tag=0; shift = -3; relative = true")
OWN = PUBLIC_ENGINES | {"scaled": SCALED}


@pytest.mark.parametrize(
    "name", [*OWN, *(pytest.param(name, marks=pytest.mark.sweep) for name in EVERY_ENGINE)]
)
def test_an_engine_agrees_with_its_own_header(name):
    engine = (OWN | EVERY_ENGINE)[name]
    Path("value.h").write_text(c_header(engine, "vm"))
    agreement = try_macros(
        engine, "value.h", ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    )
    assert (agreement.faults, agreement.cautions) == ([], []) and agreement.calls > 40


def test_right_macros_agree(against):
    run = against()
    assert (run.status, run.err) == (0, "") and "11 macros gave the file's answer" in run.out
    assert against(HEADER, "--json") == (0, "", "")


@pytest.mark.parametrize(
    ("old", "new", "problem", "word", "phrases"),
    [
        ("(uint32_t)(i)", "(i)", "box", 0x7FFD0000FFFFFFF8, "INT_VAL|0xfffffffffffffff8|floods"),
        ("(int32_t)(v)", "(uint32_t)(v)", "unbox", 0x7FFD0000FFFFFFF8, "AS_INT|4294967288|sign"),
        ("(int32_t)(v)", "(int16_t)(v)", "unbox", 0x7FFD000080000000, "AS_INT gives 0"),
        ("(v) >> 48 == 0x7ffd", "(v) << 1 >> 49 == 0x7ffd", "is", 0xFFFD55555555A000, "IS_INT"),
        ("(v) >> 48 == 0x7ffd", "(v) >> 31 == 0xfffa0000", "is", 0x7FFD0000FFFFFFF8, "is false"),
        ("(v) >> 48 == 0x7ffd", "(v) >> 48 == 0x7ffd || (v) >> 48 == 0x77fd", "is", None, "float"),
        ("& 0xffffffffffff)", "& 0xffffffff)", "unbox", 0xFFFD55555555A000, "0x5555a000|cut"),
        ("& 0xffffffffffff)", "& 0x7fffffffffff)", "unbox", 0xFFFDFFFFFFFFFFFF, "AS_STR|cut"),
        ("(uintptr_t)(p)", "(uint32_t)(p)", "box", 0xFFFD55555555A000, "STR_VAL|cut"),
        ("(Pun){v}.d", "(float)(Pun){v}.d", "unbox", 0x3FB999999999999A, "as_num|0.1000000014"),
        ("(int32_t)(v)", "(int64_t)(v) << 32 >> 32", "undefined", 0x7FFD00000000002A, "AS_INT"),
        ("(v) >> 48 == 0xfffd", "(v) >> 48 == 0xfffd && *AS_STR(v)", "crash", None, "IS_STR"),
    ],
)
def test_a_slip_is_caught(against, old, new, problem, word, phrases):
    run = against(slipped(old, new), "--json")
    (fault,) = records(run)
    assert (run.status, fault["problem"]) == (1, problem)
    assert word in (None, int(fault["word"], 16))
    assert all(phrase in fault["message"] for phrase in phrases.split("|"))


def test_a_wrong_constant_is_drawn_over_the_macros_word(against):
    run = against(slipped("(QNAN | 1)", "(QNAN | 2)"))
    assert "NIL_VAL is 0x7ffc000000000002" in run.out and "IS_NIL is false of nil" in run.out
    witness, gave = run.out.split("The macro gave:\n")
    assert "00000001\n" in witness and gave.splitlines()[0].endswith("00000010")


def test_a_forging_nan_is_a_fault_only_if_the_file_says_that_nans_are_cleaned(against):
    header = slipped("d != d ? 0x7ff8000000000000 : ", "")
    run = against(header, "--json")
    assert run[:2] == (0, "") and "num_val boxes the NaN 0x7ffc000000000001" in run.err
    (fault,) = records(against(header, "--json", file=HOBBY + CLEANED))
    assert (fault["problem"], fault["word"]) == ("nan", "0x7ffc000000000001")
    assert against(HEADER, file=HOBBY + CLEANED).status == 0


def test_cases_with_no_macro_are_named(against):
    file = HOBBY.replace("\nstring =", "\n#").replace("\nnil = {", "\n#")
    assert "Not tried, as [c] names no macro: nil, string." in against(file=file).out


LOW_TAGS = engine_text("int: payload tag=1", "string: address tag=10", top="width = 32", nil=0)
UNION = engine_text(
    "null: unused:96 tag:32=0",
    "int: payload:64 unused:32 tag:32=1",
    "float: payload:64 unused:32 tag:32=2",
    "string: address:64 unused:32 tag:32=3",
    top="width = 128",
)
OTHER_TYPES = {
    "a double": (
        HOBBY,
        """typedef double Value;
        typedef union { double d; uint64_t u; } Pun;
        #define BITS(v) ((Pun){v}.u)
        #define MAKE(b) ((Pun){.u = (b)}.d)
        #define NIL_VAL MAKE(0x7ffc000000000001)
        #define IS_NIL(v) (BITS(v) == 0x7ffc000000000001)
        #define IS_INT(v) (BITS(v) >> 48 == 0x7ffd)
        #define INT_VAL(i) MAKE(0x7ffd000000000000 | (uint32_t)(i))
        #define AS_INT(v) ((int32_t)BITS(v))
        #define IS_STR(v) (BITS(v) >> 48 == 0xfffd)
        static Value STR_VAL(const char *p) { return MAKE(0xfffd000000000000 | (uintptr_t)p); }
        #define AS_STR(v) (BITS(v) << 16 >> 16)
        #define IS_NUM(v) (BITS(v) << 1 >> 51 != 0x1fff)
        #define num_val(d) (d)
        #define as_num(v) (v)""",
    ),
    "32 bits in a union": (
        LOW_TAGS + NAMES.replace("float =", "#"),
        """typedef union { uint32_t u; int32_t i; } Value;
        static Value NIL_VAL(void) { return (Value){0}; }
        #define IS_NIL(v) (!(v).u)
        #define IS_INT(v) ((v).u & 1)
        #define INT_VAL(n) ((Value){(uint32_t)(n) * 2 + 1})
        #define AS_INT(v) ((v).i >> 1)
        #define IS_STR(v) ((v).u & 2 && !IS_INT(v))
        #define STR_VAL(p) ((Value){(uintptr_t)(p) | 2})
        #define AS_STR(v) ((v).u - 2)""",
    ),
    "a struct with rubbish in its padding": (
        UNION + NAMES,
        """#include <string.h>
        typedef struct { int tag; union { int64_t i; double d; char *s; } as; } Value;
        static Value make(int tag) { Value v; memset(&v, 0xab, sizeof v); v.tag = tag; return v; }
        #define NIL_VAL make(0)
        #define IS_NIL(v) ((v).tag == 0)
        #define IS_INT(v) ((v).tag == 1)
        static Value INT_VAL(int64_t i) { Value v = make(1); v.as.i = i; return v; }
        #define AS_INT(v) ((v).as.i)
        #define IS_STR(v) ((v).tag == 3)
        #define STR_VAL(p) ((Value){3, {.s = p}})
        #define AS_STR(v) ((v).as.s)
        #define IS_NUM(v) ((v).tag == 2)
        #define num_val(n) (Value){2, {.d = n}}
        #define as_num(v) ((v).as.d)
        int main(void) { return 1; }""",
    ),
}


@pytest.mark.parametrize("name", OTHER_TYPES)
def test_values_of_other_types(against, name):
    file, header = OTHER_TYPES[name]
    assert against(header, "--json", file=file)[:2] == (0, "")
    run = against(header.replace("AS_INT(v) (", "AS_INT(v) (1 ^ "), "--json", file=file)
    assert [fault["message"][:30] for fault in records(run)] == ["AS_INT gives 43 for the int 42"]


def test_a_relative_address_counts_from_the_vms_own_base(against):
    file = LOW_TAGS.replace('tag=10"', 'tag=00"\nrelative = true\nshift = -1').replace("nil", "#")
    file += '[c]\ntype = "uint32_t"\nstring = { box = "STR_VAL", unbox = "AS_STR" }'
    header = """static char heap[4096];
        #define STR_VAL(p) (((char *)(p) - heap) >> 1)
        #define AS_STR(v) (&heap[(uintptr_t)(v) << 1])"""
    assert against(header, "--json", file=file)[:2] == (0, "")
    assert against(header.replace("<< 1", "<< 2"), file=file).status == 1


def test_a_test_must_hold_of_members_and_of_no_other_constant(against):
    names = '[c]\ntype = "uint64_t"\npair = { is = "IS_PAIR" }'
    header = "#define IS_PAIR(v) ((v) & 1)"
    run = against(header, "--json", file=engine_text("pair: address tag=1", nil=1) + names)
    assert "members" in records(run)[0]["message"]
    file = engine_text('pair: address tag=1; members = ["nil"]', nil=1) + names
    assert against(header, file=file).status == 0
    assert against(header + " && (v) != 1", file=file).status == 1


def test_a_type_that_is_added_at_a_tag_that_a_macro_takes_is_sound_and_wrong(against):
    """pocketlang's test for an int also holds of the spare tag 0x7fff."""
    header = "#define IS_INT(v) (((v) & 0x7ffe000000000000) == 0x7ffe000000000000)"
    file = PUBLIC_VMS["pocketlang"] + '[c]\ntype = "uint64_t"\nint = { is = "IS_INT" }'
    assert against(header, file=file).status == 0
    char = '[[case]]\ntype = "char"\nbits = "tag:16=0x7fff payload"\n[[case]]'
    (fault,) = records(against(header, "--json", file=file.replace("[[case]]", char, 1)))
    assert (fault["problem"], fault["word"][:6]) == ("is", "0x7fff")


def test_flags_reach_the_compiler(against):
    Path("my src").mkdir()
    Path("my src/real.h").write_text(f"#ifdef BOXED\n{HEADER}#endif\n")
    assert against('#include "real.h"', "--cflags", "-I 'my src'", "--cflags", "-DBOXED")[0] == 0


@pytest.mark.parametrize(
    ("header", "file", "line"),
    [
        (slipped("uint64_t V", "uint46_t V"), HOBBY, "value.h:2:9: error: unknown type name"),
        (slipped("AS_INT", "TO_INT"), HOBBY, "implicit declaration of function 'AS_INT'"),
        (slipped("#define AS_INT(v)", "int AS_INT(Value); //"), HOBBY, "undefined reference"),
        (
            slipped("uint64_t V", "uint32_t V"),
            HOBBY,
            "Value has 32 bits, and a word of mine has 64",
        ),
        (
            slipped("(uintptr_t)(p)", "(uintptr_t)&(p)->base"),
            HOBBY,
            "wrap this macro in a function",
        ),
        (HEADER, HOBBY.replace(NAMES, ""), "mine does not name the macros of value.h"),
        (HEADER, HOBBY.replace('type = "Value"', ""), 'needs type = "Value"'),
        (HEADER, HOBBY.replace("IS_INT", "system(x); f"), "must be the name of a macro"),
    ],
)
def test_what_cannot_be_tried_gets_one_line(against, header, file, line):
    run = against(header, file=file)
    assert run.status == 1 and line in run.err and run.err.count("\n") == 1


def test_a_hang_is_a_fault(against, monkeypatch):
    monkeypatch.setattr(program, "SECONDS_TO_RUN", 1)
    run = against(slipped("{ return (Pun){v}", "{ for (;;); return (Pun){v}"))
    assert run.status == 1 and "as_num hung" in run.out


def test_with_no_compiler_only_against_fails(against, nanviz, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    run = against()
    assert run.status == 1 and "cannot run the C compiler no-such-compiler" in run.err
    assert nanviz("check", "mine.toml").status == 0


def test_a_compiler_with_no_sanitizer_will_do(against, monkeypatch):
    Path("cc.py").write_text(
        "import subprocess, sys\n"
        "sys.exit('-fsanitize=undefined' in sys.argv or subprocess.call(['gcc', *sys.argv[1:]]))"
    )
    monkeypatch.setenv("CC", f"{sys.executable} cc.py")
    run = against()
    assert run.status == 0 and "the compiler has no sanitizer" in run.out


def test_the_manuals_first_page(nanviz):
    page = ["your-vm.md"]
    (header,), (file,), (session,) = (fences(kind, page) for kind in ("c", "toml", "shell-session"))
    command, _, shown = session.partition("\n")
    Path("hobby.toml").write_text(file)
    Path("value.h").write_text(header)
    run = nanviz(*command.split()[2:])
    assert run.status == 1 and all(piece in run.out for piece in shown.split("...\n"))
    Path("value.h").write_text(header.replace("| (i)", "| (uint32_t)(i)"))
    assert nanviz(*command.split()[2:]).status == 0
