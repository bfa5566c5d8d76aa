"""The commands and the printer, as far as they are the same in gdb and in lldb.

This is all that is loaded until a command is used, so the rest is imported late.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nanviz.debugger.program import WIDEST_WORD_BYTES, CType, Datum, Debugger, Pointer, bare_name
from nanviz.errors import NanvizError
from nanviz.wording import full_stop

if TYPE_CHECKING:
    from nanviz.debugger.expressions import ExpressionReader
    from nanviz.debugger.process import Process
    from nanviz.definition.engine import Engine
    from nanviz.definition.objects.shapes import Shape
    from nanviz.explain.canvas import Line

COMMANDS = {
    "nanviz": "Draw a word, say why, and follow its pointer; or list the slots between two "
    "pointers.\nUsage: nanviz EXPR, or nanviz FROM..TO",
    "nanviz-engine": "Choose the engine, by its name or its file.\nUsage: nanviz-engine ENGINE",
    "nanviz-type": "Print values of a C type decoded, everywhere.\nUsage: nanviz-type TYPE",
    "nanviz-heap": "List the heap between two pointers, and check it from its roots.\n"
    "Usage: nanviz-heap FROM..TO ROOT...",
    "nanviz-object": "Print the [[object]] table for a struct.\nUsage: nanviz-object TYPE",
    "nanviz-base": "Set the address that relative ones count from.\nUsage: nanviz-base EXPR",
}

_BOX_DRAWING = dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+")
_SIGNS = dict(zip("─│┃║┆×≈·⋯⋮▶→↺✓✗", "-|||:x~..:>>@*!", strict=True))
_IN_ASCII = str.maketrans(_BOX_DRAWING | _SIGNS | {"…": "..."})


class Plugin:
    def __init__(self, debugger: Debugger) -> None:
        self.types: set[str] = set()
        self._debugger = debugger
        self._engine: Engine | None = None
        self._base: int | None = None

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            from nanviz.definition.catalogue import find_engine

            self._engine = find_engine()
        return self._engine

    def run(self, command: str, argument: str) -> str:
        """What to print. A mistake of the user's is a `NanvizError`."""
        run = {
            "nanviz": self._explain,
            "nanviz-engine": self._choose_engine,
            "nanviz-type": self._add_type,
            "nanviz-heap": self._check_heap,
            "nanviz-object": self._write_table,
            "nanviz-base": self._set_base,
        }
        try:
            return self.printable(run[command](argument.strip()))
        except NanvizError as error:
            raise NanvizError(self.printable(f"nanviz: {error}")) from None

    def is_value(self, c_type: CType) -> bool:
        """Whether it is one of the chosen types. A template keeps only a struct's own name."""
        if not self.types.isdisjoint(c_type.names):
            return True
        if c_type.sort != "struct" or c_type.size > WIDEST_WORD_BYTES or not c_type.names:
            return False
        chosen = filter(None, map(self._debugger.find_type, self.types))
        return any(c_type.names[-1] in value.names for value in chosen)

    def summary(self, datum: Datum) -> str:
        """For the printer, which is asked only about the chosen types."""
        from nanviz.debugger.summaries import summary

        return self.printable(summary(self._process(), self._expressions().word(datum)))

    def unbox(self, datum: Datum) -> int | float | bytes | Pointer:
        if datum.type.item and self.is_value(datum.type.item):
            raise NanvizError("that points at a value; put * before it")
        return self._process().unbox(self._expressions().word(datum))

    def printable(self, text: str) -> str:
        encoding = self._debugger.encoding()
        if encoding.lower().replace("-", "") == "utf8":
            return text
        return text.translate(_IN_ASCII).encode("ascii", "backslashreplace").decode()

    def _explain(self, expression: str) -> str:
        from nanviz.debugger import pages
        from nanviz.debugger.expressions import Array

        if not expression:
            raise NanvizError("give a variable, a register or any expression, as in nanviz $rax")
        found = self._expressions().words(expression)
        if isinstance(found, Array):
            return self._text(pages.slot_lines(self._process(), found))
        return self._text(pages.word_page(self._process(), found))

    def _check_heap(self, text: str) -> str:
        from nanviz.debugger.pages import WIDTH
        from nanviz.explain.heap_report import heap_report
        from nanviz.memory.checker.check import CheckedHeap

        start, memory, roots = self._expressions().heap(text)
        # Read by the wrong description, a sound heap would be full of problems.
        if doubts := self._doubts():
            raise NanvizError(doubts[0])
        if any(case.lacks_base for case in self.engine.layout.cases):
            raise NanvizError(f"{self.engine.name} has relative addresses; give nanviz-base first")
        checked = CheckedHeap(self.engine, start, memory, roots)
        report = heap_report(checked, WIDTH, how_to_give_roots="give them after FROM..TO.")
        return "\n".join([self._text(report), *self._unchecked()])

    def _choose_engine(self, name: str) -> str:
        from nanviz.definition.catalogue import find_engine
        from nanviz.definition.check import warning
        from nanviz.definition.loader import with_base

        if name:
            self._use(find_engine(os.path.expanduser(name.strip("\"'"))))  # noqa: PTH111
        lines = [f"The engine is {self.engine.name}, with words of {self.engine.width} bits."]
        if fault := warning(self.engine if self._base is None else with_base(self.engine, None)):
            lines.append(f"{fault}.")
        if self.engine.c.type:
            try:
                lines.append(self._add_type(self.engine.c.type))
            except NanvizError as error:  # The engine has been chosen all the same.
                lines.append(full_stop(f"But {error}"))
        return "\n".join(
            [*lines, *(f"But {doubt}." for doubt in self._doubts()), *self._unchecked()]
        )

    def _add_type(self, text: str) -> str:
        name = bare_name(text)
        if not name or name.endswith(("*", "&", "]")):
            raise NanvizError("give the name of your VM's value type, as in nanviz-type Value")
        self._refuse_big_endian()
        found = self._debugger.find_type(name)
        # With no engine yet, the size may be right for the one that is chosen next.
        if self._engine and found and found.size != self._expressions().word_size:
            raise self._expressions().wrong_size(f"{name} has", found.size)
        self.types.add(name)
        self._debugger.watch_type(name)
        if found is None:
            return f"There is no type {name} yet. It will print decoded once there is."
        if found.sort == "struct":
            self._debugger.watch_type(found.names[-1])
        return f"Each {name} now prints decoded."

    def _write_table(self, text: str) -> str:
        from nanviz.debugger.table_writer import TableWriter

        if not (name := bare_name(text)):
            raise NanvizError("give the name of an object's struct, as in nanviz-object ObjString")
        self._refuse_big_endian()
        if (struct := self._debugger.find_type(name)) is None:
            raise NanvizError(f"there is no type {name}; was the program compiled with -g?")
        if struct.sort != "struct" or not list(struct.members()):
            raise NanvizError(f"{name} is no struct whose members are known")
        table = TableWriter(name, struct, self.engine, self.is_value).table()
        return (
            table if self.types else f"{table}\n# Give nanviz-type first, to have values be words."
        )

    def _set_base(self, expression: str) -> str:
        if expression:
            self._base = self._expressions().place(expression)[0]
            self._use(self.engine)
        if self._base is None:
            raise NanvizError(
                "give the address that offsets count from, as in nanviz-base vm->heap"
            )
        if self.engine.has_relative_addresses:
            return f"Relative addresses count from {self._base:#x}."
        return (
            f"The base is {self._base:#x}, but no case of {self.engine.name} has relative = true."
        )

    def _use(self, engine: Engine) -> None:
        from nanviz.definition.loader import with_base

        self._engine = engine if self._base is None else with_base(engine, self._base)

    def _doubts(self) -> list[str]:
        return list(filter(None, map(self._doubt, self.engine.objects)))

    def _unchecked(self) -> list[str]:
        """A `c_type` may be misspelt, or the program may have no debug information."""
        names = dict.fromkeys(shape.c_type for shape in self.engine.objects if shape.c_type)
        missing = ", ".join(name for name in names if not self._debugger.find_type(bare_name(name)))
        return [f"Not checked, since there is no such c_type yet: {missing}."] if missing else []

    def _doubt(self, shape: Shape) -> str:
        """How the debug information contradicts an object's table, if it does."""
        from nanviz.debugger.structs import disagreement

        struct = self._debugger.find_type(bare_name(shape.c_type)) if shape.c_type else None
        return disagreement(shape, struct, self.is_value) if struct else ""

    def _expressions(self) -> ExpressionReader:
        from nanviz.debugger.expressions import ExpressionReader

        self._refuse_big_endian()
        return ExpressionReader(self._debugger, self.engine, self.is_value)

    def _process(self) -> Process:
        from nanviz.debugger.process import Process

        return Process(self.engine, self._debugger.read, self._doubt)

    def _refuse_big_endian(self) -> None:
        if self._debugger.is_big_endian():
            raise NanvizError("the program is big-endian, and nanviz reads only little-endian ones")

    def _text(self, lines: Iterable[Line]) -> str:
        from nanviz.debugger.pages import as_text

        return as_text(lines, self._debugger.shows_colour() and "NO_COLOR" not in os.environ)
