import json
import random
from pathlib import Path

import pytest

from nanviz.codec import OutOfRangeError, double_to_bits
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN, is_nan
from nanviz.definition.check import check
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from tests.course_schemes import COURSE_ENGINES, engine_of, engine_text
from tests.helpers import EVERY_ENGINE

INT = "int: payload tag=0"
FLONUM = 'float: payload:64; steps = ["add 2^60", "rotate left 3", "xor 2^63"]'
TAGGED_FLONUM = FLONUM.replace("payload:64", "rest tag=10")
HEAP_FLOATS = "[block.float]"


def faults(*cases, **others):
    return [(fault.problem, fault.word) for fault in check(engine_of(*cases, **others)).faults]


@pytest.mark.parametrize("name", [*EVERY_ENGINE, *COURSE_ENGINES])
def test_real_engines_are_sound(name):
    assert check((EVERY_ENGINE | COURSE_ENGINES)[name]).is_sound


def test_a_constant_may_not_take_an_ints_word():
    assert faults(INT, true=6, false=1, nil=0) == [("collision", 6), ("collision", 0)]


def test_only_addresses_in_the_first_page_are_exempt():
    assert faults("pair: address tag=1", nil=4095) == []
    assert faults("pair: address tag=1", nil=4097) == [("collision", 4097)]


@pytest.mark.parametrize(
    ("option", "last_exempt", "first_real"),
    [("offset = 8", 4087, 4089), ("offset = -8", 4103, 4105), ("shift = 4", 0xFFF1, 0x10001)],
)
def test_the_first_page_is_of_addresses_and_not_of_words(option, last_exempt, first_real):
    case = f"pair: address tag=1; {option}"
    assert faults(case, nil=last_exempt) == []
    assert faults(case, nil=first_real) == [("collision", first_real)]


def test_words_that_boxing_never_makes_are_free():
    assert faults("pair: address tag=1; shift = 4", nil=0x10003) == []
    assert faults("int: unused:31 payload:32 tag=0", nil=2**33) == []
    assert faults("bool: payload tag=1", nil=5) == []
    assert faults("char: payload tag=1", nil=(0x110000 << 1) + 1) == []
    assert faults("char: payload tag=1", nil=(0x10FFFF << 1) + 1) == [("collision", 0x21FFFF)]


def test_pointers_of_one_type_and_two_names_can_collide():
    box, closure = 'pointer: address tag=11; name = "box"', "pointer: address tag=1"
    assert faults(box, closure) == [("collision", 0x1003)]
    assert faults(closure, box) == [("dead", 0x1003)]


def test_a_case_is_dead_when_others_cover_it_between_them():
    assert faults("int: payload tag=00", "char: payload tag=10", "atom: payload tag=0")[-1:] == [
        ("dead", 0)
    ]
    assert faults("float", "int: tag:16=0x7ffd payload") == [("dead", 0x7FFD << 48)]


def test_constants_may_share_a_word_only_if_they_mean_the_same():
    assert faults(INT, nil=1, null=1) == []
    assert faults(INT, nil=1, false=1) == [("dead", 1)]
    assert faults(INT, eof=1, void=1) == [("dead", 1)]
    assert faults("bool: payload tag=1", true=3) == []
    assert faults("bool: payload tag=1", true=1) == [("collision", 1)]


@pytest.mark.parametrize("nan", [QUIET_NAN, X86_NAN])
def test_the_processors_nans_must_stay_floats(nan):
    box = f"int: tag:16={nan >> 48:#x} payload"
    assert faults(box, "float") == [("double", nan)]
    assert faults("float", nil=nan) == [("double", nan)]
    assert faults("float", nil=nan + 1) == []
    cleaned = f'[numbers]\nclean_nans = true\nnan = "{QUIET_NAN ^ X86_NAN ^ nan:#x}"'
    assert faults(box, "float", more=cleaned) == []
    assert faults(box, "float", more="[numbers]\nfinite_only = true") == []


def test_the_engines_own_nan_is_not_exempt():
    own = '[numbers]\nnan = "0x7ffd000000000000"'
    assert faults("int: tag:16=0x7ffd payload", "float", more=own) == [("double", 0x7FFD << 48)]


def test_a_box_outside_the_nans_takes_real_floats():
    assert faults("int: tag:16=0x7ff0 payload", "float") == [("double", 0x7FF0 << 48)]
    assert faults("int: tag:16=0x4045 payload", "float") == [("double", double_to_bits(42.0))]
    assert faults("float", nil=0) == [("double", 0)]


def test_an_offset_must_clear_the_tags_at_both_ends():
    boxes = ("int: tag:15=0x7fff payload", "pointer: tag:16=0 address")
    assert faults(*boxes, 'float; steps = ["add 2^49"]') == []
    assert faults(*boxes, 'float; steps = ["add 2^47"]') == [("double", 2**47)]
    assert faults(*boxes, 'float; steps = ["add 2^51"]') == [("double", 0)]


