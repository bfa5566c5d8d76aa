"""The `:` commands that change the workbench.

Lessons and transcripts may use these and no others. None touches a file or runs a program, so
one from a stranger is safe to open.
"""

import math
import re

from nanviz import limits
from nanviz.codec import OutOfRangeError
from nanviz.errors import NanvizError
from nanviz.memory.rows import Row
from nanviz.pasted.debuggers import Refusal, read_pasted
from nanviz.pasted.spellings import Reading
from nanviz.session.command import Command
from nanviz.session.comparison import compare_line, compare_word
from nanviz.session.session import Session
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import ENGINES, find_engine
from nanviz.syntax.parser import is_expression
from nanviz.syntax.tokens import tokenise
from nanviz.wording import clip, count, split_lines

# Decoded words are saved as lines of hex, which must be short enough to be decoded again.
_WORDS_TO_A_LINE = limits.PASTED_LINE_CHARACTERS // 20


def _engine(bench: Workbench, name: str) -> None:
    view, step = bench.view, bench.cursor
    bench.switch_engine(find_engine(name))
    after = bench.session
    if view == "trace" and after.traces:
        _trace(bench, "")
        bench.select(step)
    elif view == "compare":
        bench.show("compare", step)
    if not after.entries:
        bench.notice = f"{after.engine.name}: {after.engine.summary}."


def _reset(bench: Workbench, _: str) -> None:
    bench.replace_session(Session(bench.session.engine))
    bench.highlight, bench.details = "", False


def _select(bench: Workbench, text: str) -> None:
    if bench.view == "compare" and text.lower() in ENGINES:
        bench.select(
            [answer.engine.name for answer in bench.comparison.answers].index(text.lower())
        )
        return
    rows, wanted = bench.session.rows, tokenise(text)
    for index in reversed(range(len(rows))):
        if [rows[index].text] == wanted or rows[index].source == text.lower() == "result":
            bench.show("tokens", index)
            return
    raise NanvizError(f"no token {clip(text)} has been entered")


def _block(bench: Workbench, text: str) -> None:
    heap = bench.session.heap
    block = heap.find(int(text, 16)) if re.fullmatch("0x[0-9a-f]{1,16}", text.lower()) else None
    if block is None:
        raise NanvizError(f"no block starts at {clip(text)}; give an address from the Heap pane")
    bench.select_block(block)


def _flip(bench: Workbench, bits: str) -> None:
    word = bench.selected.word
    for bit in bits.replace(",", " ").split():
        if not re.fullmatch("[0-9]{1,2}", bit) or int(bit) > 63:
            raise NanvizError(f"bits are numbered from 0 to 63, not {clip(bit)}")
        word ^= 1 << int(bit)
    bench.edits.append(word)


def _undo(bench: Workbench, _: str) -> None:
    if not bench.edits:
        raise NanvizError("there is no flip to undo")
    bench.edits.pop()


def _neighbour(bench: Workbench, toward: float) -> None:
    row = bench.selected
    layout = row.machine.layout
    if not layout.is_double(row.word):
        raise NanvizError("this word does not hold a double; try 0.1")
    value = layout.unbox_double(row.word)
    if math.isnan(value) or value == toward:
        raise NanvizError(f"there is no double {'after' if toward > 0 else 'before'} {value}")
    neighbour = math.nextafter(value, toward)
    try:
        bench.edits.append(layout.box_double(neighbour))
    except OutOfRangeError:
        raise NanvizError(f"{neighbour} does not fit in a {layout.name} word") from None


def _field(bench: Workbench, name: str) -> None:
    names = [field.name for field in bench.selected.fields] if name else []
    if name and name.lower() not in names:
        raise NanvizError(f"this word has no {clip(name)} field, only {', '.join(names)}")
    bench.highlight = name.lower()


def _details(bench: Workbench, state: str) -> None:
    if state.lower() not in ("", "on", "off"):
        raise NanvizError("write :details, :details on or :details off")
    bench.details = state.lower() == "on" if state else not bench.details


