import json

import pytest
from hypothesis import given

from nanviz.pasted.debuggers import read_pasted
from nanviz.pasted.findings import Refusal, Skipped
from nanviz.pasted.recognise import looks_pasted
from nanviz.pasted.spellings import WordType
from tests.helpers import vectors
from tests.strategies import words

A, B, C, D = 0x7FF900000000002A, 0x3FBF972474538EF3, 0x7FF90000FFFFFFF8, 0xFFF8000000000000
AT = "0x555555558020 <stack>:\t"

# The gdb lines are from gdb 13, and the lldb lines with `$` from lldb 14. The rest are composed.
DEBUGGERS = [
    ("(gdb) p/x v\n$1 = 0x7ff900000000002a\n(gdb) ", [A]),
    ("$1 = 4045000000000000", [4045000000000000]),
    ("$2 = {u = 9221401712017801258, d = nan(0x900000000002a), i = 9221401712017801258}", [A] * 3),
    ("$4 = {1, 0 <repeats 19 times>}", [1] + [0] * 19),
    ("$5 = (void *) 0x555555558020 <stack>", [0x555555558020]),
    ("$1 = (uint64_t (*)[8]) 0x555555558020 <st>", [0x555555558020]),
    ("$2 = (void (*)(int)) 0x555555555129 <f>", [0x555555555129]),
    ("a = 9221401712017801258\nb = 0.1234", [A, B]),
    ("$6 = 42 '*'", [42]),
    ('$7 = 0x4006f4 "a = 1, b"', [0x4006F4]),
    ("(gdb) p/t 5\n$8 = 101", [5]),
    ("$8 = 101", [101]),
    ("$9 = 0777710000000000000052", [A]),
    ("$12 = 1e+100", [0x54B249AD2594C37D]),
    ("$13 = -inf", [0xFFF0000000000000]),
    ("$2 = {0.1234, 1}", [B, 0x3FF0000000000000]),
    (f"$2 = {{{A:b}, 101}}", [A, 5]),
    (AT + "nan(0x900000000002a)\t1", [A, 0x3FF0000000000000]),
    ("$14 = -0", [0x8000000000000000]),
    ("$1 = {\n  a = 0x7ff900000000002a,\n  b = {\n    c = 1\n  }\n}", [A, 1]),
    ("$1 = {0x7ff900000000002a, \n  0x3fbf972474538ef3}", [A, B]),
    ("(gdb) run\nBreakpoint 1, main () at g.c:5\n5\tint x = 7;\n(gdb) p x\n$1 = 9", [9]),
    ("(gdb) finish\nRun till exit from #0  f ()\nValue returned is $3 = 42", [42]),
    (AT + "9221401716312768504\t-2251799813685248", [C, D]),
    (AT + f"{A:064b}\t{B:064b}", [A, B]),
    (AT + "0x0000002a\t0x7ff90000\t0x74538ef3\t0x3fbf9724", [A, B]),
    (AT + "0x002a\t0x0000\t0x0000\t0x7ff9", [A]),
    (AT + "0x0000002a\n0x555555558024 <stack+4>:\t0x7ff90000", [A]),
    (AT + "nan(0x900000000002a)\t0.1234", [A, B]),
    ("(gdb) x/8db p\n" + AT + "42\t0\t0\t0\t0\t0\t-7\t127", [A]),
    ("(gdb) x/4dh p\n" + AT + "42\t0\t0\t32761", [A]),
    ("(gdb) x/2dw p\n" + AT + "42\t2147024896", [A]),
    ("(gdb) x/2gf p\n" + AT + "1\t0.1234", [0x3FF0000000000000, B]),
    ("0x555555558100 <p>:\t0x555555558020 <stack>\t0x0", [0x555555558020, 0]),
    ("0x7fffffffe590:\t0x7ff900000000002a", [A]),
    ("0x4020 <a<int>::b+8>:\t0x7ff900000000002a", [A]),
    ("rip            0x55555555512d      0x55555555512d <main+4>", [0x55555555512D]),
    (
        "r8             0x0                 0\neflags         0x246               [ PF ZF IF ]",
        [0, 0x246],
    ),
    ("(lldb) p v\n(uint64_t) $0 = 9221401712017801258", [A]),
    ("(V) $3 = (asBits_ = 18444633011384221701)", [0xFFF8800000000005]),
    ("(uint64_t[2]) $5 = ([0] = 9221401712017801258, [1] = 4593556327767445235)", [A, B]),
    ("(unsigned long) 0x7ff900000000002a", [A]),
    ("(double) $1 = 1", [0x3FF0000000000000]),
    ("(uint64_t) v = 42", [42]),
    ("     rip = 0x0000000100003f80  a.out`main + 4 at g.c:5", [0x100003F80]),
    ("0x100008000: 0x7ff900000000002a 0x3fbf972474538ef3", [A, B]),
    ("0x100008000: 2a 00 00 00 00 00 f9 7f f3 8e 53 74 24 97 bf 3f  *.........St$..?", [A, B]),
    ("0:000> dq rsp\n000000a1`2b3cf8a0  7ff90000`0000002a 3fbf9724`74538ef3", [A, B]),
    ("000000a1`2b3cf8a0  2a 00 00 00 00 00 f9 7f-f3 8e 53 74 24 97 bf 3f  *...", [A, B]),
    ("rax=7ff900000000002a rbx=3fbf972474538ef3", [A, B]),
    ("0:000> r\nr8=0000000000000010\niopl=0  nv up ei pl\ncs=0033  efl=00000246", [16]),
    ("0:000> ? rax\nEvaluate expression: 42 = 00000000`0000002a", [42]),
    ("000000a1`2b3cf8a0  0000002a 7ff90000  *.......", [A]),
    ("RAX = 4045000000000000 EFL = 00000246", [0x4045000000000000]),
    ("XMM0 = 3FBF972474538EF3-7FF900000000002A", [A, B]),
    ("x0 : 0000000000000010 x1 : 7ff900000000002a", [16, A]),
    ("x1 = 4045000000000000", [4045000000000000]),
    ("v = 0000000000000010", [16]),
    ("0x000000A12B3CF8A0  2a 00 00 00 00 00 f9 7f  *.....ù.", [A]),
    (f"$1 = {A:#x} <error: Cannot access memory at address {A:#x}>", [A]),
    (f"$1 = {{e = (A | B), g = (unknown: 0x8), v = {A}}}", [A]),
    ("(double &) r = 0x00007fffffffe000 (&r = 2)", [0x4000000000000000]),
    ("(std::vector<double>) $1 = size=1 {\n  [0] = 2\n}", [0x4000000000000000]),
    (f"v=v@entry={A}", [A]),
    (f"a={A}, b=b@entry=0x3fbf972474538ef3", [A, B]),
    (f"stack[0] = {A:#x}", [A]),
    (f"$1 = std::vector of length 2, capacity 2 = {{{A}, {B}}}", [A, B]),
    (f"$1 = {{asInt64 = {A}, asBits = {{payload = 42, tag = 2147024896}}}}", [A]),
    (f"$1 = {{bits = {A}, i = 42}}", [A]),
    (f"$1 = {{value = {D}, count = 0, line = 1}}", [D, 0, 1]),
    (f"$1 = {{op = add, ok = true, c = 42 '*', v = {A}}}", [A]),
    (AT + f"{42:016b}\t{0:016b}\t{0:016b}\t{0x7FF9:016b}", [A]),
    (f"$1 = XIL({A:#x})", [A]),
    (f"$1 = vm::Value ({A})", [A]),
    ("00000000 0000002a 7ff90000 0000002a 7ff90000\n00000010", [A, A]),
    ("0000000 0b01 0000 0000 0000", [0x0B01]),
    ("0x100008000: 0b 00 00 00 00 00 00 00  ........", [0x0B]),
    ("00000000: 0000002a 7ff90000                    *.......", [A]),
]
SPELLINGS = [
    ("−1", [2**64 - 1]),
    ("-2251799813685248", [D]),
    ("0x7ff900000000002a,", [A]),
    ("0x7ff900000000002a.", [A]),
    ("\u20141", [2**64 - 1]),
    ("7FF900000000002Ah", [A]),
    ("#x2A", [42]),
    ("#X7FF900000000002A #x-1", [A, 2**64 - 1]),
    ("#b101010\n#o52", [42, 42]),
    ("0x7ff9_0000_0000_002a_u64", [A]),
    ("0x7ff9 0000 0000 002a", [A]),
    ("7ff90000 0000002a", [A]),
    ("7ff9-0000-0000-002a", [A]),
    ("7ff9:0000:0000:002a", [A]),
    ("9,221,401,712,017,801,258", [A]),
    ("0 11111111111 1 001 " + f"{42:048b}", [A]),
    ("0b100000000000ff", [0x0B100000000000FF]),
    ("0x7ff900000000002a 0x3fbf972474538ef3", [A, B]),
    ("\ufeff0x2a\r\n\r\n0x2b", [42, 43]),
]
REFUSED = [
    ("nan", "which NaN"),
    ("(float) $0 = 1.5", "32 bits"),
    ("2a 00 00 00 00 00 f9 7f", "either order"),
    ("7ff9 0000 002a", "sixteen digits"),
    ("00000042", "could be hex"),
    ("9221401712017801258.", "could make it a double"),
    ("0x7ff90000.0000002a", "could make it a double"),
    ("1,5", "one number or several"),
    ("9 221 401", "one number or several"),
    ("-9223372036854775809", "does not fit"),
    (AT + "0x2a\t0x00\t0x00", "3 bytes into a word"),
    (AT + "42\t0\t0\t0\t0\t0\t-7\t127", "may not be whole words"),
    ("$1 = <optimized out>", "not a word"),
    ("$1 = {0 <repeats 999999999 times>}", "may hold"),
    ("=> 0x401136 <main+4>:\tmov    $0x0,%eax", "x/gx"),
    ("hello", "not a word"),
    ("v=4045000000000000", "hex or decimal"),
    ("00000000: 01000000 0000fc7f  ........", "with -e or without"),
    ("00000000: 0000 0000 0000 f83f  abcdefgh", "does not agree"),
    ("0000000 3ff8000000000000\n0000100 3ff8000000000000", "line missing"),
    ("0000000 0000000000000000\n*\n0000100", "how many lines"),
    ("0000000 0000000000000001\n0000004", "4 bytes into a word"),
    (f"#1  0x0000555555555364 in add (a={A}) at vm.c:30", "nanviz annotate"),
    (f"value={A:#x} sp=0", "nanviz annotate"),
    (f"==1== Address {A:#x} is not stack'd", "nanviz annotate"),
    ("$1 = make_fixnum(42)", "already decoded"),
    ("$1 = list2(make_fixnum(1), Value(bits=2))", "already decoded"),
    ("$1 = 0x55 (42)", "already decoded"),
    ("v=vm::Value::Int(42)", "already decoded"),
    (" 0000002a 7ff90000 0000003a 7ff90000", "no offsets"),
    (" 0000002a 7ff90000 0000003a 7ff90000\n 0000004a 7ff90000", "no offsets"),
    (" 0000002a 7ff90000", "no offsets"),
    (" 002a 0000 0000 7ff9", "no offsets"),
    (" 000052 000000 000000 077771 000052", "no offsets"),
    ("9" * 5000, "too long"),
]


