"""Reads a line such as "tag:16=0x7ffd unused:16=0 payload:32", which names every bit once."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nanviz.codec.cases import Pattern
from nanviz.codec.errors import EngineFileError
from nanviz.codec.tables import Table, read_bits
from nanviz.codec.word import Span, mask

MOST_FIELDS = 12

_NAME = "(?P<name>[a-z][a-z0-9_]{0,15})"
_FIELD = re.compile(rf"{_NAME}(?::(?P<width>[0-9]{{1,4}}))?(?:=(?P<fixed>.+))?")
_FLOAT_FIELD = re.compile(rf"{_NAME}:f(?P<width>16|32|64)")
_IN_BARE_DIGITS = re.compile(r"\b\w+:[0-9]+=[0-9_]+\b")
_HOLDERS = ("payload", "address")


class BitField(NamedTuple):
    name: str
    high: int
    low: int
    fixed: int | None
    """What the field must hold, or None if it is free."""
    is_float: bool = False

    @property
    def width(self) -> int:
        return self.high - self.low + 1

    def read(self, word: int) -> int:
        return (word & mask(self.high, self.low)) >> self.low


class _Written(NamedTuple):
    name: str
    width: int | None
    fixed: int | None
    is_float: bool = False


def read_bit_fields(text: str, width: int) -> tuple[BitField, ...]:
    """The fields of a word, from the top down. One free field may take the bits left over."""
    pieces = _tidied(text).replace(",", " ").split()
    if not 0 < len(pieces) <= MOST_FIELDS:
        raise EngineFileError(f'give 1 to {MOST_FIELDS} fields, as in "payload tag=01"')
    written = [_read_field(piece) for piece in pieces]
    for name in _HOLDERS:
        if sum(field.name == name for field in written) > 1:
            raise EngineFileError(f"only one field may be named {name}")
    rest = _bits_left_over(written, width)
    fields, high = [], width - 1
    for name, size, fixed, is_float in written:
        low = high - (size or rest) + 1
        fields.append(BitField(name, high, low, fixed, is_float))
        high = low - 1
    return tuple(fields)


def pattern_of(fields: Sequence[BitField]) -> Pattern:
    tested = match = 0
    for field in fields:
        if field.fixed is not None:
            tested |= mask(field.high, field.low)
            match |= field.fixed << field.low
    return Pattern(tested, match)


def spans_of(fields: Sequence[BitField]) -> tuple[Span, ...]:
    return tuple((field.name, field.high, field.low) for field in fields)


def refuse_doubtful_digits(file: Table) -> None:
    """Whoever writes one tag as `tag:32=10` writes them all so, and is told of them all at once."""
    mistakes = []
    for place, text in _bit_lines(file):
        for piece in _IN_BARE_DIGITS.findall(_tidied(text)):
            try:
                _read_field(piece)
            except EngineFileError as error:
                mistakes.append(f"{place}: {error}")
    if mistakes:
        raise EngineFileError(". Also ".join(mistakes))


def _bit_lines(file: Table) -> Iterator[tuple[str, str]]:
    """Each text that may have fields in it, in any `[[table]]`, and where it stands."""
    for key in ("case", "added_case", "heap", "object"):
        for table in file.tables(key):
            kind = f" ({table.text('type').lower()})" if "type" in table else ""
            for name in ("bits", "header", "fields"):
                yield f"{table.place}{kind}: {name}", str(table.entries.get(name, ""))


def _tidied(text: str) -> str:
    return re.sub(r"\s*([:=])\s*", r"\1", text.lower())


def _read_field(piece: str) -> _Written:
    if found := _FLOAT_FIELD.fullmatch(piece):
        return _Written(found["name"], int(found["width"]), None, is_float=True)
    found = _FIELD.fullmatch(piece)
    if found is None:
        raise EngineFileError(
            f"{piece[:40]} is not a field; write one as payload, payload:32, tag=001 or tag:8=0x0f"
        )
    name, digits = found["name"], found["fixed"]
    if (found["width"] or "").startswith("0"):
        raise EngineFileError(
            f"a width follows a colon; for fixed bits, write {name}={found['width']}"
        )
    width = int(found["width"]) if found["width"] else None
    if digits is None:
        return _Written(name, width, None)
    if re.fullmatch("(0b)?[01][01_]*", digits):
        binary = digits.removeprefix("0b").replace("_", "")
        if width in (None, len(binary)):
            return _Written(name, len(binary), int(binary, 2))
        if not digits.startswith("0b") and int(binary, 2) > 1:
            raise EngineFileError(_both_readings(piece, binary[:40], width or 0))
        digits = "0b" + binary
    if width is None:
        fix = f"{name}:{digits[:20]}" if name in _HOLDERS else f"{name}:8={digits[:20]}"
        if not re.fullmatch("-?[0-9]+|0x[0-9a-f_]+", digits):
            fix = f"{name}:8=0x0f"
        raise EngineFileError(f"{piece[:40]} is not binary, so give its width, as in {fix}")
    return _Written(name, width, read_bits(digits, width))


def _both_readings(piece: str, digits: str, width: int) -> str:
    readings = [f"0b{digits} for {int(digits, 2)}"]
    if int(digits) < 2**width:
        readings.insert(0, f"{int(digits):#x} for {int(digits)}")
    return f"{piece[:40]} could be binary or decimal; write {', or '.join(readings)}"


def _bits_left_over(written: list[_Written], width: int) -> int:
    unsized = [field.name for field in written if field.width is None]
    used = sum(field.width or 0 for field in written)
    if len(unsized) > 1:
        raise EngineFileError(
            f"only one field may leave out its width, not {' and '.join(unsized)}"
        )
    if unsized and used >= width:
        raise EngineFileError(f"the others take {used} of {width} bits, so {unsized[0]} has none")
    if not unsized and used != width:
        raise EngineFileError(f"the fields add up to {used} bits, and a word has {width}")
    return width - used
