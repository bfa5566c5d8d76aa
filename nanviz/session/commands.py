"""The `:` commands that change the workbench.

Lessons and transcripts may use these and no others. None touches a file or runs a program, so
one from a stranger is safe to open.
"""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Generic, NamedTuple, TypeVar

from nanviz import limits
from nanviz.codec import OutOfRangeError
from nanviz.codec.built_in import built_in_name, built_in_names
from nanviz.codec.floats import MODES, ZOOMS, format_of
from nanviz.definition.catalogue import is_path
from nanviz.errors import NanvizError
from nanviz.explain.step import Register
from nanviz.session.comparing import open_comparison
from nanviz.session.decoding import is_heap_dump, read_for_session
from nanviz.session.engine_views import CheckView, MapView
from nanviz.session.memory_commands import (
    collect_dump,
    follow,
    go_back,
    go_to_slot,
    open_dump,
    open_memory,
    switch_form,
)
from nanviz.session.session import Session
from nanviz.session.trace_view import TraceView, traced_entry
from nanviz.session.words_view import WordsView
from nanviz.session.workbench import HIDEABLE, Workbench
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT
from nanviz.syntax.tokens import tokenise
from nanviz.wording import clip, count

# Decoded words are saved as lines of hex, which must be short enough to be decoded again.
_WORDS_TO_A_LINE = limits.PASTED_LINE_CHARACTERS // 20

Receiver = TypeVar("Receiver")

_SYNONYMS = {"q": ["quit"], "exit": ["quit"], "clear": ["reset"], "w": ["save"], "?": ["help"]}


class Command(NamedTuple, Generic[Receiver]):
    usage: str
    help: str
    run: Callable[[Receiver, str], None]
    choices: tuple[str, ...] = ()
    """Arguments to offer as completions."""
    listed: bool = True
    """False for one that only files have a use for, which the app does not offer."""

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def needs_argument(self) -> bool:
        return " " in self.usage and " [" not in self.usage

    def __call__(self, target: Receiver, argument: str) -> None:
        takes_argument = " " in self.usage
        if (self.needs_argument and not argument) or (argument and not takes_argument):
            raise NanvizError(f"write :{self.usage}")
        self.run(target, argument)


def split_command(line: str) -> tuple[str, str] | None:
    """The name and argument of a line that starts with a colon."""
    found = re.fullmatch(r"[\s\ufeff]*:\s*(\S*)(.*)", line, re.DOTALL)
    return (found[1].lower(), found[2].strip()) if found else None


def unknown_command(name: str, known: Iterable[str]) -> NanvizError:
    near = _SYNONYMS.get(name) or get_close_matches(name[:20], list(known), n=1, cutoff=0.7)
    advice = f"did you mean :{near[0]}?" if near else ":help lists them"
    if name in ("open", "export"):
        advice = f"run nanviz {name} from the shell"
    return NanvizError(f"there is no command :{clip(name)}; {advice}")


def _engine(bench: Workbench, name: str) -> None:
    is_new = bench.origin.carried_lines or name not in bench.carried
    engine = bench.origin.find_engine(name) if is_new else bench.carried[name]
    if not (engine.built_in or engine.path):
        # A built-in engine keeps its name, and a name that ends in .toml still means a file.
        is_taken = built_in_name(engine.name) or is_path(engine.name)
        bench.carried[f"{engine.name} (carried)" if is_taken else engine.name] = engine
    bench.switch_engine(engine)
    if notice := bench.session.warning or bench.take_note():
        bench.notice = notice
    elif not bench.session.entries:
        bench.notice = f"{engine.name}: {engine.summary}."


def _carry(bench: Workbench, line: str) -> None:
    bench.origin.carried_lines.append(line)


def _format(bench: Workbench, number: str) -> None:
    known = [str(format_) for format_ in range(FIRST_FORMAT, NEWEST_FORMAT + 1)]
    if number not in known:
        raise NanvizError(f"this nanviz reads formats up to {NEWEST_FORMAT}, not {clip(number)}")
    bench.origin.format = int(number)


def _reset(bench: Workbench, _: str) -> None:
    bench.replace_session(Session(bench.session.engine, bench.session.mode))
    bench.highlight, bench.details, bench.zoom = "", False, None
    bench.dump = ""
    bench.resets += 1
    bench.in_words = False


