"""An engine's file is read as its author meant it, or refused with the place and the cause."""

import random
import re
from pathlib import Path

import pytest

from nanviz.definition.catalogue import load_engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.explain.steps import steps_of
from nanviz.memory.rows import pasted_row
from nanviz.progress import Progress
from nanviz.render.word import detail_lines, word_lines
from nanviz.vm.line_runner import LineRunner
from tests.course_schemes import SCHEMES, engine_of, engine_text
from tests.helpers import EVERY_ENGINE

INT, STRING = "int: payload tag=0", "string: address tag=1"


def second(case):
    return engine_text(INT, case)


def constant(line):
    return f"[constants]\n{line}\n" + engine_text(INT).replace("[constants]", "")


def then(more, *cases):
    return engine_text(INT, *cases, more=more)


MISTAKES = [
    ("", "there is no [[case]]"),
    ("[case]\ntype = 'int'", "case must be tables, each under [[case]] in double brackets"),
    ("[[cases]]", "there is no key cases; did you mean case?"),
    ("[[case]]\ntype = int", 'line 2, column 8); put it in quotes, as in "int"'),
    ("[[case]]\ntype = “int”", "use straight quotes"),
    ("[[case]]\ntype = 'int'\ntype = 'bool'\n", "or a [[case]] line is missing"),
    (engine_text(INT, top="format = 2\nnew = 1"), "this is format 2, and this nanviz reads"),
    (engine_text(INT, top="width = 16"), "width must be 32, 64 or 128, not 16"),
    (engine_text(INT, top='width = "32"'), "width must be a whole number, with no quotes"),
    (engine_text(INT, top='overflow = "wrap"'), "overflow belongs under [numbers]"),
    (then("width = 32"), "case 1: width belongs at the top of the file"),
    (then("true = 3"), "case 1: true belongs under [constants]"),
    (then("tag = 1"), "case 1: tag belongs inside bits"),
    (constant("width = 32"), "[constants]: width belongs at the top of the file"),
    (constant("true = 0111"), "in binary, write 0b0111"),
    (constant('true = "0111"'), "[constants]: true: 0111 has a leading zero"),
    (constant('nil = "7ffc000000000001"'), "in hex, write 0x7ffc000000000001"),
    (constant('nil = "8000000000000001"'), "8000000000000001 could be hex or decimal"),
    (constant('nil = "0x10000000000000000"'), "does not fit in 64 bits"),
    (constant("true = true"), "[constants]: true must be a word"),
    (constant("nan = 3"), "[constants]: nan cannot name a constant"),
    (constant("true = 3\nTrue = 5"), "two keys differ only in letter case"),
    (second("fixnum: payload tag=1"), "case 2: type cannot be fixnum; did you mean int?"),
    (second("closure: address tag=1"), 'pointer? Your own word can go in name = "closure"'),
    (second("char"), "case 2 (char): bits is missing"),
    (second("char: code tag=1"), "case 2 (char): a char needs a free field named payload"),
    (second("char: address tag=1"), "held in a field named payload, not address"),
    (second("pair: payload tag=1"), "case 2 (pair): a pair is on the heap"),
    (second("pointer: ptr tag=1"), "needs a field named address"),
    (second("char: payload tag:3"), "case 2 (char): bits: the tag has no value"),
    (second("char: payload tag:001"), "for fixed bits, write tag=001"),
    (second("char: payload tag=5"), "give its width, as in tag:8=5"),
    (second("char: payload=32 tag:32=1"), "as in payload:32"),
    (second("char: payload tag:8=11"), "could be binary or decimal"),
    (second("char: payload tag:16=8001"), "could be hex or decimal"),
    (second("char: payload tag:3=9"), "9 does not fit in 3 bits"),
    (second("char: payload 01"), "01 is not a field"),
    (second("char: payload rest tag=1"), "only one field may leave out its width"),
    (second("char: payload:62 tag=1"), "add up to 63 bits, and a word has 64"),
    (second("char: payload tag:64=1"), "so payload has none"),
    (second("char: payload tag=1; shift = 3"), "shift is for a case with a field named address"),
    (second("bool: unused tag=1"), "a bool needs a field named payload, or value"),
    (second("null: tag:64=1; value = true"), 'true needs type = "bool"'),
    (second("float: payload tag=1"), "a float has 63 bits here"),
    (second('float; steps = ["shift 3"]'), "a step is add, subtract, xor"),
    (second("string: unused:53 address:10 tag=1"), "needs 16 bits of address or more"),
    (then('[numbers]\noverflow = "trap"'), "overflow cannot be trap; did you mean error?"),
    (then('[numbers]\noverflow = "float"'), "needs a case of type float"),
    (then('[numbers]\noverflow = "bignum"'), "needs a case of type bignum, with an address"),
    (then("[stand_ins]\ntrue = 3"), "no case has the word 0x3, so true goes in [constants]"),
    (then("[block.float]"), "[block.float]: no case can point at this"),
    (then("[block.string]\nslots = [80, 40]", STRING), "slots must be a rising list"),
    (then("[block.string]\nslots = [40]\nalign = 8", STRING), "slots cannot go with align"),
    (then("[block.int]\ncached = [5]", "pointer: address tag=1"), "the least int and the greatest"),
    (then("[block.int]\ndigit = 30", "pointer: address tag=1"), 'digit needs overflow = "bignum"'),
    # Limits
    (then("# x\n" * 25_000), "a file may have 100,000 characters"),
    (then("#" * 1_001), "in lines of at most 1,000"),
    (engine_text(*[INT] * 129), "at most 128 cases and constants"),
    (second("char: payload" + " tag=1" * 12), "give 1 to 12 fields"),
    (second(f"float; steps = {['add 1'] * 9}"), "at most 8 steps"),
    (then(f'name = "{"n" * 25}"'), "name must be at most 24 printable characters"),
    (then(f'why = "{"w" * 501}"'), "why must be at most 500 printable characters"),
    (then('why = "\\u001b[2J"'), "why must be at most 500 printable characters"),
    ("a = " + "[\n" * 5_000, "it is not TOML"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_names_the_file_the_place_and_the_cause(nanviz, text, cause):
    Path("mine.toml").write_text(text, "utf-8")
    status, out, err = nanviz("box", "--engine", "mine.toml", "1")
    assert status != 0
    assert out == ""
    assert err.startswith("nanviz: mine.toml: ")
    assert cause in err
    assert err.count("\n") == 1


def test_a_file_at_its_limits_loads():
    fields = "payload" + " tag=1" * 11
    full = f'char: {fields}; name = "{"n" * 24}"; why = "{"w" * 500}"'
    assert len(engine_of(*[full] * 128, more="#" * 1_000).layout.cases) == 128 + 1


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n\n\t"),
        lambda text: text.replace('"', "'"),
        lambda text: "```toml\n" + text.replace(" ", "\N{NO-BREAK SPACE}") + "```\n",
        lambda text: re.sub(
            r"\b(type|bits|case|int|payload|tag|nil)\b", lambda m: m[0].upper(), text
        ),
        lambda text: text.replace("tag:16=", "tag : 16 = ").replace(" payload", ", payload"),
        lambda text: text.replace("0x7ffc000000000001", "0x7FFC_0000_0000_0001ULL"),
    ],
)
def test_a_file_means_the_same_however_it_is_typed(respell):
    Path("mine.toml").write_bytes(respell(SCHEMES["hobby"]).encode())
    engine = load_engine("mine.toml")
    assert engine.layout.box_int(42) == 0x7FFD_0000_0000_002A
    assert engine.constants["nil"] == 0x7FFC_0000_0000_0001


