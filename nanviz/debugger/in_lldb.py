"""What is particular to lldb: its commands, its summaries and its values."""

import os
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from nanviz.debugger.plugin import COMMANDS, Plugin
from nanviz.debugger.program import CMember, CType, Datum, Sort
from nanviz.errors import NanvizError

lldb: Any = import_module("lldb")

# lldb calls back by name, so it must be able to find these from the script that it imported.
_SCRIPT = "nanviz_plugin"
_PATH = re.compile(r"(?:[\w.\[\]]|->)*")


class Lldb:
    def __init__(self, debugger: Any) -> None:
        self._debugger = debugger

    @property
    def _target(self) -> Any:
        return self._debugger.GetSelectedTarget()

    def read(self, address: int, size: int) -> bytes | None:
        if not 0 <= address <= (1 << 8 * self._target.GetAddressByteSize()) - size:
            return None
        error = lldb.SBError()
        memory = self._target.ReadMemory(lldb.SBAddress(address, self._target), size, error)
        return bytes(memory) if error.Success() and memory and len(memory) == size else None

    def evaluate(self, expression: str, most_bytes: int) -> Datum:
        frame = self._target.GetProcess().GetSelectedThread().GetSelectedFrame()
        if expression.startswith("$") and (value := frame.FindRegister(expression[1:])).IsValid():
            return _datum(value, most_bytes)
        value = frame.GetValueForVariablePath(expression)
        # A variable's path can be misread from an expression that only starts like one.
        if not value.IsValid() or value.GetError().Fail() or not _PATH.fullmatch(expression):
            options = lldb.SBExpressionOptions()
            options.SetAllowJIT(False)  # So that nothing runs in the process.
            options.SetSuppressPersistentResult(True)
            value = (frame if frame.IsValid() else self._target).EvaluateExpression(
                expression, options
            )
        return _datum(value, most_bytes)

    def find_type(self, name: str) -> CType | None:
        found = self._target.FindFirstType(name)
        return _c_type(found) if found.IsValid() else None

    def watch_type(self, name: str) -> None:
        options = lldb.eTypeOptionCascade | lldb.eTypeOptionSkipPointers
        options |= lldb.eTypeOptionHideValue | lldb.eTypeOptionHideChildren
        summary = lldb.SBTypeSummary.CreateWithFunctionName(f"{_SCRIPT}.summary", options)
        self._debugger.GetDefaultCategory().AddTypeSummary(lldb.SBTypeNameSpecifier(name), summary)

    def is_big_endian(self) -> bool:
        return bool(self._target.GetByteOrder() == lldb.eByteOrderBig)

    def shows_colour(self) -> bool:
        return bool(self._debugger.GetUseColor()) and os.isatty(1)

    def encoding(self) -> str:
        return "utf-8"


def install(debugger: Any) -> None:
    script = vars(sys.modules[_SCRIPT])
    if "summary" in script:
        return  # Loaded twice: keep the engine and the types that were chosen.
    plugin = Plugin(Lldb(debugger))

    def summary(value: Any, _: object) -> str:
        try:
            return plugin.summary(_datum(value, value.GetByteSize()))
        except NanvizError as error:
            return f"<{error}>"

    script["summary"] = summary
    for name, help_text in COMMANDS.items():
        function = name.replace("-", "_")
        script[function] = _command(plugin, name)
        help_line = help_text.replace("\n", " ")
        debugger.HandleCommand(
            f'command script add -h "{help_line}" -f {_SCRIPT}.{function} {name}'
        )


def _command(plugin: Plugin, name: str) -> Any:
    def run(_debugger: Any, argument: str, result: Any, _session: object) -> None:
        try:
            result.AppendMessage(plugin.run(name, argument))
        except NanvizError as error:
            result.SetError(str(error))

    return run


def _datum(value: Any, most_bytes: int) -> Datum:
    if value.GetType().IsReferenceType():
        value = value.Dereference()
    error, c_type, memory = value.GetError(), _c_type(value.GetType()), b""
    if error.Success() and c_type.size > most_bytes and value.GetAddress().IsValid():
        # Asked for its data, lldb would fetch all of it, and that may be the whole heap.
        memory = value.GetTarget().ReadMemory(value.GetAddress(), most_bytes, error)
    elif error.Success() and c_type.size:
        memory = value.GetData().ReadRawData(error, 0, min(c_type.size, most_bytes))
    if not error.Success():
        raise NanvizError(_cause(error.GetCString() or "it has no value"))
    if c_type.is_number and c_type.size <= 8:
        # The data of a bit field is that of the whole unit that it lies in.
        number = value.GetValueAsSigned() if c_type.sort == "signed" else value.GetValueAsUnsigned()
        memory = (number % (1 << (8 * c_type.size))).to_bytes(c_type.size, "little")
    place = value.GetLoadAddress()
    return Datum(bytes(memory), c_type, None if place == lldb.LLDB_INVALID_ADDRESS else place)


def _cause(message: str) -> str:
    """The compiler's own complaint, if there is one, without its place in the expression."""
    complaints = re.findall(r"error: (?:<[^>]*>[\d:]* )?(.*)", message)
    return str(complaints[-1]) if complaints else " ".join(message.split())


def _c_type(lldb_type: Any) -> CType:
    names = []
    while lldb_type.IsTypedefType():
        names.append(lldb_type.GetUnqualifiedType().GetName())
        lldb_type = lldb_type.GetTypedefedType()
    plain = lldb_type.GetCanonicalType().GetUnqualifiedType()
    sort, item = _sort(plain), None
    if sort == "array":
        item = _c_type(lldb_type.GetArrayElementType())
    elif sort == "pointer":
        item = _c_type(lldb_type.GetPointeeType())
    if "(" not in plain.GetName():  # lldb calls many different structs "(unnamed struct)".
        names.append(plain.GetName())

    def members() -> Iterator[CMember]:
        for field in (*plain.bases, *plain.fields):
            place = field.GetOffsetInBits(), field.GetBitfieldSizeInBits()
            yield CMember(field.GetName() or "", _c_type(field.GetType()), *place)

    def enumerators() -> dict[str, int]:
        return {member.GetName(): member.GetValueAsSigned() for member in plain.enum_members}

    return CType(sort, plain.GetByteSize(), tuple(names), item, members, enumerators)


def _sort(plain: Any) -> Sort:
    flags = plain.GetTypeFlags()
    if flags & lldb.eTypeIsEnumeration:
        return _sort(plain.GetEnumerationIntegerType().GetCanonicalType())
    sorts: dict[int, Sort] = {
        lldb.eTypeIsVector: "other",
        lldb.eTypeIsArray: "array",
        lldb.eTypeIsPointer: "pointer",
        lldb.eTypeIsStructUnion | lldb.eTypeIsClass: "struct",
        lldb.eTypeIsFloat: "float",
        lldb.eTypeIsSigned: "signed",
        lldb.eTypeIsInteger: "unsigned",
    }
    return next((sort for flag, sort in sorts.items() if flags & flag), "other")
