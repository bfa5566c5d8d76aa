"""Stacks, objects and their structs, under real gdb and lldb."""

import re
import shutil
import struct
import tomllib
from pathlib import Path

import pytest

from nanviz.debugger.expressions import split_arguments
from tests.course_schemes import engine_text
from tests.debugger.conftest import gdb, need, need_debugger, run
from tests.debugger.test_in_debuggers import slots, without_addresses
from tests.helpers import ROOT
from tests.public_vms import PUBLIC_VMS

# The quick tests run in gdb, and the sweeps in lldb too.
pytestmark = pytest.mark.sample(1)

STOP = ["b stop", "run"]
STRUCTS = ["ObjString", "ObjFunction", "ObjClosure", "ObjList"]
HEADER = '"is_marked: u8", "pad: u8[3]", "next: address"'
FUNCTION = 'arity = -2, depth = 17, variadic = 1, name = "f", cost = 0.5, file = "a.lox"'


@pytest.fixture(autouse=True)
def programs(built):
    shutil.copytree(built, ".", dirs_exist_ok=True)


def with_tables(*tables, name="mine"):
    Path(f"{name}.toml").write_text("\n".join([Path("objects.toml").read_text(), *tables]))
    return f"nanviz-engine {name}.toml"


def written_tables(debugger):
    commands = [f"nanviz-object {name}" for name in STRUCTS]
    said = debugger(["nanviz-engine objects.toml", *commands], "objects")
    return [said[command] for command in commands]


def first_line(answer):
    return without_addresses(answer.split("\n")[0])


def test_the_tables_that_it_writes_read_the_stack(debugger):
    choose = with_tables(*written_tables(debugger))
    said = debugger([choose, *STOP, "nanviz stack..sp", "nanviz stack[2]"], "objects")
    assert "But" not in said[choose]
    stack = without_addresses(said["nanviz stack..sp"]).replace("is_marked = 0, next = 0x0, ", "")
    found = [line.split("  ", 2)[2] for line in stack.split("\n")]
    assert found[:6] == [
        "int 42",
        'string "hello, wide world"',
        f"closure {{function = <function {{{FUNCTION}}}>, captured_count = 2, "
        "captured = [-8, <cycle>]}",
        'list {capacity = 0, count = 2, values = [42, "hello, wide world"]}',
        "pointer ADDRESS (27 bytes into the string at ADDRESS)",
        "pointer ADDRESS (32 bytes into the string at ADDRESS)",
    ]
    assert found[6].endswith(" (untagged? a string object starts at ADDRESS)")
    assert found[7:] == ["int 1", "int 2"]
    assert said["nanviz stack[2]"].endswith("\n captured_count  2\n captured        [-8, <cycle>]")


AWKWARD = {
    "uint64_t tag : 8, _colour : 2, size : 54; Value slots[];": [
        "bits0: {size:54 colour:2 tag:8}",
        "slots: word[size]",
    ],
    "unsigned low : 20; char next;": ["bits0: {next:8 unused:4 low:20}"],
    "union { int i; struct { Value a, b; }; } as;": ["i: i32", "pad4: u8[12]"],
    "union { int i; Value v; } as;": ["v: word"],
    "int data; char text[1];": ["data2: i32", "data: char[]"],
    "struct { long n; Value *at; } a, b;": ["n: i64", "at: *word[n]", "n2: i64", "at2: *word[n2]"],
    "Value cdr, car; short grid[2][2];": ["cdr: word", "car: word", "grid: i16[4]"],
}


def test_awkward_structs_give_tables_that_load_and_agree(debugger):
    structs = [f"struct s{number} {{ {body} }} v{number};" for number, body in enumerate(AWKWARD)]
    head = ["#include <stdint.h>", "typedef uint64_t Value;", "int main(void) {}"]
    Path("s.c").write_text("\n".join(head + structs))
    assert run("gcc", "-g", "-o", "s", "s.c") == ""
    asked = [f"nanviz-object struct s{number}" for number in range(len(AWKWARD))]
    tables = list(debugger(["nanviz-engine objects.toml", *asked], "s").values())[1:]
    assert [tomllib.loads(t)["object"][0]["fields"] for t in tables] == list(AWKWARD.values())
    assert all("one member of a union" in table for table in tables[2:4])
    choose = with_tables(*tables)
    assert debugger([choose], "s")[choose].endswith("Each Value now prints decoded.")


