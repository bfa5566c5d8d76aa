"""The whole of an answer is marked, and a wrong one gets a hint about its own mistake."""

import pytest

from nanviz.classroom.answers import UnclearAnswerError, read_bits
from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.question import immediate
from nanviz.classroom.exercises.quiz import verdict_lines
from nanviz.classroom.exercises.sums import allocations_question, overflow_question
from nanviz.classroom.exercises.words import box_question, decode_question, field_question
from nanviz.classroom.exercises.written import WrittenQuestion
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.memory.rows import pasted_row
from tests.helpers import as_text


def ask(kind, subject, engine="classic"):
    engine = find_engine(engine)
    if kind == "overflow":
        return overflow_question(engine, "+", 2147483647, subject)
    if kind == "allocations":
        return allocations_question(find_engine("erjang"), f"(sum 1 {subject})")
    row = immediate(engine, subject)._replace(text=subject)
    if kind in ("box", "decode"):
        return {"box": box_question, "decode": decode_question}[kind](row)
    return field_question(row, next(field for field in row.fields if field.name == kind))


def is_right(question, answer):
    try:
        return mark_answer(question, answer).right
    except NanvizError:
        return False


@pytest.mark.parametrize(
    ("question", "right", "not_right"),
    [
        (
            ("box", "-8"),
            f"7FF90000FFFFFFF8|0x7ff9_0000_ffff_fff8|7ff9 0000 ffff fff8|{0x7FF90000FFFFFFF8}|"
            f"0 11111111111 1 001 {0xFFFFFFF8:048b}|0x7ff90000fffffff8ull",
            "-8|1.5|0x7ff90000fffffff8 0|0x7ff90000fffffff8 or 0",
        ),
        (("box", "42", "ruby"), "0x55|85|0b1010101|1010101|0101 0101|it is 85", "42|0x2a|101010"),
        (("box", "-3", "ruby"), "-5|0xfffffffffffffffb", "-3|0xfb|5"),
        (("box", "2.5", "e2m2"), "0 10 01|1001|9|0x09", "0 1 01|10"),
        (
            ("decode", "-8"),
            "-8|−8|–8|int -8|the int -8.|-8.0|-0x8|-8 (int)|minus 8|(-8)",
            "8|float -8|-8 8|eh",
        ),
        (("decode", "221"), "221|0xdd|0b11011101|small int 221|221?", "2 2 1|22 1|2,21|221 or 222"),
        (
            ("decode", "5.5"),
            "11/2|5 1/2|5½|5.50|1.375 × 2^2|a double, 5.5|1.375 × 2²|“5.5”",
            "5 . 5|11/3|1/0|5,5",
        ),
        (("decode", "nil", "clox"), "nil|Null", "false|0"),
        (("decode", "#\\a", "ghuloum"), "a|'a'|#\\a|The letter a|it is a", "A|97|a b"),
        (("exponent", "5.5"), "biased exponent|exp|the exponent bits|e", "biased|exponent sign"),
        (("exponent", "5.5"), "11-bit exponent|exponents|exponant", "8-bit exponent|expansion"),
        (("fraction", "5.5"), "fractional part|the mantissa|Frac", "part|not fraction"),
        (
            ("sign", "5.5"),
            "sign-bit|sign bit|s|signbit",
            "sign tag payload|significand|sign or tag",
        ),
        (("tag", "-8"), "int tag|type tag|the type|tag.", "string tag|int|tag payload"),
        (("quiet", "-8"), "q|the quiet bit|quiet NaN bit", "nan"),
        (("overflow", 1), "y|Yes!|yes, to a bignum|it doesn't fit", "no, yes|yes, it fits|no"),
        (("overflow", 0), "no|it won't overflow|No, it fits|no overflow", "no, yes|maybe|not sure"),
        (("overflow", 0), "no it won't|no, it can't overflow", "no idea|can't tell|I don't get it"),
        (("overflow", 1), "yes it does|yes, there's no room|it will overflow", "banana yes"),
        (("allocations", 2), "2|two|Two allocations", "2 2|1|2.5|two or three"),
        (("allocations", 1000), "1,000|1000 allocations", "1 0 0 0|10,00"),
    ],
    ids=lambda value: "-".join(map(str, value)) if isinstance(value, tuple) else "",
)
def test_the_whole_answer_is_marked(question, right, not_right):
    asked = ask(*question)
    assert [text for text in right.split("|") if not is_right(asked, text)] == []
    assert [text for text in not_right.split("|") if is_right(asked, text)] == []


