"""What is particular to lldb: its commands, its summaries and its values."""

import os
import re
import sys
from importlib import import_module
from typing import Any

from nanviz.debugger.plugin import COMMANDS, Datum, Plugin, Sort
from nanviz.errors import NanvizError

lldb: Any = import_module("lldb")

# lldb calls back by name, so it must be able to find these from the script that it imported.
_SCRIPT = "nanviz_plugin"


class Lldb:
    def __init__(self, debugger: Any) -> None:
        self._debugger = debugger

    @property
    def _target(self) -> Any:
        return self._debugger.GetSelectedTarget()

    def read(self, address: int, size: int) -> bytes | None:
        if not 0 <= address < 1 << 64:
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
        if not value.IsValid() or value.GetError().Fail() or not _is_path(expression):
            options = lldb.SBExpressionOptions()
            options.SetAllowJIT(False)  # So that nothing runs in the process.
            options.SetSuppressPersistentResult(True)
            value = (frame if frame.IsValid() else self._target).EvaluateExpression(
                expression, options
            )
        return _datum(value, most_bytes)

    def size_of(self, type_name: str) -> int | None:
        found = self._target.FindFirstType(type_name)
        return int(found.GetByteSize()) if found.IsValid() else None

    def watch_type(self, type_name: str) -> None:
        options = lldb.eTypeOptionCascade | lldb.eTypeOptionSkipPointers
        options |= lldb.eTypeOptionHideValue | lldb.eTypeOptionHideChildren
        summary = lldb.SBTypeSummary.CreateWithFunctionName(f"{_SCRIPT}.summary", options)
        name = lldb.SBTypeNameSpecifier(type_name)
        self._debugger.GetDefaultCategory().AddTypeSummary(name, summary)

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


def _is_path(expression: str) -> bool:
    return all(part.isalnum() or part in "_.[]" for part in expression.replace("->", "."))


def _datum(value: Any, most_bytes: int) -> Datum:
    if value.GetType().IsReferenceType():
        value = value.Dereference()
    error = value.GetError()
    value_type, size = value.GetType().GetCanonicalType(), value.GetByteSize()
    if error.Success():
        memory = value.GetData().ReadRawData(error, 0, min(size, most_bytes))
    if not error.Success():
        raise NanvizError(_cause(error.GetCString() or "it has no value"))
    item_type, dimensions = value_type, []
    while item_type.IsArrayType():
        whole, item_type = item_type, item_type.GetArrayElementType().GetCanonicalType()
        dimensions.append(whole.GetByteSize() // max(1, item_type.GetByteSize()))
    sort = _sort(value, value_type)
    if sort in ("integer", "negative") and size <= 8:
        # The data of a bit field is that of the whole unit that it lies in.
        number = value.GetValueAsSigned() if sort == "negative" else value.GetValueAsUnsigned()
        memory = (number % (1 << (8 * size))).to_bytes(size, "little")
    return Datum(bytes(memory), sort, size, item_type.GetByteSize(), tuple(dimensions))


def _cause(message: str) -> str:
    """The compiler's own complaint, if there is one, without its place in the expression."""
    complaints = re.findall(r"error: (?:<[^>]*>[\d:]* )?(.*)", message)
    return str(complaints[-1]) if complaints else " ".join(message.split())


def _sort(value: Any, value_type: Any) -> Sort:
    flags = value_type.GetTypeFlags()
    if value_type.IsArrayType():
        return "array"
    if flags & lldb.eTypeIsVector or not flags & (lldb.eTypeIsInteger | lldb.eTypeIsPointer):
        return "other"
    is_negative = flags & lldb.eTypeIsSigned and value.GetValueAsSigned() < 0
    return "negative" if is_negative else "integer"