def test_floats_without_their_tag_need_the_heap():
    cases = ("int: payload tag=1", TAGGED_FLONUM, "pointer: address tag=000")
    assert faults(*cases, more=HEAP_FLOATS) == []
    assert {problem for problem, _ in faults(*cases)} == {"double"}
    assert faults(*cases, more=HEAP_FLOATS, nil=2) == [("double", 2)]


def test_a_float_may_yield_its_word_to_another_only_if_it_can_go_on_the_heap():
    cases = ("float: tag:64=0x1; value = 0.5", "pointer: tag:16=0x7ffd address", "float")
    assert faults(*cases) == [("double", 1)]
    assert faults(*cases, more=HEAP_FLOATS) == []


def test_a_union_of_128_bits():
    number, wide = "float: unused:56 tag:8=0x13 payload:64", "width = 128"
    assert faults("int: unused:56 tag:8=0x03 payload:64", number, top=wide) == []
    assert faults("int: unused:60 tag:4=0x3 payload:64", "float: unused:56 tag:8=0x14 payload:64",
                  top=wide, nil=0x14 << 64) == [("double", 0x14 << 64)]  # fmt: skip


def test_floats_of_other_formats():
    assert faults("int: tag:12=0x7fd payload", "float", top="width = 32") == []
    assert faults("int: tag:12=0xffc payload", "float", top="width = 32") == [
        ("double", 0xFFC00000)
    ]
    single = "float: payload:32 tag:32=1"
    assert faults(INT, single, nil=0x7FC00001_00000001) == []
    assert faults(INT, single, nil=0x3F800000_00000001) == [("double", 0x3F800000_00000001)]


def test_the_advice_mends_the_fault():
    for cases, word in (([INT], 6), (["float"], 0), (["pair: address tag=1", INT], 4097)):
        advice = check(engine_of(*cases, nil=word)).faults[0].advice
        assert faults(*cases, nil=int(advice.split()[-1].rstrip("."), 16)) == []


def test_two_constants_are_not_advised_to_take_one_word():
    found = check(engine_of(INT, true=6, false=2)).faults
    true, false = (int(fault.advice.split()[-1].rstrip("."), 16) for fault in found)
    assert faults(INT, true=true, false=false) == []


def test_a_low_tag_beside_bare_doubles_is_not_blamed_on_a_nan():
    (fault,) = check(engine_of(INT, "float")).faults
    assert fault.word == double_to_bits(1.0) and "floats on the heap" in fault.advice


def test_an_address_that_loses_its_low_bits_is_pointed_out(nanviz):
    Path("high.toml").write_text(engine_text("string: address:48 tag:16=1"))
    assert "shift = 16" in nanviz("check", "high.toml").out
    assert not any("shift" in str(check(engine).cautions) for engine in EVERY_ENGINE.values())


@pytest.mark.parametrize(
    ("case", "is_short"),
    [
        ("string: tag:18=1 address:46", True),
        ("string: tag:17=1 address:47", False),
        ("string: tag:20=1 address:44; shift = -3", False),
        ("string: tag:21=1 address:43; shift = -3", True),
        ("string: tag:32=1 address:32; relative = true", False),
    ],
)
def test_an_address_with_too_few_bits_is_pointed_out(case, is_short):
    assert ("can have 47" in str(check(engine_of(case)).cautions)) == is_short


def test_a_verdict_says_when_it_rests_on_clean_nans(nanviz):
    assert "rests on NaNs being cleaned" in nanviz("check", "clox").out
    assert not any(check(EVERY_ENGINE[name]).cautions for name in ("ruby", "lua", "binary32"))


@pytest.mark.parametrize("key", ["zero_by_zero", "nan_by_zero"])
def test_a_nan_that_division_makes_is_not_exempt(key):
    made = f'[numbers]\n{key} = "0x7ffd000000000007"'
    cases = ("int: tag:16=0x7ffd payload", "float")
    assert faults(*cases, more=made) == [("double", 0x7FFD000000000007)]
    assert faults(*cases, more=f"{made}\nclean_nans = true") == []


@pytest.mark.parametrize("tag", [0x7FF8, 0xFFF8])
def test_cleaning_is_advised_where_it_is_the_cure(tag):
    cases = (f"int: tag:16={tag:#x} payload", "float")
    (fault,) = check(engine_of(*cases)).faults
    keys = fault.advice.partition("write ")[2].partition(" under")[0].replace(" and ", "\n")
    assert "clean_nans" in keys and faults(*cases, more=f"[numbers]\n{keys}") == []
    assert "clean_nans" not in check(engine_of(INT, "float")).faults[0].advice