def test_two_pointers_and_one(debugger):
    right = ["stack..stack+1", "&stack[0] .. sp - 8", "(char *)stack..(char *)stack + 8"]
    wrong = {
        "sp..stack": "give the lower address first",
        "stack..": "give two pointers",
        "stack..sp..sp": "give two pointers",
        "1.5..sp": "1.5 is no address",
        "stack..(char *)sp - 1": "between them are 71 bytes",
        "hello..hello + 2": "its items have 24 bytes",
        "sp..sp + 99999999": "000 is unreadable",
        "stack..sp++": "nanviz only reads",
        "sp..sp": "There are no slots.",
    }
    asked = [f"nanviz {text}" for text in (*right, *wrong, "sp - 1")]
    said = debugger(["nanviz-engine objects.toml", *STOP, *asked], "objects")
    assert [slots(said[f"nanviz {text}"]) for text in right] == [["int 42"]] * 3
    for text, cause in wrong.items():
        assert cause in said[f"nanviz {text}"]
    assert first_line(said["nanviz sp - 1"]) == "*(sp - 1) = int 2"


def test_a_pointer_to_a_slot_is_followed_before_any_type_is_chosen(debugger):
    commands = [
        *STOP,
        "nanviz-engine clox",
        "nanviz pointer",
        "nanviz-engine ruby",
        "nanviz  pointer",
    ]
    said = debugger(commands, "shapes")
    assert first_line(said["nanviz pointer"]) == '*pointer = string "hello"'
    assert said["nanviz  pointer"].endswith("For what it points at: nanviz *pointer")


MISTAKES = [
    ("ObjString", '"length: i32", "data: char[length]"', "data at offset 20, as an array"),
    ("ObjString", '"hash: u32", "length: i32", "data: char[length]"', "ObjString has it at 20"),
    ("ObjString", '"n: u64", "data: char[n]"', "n at offset 16, as 8 bytes"),
    ("ObjString", '"n: u32", "h: u32", "data: *char[n]"', "has chars, an array"),
    ("ObjString", '"n: u16", "h: u32", "data: char[n]"', "h at offset 18, where no member"),
    ("ObjClosure", '"code: word"', "as a value, where ObjClosure has function, a pointer"),
    ("ObjClosure", '"code: link", "n: i32", "slots: word[n]"', "slots at offset 28"),
    ("ObjList", '"room: i32", "n: i32", "slots: word[n]"', "has values, a pointer"),
    ("ObjString", '"n: u32", "pad2: u32", "data: char[n]"', None),
    ("ObjClosure", '"code: link", "n: i32", "pad2: u32", "slots: word[n]"', None),
    ("ObjStrng", '"n: u64"', "no such c_type yet: ObjStrng."),
]


def test_a_table_that_the_debug_information_contradicts(debugger):
    table = '[[object]]\nname = "it"\nc_type = "{}"\nfields = ["type: u32=3", {}, {}]'
    chosen = [
        with_tables(table.format(c_type, HEADER, fields), name=f"try{number}")
        for number, (c_type, fields, _) in enumerate(MISTAKES)
    ]
    said = debugger([*STOP, *reversed(chosen), "p stack[1]"], "objects")
    for choose, (_, _, cause) in zip(chosen, MISTAKES, strict=True):
        assert cause in said[choose] if cause else not re.search("'s table|c_type", said[choose])
    assert "table has data at offset 20" in said["p stack[1]"] and "hello" not in said["p stack[1]"]