def _trace(bench: Workbench, where: str) -> None:
    if bench.view != "trace":
        session = bench.session
        if not session.traces:
            raise NanvizError("there is nothing to trace yet; try (+ 2147483647 1)")
        entry = session.entry_of_row(bench.cursors["tokens"])
        if entry not in session.traces and session.entries[entry].result:
            raise NanvizError("only recent expressions keep their trace; enter this one again")
        if entry not in session.traces and session.entries[entry].failure:
            raise NanvizError("the selected line has an error, and no trace")
        entry = entry if entry in session.traces else max(session.traces)
        bench.steps, bench.traced_line = session.traces[entry].steps(), session.entries[entry].line
        bench.show("trace", 0)
    if where:
        bench.select(_find_step(bench, where.lower()))


def _find_step(bench: Workbench, where: str) -> int:
    total = len(bench.steps)
    if re.fullmatch("[0-9]{1,9}", where) and 1 <= int(where) <= total:
        return int(where) - 1
    for ahead in range(1, total + 1):
        index = (bench.cursor + ahead) % total
        if bench.steps[index].phase == where:
            return index
    phases = ", ".join(dict.fromkeys(step.phase for step in bench.steps))
    raise NanvizError(f"this trace has steps 1 to {total}, in the phases {phases}")


def _compare(bench: Workbench, line: str) -> None:
    session = bench.session
    row = bench.subject
    if not line and isinstance(row, Row) and (bench.edits or row.source == "pasted"):
        bench.comparison = compare_word(Reading(row.text, row.word, row.read_as))
    else:
        line, before = (line, len(session.entries)) if line else _selected_line(bench)
        definitions = [entry.line for entry in session.entries[:before] if entry.defines]
        bench.comparison = compare_line(line, bench.progress, definitions)
    engines = [answer.engine for answer in bench.comparison.answers]
    bench.show("compare", engines.index(session.engine))


def _selected_line(bench: Workbench) -> tuple[str, int]:
    """The expression or the token at the cursor, and how many entries came before it."""
    session, index = bench.session, bench.cursors["tokens"]
    if index >= len(session.rows):
        if not bench.draft:
            raise NanvizError("there is nothing to compare yet; try :compare (+ 2147483647 1)")
        texts = [row.text for row in bench.draft]
        line = " ".join(texts) if is_expression(texts) else bench.row(index).text
        return line, len(session.entries)
    before = session.entry_of_row(index)
    entry = session.entries[before]
    return entry.line if is_expression(tokenise(entry.line)) else session.rows[index].text, before


def _decode(bench: Workbench, text: str) -> None:
    found = list(read_pasted(split_lines(text)))
    readings = [item for item in found if isinstance(item, Reading)]
    refusals = [item for item in found if isinstance(item, Refusal)]
    for start in range(0, len(readings), _WORDS_TO_A_LINE):
        bench.enter_pasted(readings[start : start + _WORDS_TO_A_LINE])
    if refusals:
        others = f" ({count(len(refusals), 'line')} refused)" if len(found) > 1 else ""
        raise NanvizError(refusals[0].failure.message + others)
    if not readings:
        raise NanvizError("there is no word in that text")


_TABLE: tuple[Command[Workbench], ...] = (
    Command("engine NAME", "replay everything under another engine", _engine, tuple(ENGINES)),
    Command("trace [STEP]", "step through an expression, by number or phase", _trace),
    Command("compare [EXPR]", "a value, expression or word in every engine", _compare),
    Command("decode TEXT", "read raw words, as a debugger prints them", _decode),
    Command(
        "tokens",
        "leave the trace or comparison",
        lambda b, _: b.show("tokens", b.cursors["tokens"]),
    ),
    Command(
        "select TOKEN", "select a token, the result, or a compared engine", _select, ("result",)
    ),
    Command("up", "select the row above", lambda b, _: b.select(b.cursor - 1)),
    Command("down", "select the row below", lambda b, _: b.select(b.cursor + 1)),
    Command("block ADDRESS", "select a heap block, and the word that points at it", _block),
    Command("flip BIT...", "flip bits in a copy of the selected word", _flip),
    Command("next", "go to the next double up", lambda b, _: _neighbour(b, math.inf)),
    Command("previous", "go to the next double down", lambda b, _: _neighbour(b, -math.inf)),
    Command("undo", "take back the last flip", _undo),
    Command("field [NAME]", "highlight a field, such as tag", _field),
    Command("details [on|off]", "show the masks, or a double's exact value", _details),
    Command("reset", "forget every line and empty the heap", _reset),
)
COMMANDS = {command.name: command for command in _TABLE}