def read(text):
    return [found for found in read_pasted(text.split("\n")) if not isinstance(found, Skipped)]


@pytest.mark.parametrize(("pasted", "expected"), vectors("pasted"))
def test_recorded_pastes(pasted, expected):
    found = read(json.loads(pasted))
    spelled = ["refuse" if isinstance(x, Refusal) else f"{x.word:#018x}" for x in found]
    assert spelled == expected.split()


@pytest.mark.parametrize(("text", "expected"), DEBUGGERS + SPELLINGS)
def test_what_people_copy(text, expected):
    found = read(text)
    assert [getattr(item, "word", item) for item in found] == expected
    assert all(reading.read_as for reading in found)


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[text[:30] for text, _ in REFUSED])
def test_doubt_is_refused_with_its_cause(text, cause):
    (refusal,) = read(text)
    assert cause in refusal.failure.message


@pytest.mark.parametrize("text", [text for text, _ in DEBUGGERS])
def test_debugger_output_is_told_from_typing(text):
    assert looks_pasted(text)


@pytest.mark.parametrize("text", [f"{A:#x}", f"{A:X}\r\n", f"{A:#_x}, {B:#x}ULL\n{C:#x}"])
def test_whole_words_in_hex_are_taken_for_debugger_output(text):
    assert looks_pasted(text)