def _select(bench: Workbench, text: str) -> None:
    if (index := bench.view.index_of(text)) is not None:
        bench.select(index)
        return
    rows, wanted = bench.session.rows, tokenise(text)
    for index in reversed(range(len(rows))):
        if [rows[index].text] == wanted or rows[index].source == text.lower() == "result":
            bench.select_token(index)
            return
    raise NanvizError(f"no token {clip(text)} has been entered")


def _block(bench: Workbench, text: str) -> None:
    """A block is known by its first byte, as the Heap pane has it, or by where pointers lead."""
    address = int(text, 16) if re.fullmatch("0x[0-9a-f]{1,16}", text.lower()) else -1
    if not bench.heap.is_own and (line := bench.view.index_of(text)) is not None:
        bench.select(line)
        return
    for heap in (bench.heap, bench.session.heap):
        block = heap.find(address) or next((b for b in heap if b.start == address), None)
        if block:
            bench.select_block(block, heap)
            return
    raise NanvizError(f"no block starts at {clip(text)}; give an address from the Heap pane")


def _flip(bench: Workbench, bits: str) -> None:
    raw = bench.subject
    if isinstance(raw, Register) and isinstance(bench.view, WordsView):  # A length, or a mark.
        word, width = raw.bits, raw.spans[0][1] + 1
    else:
        word, width = bench.selected.word, bench.selected.engine.width
    for bit in bits.replace(",", " ").split():
        if not re.fullmatch("[0-9]{1,3}", bit) or int(bit) >= width:
            raise NanvizError(f"bits are numbered from 0 to {width - 1}, not {clip(bit)}")
        word ^= 1 << int(bit)
    bench.edits.append(word)


def _undo(bench: Workbench, _: str) -> None:
    if not bench.edits:
        raise NanvizError("there is no flip to undo")
    bench.edits.pop()


def _step_to_neighbour(bench: Workbench, step: int) -> None:
    row = bench.selected
    layout = row.engine.layout
    if not layout.is_double(row.word):
        raise NanvizError("this word does not hold a double; try 0.1")
    value = layout.unbox_double(row.word)
    format = format_of(value)
    bits = format.neighbour(format.bits(value), step)
    if bits is None:
        raise NanvizError(f"there is no {format.noun} {'after' if step > 0 else 'before'} {value}")
    neighbour = format.value(bits)
    try:
        bench.edits.append(layout.box_double(neighbour))
    except OutOfRangeError:
        raise NanvizError(f"{neighbour} does not fit in a {layout.name} word") from None


def _choose_rounding(bench: Workbench, name: str) -> None:
    """As in a processor, the mode applies from now on: what was entered before stays as it is."""
    if name:
        chosen = [mode for mode in MODES if mode == name.lower()]
        if not chosen:
            raise NanvizError(f"there is no mode {clip(name)}; try {', '.join(MODES)}")
        bench.session.mode = chosen[0]
    bench.notice = f"New lines round {MODES[bench.session.mode]}."


def _zoom(bench: Workbench, name: str) -> None:
    """With no name, go one step further out, and from the last step back to the first."""
    name = name.lower()
    if name not in ("", "off", *ZOOMS):
        raise NanvizError(f"there is no zoom {clip(name)}; try {', '.join(ZOOMS)} or off")
    # A format's line is drawn unasked, so it takes more than having no zoom to put it away.
    if name == "off":
        bench.hidden.add("line")
    else:
        bench.hidden.discard("line")
    if name:
        bench.zoom = next((each for each in ZOOMS if each == name), None)
    elif bench.zoom is None and not bench.session.engine.layout.is_float_format:
        bench.zoom = ZOOMS[0]
    else:  # A format's line is on show unasked, at the first step.
        bench.zoom = ZOOMS[(ZOOMS.index(bench.zoom or ZOOMS[0]) + 1) % len(ZOOMS)]


def _field(bench: Workbench, name: str) -> None:
    names = [field.name for field in bench.selected.fields] if name else []
    if name and name.lower() not in names:
        raise NanvizError(f"this word has no {clip(name)} field, only {', '.join(names)}")
    bench.highlight = name.lower()


def _details(bench: Workbench, state: str) -> None:
    if state.lower() not in ("", "on", "off"):
        raise NanvizError("write :details, :details on or :details off")
    bench.details = state.lower() == "on" if state else not bench.details


def _hide(bench: Workbench, parts: str) -> None:
    bench.hidden.update(_hideable(parts))
    bench.tokens.move(0)  # Off any token that has just been hidden.


