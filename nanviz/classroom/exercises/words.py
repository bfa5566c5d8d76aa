"""Questions about one word: box a value, decode a word, name a field."""

from collections.abc import Hashable
from fractions import Fraction

from nanviz.classroom.exercises.question import Dice, Question, every_digit, immediate
from nanviz.classroom.exercises.working import boxing_slips, by_hand, decoding_slips
from nanviz.codec.reasons import with_article
from nanviz.codec.word import Field, mask
from nanviz.definition.engine import Engine
from nanviz.memory.rows import Row, pasted_row
from nanviz.syntax.literals import spell_character

_LARGEST_INT = 255
_MOST_SIGNIFICANT_BITS = 5
_POWERS = (-4, 5)
_BLOCKS_TO_CHOOSE_FROM = 4096
_LEAST_ALIGNMENT = 16
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _some_word(dice: Dice, engine: Engine) -> Row | None:
    """A word that can be worked out by hand. Its text is the literal, or none for a pointer."""
    maker = dice.pick((_int, _int, _float, _float, _constant, _character, _pointer))
    return maker(dice, engine)


def box_question(row: Row, verb: str = "Box") -> Question:
    meaning, name = row.meaning, row.engine.name
    value = f"`{row.text}`"
    if meaning.address is not None:
        value = f"a pointer to {_target(row)} at `{meaning.address:#x}`"
    elif meaning.kind == "char":
        value += f", whose code is {ord(str(meaning.value))},"
    return Question(
        kind="box",
        form="word",
        prompt=f"{verb} {value} in {name}. What is the word?",
        answer=row.hex,
        why=row.why,
        row=row,
        advice="Find its line in the table. Copy the fixed bits, and put the value in the rest.",
        slips=boxing_slips(row),
        working=by_hand(row, boxing=True),
        shows=given_away(row),
        subject=value,
    )


def decode_question(row: Row) -> Question:
    meaning = row.meaning
    asked, advice = "What is its value?", "Test the tag first: it says how to read the other bits."
    slips: dict[Hashable, str] = decoding_slips(row)
    if meaning.address is not None:
        asked = "What address does it point at?"
        advice = "Take away the tag, and keep every bit of the address."
    elif meaning.kind == "float":
        advice = "Take the bias from the exponent, put a 1 before the fraction, and multiply."
    elif meaning.kind == "char":
        asked = "Which character is it? `A` is 65 and `a` is 97."
        advice = "Take away the tag, and count on from A or a."
        slips[str(ord(str(meaning.value)))] = "That is its code. Which letter has that code?"
    return Question(
        kind="decode",
        form="text" if meaning.kind == "char" else "value",
        prompt=f"Decode the {row.engine.name} word `{row.hex}`. {asked}",
        answer=repr(float(meaning.value)) if isinstance(meaning.value, float) else meaning.brief,
        why=row.why,
        row=row,
        advice=advice,
        slips=slips,
        working=by_hand(row, boxing=False),
        shows=given_away(row),
    )


def field_question(row: Row, field: Field) -> Question:
    return Question(
        kind="field",
        form="field",
        prompt=f"Name the field at {place(field)} of the {row.engine.name} word `{row.hex}`.",
        answer=field.name,
        why=row.why,
        row=row,
        advice="Work out the word's type first: its fields depend on that.",
        slips={other.name: f"The {other.name} is at {place(other)}." for other in row.fields},
        marked=mask(field.high, field.low),
        shows=given_away(row),
    )


def place(field: Field) -> str:
    return f"bit {field.high}" if field.width == 1 else f"bits {field.high}-{field.low}"


def box(dice: Dice, engine: Engine, verb: str = "Box") -> Question | None:
    row = _some_word(dice, engine)
    return box_question(row, verb) if row else None


def encode(dice: Dice, engine: Engine) -> Question | None:
    """The same question, but a float format has no box to put anything in."""
    return box(dice, engine, "Encode" if engine.layout.is_float_format else "Box")


def decode(dice: Dice, engine: Engine) -> Question | None:
    row = _some_word(dice, engine)
    return decode_question(row) if row else None


def field(dice: Dice, engine: Engine) -> Question | None:
    row = _some_word(dice, engine)
    fields = [field for field in row.fields if field.name != "unused"] if row else []
    return field_question(row, dice.pick(fields)) if row and len(fields) > 1 else None


def _int(dice: Dice, engine: Engine) -> Row | None:
    if not engine.numbers.int_bits:
        return None
    size = dice.between(1, min(_LARGEST_INT, engine.numbers.ints.stop))
    return _literal(engine, str(dice.pick((size, size, -size))))


def _float(dice: Dice, engine: Engine) -> Row | None:
    """A float with only a few significant bits, if the engine holds it exactly."""
    bits = dice.between(1, _MOST_SIGNIFICANT_BITS)
    significand = Fraction(dice.between(2**bits // 2, 2**bits - 1), 2**bits // 2)
    value = dice.pick((1, 1, -1)) * significand * Fraction(2) ** dice.between(*_POWERS)
    row = _literal(engine, every_digit(value))
    return row if row and row.meaning.kind == "float" and row.meaning.value == value else None


def _constant(dice: Dice, engine: Engine) -> Row | None:
    name = dice.pick(sorted(engine.literals)) if engine.literals else ""
    row = _literal(engine, name) if name else None
    return row if row and row.meaning.value == name else None


def _character(dice: Dice, engine: Engine) -> Row | None:
    row = _literal(engine, spell_character(dice.pick(_LETTERS)))
    return row if row and row.meaning.kind == "char" else None


def _pointer(dice: Dice, engine: Engine) -> Row | None:
    layout = engine.layout
    cases = [case for case in layout.cases if case.points and case in layout.cases_of(case.kind)]
    if not cases:
        return None
    case = dice.pick(cases)
    step = max(engine.regions.alignment, _LEAST_ALIGNMENT)
    address = engine.regions.loose.start + step * dice.between(1, _BLOCKS_TO_CHOOSE_FROM)
    word = layout.try_to_box([case], address)
    if word is None or layout.case(word) is not case or word == address:
        return None  # A bare address is its own answer.
    return pasted_row("", word, engine)


def _literal(engine: Engine, text: str) -> Row | None:
    row = immediate(engine, text)
    return row._replace(text=text) if row else None


def given_away(row: Row) -> frozenset[Hashable]:
    """A float's word gives away that of its negative too, and one NaN gives away all."""
    value = row.meaning.value
    return frozenset({row.word, str(abs(value))} if isinstance(value, float) else {row.word})


def _target(row: Row) -> str:
    name = row.engine.layout.case(row.word).name
    return "a block" if name == "pointer" else with_article(name)