@pytest.mark.parametrize(
    ("case", "word", "sentence"),
    [
        (INT, 2**64 - 2, "Bit 0 is 0, so an int: bits 63-1 are -1 in two's complement."),
        ("char: payload tag=01", 0x185, "Bits 1-0 are 01, so a char: bits 63-2 are its code, 97."),
        (
            "bool: unused payload:1 tag=11",
            7,
            "Bits 1-0 are 11, so a bool: bit 2 is 1 for true and 0 for false.",
        ),
        (
            'pointer: address tag=101; name = "box"',
            0x1005,
            "Bits 2-0 are 101, so a box: bits 63-3 are its address, with bits 2-0 read as zero.",
        ),
        ("float", 0x3FF8 << 48, "No other case matches, so a float: 1.5 × 2^0 = 1.5."),
        (INT, 1, "Invalid: none of the cases of mine matches it."),
        (f'{INT}; why = "{{value:#x}} {{0.x}} {{other}}"', 32, "0x10 {0.x} {other}"),
    ],
)  # fmt: skip
def test_the_sentence_for_a_word(case, word, sentence):
    assert engine_of(case).layout.explain(word) == sentence


# Any file at all

TEXTS = [*SCHEMES.values(), *(engine.text for engine in EVERY_ENGINE.values())]
FILES = [[line for line in text.split("\n") if line and line[0] != "#"] for text in TEXTS]
LINES_BY_KEY = {}
for _line in sorted({line for file in FILES for line in file if '"""' not in line}):
    LINES_BY_KEY.setdefault(_line.partition(" = ")[0], []).append(_line)
