"""What is particular to gdb: its commands, its printers and its values."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from nanviz.debugger.plugin import COMMANDS, Plugin
from nanviz.debugger.program import WIDEST_WORD_BYTES, CMember, CType, Datum, Pointer, Sort
from nanviz.errors import NanvizError

gdb: Any = import_module("gdb")

_INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)
_REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
_SORTS: dict[int, Sort] = {
    gdb.TYPE_CODE_FLAGS: "unsigned",
    gdb.TYPE_CODE_FLT: "float",
    gdb.TYPE_CODE_PTR: "pointer",
    gdb.TYPE_CODE_ARRAY: "array",
    gdb.TYPE_CODE_STRUCT: "struct",
    gdb.TYPE_CODE_UNION: "struct",
}
_COMPLETIONS = {
    "nanviz-engine": gdb.COMPLETE_FILENAME,
    "nanviz-type": gdb.COMPLETE_SYMBOL,
    "nanviz-object": gdb.COMPLETE_SYMBOL,
}


class Gdb:
    def read(self, address: int, size: int) -> bytes | None:
        byte = gdb.selected_inferior().architecture().integer_type(8)
        # gdb would cut an address down to the program's pointers, and read from somewhere else.
        if not 0 <= address <= (1 << 8 * byte.pointer().sizeof) - size:
            return None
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

    def find_type(self, name: str) -> CType | None:
        found = _find_type(name)
        return None if found is None else _c_type(found)

    def watch_type(self, name: str) -> None:
        """Nothing to do: gdb asks `_PrinterFinder` about every value."""

    def is_big_endian(self) -> bool:
        return "big endian" in gdb.execute("show endian", to_string=True)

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
    _Unbox(plugin)


def _add_command(name: str, help_text: str, run: Callable[[str, str], str]) -> None:
    class Command(gdb.Command):  # type: ignore[misc]
        __doc__ = help_text

        def invoke(self, argument: str, from_tty: bool) -> None:
            try:
                gdb.write(run(name, argument) + "\n")
            except NanvizError as error:
                raise gdb.GdbError(str(error)) from None

    Command(name, gdb.COMMAND_DATA, _COMPLETIONS.get(name, gdb.COMPLETE_EXPRESSION))


class _Unbox(gdb.Function):  # type: ignore[misc]
    """Give a value's payload. An address is a pointer to its object's c_type.
    Usage: $unbox(VALUE)"""

    def __init__(self, plugin: Plugin) -> None:
        super().__init__("unbox")
        self._plugin = plugin

    def invoke(self, *values: Any) -> Any:
        try:
            if len(values) != 1:
                raise NanvizError("give one value, as in $unbox(v)")
            payload = self._plugin.unbox(_datum(values[0], WIDEST_WORD_BYTES))
        except (gdb.error, NanvizError) as error:
            raise gdb.GdbError(self._plugin.printable(f"nanviz: {error}")) from None
        if isinstance(payload, bytes):
            return gdb.Value(payload + b"\0", gdb.lookup_type("char").array(len(payload)))
        if not isinstance(payload, Pointer):
            return gdb.Value(payload)
        struct = _find_type(payload.c_type) if payload.c_type else None
        pointer = (gdb.lookup_type("void") if struct is None else struct).pointer()
        if payload.address >> 8 * pointer.sizeof:
            raise gdb.GdbError(f"nanviz: {payload.address:#x} is too wide for a pointer here")
        return gdb.Value(payload.address).cast(pointer)


class _PrinterFinder:
    """gdb's `info pretty-printer` and `disable pretty-printer` use its name and its flag."""

    name = "nanviz"

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self.enabled, self._is_running = True, False
        self._history_before_return: int | None = None
        gdb.events.cont.connect(self._note_the_return_type)
        for ending in (gdb.events.stop, gdb.events.exited, gdb.events.inferior_call):
            ending.connect(self._forget_the_return_type)

    def __call__(self, value: Any) -> SimpleNamespace | None:
        if not self._plugin.types:
            return None
        try:
            if self._plugin.is_value(_c_type(value.type)) or self._was_returned(value):
                text = self._plugin.summary(_datum(value, WIDEST_WORD_BYTES))
                return SimpleNamespace(to_string=lambda: text)
        except (gdb.error, NanvizError):
            pass  # gdb has its own ways to say "optimized out" and "cannot access".
        return None

    def _note_the_return_type(self, _: object) -> None:
        """`finish` strips the typedef from its result, so look before the function returns."""
        if self._is_running:
            return  # Each thread that starts is announced too.
        self._is_running = True
        with suppress(gdb.error):
            function = gdb.selected_frame().function() if self._plugin.types else None
            if function and self._plugin.is_value(_c_type(function.type.target())):
                self._history_before_return = gdb.history_count()

    def _forget_the_return_type(self, _: object) -> None:
        self._is_running, self._history_before_return = False, None

    def _was_returned(self, value: Any) -> bool:
        """Only `finish` adds to the history of values before the program has stopped."""
        if self._history_before_return != gdb.history_count() - 1 or value.address is not None:
            return False
        result = gdb.history(0)
        return bool(value.type == result.type) and _bits(value) == _bits(result)


def _find_type(name: str) -> Any:
    for spelling in (name, f"struct {name}", f"union {name}"):
        with suppress(gdb.error):
            return gdb.lookup_type(spelling)
    return None


def _c_type(gdb_type: Any) -> CType:
    names = [gdb_type.name]
    while gdb_type.code in (gdb.TYPE_CODE_TYPEDEF, *_REFERENCES):
        gdb_type = gdb_type.target()
        names.append(gdb_type.name)
    gdb_type = gdb_type.strip_typedefs()
    sort = _SORTS.get(gdb_type.code, "other")
    if gdb_type.code in _INTEGERS:
        sort = "signed" if gdb_type.is_signed else "unsigned"

    def members() -> Iterator[CMember]:
        for field in gdb_type.fields() if sort == "struct" else ():
            if getattr(field, "bitpos", None) is not None:  # A static member has none.
                yield CMember(field.name or "", _c_type(field.type), field.bitpos, field.bitsize)

    def enumerators() -> dict[str, int]:
        fields = gdb_type.fields() if gdb_type.code == gdb.TYPE_CODE_ENUM else ()
        return {field.name: field.enumval for field in fields}

    item = _c_type(gdb_type.target()) if sort in ("pointer", "array") else None
    return CType(sort, gdb_type.sizeof, tuple(filter(None, names)), item, members, enumerators)


def _datum(value: Any, most_bytes: int) -> Datum:
    if value.type.strip_typedefs().code in _REFERENCES:
        value = value.referenced_value()
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_VOID:
        raise NanvizError("it has no value")
    c_type = _c_type(value.type)
    address = None if value.address is None else int(value.address)
    if value.is_lazy and address is not None and not c_type.is_number:
        size = min(c_type.size, most_bytes)
        memory = gdb.selected_inferior().read_memory(address, size) if size else b""
    elif value.is_optimized_out:
        raise NanvizError("it has been optimized out")
    else:
        memory = _bits(value).to_bytes(c_type.size, "little")
    return Datum(bytes(memory), c_type, address)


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
    elif value_type.code in (*_INTEGERS, gdb.TYPE_CODE_PTR) and value_type.sizeof <= 8:
        bits = int(value)
    else:
        # A cast would convert a double, but this format shows its bits.
        bits = int(value.format_string(format="z", raw=True), 16)
    return bits % (1 << (8 * int(value_type.sizeof)))