def _show(bench: Workbench, parts: str) -> None:
    bench.hidden.difference_update(_hideable(parts) or HIDEABLE)


def _hideable(text: str) -> list[str]:
    parts = text.lower().replace(",", " ").split()
    for part in parts:
        if part not in HIDEABLE:
            raise NanvizError(
                f"there is no {clip(part)} to hide or show; try {', '.join(HIDEABLE)}"
            )
    return parts


def _trace(bench: Workbench, where: str) -> None:
    where, view = collect_dump(bench, where), bench.view
    if not isinstance(view, TraceView):
        entry = traced_entry(bench.tokens)
        kind: type[TraceView] = TraceView
        if entry.collection:
            from nanviz.session.collector_view import CollectorView  # Slow to import.

            kind = CollectorView
        bench.open(view := kind.of(bench.session, entry, bench.progress))
    if where:
        bench.select(view.find_step(where.lower(), bench.origin.format))


def _decode(bench: Workbench, text: str) -> None:
    readings, refusals, note = read_for_session(text, bench.session.engine)
    for start in range(0, len(readings), _WORDS_TO_A_LINE):
        bench.enter_pasted(readings[start : start + _WORDS_TO_A_LINE])
    if refusals:
        others = f" ({count(len(refusals), 'line')} refused)" if readings or refusals[1:] else ""
        raise NanvizError(refusals[0].failure.message + others)
    if not readings:
        raise NanvizError("there is no word in that text")
    if bench.session.engine.has_containers and is_heap_dump(text, is_a_file=True):
        note = "; ".join(filter(None, [note, "to read these as a heap, type :dump and paste them"]))
    if note:
        bench.notice = note


_TABLE: tuple[Command[Workbench], ...] = (
    Command(
        "engine NAME", "replay everything under another engine", _engine, tuple(built_in_names())
    ),
    Command("trace [STEP]", "step through an expression, by number or phase", _trace),
    Command(
        "compare [EXPR]", "a value or word in many engines, or in --engines A,B", open_comparison
    ),
    Command("memory [NAME]", "draw the heap as boxes and arrows", open_memory),
    Command("words [on|off]", "draw it word by word, or as boxes again", switch_form),
    Command("follow", "follow the selected pointer to its block", follow),
    Command("return", "go back along the pointer that was followed", go_back),
    Command("slot NUMBER", "select a slot of the block, or step by +1 or -1", go_to_slot),
    Command("map", "draw who has which words", lambda b, _: b.open(MapView(b.tokens))),
    Command("check", "prove the engine sound", lambda b, _: b.open(CheckView(b.tokens))),
    Command("decode TEXT", "read raw words, as a debugger prints them", _decode),
    Command("dump [TEXT]", "check a heap's dump, or go back to it", open_dump),
    Command("tokens", "go back to the tokens", lambda bench, _: bench.open(bench.tokens)),
    Command(
        "select TOKEN", "select a token, the result, or a compared engine", _select, ("result",)
    ),
    Command("up", "select the row above", lambda bench, _: bench.move(-1)),
    Command("down", "select the row below", lambda bench, _: bench.move(1)),
    Command("block ADDRESS", "select a heap block, and the word that points at it", _block),
    Command("flip BIT...", "flip bits in a copy of the selected word", _flip),
    Command("next", "go to the next float up", lambda b, _: _step_to_neighbour(b, 1)),
    Command("previous", "go to the next float down", lambda b, _: _step_to_neighbour(b, -1)),
    Command("round [MODE]", "choose how new lines round their floats", _choose_rounding, (*MODES,)),
    Command("zoom [LEVEL]", "see more of a float's number line", _zoom, (*ZOOMS, "off")),
    Command("undo", "take back the last flip", _undo),
    Command("field [NAME]", "highlight a field, such as tag", _field),
    Command("details [on|off]", "show the masks, or a double's exact value", _details),
    Command("hide PART...", "hide panes, or the punctuation tokens", _hide, HIDEABLE),
    Command("show [PART...]", "show what was hidden", _show, HIDEABLE),
    Command("reset", "forget every line and empty the heap", _reset),
    Command("format NUMBER", "read what follows as that version of the language", _format),
    Command("| [TEXT]", "a line of text for the next :engine or :dump", _carry, listed=False),
)
COMMANDS = {command.name: command for command in _TABLE}
