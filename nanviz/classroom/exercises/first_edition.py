"""What earlier releases put on a sheet: the first questions, and the heaps that they drew.

A key may be printed weeks after its sheet, so every throw of the dice here must stay as it is.
"""

from collections.abc import Callable
from pathlib import Path

from nanviz.classroom.exercises.question import Dice, Question, immediate
from nanviz.classroom.exercises.sums import allocations_question, overflow_question
from nanviz.classroom.exercises.words import box_question, decode_question, field_question
from nanviz.codec.tables import parse_table
from nanviz.definition.catalogue import contrasting_engine, find_engine
from nanviz.definition.engine import Engine
from nanviz.definition.loader import with_blocks
from nanviz.files import read_text
from nanviz.memory.rows import Row

_REMEMBERED = 50
_TRIES = 10


def with_first_heap(engine: Engine) -> Engine:
    """A built-in engine whose objects have since been corrected, as it was before."""
    heaps = parse_table(read_text(Path(__file__).with_name("first_heaps.toml")))
    is_corrected = engine.built_in and engine.name in heaps
    return with_blocks(engine, heaps.table(engine.name)) if is_corrected else engine


def first_edition(seed: int, total: int, engine: Engine | None) -> list[Question]:
    """The kinds come round in turn. With no engine named, costs contrast two of them."""
    dice, chosen = Dice(seed), engine or find_engine()
    makers: list[Callable[[], Question]] = []
    if immediate(chosen, "1"):
        makers.append(lambda: box_question(_number(dice, chosen)))
        makers.append(lambda: decode_question(_number(dice, chosen)))
        makers.append(lambda: _field(dice, chosen))
    if chosen.numbers.int_bits:
        makers.append(lambda: _overflow(dice, chosen))
    makers.append(lambda: _allocations(dice, engine or dice.pick((chosen, contrasting_engine()))))
    questions: list[Question] = []
    for index in range(total):
        asked = {question.prompt for question in questions[-_REMEMBERED:]}
        tries = (makers[index % len(makers)]() for _ in range(_TRIES))
        questions.append(next((q for q in tries if q.prompt not in asked), None) or makers[0]())
    return questions


def _number(dice: Dice, engine: Engine) -> Row:
    while True:
        sign = dice.pick(("", "", "-"))
        fraction = dice.pick(("", "", "", ".5", ".25", ".75"))
        literal = f"{sign}{dice.between(1, 12 if fraction else 255)}{fraction}"
        if row := immediate(engine, literal):
            return row._replace(text=literal)


def _field(dice: Dice, engine: Engine) -> Question:
    row = _number(dice, engine)
    return field_question(row, dice.pick([field for field in row.fields if field.name != "unused"]))


def _overflow(dice: Dice, engine: Engine) -> Question:
    edge = engine.numbers.ints.stop
    gap = dice.between(1, 60)
    step = gap + dice.between(-3, 2)
    shift = dice.between(8, 16)
    sums = (
        ("+", edge - gap, step),
        ("-", gap - edge, step + 1),
        ("*", edge >> shift, (1 << shift) + step - gap),
    )
    question = overflow_question(engine, *dice.pick(sums))
    assert question is not None, "each of the first engines can read these"
    return question


def _allocations(dice: Dice, engine: Engine) -> Question:
    a, b, c = (dice.between(2, 99) for _ in range(3))
    lines = (
        f"(+ {a} {b} {c})",
        f"(* {a} (+ {b} {c}))",
        f"(+ {a}.5 (/ {b} {c}))",
        f"(+ 2147483647 {a} {b})",
        f"(- (+ 2147483647 {a}) {b})",
        f"(sum 1 {a})",
        f"(fact {dice.between(10, 16)})",
    )
    question = allocations_question(engine, dice.pick(lines))
    assert question is not None, "each of the first engines can work these out"
    return question