@pytest.mark.parametrize(
    ("question", "given", "hint"),
    [
        (("box", "5.5"), "0x0026000000000000", "Add the bias, 1023"),
        (("box", "5.5"), "0x4026000000000000", "off by one"),
        (("box", "5.5"), "0x401b000000000000", "leading 1"),
        (("box", "0.1875", "e3m2"), "0 001 11", "under 2^-2, so it is subnormal"),
        (("box", "5.5", "jsc"), "0x4016000000000000", "the plain double"),
        (("box", "-8"), "0xfffffffffffffff8", "ran past the payload"),
        (("box", "-8"), "0x7ff90000fffffff7", "adds 1"),
        (("box", "42"), "0x2a", "no tag"),
        (("box", "42", "ruby"), "0x2b", "shift it"),
        (("box", "42"), "0x4045000000000000", "reads as the float 42.0"),
        (("decode", "5.5"), "11", "not the power of two"),
        (("decode", "5.5"), "1.5", "leading 1"),
        (("decode", "-8"), "4294967288", "signed"),
        (("decode", "33"), "21", "hex"),
        (("decode", "33"), "100001", "binary"),
        (("decode", "5.5"), "1.011 × 2^2", "binary"),
        (("decode", "5.5"), "101.1", "binary"),
        (("decode", "#\\a", "ghuloum"), "97", "its code"),
        (("box", "42"), "0x7ff90000000002a", "15 hex digits, and a word has 16"),
        (("box", "42", "ruby"), "42", "no tag"),
        (("tag", "42"), "payload", "The payload is at bits 47-0."),
        (("tag", "42"), "fraction", "has no fraction"),
        (("allocations", 5), "9", "Too many"),
    ],
)
def test_a_hint_names_the_mistake_and_keeps_the_answer_back(question, given, hint):
    asked = ask(*question)
    verdict = mark_answer(asked, given)
    assert not verdict.right
    assert hint in verdict.hint
    assert asked.answer not in verdict.hint


def test_the_payload_of_a_pointer_may_be_called_its_address():
    def payload_of(word):
        row = pasted_row("", word, find_engine("classic"))
        return field_question(row, row.fields[-1])

    assert is_right(payload_of(0x7FFA55555555A000), "the address")
    assert not is_right(payload_of(0x7FF900000000002A), "the address")


def test_a_wrong_word_shows_where_it_differs():
    asked = ask("box", "-8")
    text = as_text(verdict_lines(asked, mark_answer(asked, "0xfffa0000fffffff9"), 200))
    assert "differs in the sign bit, 2 bits of the tag and 1 bit of the payload" in text


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("0x7ff90000000000a6\n5.5\n?", "2 of 3 right."),
        ("0xa6\n0x7ff90000000000a6\neh\n1\n2\ntag", "1 of 3 right, 1 at the second try."),
    ],
)
def test_the_quiz_keeps_score_without_a_terminal(nanviz, typed, score):
    assert f"Score: {score}" in nanviz("quiz", "--seed", "7", "--count", "3", stdin=typed).out


def test_a_negative_word_must_fit_the_width_with_its_sign():
    assert read_bits("-128", width=8) == [0x80]
    with pytest.raises(UnclearAnswerError):
        read_bits("-129", width=8)


def outcome(question, answer):
    try:
        return "right" if mark_answer(question, answer).right else "wrong"
    except UnclearAnswerError:
        return "unclear"


