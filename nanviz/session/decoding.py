"""Where the reader of pasted text meets an engine.

The reader is slow to import, and the app's first frame has no need of it, so that is put off.
"""

import re
from functools import partial

from nanviz.codec import Layout, OutOfRangeError
from nanviz.codec.floats import Mode
from nanviz.codec.payloads import Address
from nanviz.definition.engine import Engine
from nanviz.definition.loader import with_base
from nanviz.errors import Failure
from nanviz.memory.rows import Row, pasted_row
from nanviz.pasted.findings import Omissions, Refusal, folded
from nanviz.pasted.spellings import Reading, WordType
from nanviz.vm.boxer import Boxer
from nanviz.wording import split_lines

_SAMPLE = 10_000
_SAVED_LINE = re.compile(r"(?:0x(?:[0-9a-f]{32}|[0-9a-f]{16}|[0-9a-f]{8})(?: |$))+")


def word_type(engine: Engine) -> WordType:
    """In a float format, a decimal such as 1.5 stands for its own word."""
    layout = engine.layout
    if engine.has_relative_addresses:
        return WordType(engine.width, may_have_base=partial(_is_compressed, layout))
    return WordType(engine.width, Boxer(engine).read if layout.is_float_format else None)


def _is_compressed(layout: Layout, word: int) -> bool:
    """A base can only have been added to an address that is not shifted."""
    case = layout.case(word)
    payload = case.payload
    return case.resident or (
        isinstance(payload, Address) and payload.relative and not payload.shift
    )


def row_of(reading: Reading, engine: Engine) -> Row:
    engine = with_base(engine, reading.base) if reading.base else engine
    row = pasted_row(reading.text, reading.word, engine, reading.read_as)
    return row._replace(label=reading.label)


def converted(row: Row, target: Engine, mode: Mode) -> Row | Failure:
    """A word of one float format, rounded to another."""
    from nanviz.codec.rounding import recode  # It imports `fractions`, which is slow.

    source, bits = row.layout.float_format, row.layout.unbox("float", row.word)
    try:
        word = target.layout.box("float", recode(source, bits, target.layout.float_format, mode))
    except OutOfRangeError as error:
        return Failure("badarith", str(error))
    return row._replace(word=word, engine=target, made_from=source.value(bits).hex())


def holds_raw_words(text: str) -> bool:
    """Whether a paste is a tool's output, to be decoded instead of entered."""
    from nanviz.pasted.recognise import looks_pasted

    return looks_pasted(text)


def is_heap_dump(text: str, is_a_file: bool = False) -> bool:
    """One line alone is a word to decode."""
    from nanviz.pasted.heap_dump import looks_like_heap_dump

    return len(split_lines(text.strip()[:_SAMPLE])) > 1 and looks_like_heap_dump(text, is_a_file)


def read_for_session(text: str, engine: Engine) -> tuple[list[Reading], list[Refusal], str]:
    """The words, what was refused, and a note of what was skipped or folded."""
    from nanviz.pasted.recognise import read_anything

    if _SAVED_LINE.fullmatch(text):
        return [_saved_word(word, engine) for word in text.split()], [], ""
    readings, refusals, omissions = [], [], Omissions(advise=False)
    for found in folded(read_anything(split_lines(text), word_type(engine))):
        if isinstance(found, Reading):
            readings.append(found)
        elif isinstance(found, Refusal):
            refusals.append(found)
        else:
            omissions.add(found)
    return readings, refusals, str(omissions)


def _saved_word(text: str, engine: Engine) -> Reading:
    """A transcript can be opened under any engine, so its words are kept whatever their width."""
    bits = 4 * len(text.removeprefix("0x"))
    how = "hex" if bits >= engine.width else f"hex, with only {bits} of {engine.width} bits"
    return Reading(text, int(text, 16), how)