def test_an_address_in_the_upper_half_of_a_union_is_whole():
    layout = engine_of("string: address:64 unused:32 tag:32=4", top="width = 128").layout
    assert layout.decode((0x5555_5555_8070 << 64) | 4) == ("string", 0x5555_5555_8070)


# Brute force. Every field but a window of five bits is fixed, so that all words can be tried.

WINDOW = 5
WINDOW_AT = 10  # It takes in the end of the first page.


def random_case(dice):
    kind = dice.choice(["int", "char", "bool", "atom", "pair", "vector", "undefined", "invalid"])
    cuts = sorted(dice.sample(range(1, WINDOW), dice.randint(1, 3)))
    widths = [high - low for low, high in zip([0, *cuts], [*cuts, WINDOW], strict=True)]
    fields = [
        f"tag={dice.getrandbits(width):0{width}b}" if dice.random() < 0.8 else f"unused:{width}"
        for width in widths
    ]
    holder = {"pair": "address", "vector": "address", "undefined": "unused"}.get(kind, "payload")
    place = dice.randrange(len(widths))
    fields[place] = f"{holder}:{widths[place]}"
    option = dice.choice(["", "; offset = 1024", "; offset = -2048", "; shift = 1"])
    bits = f"top:{32 - WINDOW - WINDOW_AT}=0 {' '.join(fields)} bottom:{WINDOW_AT}=0"
    return f'{kind}: {bits}{option if holder == "address" else ""}; name = "n{dice.random():.9f}"'


def payloads(case):
    if case.points:
        return range(4096, 2 ** (WINDOW + WINDOW_AT) + 2048, 512)
    return {"bool": range(2), "invalid": (), "undefined": [0]}.get(case.kind, range(-16, 32))


def brute_force(layout):
    """The dead cases, and each live case's words that another reads, by case and reader."""
    reached = {layout.case(word << WINDOW_AT) for word in range(2**WINDOW)}
    dead = [case for case in layout.cases[:-1] if case not in reached]
    lost = {}
    for case in layout.cases:
        for payload in payloads(case) if case in reached else ():
            word = case.payload.pack(case.test.match, payload)
            if word is None or (reader := layout.case(word)) is case:
                continue
            if not (reader.constant and layout.decode(word) == (case.kind, payload)):
                lost.setdefault((case, reader), []).append(word)
    return dead, lost


@pytest.mark.parametrize("layouts", [400, pytest.param(3000, marks=pytest.mark.sweep)])
def test_against_brute_force_on_random_layouts(layouts):
    dice, sound = random.Random(0), 0
    for _ in range(layouts):
        names = dice.sample(["true", "nil", "eof"], dice.randrange(3))
        constants = {name: dice.getrandbits(WINDOW) << WINDOW_AT for name in names}
        cases = [random_case(dice) for _ in range(dice.randint(1, 4))]
        engine = engine_of(*cases, top="width = 32", **constants)
        dead, lost = brute_force(engine.layout)
        found = check(engine).faults
        collisions = [fault.word for fault in found if fault.problem == "collision"]
        assert sorted(collisions) == sorted(map(min, lost.values())), engine.text
        witnesses = [fault.word for fault in found if fault.problem == "dead"]
        assert len(witnesses) == len(dead), engine.text
        assert all(case.test.passes(word) for case, word in zip(dead, witnesses, strict=True))
        sound += not found
    assert 0.1 < sound / layouts < 0.9


def test_against_boxing_on_random_steps():
    """Steps and tags touch only the top 14 bits, so the floats that differ there stand for all."""
    dice, sound = random.Random(0), 0
    tops = [*range(0x1FF0, 0x2010), *range(0x3FF0, 0x4000), *range(16)]
    for _ in range(150):
        turn = dice.randrange(64)
        steps = [f"{dice.choice(['add', 'subtract'])} {dice.randrange(4) << 50}"]
        steps += [f"rotate left {turn}", f"rotate right {turn}", f"xor {dice.randrange(4) << 50}"]
        box = f"int: tag:14={dice.choice([0, 1, 0x1FFD, 0x1FFF, 0x2000, 0x3FFF]):#x} payload"
        engine = engine_of(box, f"float; steps = {steps}")
        number = engine.layout.cases[1]
        needed = [top << 50 for top in tops if not is_nan(top << 50)] + [QUIET_NAN, X86_NAN]
        lost = [bits for bits in needed if engine.layout.try_to_box([number], bits) is None]
        assert [number.payload.unpack(fault.word) for fault in check(engine).faults] == lost
        sound += not lost
    assert 15 < sound < 135


