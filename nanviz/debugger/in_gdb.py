"""What is particular to gdb: its commands, its printers and its values."""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from nanviz.debugger.plugin import COMMANDS, Datum, Plugin, Sort
from nanviz.errors import NanvizError

gdb: Any = import_module("gdb")

_WHOLE_NUMBERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_FLAGS)
_REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
_WIDEST_WORD_BYTES = 16
_COMPLETIONS = {
    "nanviz": gdb.COMPLETE_EXPRESSION,
    "nanviz-engine": gdb.COMPLETE_FILENAME,
    "nanviz-type": gdb.COMPLETE_SYMBOL,
}


class Gdb:
    def read(self, address: int, size: int) -> bytes | None:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except (gdb.error, OverflowError):
            return None

    def evaluate(self, expression: str, most_bytes: int) -> Datum:
        may_call = gdb.parameter("may-call-functions")
        gdb.execute("set may-call-functions off")
        try:
            return _datum(gdb.parse_and_eval(expression), most_bytes)
        except gdb.error as error:
            raise NanvizError(str(error)) from None
        finally:
            gdb.execute(f"set may-call-functions {'on' if may_call else 'off'}")

    def size_of(self, type_name: str) -> int | None:
        for name in (type_name, f"struct {type_name}", f"union {type_name}"):
            try:
                return int(gdb.lookup_type(name).sizeof)
            except gdb.error:
                continue
        return None

    def watch_type(self, type_name: str) -> None:
        """Nothing to do: gdb asks `_find_printer` about every value."""

    def shows_colour(self) -> bool:
        return bool(gdb.parameter("style enabled")) and os.isatty(1)

    def encoding(self) -> str:
        return str(gdb.host_charset()) if hasattr(gdb, "host_charset") else "utf-8"


def install() -> None:
    if any(getattr(printer, "name", "") == "nanviz" for printer in gdb.pretty_printers):
        return  # Loaded twice: keep the engine and the types that were chosen.
    plugin = Plugin(Gdb())
    for name, help_text in COMMANDS.items():
        _add_command(name, help_text, plugin.run)
    gdb.pretty_printers.append(_PrinterFinder(plugin))


def _add_command(name: str, help_text: str, run: Callable[[str, str], str]) -> None:
    class Command(gdb.Command):  # type: ignore[misc]
        __doc__ = help_text

        def invoke(self, argument: str, from_tty: bool) -> None:
            try:
                gdb.write(run(name, argument) + "\n")
            except NanvizError as error:
                raise gdb.GdbError(str(error)) from None

    Command(name, gdb.COMMAND_DATA, _COMPLETIONS[name])


class _Printer:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class _PrinterFinder:
    """gdb's `info pretty-printer` and `disable pretty-printer` use its name and its flag."""

    name = "nanviz"

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self.enabled = True

    def __call__(self, value: Any) -> _Printer | None:
        if self._plugin.types.isdisjoint(_names(value.type)):
            return None
        try:
            text = self._plugin.summary(_datum(value, _WIDEST_WORD_BYTES))
        except (gdb.error, NanvizError):
            return None  # gdb has its own ways to say "optimized out" and "cannot access".
        return _Printer(text)


def _names(value_type: Any) -> Iterator[str]:
    """Every name on the way from a typedef or a reference to what it stands for."""
    while value_type.code in (gdb.TYPE_CODE_TYPEDEF, *_REFERENCES):
        yield value_type.name
        value_type = value_type.target()
    yield value_type.name


def _datum(value: Any, most_bytes: int) -> Datum:
    if value.type.strip_typedefs().code in _REFERENCES:
        value = value.referenced_value()
    value_type = value.type.strip_typedefs()
    if value_type.code == gdb.TYPE_CODE_VOID:
        raise NanvizError("it has no value")
    size = value_type.sizeof
    if value.is_lazy and value.address is not None and value_type.code not in _WHOLE_NUMBERS:
        memory = gdb.selected_inferior().read_memory(int(value.address), min(size, most_bytes))
    elif value.is_optimized_out:
        raise NanvizError("it has been optimized out")
    else:
        memory = _bits(value).to_bytes(size, "little")
    item_type, dimensions = value_type, []
    while item_type.code == gdb.TYPE_CODE_ARRAY:
        low, high = item_type.range()
        dimensions.append(high - low + 1)
        item_type = item_type.target().strip_typedefs()
    is_signed = value_type.code == gdb.TYPE_CODE_INT and int(value) < 0 if size <= 8 else False
    sort = _sort(value_type, is_signed)
    return Datum(bytes(memory), sort, size, item_type.sizeof, tuple(dimensions))


def _sort(value_type: Any, is_negative: bool) -> Sort:
    if value_type.code == gdb.TYPE_CODE_ARRAY:
        return "array"
    if value_type.code in _WHOLE_NUMBERS:
        return "negative" if is_negative else "integer"
    return "other"


def _bits(value: Any) -> int:
    """From the value itself: a register has no address, and a watchpoint's old value is gone."""
    value_type = value.type.strip_typedefs()
    bits = 0
    if value_type.code == gdb.TYPE_CODE_ARRAY:
        low, high = value_type.range()
        for index in range(low, high + 1):
            bits |= _bits(value[index]) << (8 * value_type.target().sizeof * (index - low))
    elif value_type.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        for field in value_type.fields():
            if hasattr(field, "bitpos"):  # A static member has none.
                width = field.bitsize or 8 * field.type.sizeof
                bits |= (_bits(value[field]) % (1 << width)) << field.bitpos
    elif value_type.code in _WHOLE_NUMBERS and value_type.sizeof <= 8:
        bits = int(value)
    else:
        # A cast would convert a double, but this format shows its bits.
        bits = int(value.format_string(format="z", raw=True), 16)
    return bits % (1 << (8 * int(value_type.sizeof)))