def test_a_heap_is_checked_as_its_dump_is(debugger, nanviz):
    shutil.copy(ROOT / "tests" / "engines" / "heaps" / "forest_flame.toml", "flame.toml")
    sound = ["nanviz-heap heap..next stack..sp", "nanviz-heap heap .. heap + 11 stack[1], 84"]
    others = ["nanviz-heap heap..next", "nanviz-heap heap..heap+9999999", "nanviz-heap heap"]
    dump = "x/11gx heap" if debugger is gdb else "memory read -fx -s8 -c11 &heap"
    broken = ["continue", "nanviz-heap heap..next stack[1]", dump, "p/x stack[1]"]
    said = debugger(["nanviz-engine flame.toml", *STOP, *sound, *others, *broken], "heap")
    for command in sound:
        assert "2 live objects, and 3 dead words" in said[command]
        assert "No problem" in said[command]
    causes = ["after FROM..TO", "a heap may have", "give two pointers"]
    assert all(cause in said[command] for command, cause in zip(others, causes, strict=True))
    root = int(said["p/x stack[1]"].split()[-1], 16)
    problems = re.findall(r"✗ (\w+) at (0x\w+)", said[broken[1]])
    assert problems == [("stale", hex(root - 1)), ("interior", hex(root + 15))]
    Path("dump").write_text(said[dump])
    of_the_dump = nanviz("heap", "--engine", "flame.toml", "--root", hex(root), "dump").out
    assert " ".join(said[broken[1]].split()) in " ".join(of_the_dump.split())


def test_a_heap_is_drawn_in_ascii_where_it_must_be():
    shutil.copy(ROOT / "tests" / "engines" / "heaps" / "forest_flame.toml", "flame.toml")
    commands = ["nanviz-engine flame.toml", *STOP, "continue", "nanviz-heap heap..next stack"]
    listing = need_debugger("gdb")(commands, "heap", LC_ALL="C")[commands[-1]]
    assert "! stale" in listing and listing.isascii() and "\\" not in listing


def test_unbox():
    wanted = {
        "p $unbox(stack[0]) + 1": "= 43",
        "p $unbox(1.5)": "= 1.5",
        "p $unbox(stack[1])->length": "= 17",
        "p $unbox($unbox(stack[2])->captured[0])": "= -8",
        "p *$unbox(stack[3])": "{obj = {type = OBJ_LIST",
        "p $unbox(stack[4])": "= (void *) 0x",
        "p $unbox(sp)": "put * before it",
        "p $unbox()": "give one value",
    }
    choose = with_tables(*written_tables(need_debugger("gdb")))
    said = gdb([choose, *STOP, *wanted], "objects")
    assert {command: text for command, text in wanted.items() if text not in said[command]} == {}


def test_finish_decodes_a_value_and_nothing_else(debugger):
    start = ["nanviz-engine objects.toml", "tbreak pop", "b height", "run", "up"]
    said = debugger([*start, "finish", "p 0x7ffd000000000001ul", "c", "fin"], "objects")
    others = debugger([*start[:2], "run", "p (long)height()", "c", "p 7L"], "objects")
    assert others["p (long)height()"].endswith(f"= {0x7FFD << 48 | 9}")
    assert others["p 7L"].endswith("= 7")
    assert re.search(r"\$\d+ = int 1\b", said["finish"])
    assert "= int" not in said["p 0x7ffd000000000001ul"]
    assert re.search(rf"\$\d+ = {0x7FFD << 48 | 7}", said["fin"])


