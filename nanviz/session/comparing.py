"""What `:compare` takes to be its subject, and which engines it asks."""

import re
from collections.abc import Sequence

from nanviz.definition.catalogue import find_engines, is_path
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.session.comparison import Comparison, compare_line, compare_word, is_collection
from nanviz.session.views import Ask, CompareView
from nanviz.session.workbench import Workbench

_ENGINES_OPTION = re.compile(
    r"(?:--|[–—])engines?(?:[=\s]+(?P<names>[^\s,]+(?:\s*,\s*[^\s,]+)*)|=?$)", re.IGNORECASE
)


def open_comparison(bench: Workbench, text: str) -> None:
    engines, line = _choose_engines(bench, text)
    row, before = bench.subject, len(bench.session.entries)
    is_bits = bench.edits or not bench.heap.is_own
    if not line and isinstance(row, Row) and (is_bits or row.source == "pasted"):
        ask = _about_word(row)
    elif line or bench.tokens.length:
        line, before = (line, before) if line else bench.tokens.selected_line()
        ask = _about_line(bench, line, before)
        if is_collection(line, bench.origin.format) and not _ENGINES_OPTION.match(text):
            engines = [bench.session.engine]
    else:
        raise NanvizError("there is nothing to compare yet; try :compare (+ 2147483647 1)")
    bench.open(CompareView(bench.session, engines, ask))


def _choose_engines(bench: Workbench, text: str) -> tuple[list[Engine], str]:
    """Those that `--engines A,B` names, or else the usual ones and the session's. Then the rest."""
    own, option = bench.session.engine, _ENGINES_OPTION.match(text)
    if option is None:
        engines = [*find_engines("floats" if own.layout.is_float_format else None), own]
    elif option["names"]:
        names, text = re.findall(r"[^\s,]+", option["names"]), text[option.end() :].strip()
        engines = [engine for name in names for engine in _find(bench, name)]
    else:
        raise NanvizError("write :compare --engines A,B and then, if you like, an expression")
    return list({engine.name: engine for engine in engines}.values()), text


def _find(bench: Workbench, name: str) -> list[Engine]:
    if name == bench.session.engine.name:
        return [bench.session.engine]
    if name in bench.carried:
        return [bench.carried[name]]
    # Only the origin knows which files these lines may open.
    return [bench.origin.find_engine(name)] if is_path(name) else find_engines(name)


def _about_word(row: Row) -> Ask:
    def ask(engines: Sequence[Engine]) -> Comparison:
        if all(row.word > engine.layout.all_ones for engine in engines):
            raise NanvizError("this word is too wide for any of those engines")
        return compare_word(
            Reading(row.text, row.word, row.read_as, row.label, row.engine.width), engines
        )

    return ask


def _about_line(bench: Workbench, line: str, entries_before: int) -> Ask:
    entries, format_ = bench.session.entries[:entries_before], bench.origin.format
    if not is_collection(line, format_):  # Only a collector cares what garbage was made.
        entries = [entry for entry in entries if entry.defines or entry.stores or entry.collection]
    definitions = [(entry.line, entry.format, entry.mode) for entry in entries if not entry.pasted]
    own_entry = bench.session.entries[entries_before : entries_before + 1]
    mode = own_entry[0].mode if own_entry else bench.session.mode
    return lambda engines: compare_line(line, engines, bench.progress, definitions, format_, mode)