@pytest.mark.parametrize(
    ("key", "right", "wrong", "unclear"),
    [
        (
            "1011 000",
            "1011000|0b1011000|0x58|0 1011 000|88|58|1011_000",
            "1011 001|0x59|0x158",
            "eh|?|hint|(+ 1 2)|:map|1.01E+15",
        ),
        ("1011000", "1011 000|0b1011000|0x58|88", "1011001", ""),
        ("0x55", "0101 0101|85|55|0x0000000000000055", "0x54", "0x55 or 0x54"),
        ("0x2a", "101010|$1 = 0x2a", "21", ""),
        ("42", f"0x2a|0x0000_0000_0000_002a|0010 1010|{42:064b}|2a|the word 42", "21|0x42", "4 2"),
        ("101", "…101|...101|0b101|0x5|tag 101|1 0 1|00000101", "110|…110|0b110", "5|101 or 110"),
        ("10", "10|ten|0xa|0b10", "3|16", "2"),
        ("10000", "10,000|1e4", "17", "16"),
        (
            "3",
            "3 low bits|three bits|the lowest 3 bits|3.0|3-bit",
            "4 low bits|-3|11",
            "3 4|3 bytes|not 3|3 or 4|more than 3|3 thousand",
        ),
        ("0.5", "1/2|.5|2^-1|½", "5|0.05", "half of it"),
        ("-0.0", "-0|negative zero|−0.0", "0|0.0", ""),
        ("inf", "infinity|+∞|Inf", "-inf|nan|240", ""),
        ("no", "it doesn't|No, it fits|FALSE", "yes", "no, yes|no idea"),
        ("fraction", "the mantissa|Fraction.", "sign|the exponent", "sign or fraction"),
        ("mark-sweep", "Mark sweep", "copying|mark compact", "mark-sweap|not mark-sweep"),
        ("b", "B|(b)|b)", "a|c", "a b|b) a tag|round to even"),
        ("(1 2 3)", "(1 2 3)|1 2 3", "(1 2)|(3 2 1)", ""),
    ],
)
def test_a_lessons_own_answer_may_be_spelled_otherwise(key, right, wrong, unclear):
    question = WrittenQuestion("Which low bits are not in the tag?", (key,))
    for expected, texts in {"right": right, "wrong": wrong, "unclear": unclear}.items():
        texts = list(filter(None, texts.split("|")))
        assert {text: outcome(question, text) for text in texts} == dict.fromkeys(texts, expected)


def test_an_answer_is_unclear_only_if_no_key_can_judge_it():
    question = WrittenQuestion("Which tag?", ("5", "closure"))
    assert [outcome(question, text) for text in ("closure", "5", "pair", "?")] == [
        *("right", "right", "wrong", "unclear")
    ]


@pytest.mark.parametrize("prompt", ["What is 7 + 3?", "How many bits?", "The word's value?"])
def test_a_decimal_key_of_ones_and_zeros_is_not_taken_for_bits(prompt):
    question = WrittenQuestion(prompt, ("10",))
    assert [outcome(question, text) for text in ("0xa", "2", "0b10", "0x2")] == [
        *("right", "wrong", "unclear", "unclear")
    ]


def test_a_choice_may_be_given_by_its_text():
    question = WrittenQuestion("Which is it? a) truncate b) round to even", ("b",))
    texts = "(B)", "Round to even", "(b) round to even", "a", "truncate", "a) round to even", "eh"
    assert [outcome(question, text) for text in texts] == [
        *["right"] * 3 + ["wrong"] * 2 + ["unclear"] * 2
    ]


def test_an_address_may_be_in_binary_and_a_word_is_no_value():
    question = decode_question(pasted_row("", 0x7FFA000000001008, find_engine("classic")))
    texts = "10_08", "4104", "1 0000 0000 1000", "0b1000000001000", "0b1000000001001"
    assert [outcome(question, text) for text in texts] == [*["right"] * 4, "wrong"]
    assert outcome(question, "0x7ffa000000001008") == "wrong"
    assert outcome(ask("decode", "30", "e4m3"), "0x5f") == "unclear"
