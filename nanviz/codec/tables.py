"""A table of an engine's file. It checks each key as it is read, and says where a mistake is."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from nanviz.codec import advice
from nanviz.codec.errors import EngineFileError

MOST_CHARACTERS = 100_000
LONGEST_LINE = 1_000
LONGEST_NAME = 24
LONGEST_SENTENCE = 500

Option = TypeVar("Option", bound=str)

# It may end as a constant in C does.
_NUMBER = re.compile(
    r"(-?)(?:0x([0-9a-f]+)|0b([01]+)|2\^([0-9]{1,3})|(0|[1-9][0-9]{0,50}))u?l{0,2}"
)
_SHORTEST_HEX_LOOKALIKE = 16
_FENCE = re.compile(r"^```(?:toml)?[ \t]*(?=\r?$)", re.MULTILINE)
# Python does not call them printable, but Persian and emoji are spelled with them.
_JOINERS = re.compile("[\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}]")


def read_number(text: str, width: int) -> int:
    """Hex, binary, decimal or 2^n, as `width` bits. A negative is in two's complement."""
    found = _NUMBER.fullmatch(re.sub(r"[\s_']", "", text.lower().replace("−", "-")))
    if found is None:
        raise EngineFileError(advice.not_a_number(text))
    minus, hexadecimal, binary, power, decimal = found.groups()
    if power:
        size: int = 2 ** int(power)
    elif decimal:
        size = int(decimal)
    else:
        size = int(hexadecimal, 16) if hexadecimal else int(binary, 2)
    if size > (2 ** (width - 1) if minus else 2**width - 1):
        raise EngineFileError(f"{text[:40]} does not fit in {width} bits")
    return -size % 2**width if minus else size


def read_bits(text: str, width: int) -> int:
    """As `read_number`, but digits that fill a long field exactly as hex would are refused."""
    digits = text.strip().replace("_", "")
    number = read_number(text, width)
    if digits.isdecimal() and len(digits) * 4 == width >= _SHORTEST_HEX_LOOKALIKE:
        raise EngineFileError(f"{digits} could be hex or decimal; write 0x{digits} or {number:#x}")
    return number


def parse_table(text: str) -> "Table":
    # A TOML key of many thousands of parts takes gigabytes to parse.
    if len(text) > MOST_CHARACTERS or max(map(len, text.split("\n"))) > LONGEST_LINE:
        raise EngineFileError(
            f"a file may have {MOST_CHARACTERS:,} characters, in lines of at most {LONGEST_LINE:,}"
        )
    # A file that was copied from a page may bring its fences and its no-break spaces along.
    text = _FENCE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return Table(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise EngineFileError(advice.not_toml(text, str(error))) from None


class Table:
    def __init__(self, entries: dict[str, Any], place: str = "") -> None:
        """`place` names the table in messages, as in "case 2"."""
        self.place = place
        self.entries = {key.lower(): value for key, value in entries.items()}
        self._spellings = {key.lower(): key for key in entries}
        if len(self.entries) < len(entries):
            raise self.mistake("two keys differ only in letter case")

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def spelling(self, key: str) -> str:
        """A key in the letter case that the file gave it."""
        return self._spellings[key]

    def mistake(self, cause: str) -> EngineFileError:
        return EngineFileError(f"{self.place}: {cause}" if self.place else cause)

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Put this table's name and the key in front of any mistake."""
        try:
            yield
        except EngineFileError as error:
            raise self.mistake(f"{key}: {error}") from None

    def allow(self, *keys: str) -> None:
        for key in self.entries:
            if key not in keys:
                unknown = f"there is no key {key[:40]}; {advice.nearest(key, keys)}"
                raise self.mistake(advice.misplaced(key) or unknown)

    def text(self, key: str, default: str = "", longest: int = LONGEST_SENTENCE) -> str:
        """Printable text on one line."""
        text = " ".join(self._get(key, default, str, "text in quotes").split())
        if len(text) > longest or not _JOINERS.sub("", text).isprintable():
            raise self.mistake(f"{key} must be at most {longest} printable characters")
        return text

    def name(self, key: str, default: str) -> str:
        return self.text(key, default, LONGEST_NAME) or default

    def choice(self, key: str, options: Sequence[Option], default: Option | None = None) -> Option:
        given = self.text(key, default or "").lower()
        if not given:
            raise self.mistake(f"{key} is missing; it is one of {', '.join(options)}")
        if given not in options:
            raise self.mistake(f"{key} cannot be {given[:40]}; {advice.nearest(given, options)}")
        return options[options.index(given)]

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self._get(key, default, bool, "true or false"))

    def number(self, key: str, default: int, least: int = 0, most: int = 4096) -> int:
        wanted = f"a whole number from {least} to {most}"
        if isinstance(self.entries.get(key), str):
            raise self.mistake(f"{key} must be a whole number, with no quotes")
        number: int = self._get(key, default, int, wanted)
        if key in self and not least <= number <= most:
            raise self.mistake(f"{key} must be {wanted}")
        return number

    def word(self, key: str, width: int, default: int = 0) -> int:
        """Bits, as a TOML integer or as a string."""
        given = self.entries.get(key, default)
        if type(given) not in (int, str):
            raise self.mistake(f'{key} must be a word, such as 0x7 or "0x7ffc000000000001"')
        with self.reading(key):
            return read_bits(given if isinstance(given, str) else hex(given), width)

    def texts(self, key: str) -> list[str]:
        wanted = "a list of texts in quotes"
        items: list[str] = self._get(key, [], list, wanted)
        if not all(isinstance(item, str) for item in items):
            raise self.mistake(f"{key} must be {wanted}")
        return items

    def numbers(self, key: str, least: int, most: int) -> list[int]:
        """Whole numbers, each greater than the last."""
        wanted = f"a rising list of whole numbers from {least} to {most}"
        items: list[int] = self._get(key, [], list, wanted)
        in_range = all(type(item) is int and least <= item <= most for item in items)
        if not in_range or items != sorted(set(items)):
            raise self.mistake(f"{key} must be {wanted}")
        return items

    def table(self, key: str) -> "Table":
        path = f"{self.place.strip('[]')}.{key}" if self.place else key
        return Table(self._get(key, {}, dict, f"a table, under [{path}]"), f"[{path}]")

    def tables(self, key: str) -> list["Table"]:
        wanted = f"tables, each under [[{key}]] in double brackets"
        items = self._get(key, [], list, wanted)
        if not all(isinstance(item, dict) for item in items):
            raise self.mistake(f"{key} must be {wanted}")
        return [Table(item, f"{key} {number}") for number, item in enumerate(items, start=1)]

    def _get(self, key: str, default: object, wanted_type: type, wanted: str) -> Any:
        value = self.entries.get(key, default)
        if type(value) is not wanted_type:
            raise self.mistake(f"{key} must be {wanted}")
        return value