def test_a_dropped_hex_digit_is_pointed_out():
    assert "fifteen digits" in read("0x7ff90000000002a")[0].read_as


@pytest.mark.parametrize(
    "text", ["0x2a", str(2**53), f"1 {A:#x}", "x = 5", " ", "(+ 1 2)", "(fact 20)\n1 2", "(a b) c"]
)
def test_typing_is_not_taken_for_debugger_output(text):
    assert not looks_pasted(text)


@given(words)
def test_every_spelling_gives_the_word_back(word):
    signed = word - (word >> 63 << 64)
    dump = AT + "\t".join(f"{byte:#04x}" for byte in word.to_bytes(8, "little"))
    for text in (hex(word), f"{word:#_x}", f"{word:064b}", f"$1 = {word}", f"$1 = {signed}", dump):
        assert [reading.word for reading in read(text)] == [word], text


def test_a_value_is_whole_wherever_a_terminal_wraps_it():
    in_gdb = (
        f"$1 = {{top = {A}, name = 0x4006f4 \"a b\", c = 65 'A', "
        f"slots = {{{A}, {B}, 0 <repeats 12 times>, {C}}}, d = -nan(0x8000000000000)}}"
    )
    in_lldb = "ymm0 = {" + " ".join(f"{b:#04x}" for b in A.to_bytes(8, "little") * 4) + "}"
    for line, wanted in [(in_gdb, [A, 0x4006F4, A, B, *[0] * 12, C, D]), (in_lldb, [A] * 4)]:
        for width in range(41, len(line)):
            lines = [line[at : at + width] for at in range(0, len(line), width)]
            found = [one for one in read_pasted(lines) if not isinstance(one, Skipped)]
            assert [getattr(one, "word", one) for one in found] == wanted, width