def test_a_witness_is_a_value_that_cannot_be_boxed():
    engine = engine_of("int: payload tag=1", TAGGED_FLONUM, "pointer: address tag=000")
    for fault in check(engine).faults:
        bits = engine.layout.cases[1].payload.unpack(fault.word)
        assert engine.layout.try_to_box([engine.layout.cases[1]], bits) is None
    with pytest.raises(OutOfRangeError):
        engine_of(INT, true=6).layout.box_int(3)


# The command


def test_faults_are_told_in_words_and_in_json(nanviz):
    Path("mine.toml").write_text(engine_text(INT, true=6, false=1))
    run = nanviz("check", "--json", "mine.toml")
    assert (run.status, run.err) == (1, "")
    assert json.loads(run.out) == {
        "engine": "mine",
        "problem": "collision",
        "word": "0x0000000000000006",
        "message": "The word for the int 3 reads as true (0x0000000000000006). "
        "Give true a word that no value has, such as 0x3.",
    }
    run = nanviz("--engine", "mine.toml", "check")
    assert run.status == 1
    assert "collision: The word for the int 3 reads as true (0x0000000000000006)." in run.out


def test_a_sound_engine_is_drawn(nanviz):
    run = nanviz("check", "ocaml")
    assert run.status == 0
    assert f" {'p' * 63}1 immediate\n {'a' * 63}0 block\n" in run.out
    assert nanviz("check", "--json", "ocaml") == (0, "", "")


@pytest.mark.parametrize("argv", [[], ["nope"], ["ruby", "--engine", "v8"]])
def test_check_needs_an_engine(nanviz, argv):
    assert nanviz("check", *argv)[:2] == (2, "")


def test_each_engine_is_checked(nanviz):
    Path("mine.toml").write_text(engine_text(INT, true=6))
    run = nanviz("check", "missing.toml", "mine.toml", "ruby")
    assert run.status == 1 and "missing.toml" in run.err
    assert "1 fault" in run.out and "sound" in run.out
    assert nanviz("check", "ruby", "v8").status == 0


@pytest.mark.parametrize(
    "argv", [["box", "--engine"], ["eval", "--engine"], ["compare", "--engines"]]
)
def test_a_faulty_engine_runs_and_says_so(nanviz, argv):
    Path("mine.toml").write_text(engine_text(INT, true=6))
    run = nanviz(*argv, "mine.toml", "--json", "21")
    assert (run.status, json.loads(run.out)["word"]) == (0, "0x000000000000002a")
    assert run.err == (
        "nanviz: mine is faulty: the word for the int 3 reads as true (0x0000000000000006); "
        "see nanviz check mine.toml\n"
    )
    Path("mine.toml").write_text(engine_text(INT, true=7))
    assert nanviz(*argv, "mine.toml", "--json", "21").err == ""


def test_the_proof_gives_up_on_a_tangle_and_never_calls_it_sound(nanviz):
    tangle = [f"invalid: a:{n} b=1 c:30 d=1 rest" for n in range(1, 31)]
    Path("mine.toml").write_text(engine_text(*tangle, "int: payload tag=0"))
    run = nanviz("check", "mine.toml")
    assert run.status == 1
    assert "cannot be proved sound" in run.err


ADDED = '[[added_case]]\ntype = "{}"\nbits = "address tag={}"\n'
TINY = '[[object]]\ntype = "vector"\nfields = ["length: u64", "items: word[length]"]\nslots = [8]'


@pytest.mark.parametrize(
    ("cases", "others", "problem", "cause"),
    [
        (["pair: address tag=001; offset = -1"], {}, "heap", "offset = -1"),
        (["vector: address tag=0001; offset = 8"], {}, "heap", "multiple of 16"),
        (["pair: address:16 tag:48=1"], {}, "heap", "write shift"),
        (
            ["pair: tag:16=1 address:47 one=1"],
            {"top": "heap_start = 0xfffffffffff8"},
            "heap",
            "heap_s",
        ),
        (["vector: address tag=001"], {"more": TINY}, "heap", "no room for even one item"),
        ([], {"more": ADDED.format("pair", "110")}, "collision", "case 1 (int) does not"),
        (
            [],
            {"more": ADDED.format("vector", "1") + ADDED.format("pair", "011")},
            "collision",
            "added case 1 (vector) does not",
        ),
    ],
)
def test_an_object_that_cannot_be_allocated_is_a_fault(cases, others, problem, cause):
    engine = engine_of(INT, *cases, **others)
    (fault,) = check(engine).faults
    assert fault.problem == problem and cause in fault.message
    assert LineRunner(engine).run("(cons 1 2)", Progress()).failure


def test_an_offset_that_keeps_the_alignment_is_sound():
    assert faults(INT, "pair: address tag=001; offset = 8", more=ADDED.format("vector", "11")) == []
