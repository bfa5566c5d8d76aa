"""The plugin under real gdb and lldb: on C programs, a core file, and real engines."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.debugger.conftest import PROGRAMS, gdb, load_line, need, need_debugger, run
from tests.helpers import ROOT

# The quick tests run in gdb, and the sweeps in lldb too.
pytestmark = pytest.mark.sample(1)

CHOOSE = ["nanviz-engine hobby.toml"]
STACK = ["float 1.5", "null nil", "float nan (-8 flooded the tag)", "int 42", 'string "hello"']


def slots(answer):
    return re.findall(r"(?m)^ \[[\d.]+\] +0x\w+  (.*)", answer)


def without_addresses(text):
    return re.sub(r"0x(?:0000|fffd)?[57][0-9a-f]{11}\b", "ADDRESS", text)


def check_the_crash(said):
    assert re.search(r'add ?\(a=int 42, b=string "hello"\)', said["bt"])
    assert slots(said["nanviz vm.stack"]) == [*STACK, "float 0.0 (251 times)"]


def test_a_live_process(debugger, built):
    shutil.copytree(built, ".", dirs_exist_ok=True)
    asked = ["bt", "nanviz vm.stack", "p a", "nanviz a|1", "nanviz 1.5", "nanviz nope", "nanviz vm"]
    said = debugger([*CHOOSE, "run", *asked, "nanviz *(Value *)0"], "vm")
    check_the_crash(said)
    assert said["p a"].endswith(" = int 42")
    assert said["nanviz a|1"].startswith("a|1 = int 43\n") and "payload" in said["nanviz a|1"]
    assert "0x3ff8000000000000" in said["nanviz 1.5"]
    assert "nope" in said["nanviz nope"] and "2,056 bytes" in said["nanviz vm"]
    assert "memory" in said["nanviz *(Value *)0"]


def test_a_core_file(debugger, built):
    shutil.copytree(built, ".", dirs_exist_ok=True)
    need_debugger("gdb")(["run", "gcore core"], "vm")
    check_the_crash(debugger([*CHOOSE, "bt", "nanviz vm.stack"], "vm", "-c", "core"))


@pytest.mark.sample(2)
def test_every_sort_of_value_and_of_damage(debugger, built):
    types = [f"nanviz-type {name}" for name in ("Value", "Wrapped", "Either")]
    forty_twos = ["p alias", "p wrapped", "p either", "nanviz in_struct", "nanviz $rdi"]
    unsafe = ["nanviz count_call()", "nanviz calls = 7", "nanviz calls++", "p calls"]
    others = ["nanviz in_double", "nanviz $xmm0", "nanviz narrow", "nanviz classic"]
    others += ["nanviz narrows", "nanviz grid", "nanviz fields", "nanviz fields.tag"]
    in_clox = ["nanviz-engine clox", "nanviz clox", "nanviz *pointer", "nanviz-type int"]
    commands = [*types, "b stop", "run", *forty_twos, *unsafe, *others, *in_clox]
    said = debugger(commands, built / "shapes")
    assert all(said[command].split("\n")[0].endswith(" = int 42") for command in forty_twos)
    assert said["p calls"].endswith(" = 0")
    assert said["nanviz in_double"].startswith("in_double = float 1.5\n")
    assert slots(said["nanviz $xmm0"])[0] == "float 1.5"
    assert "it has 4 bytes" in said["nanviz narrow"] and "4 bytes" in said["nanviz-type int"]
    assert said["nanviz fields"].startswith("fields = int 42\n")
    assert "0x0000000000007ff9" in said["nanviz fields.tag"]
    assert "its items have 4 bytes" in said["nanviz narrows"]
    assert re.findall(r"\[\S+", said["nanviz grid"]) == ["[0][0]", "[0][1]..[1][1]", "[1][2]"]
    assert slots(said["nanviz classic"]) == [
        r'string "café \x1b[31m\xff"',
        f'string "{"x" * 200}"…',
        f"bignum {2**64}",
        "string 0x12340 (unreadable)",
    ]
    assert slots(without_addresses(said["nanviz clox"]).replace("ADDRESS", "0xA")) == [
        'string "hello"',
        "pointer 0xA (its length, 2,147,483,647, is wild)",
        "closure {function = 0x0, upvalues = [], count = 0}",
        "pointer 0x12340 (unreadable)",
        "bool true",
    ]
    assert said["nanviz *pointer"].startswith('*pointer = string "hello"\n')


def test_a_struct_of_128_bits(debugger, built):
    Path("wide.toml").write_text(
        'width = 128\n[[case]]\ntype = "int"\nbits = "unused:56 tag:8=3 payload:64"\n'
    )
    commands = ["nanviz-engine wide.toml", "nanviz-type Tagged", "b stop", "run", "p tagged"]
    assert debugger(commands, built / "shapes")["p tagged"].endswith(" = int 42")


def test_a_watchpoint_keeps_its_old_value_and_an_ascii_terminal_gets_ascii(built):
    shutil.copytree(built, ".", dirs_exist_ok=True)
    commands = [*CHOOSE, "start", "watch vm.stack[3]", "continue", "nanviz vm.stack[3]"]
    said = need_debugger("gdb")(commands, "vm", LC_ALL="C")
    assert "Old value = float 0.0\nNew value = int 42" in said["continue"]
    assert "+--- unused ---+" in said["nanviz vm.stack[3]"]


def test_it_loads_neither_rich_nor_textual():
    probe = "python import sys; print({'rich', 'textual'} & sys.modules.keys())"
    commands = ["nanviz-engine ruby", "nanviz 0x55", "nanviz-heap 0..0 1", load_line("gdb"), probe]
    said = need_debugger("gdb")(commands)
    assert said["nanviz 0x55"].startswith("0x55 = int 42") and said[probe] == "set()"


def test_an_older_python_gets_one_line(nanviz):
    script = nanviz("debugger", "gdb").out.removeprefix("source ").strip()
    code = f"import sys; sys.version_info = (3, 9, 2); exec(open({script!r}).read())"
    said = run(sys.executable, "-c", code)
    assert said == "nanviz needs Python 3.11 or later, and this debugger has 3.9\n"
    assert nanviz("debugger", "windbg").status == 2


def test_the_manuals_session(built):
    shutil.copytree(built, ".", dirs_exist_ok=True)
    tokens = MarkdownIt().parse((ROOT / "docs" / "your-vm.md").read_text("utf-8"))
    session = "".join(token.content for token in tokens if token.info == "gdb")
    steps = dict(step.rstrip().partition("\n")[::2] for step in session.split("(gdb) ")[1:])
    said = need_debugger("gdb")(list(steps), "vm")
    assert len(steps) > 3
    for command, shown in steps.items():
        assert without_addresses(shown.strip(".\n")) in without_addresses(said[command])


def stopped_in(debugger, engine, function, expression, *program, **environment):
    need(program[0])
    commands = [f"nanviz-engine {engine}", f"b {function}", "run", f"nanviz {expression}"]
    separator = "--args" if debugger is gdb else "--"
    said = debugger(commands, separator, shutil.which(program[0]), *program[1:], **environment)
    return [without_addresses(slot) for slot in slots(said[commands[-1]])]


def test_ruby(debugger):
    need("ruby 3.1", shutil.which("ruby") and run("ruby", "-v").startswith("ruby 3.1"))
    program = ("ruby", "--disable-gems", PROGRAMS / "values.rb")
    assert stopped_in(debugger, "ruby", "rb_obj_id", "$rdi", *program) == [
        'string "hello"',
        f'string "{"b" * 24}"',
        "float 1e+300",
        f"bignum {2**64}",
        f"bignum {-(2**70 + 5)}",
        f"bignum -{str(2**200 + 7)[:8]}…{str(2**200 + 7)[-6:]} (61 digits)",
        "array [1, nil, 1.5]",
        "array [1, <cycle>]",
        "hash ADDRESS",
    ]


def test_luajit(debugger):
    base = "**(long (**)[6])($rdi + 32)"
    found = stopped_in(debugger, "luajit", "lua_getfenv", base, "luajit", PROGRAMS / "values.lua")
    assert found == [
        'string "hello"',
        'string "long long long long "',
        "table [10.0, 20.0, 30.0, nil]",
        "table [<cycle>, nil]",
        "float 1.5",
        "function ADDRESS",
    ]


def test_ocaml():
    need("ocamlopt")
    run("ocamlopt", shutil.copy(PROGRAMS / "values.ml", "."), "-o", "values")
    assert stopped_in(need_debugger("gdb"), "ocaml", "caml_obj_dup", "$rdi", "./values") == [
        'string "hello"',
        'string "aaaaaaaa"',
        'string ""',
        "float 1.5",
        "float array [1.5, 2.5]",
        'block [1, "b"]',
        "custom block ADDRESS",
        "closure ADDRESS",
    ]


def test_beam():
    root = Path("/usr/lib/erlang")
    folders = sorted(root.glob("erts-13.*/bin"))
    need("erl 25", bool(folders))
    run("erlc", PROGRAMS / "values.erl")
    paths = ("-root", root, "-bindir", folders[0], "-progname", "erl", "--", "-home", ".", "--")
    program = (folders[0] / "beam.smp", "-S", "1", "--", *paths, "-noshell", "-s", "values")
    found = stopped_in(
        need_debugger("gdb"), "beam", "make_hash", "$rdi", *map(str, program), BINDIR=folders[0]
    )
    assert found == [
        "float 1.5",
        f"bignum {2**64}",
        f"bignum {-(2**70) - 5}",
        "pair (1 2)",
        "pair (1 . 2)",
        'binary "hello"',
        f'shared binary "{"ab" * 40}"',
        "map ADDRESS",
        "reference ADDRESS",
    ]


def test_lua():
    script = 'debug.getmetatable("hello", ("ab"):rep(30), {10, 2.5, "c"}, true)'
    under_the_top = "*(char (*)[64])(*(long *)($rdi + 16) - 64)"
    program = ("lua5.4", "-e", script)
    assert stopped_in(need_debugger("gdb"), "lua", "lua_getmetatable", under_the_top, *program) == [
        'string "hello"',
        f'string "{"ab" * 30}"',
        'table [10, 2.5, "c"]',
        "bool true",
    ]


def test_a_lua_table_whose_limit_was_lowered_says_that_there_may_be_more():
    fill = f"t = {{{', '.join(map(str, range(1, 17)))}}}; t[16], t[15], t[13] = nil; n = #t"
    script, top = f"{fill}; t[13] = 13; debug.getmetatable(t)", "*(long *)($rdi + 16)"
    arguments = ("lua", "lua_getmetatable", f"*(char (*)[32])({top} - 16)", "lua5.4", "-e", script)
    table = stopped_in(need_debugger("gdb"), *arguments)[0]
    assert table.startswith("table [1, 2, 3, ") and table.endswith(", … maybe more]")


def test_guile():
    need("guile 3.0.8", shutil.which("guile") and "3.0.8" in run("guile", "--version"))
    script = '(hashv (vector (list 1 #\\a) (cons 1 2) 1.5 (- (expt 2 64)) (vector) "a") 7)'
    assert stopped_in(
        need_debugger("gdb"), "guile", "scm_hashv", "$rdi", "guile", "-c", script
    ) == [
        "pair (1 #\\a)",
        "pair (1 . 2)",
        "float 1.5",
        f"bignum {-(2**64)}",
        "vector []",
        "string ADDRESS",
    ]


def test_a_reference_prints_decoded(debugger):
    need("g++")
    Path("f.cc").write_text(
        "struct Value { unsigned long bits; };\n"
        "void f(const Value &v) { __builtin_trap(); }\n"
        "int main() { f(Value{0x7ff900000000002a}); }\n"
    )
    assert run("g++", "-g", "-o", "f", "f.cc") == ""
    assert "(v=int 42)" in debugger(["nanviz-type Value", "run", "bt"], "f")["bt"]