def test_a_paste_that_is_cut_short_gives_no_false_word():
    line = f"$1 = {{{A}, {D}, {C:#x}}}"
    for end in range(len("$1 = {"), len(line)):
        found = [one.word for one in read_pasted([line[:end]]) if hasattr(one, "word")]
        assert found == [A, D, C][: len(found)], end
    line = f"{AT}{A:#x}\t{42:#018x}"
    for end in range(len(line) - 15, len(line)):
        assert [type(one) for one in read_pasted(["(gdb) x/2gx p", line[:end]])] == [Refusal]


@pytest.mark.parametrize("number", [0, 1, 42])
@pytest.mark.parametrize("tag", ["type_info = 4", "type_info = 4, v = {type = 4, flags = 0}"])
def test_no_part_of_a_wide_word_is_taken_for_a_word(number, tag):
    value = f"value = {{lval = {number}, ww = {{w1 = {number}, w2 = 0}}}}"
    line = f"$1 = {{{value}, u1 = {{{tag}}}, u2 = {{next = 0}}}}"
    (refusal,) = read_pasted([line], WordType(128))
    assert "x/2gx" in refusal.failure.message


@pytest.mark.parametrize("view", ["dval = 2.0750757125332355e-322", "ww = {w1 = 42, w2 = 0}"])
def test_a_payload_alone_is_no_wide_word(view):
    (refusal,) = read_pasted([f"$1 = {{lval = 42, {view}}}"], WordType(128))
    assert "no whole word" in refusal.failure.message


def test_a_wide_word_is_read_beside_other_members():
    line = "$1 = {top = {value = 42, tag = 3}, flags = {busy = 0}, depth = 2}"
    found = [one for one in read_pasted([line], WordType(128)) if not isinstance(one, Skipped)]
    assert [(one.label, one.word) for one in found] == [("top", 3 << 64 | 42)]


def test_gdbs_pager_takes_no_place_in_an_array():
    pager = "--Type <RET> for more, q to quit, c to continue without paging--c"
    found = read_pasted([f"$1 = {{{A},", pager, f"  {B}}}"])
    assert [(one.label, one.word) for one in found] == [("[0]", A), ("[1]", B)]


ONE, TWO, ONE_AND_A_HALF = 0x3FF0000000000000, 0x4000000000000000, 0x3FF8000000000000


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1: /t a = 101", [5]),
        ("(gdb) output/t a\n101", [5]),
        ("(gdb) output a\n4045000000000000", [4045000000000000]),
        ('(gdb) printf "%lx\\n", a\n10', [16]),
        ('(gdb) printf "%lu\\n", a\n4045000000000000', [4045000000000000]),
        ("(gdb) p -pretty -- /t a\n$1 = 101", [5]),
        ("(gdb) x/gd p\n0x1000:\t1\n(gdb) \n0x1008:\t2", [1, 2]),
        ("(gdb) p *(double *)&a\n$1 = 2", [TWO]),
        ("(double_t) $0 = 2", [TWO]),
        ("$1 = {{1, 2}, {1.5, 2}}", [ONE, TWO, ONE_AND_A_HALF, TWO]),
        ("$1 = {{n = 1, d = 1}, {n = 2, d = 1.5}}", [1, ONE, 2, ONE_AND_A_HALF]),
        (f"$1 = {{f = 0.100000001, v = {A}}}", [A]),
        ("$1 = 1.00390625", [0x3FF0100000000000]),
        ("$1 = 0.100000001", ["a float has 32 bits"]),
        ("xmm0 = {0 1073217536 0 0}", [ONE_AND_A_HALF, 0]),
        ("xmm0 = {0 1.9375 0 0}", ["floats are not whole words"]),
        ("(lldb) register read -f float32[] xmm0\nxmm0 = {0 2 0 0}", ["floats are not whole"]),
        ("xmm0=0000000000000000 3ff8000000000000", ["not a word"]),
        (f"$1 = {{a = make_fixnum(42), b = {A}}}", ["already decoded", A]),
        (f"op=OP_ADD, a=<optimized out>, a@entry={A}", [A]),
    ],
)
def test_digits_are_read_as_they_were_printed(text, wanted):
    found = [one for one in read_pasted(text.split("\n")) if not isinstance(one, Skipped)]
    for one, expected in zip(found, wanted, strict=True):
        assert expected in one.failure.message if isinstance(one, Refusal) else one.word == expected