def test_a_template_of_a_typedef_of_a_struct_and_a_derived_class(debugger):
    need("g++")
    Path("f.cc").write_text(
        "#include <vector>\n"
        "typedef struct lua_TValue { unsigned long bits; } TValue;\n"
        "template <class T> struct Box { T item; };\n"
        "struct Cell { virtual ~Cell() {} static int made; char mark; };\n"
        "struct Pair : Cell { TValue car, cdr; Cell *owner; const char *name; } pair;\n"
        "int main() { Box<TValue> box{{0x7ff900000000002a}}; std::vector<TValue> all{box.item};\n"
        "  __builtin_trap(); }\n"
    )
    assert run("g++", "-g", "-o", "f", "f.cc") == ""
    said = debugger(["nanviz-type TValue", "run", "p box", "p all", "nanviz-object Pair"], "f")
    assert "item = int 42" in said["p box"]
    assert debugger is not gdb or "{int 42}" in said["p all"]
    fields = tomllib.loads(said["nanviz-object Pair"])["object"][0]["fields"]
    assert fields[1:6] == ["mark: char", "pad9: u8[7]", "car: word", "cdr: word", "owner: link"]


def test_strings_and_narrow_floats_in_the_word_and_scaled_and_relative_addresses(debugger):
    for name in ("mjs", "micropython_c"):
        Path(f"{name}.toml").write_text(PUBLIC_VMS[name])
    offsets = "pair: address:31 tag=1; shift = -2; relative = true"
    Path("small.toml").write_text(engine_text("int: payload tag=0", offsets, top="width = 32"))
    scaled = "pair: tag=1 address; shift = -3"
    Path("scaled.toml").write_text(engine_text("int: tag=0 payload low=0", scaled))
    commands = [*STOP, "nanviz-engine mjs.toml", "nanviz mjs", "nanviz-base vm.memory"]
    commands += ["nanviz mjs[2]", "nanviz-engine micropython_c.toml", "nanviz micropython"]
    commands += ["nanviz-base cells", "nanviz-engine small.toml", "nanviz compressed"]
    said = debugger([*commands, "nanviz-engine scaled.toml", "nanviz scaled"], "formats")
    assert slots(said["nanviz mjs"]) == [
        'string "hi"',
        'string "hello"',
        "string 0x8 (an offset with no base: give nanviz-base)",
        "float nan",
    ]
    assert first_line(said["nanviz mjs[2]"]).endswith(' "owned"')
    assert slots(said["nanviz micropython"]) == ["float 1.5", "int 42"]
    assert "no case of micropython_c has relative" in said["nanviz-base cells"]
    assert "faulty" not in said["nanviz-engine small.toml"]
    assert first_line(said["nanviz compressed"]) == "compressed = pair (1 2 . 3)"
    assert first_line(said["nanviz scaled"]) == "scaled = pair (4 . 5)"


def test_a_big_endian_program_is_refused(debugger):
    header = struct.pack(">HHIQQQIHHHHHH", 2, 22, 1, 0, 0, 0, 0, 64, 56, 0, 64, 0, 0)  # For s390x.
    Path("big").write_bytes(b"\x7fELF\x02\x02\x01".ljust(16, b"\0") + header)
    said = debugger(["nanviz 0..16", "nanviz-type Value"], "big")
    assert all("the program is big-endian" in answer for answer in said.values())


def test_an_address_too_wide_for_the_program_is_not_cut_down(debugger):
    Path("narrow.c").write_text(
        'struct { char *low; int high; } near = {"hi", 0x7ffa0000}, far = {"hi", 0x7ffa1234};\n'
        "void _start(void) {}\n"
    )
    run("gcc", "-g", "-m32", "-nostdlib", "-static", "-o", "narrow", "narrow.c")
    need("a linker for 32 bits", Path("narrow").exists())
    said = debugger(["nanviz near", "nanviz far"], "narrow")
    assert first_line(said["nanviz near"]) == 'near = string "hi"'
    assert first_line(said["nanviz far"]).endswith(" (unreadable)")


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("a..b  c, d", ["a..b", "c", "d"]),
        ("a .. a + 2 * n *p &q", ["a..a+2*n", "*p", "&q"]),
        (
            "(char *) a..f[i + 1] (x) (unsigned long)y",
            ["(char *)a..f[i+1]", "(x)", "(unsigned long)y"],
        ),
    ],
)
def test_arguments_are_split_as_a_c_programmer_would(text, arguments):
    assert split_arguments(text) == arguments