NUMBERS = ("0", "1", "2", "3", "7", "8", "15", "16", "31", "32", "48", "63", "64", "128", "4096")
PLAYED = (
    '0 -1 300 1.5 -0.0 nan inf 1e300 1d0 99999999999999999999 true false nil #\\a hi ""',
    *("(+ 20 22)", "(+ 4611686018427387903 2147483647)", "(* 1.5 -2)", "(/ 1 3)", "(/ 0 0)"),
    *("(- 0)", "(< 1 2)", "(fact 25)", "(guard (+ 1 x))", "(total (list 1 2))", "(iota 2 0)"),
)


def mutated(dice):
    lines = list(dice.choice(FILES))
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(lines))
        line = lines[at]
        numbers = list(re.finditer(r"\d+", line))
        match dice.randrange(6):
            case 0 if len(lines) > 1:
                del lines[at]
            case 1:
                lines.insert(at, dice.choice(dice.choice(list(LINES_BY_KEY.values()))))
            case 2 | 3 if numbers:
                start, end = dice.choice(numbers).span()
                lines[at] = line[:start] + dice.choice(NUMBERS) + line[end:]
            case _:
                lines[at] = dice.choice(LINES_BY_KEY.get(line.partition(" = ")[0], [line]))
    return "\n".join(lines)


def play(engine, dice):
    runner, layout = LineRunner(engine), engine.layout
    rows = [
        pasted_row("", case.test.match | (dice.getrandbits(layout.width) & ~case.test.mask), engine)
        for case in layout.cases
    ]
    for line in PLAYED:
        outcome = runner.run(line, Progress())
        rows += [outcome.result] if outcome.result else outcome.tokens
        if outcome.trace:
            assert steps_of(outcome.trace)
        if line == "(+ 20 22)" and outcome.result and engine.numbers.int_bits > 6:
            assert outcome.result.meaning.value == 42
    for row in dice.sample(rows, min(len(rows), 8)):
        assert word_lines(row, 80) + detail_lines(row, 80)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sample(2)
def test_any_file_is_played_or_refused(seed):
    dice, played = random.Random(seed), 0
    for _ in range(100):
        text = mutated(dice)
        Path("last.toml").write_text(text, "utf-8")
        try:
            engine = parse_engine("mine", text, "mine.toml")
        except NanvizError as error:
            assert re.fullmatch(r"mine\.toml: .{10,400}", str(error))
        else:
            play(engine, dice)
            played += 1
    assert 10 < played < 90
