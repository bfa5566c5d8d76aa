"""Finds the words in what people copy from debuggers and dump tools, one line at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.pasted import dumps, hexdumps, registers, screens, structures
from nanviz.pasted.bare import read_bare
from nanviz.pasted.dumps import DUMP_LINE, Dump
from nanviz.pasted.findings import Finding, ProseError, Refusal, Skipped
from nanviz.pasted.printed import words_in_value
from nanviz.pasted.prompts import ToolCommand, displayed, read_command
from nanviz.pasted.spellings import WORD_64, WordType, read_word

_TYPE = r"(?:\((?P<type>[^=]*)\) )"
HISTORY = re.compile(
    rf"(?:Value returned is |Return value: )?{_TYPE}?(?P<name>\$\w+) ?=\s*(?P<value>.*)"
)
_VALUES = (
    # A variable, perhaps from gdb's `display` or with lldb's address before it.
    rf"(?:\d+: (?:/\w+ )?|0x\w+: (?=\())?{_TYPE}?(?P<name>[\w.\[\]<>*$:&@-]+) = ?(?P<value>.*)",
    r"\((?P<type>[a-zA-Z_][^=()]*)\) (?P<name>)(?P<value>.+)",
    r"(?P<type>)Evaluate expression: (?P<name>)\S+ = (?P<value>\w{8}`\w{8})",
    # gdb's vector registers. Where there are two views, the second is the exact one.
    r"(?P<type>)(?P<name>[a-z]+\d+) +(?:\{.*\} +(?=\{))?(?P<value>\{.*)",
)
_VALUE_LINES = [re.compile(pattern) for pattern in _VALUES]
_ARGUMENTS = re.compile(r"\(?[A-Za-z_][\w@]*=.*")
# gdb follows a register's value with the same value in another form, in a column of its own.
_GDB_REGISTER = re.compile(
    rf"(?![0-9a-f]{{8}})(?P<name>[a-z]\w*)(?:\s+0x\w+$|\s\s+0x\w+\s\s+(?!0x\w+$))"
    rf"|(?P<known>{registers.REGISTER})\s+0x\w+\s",
    re.IGNORECASE,
)
_HEADINGS = re.compile(r"[\w -]+ (?:Registers|Extensions):|\d+: x/.*|st\d +.*\(raw 0x\w+\)")
_AS_OD_PRINTS_UNITS = re.compile(r"(?: [0-9a-f]{4}){4,}|(?: [0-9a-f]{8}){2,}")
_PROSE = re.compile(
    rf"#\d+ |{registers.REGISTER} |.*│|.*(?<![\w'])(?!inf\b|nan\b)[a-f]*[g-z][a-z]", re.IGNORECASE
)


def read_pasted(lines: Iterable[str], expected: WordType = WORD_64) -> Iterator[Finding]:
    """Every word in the lines, in order, with what was refused or skipped among them."""
    paste = _Paste(expected)
    for raw in lines:
        if line := screens.as_printed(raw):
            yield from paste.read(line)
    yield from paste.finish()


class _Paste:
    """What one line of a paste needs to know about those before it."""

    def __init__(self, expected: WordType) -> None:
        self._expected = expected
        self._command = ToolCommand()
        self._dump = Dump(expected)
        self._hexdump: list[str] = []
        self._value: list[str] = []
        self._open_brackets = self._margin = 0
        self._last_line = ""

    def read(self, indented: str) -> Iterator[Finding]:
        line, before, self._last_line = indented.lstrip(), self._last_line, indented
        if len(line) > (longest := limits.PASTED_LINE_CHARACTERS):
            error = LimitError(f"a line to decode may have at most {longest:,} characters")
            yield from self.finish()
            yield Refusal(line, error.failure)
        elif command := read_command(line):
            yield from self.finish()
            if command.text:  # At an empty prompt, a debugger repeats the last command.
                self._command = command
        elif self._hexdump and hexdumps.continues_hexdump(self._hexdump, line):
            self._hexdump.append(line)
        elif self._value and not HISTORY.match(line):
            yield from self._gather(screens.joint(before, indented, self._margin) + line)
        else:
            if not self._dump.continues(line) or self._value or self._hexdump:
                yield from self.finish()
            self._margin = screens.indent(indented)
            yield from self._start(line)
        if len(self._value) + len(self._hexdump) > limits.PASTED_WORDS:
            yield from self.finish()

    def finish(self) -> Iterator[Finding]:
        """Read whatever was waiting for more lines."""
        yield from self._dump.finish()
        hexdump, value, is_open = self._hexdump, self._value, self._open_brackets > 0
        self._hexdump, self._value, self._open_brackets = [], [], 0
        if hexdump:
            yield from hexdumps.read_hexdump(hexdump, self._command, self._expected)
        if value:
            try:
                yield from _titled(value, self._printed(value, is_open))
            except InputError as error:
                yield _refusal(value[0], error)

    def _start(self, line: str) -> Iterator[Finding]:
        is_dump = DUMP_LINE.match(line) and not _value_line(line)
        is_news = self._command.prints_news and not HISTORY.match(line) and not is_dump
        if dumps.course_line(line) or dumps.ROOTS_LINE.match(line):
            yield from self._one_line(line)
        elif is_news or _HEADINGS.fullmatch(line) or dumps.HEADING.fullmatch(line):
            yield Skipped(line)
        elif hexdumps.starts_hexdump(line):
            self._hexdump = [line]
        elif not registers.is_register_list(line) and (_value_line(line) or _ARGUMENTS.match(line)):
            yield from self._gather(line)
        else:
            yield from self._one_line(line)

    def _one_line(self, line: str) -> Iterator[Finding]:
        try:
            yield from _titled([line], self._whole_line(line))
        except InputError as error:
            yield Skipped(line) if self._command.prints_news else _refusal(line, error)

    def _gather(self, line: str) -> Iterator[Finding]:
        """A printed value goes on until its brackets close."""
        self._value.append(line)
        self._open_brackets += structures.brackets_left_open(line)
        if self._open_brackets <= 0:
            yield from self.finish()

    def _whole_line(self, line: str) -> Iterable[Finding]:
        if course := dumps.course_line(line):
            return [dumps.read_course_line(course, self._expected)]
        if roots := dumps.ROOTS_LINE.match(line):
            return dumps.read_roots(roots["words"], self._expected)
        if dump := DUMP_LINE.match(line):
            return self._dump.read(dump, self._command)
        if registers.is_register_list(line):
            return registers.read_registers(line, self._expected)
        if _GDB_REGISTER.match(line):
            name, value, *_ = line.split()
            return [read_word(value, "hex", self._expected).taken_from("a register", name)]
        if re.match(r"(?:xxd|hexdump|hd|od)\b(?!.*x8)", self._command.text):
            raise InputError("this dump lacks offsets or plain numbers; use hexdump -C")
        if self._command.prints_bare_numbers and len(line.split()) == 1:
            return [read_word(line, self._command.notation, self._expected)]
        if _AS_OD_PRINTS_UNITS.fullmatch(self._last_line) and self._expected.width >= 64:
            raise InputError(f"{hexdumps.NO_OFFSETS}; if this is one word, put 0x before it")
        return read_bare(line, self._expected)

    def _printed(self, lines: list[str], is_open: bool) -> list[Finding]:
        command, text = displayed(lines[0]) or self._command, "".join(lines)
        if "c" in command.letters:
            raise InputError("p/c shows one byte of a word; use p/x")
        cut = screens.cut_number(text, self._expected) if is_open else ""
        text = text.removesuffix(cut)
        if head := _value_line(lines[0]):
            values = structures.parse(text[head.start("value") :])
            if len(values) > 1 and values[-1].members:
                del values[:-1]  # lldb shows where a reference points, and then the value.
                if values[0].members[0].name.startswith("&"):
                    values = [replace(values[0].members[0], name="")]
            for value in values:
                value.type_name = value.type_name or head["type"] or command.value_type
                value.name = value.name or self._name(head["name"], bool(value.members))
        else:
            values = _arguments(text)
        found = [
            finding
            for value in values
            for finding in words_in_value(value, value.name, command.notation, self._expected)
        ]
        if cut:
            error = InputError(f"the text ends inside a value, so {cut} may have lost digits")
            found.append(Refusal(cut, error.failure))
        if all(isinstance(finding, Skipped) for finding in found):
            raise InputError("this value has no whole word in it; dump its memory with x/2gx")
        return found

    def _name(self, printed: str, has_members: bool) -> str:
        """The name in `p vm.stack` says more than the `$1` in its output."""
        if not re.fullmatch(r"\$\d+", printed):
            return printed.lstrip(":")
        return self._command.subject or ("" if has_members else printed)


def _value_line(line: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(line) for shape in (HISTORY, *_VALUE_LINES))), None)


def _arguments(text: str) -> list[structures.Printed]:
    """A call's arguments, copied from a backtrace: `a=1, b=b@entry=2`."""
    if doubtful := re.search(r"(?<!@entry)=([1-9][0-9]{15})\b", text):
        raise InputError(f"{doubtful[1]} could be hex or decimal; write it with 0x, or with 0n")
    if re.search(r"=\w+ +\d", text):
        raise ProseError("this is not a value as a debugger prints one")
    arguments = structures.parse(text.removeprefix("("))
    # As members of one struct, so that an enum among them does not lose the rest.
    return [structures.Printed(members=arguments)] if len(arguments) > 1 else arguments


def _titled(lines: list[str], findings: Iterable[Finding]) -> list[Finding]:
    """A word that had a line to itself is known by the whole line."""
    found = list(findings)
    if len(found) == len(lines) == 1 and not isinstance(found[0], Skipped):
        return [found[0]._replace(text=lines[0])]
    return found


def _refusal(line: str, error: InputError) -> Refusal:
    """What is wrong with the first token of a log is no help. Say what would read it."""
    is_known = _value_line(line) or DUMP_LINE.match(line) or isinstance(error, LimitError)
    if not is_known and len(line.split()) > 1 and _PROSE.match(line):
        error = ProseError("this is not a word, a printed value or a dump")
    return Refusal(line, error.failure, is_prose=isinstance(error, ProseError))
