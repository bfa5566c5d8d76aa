"""The commands that open the `:memory` view and move about in it."""

from typing import TYPE_CHECKING

from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.errors import NanvizError
from nanviz.session.memory_view import MemoryView
from nanviz.session.words_view import WordsView
from nanviz.session.workbench import Workbench
from nanviz.wording import clip

if TYPE_CHECKING:
    from nanviz.session.dump_views import DumpBoxes


def open_memory(bench: Workbench, name: str) -> None:
    view, dump = bench.view, _dump_on_show(bench)
    if dump is None and bench.dump and not bench.session.entries:
        dump = _read_dump(bench)
    if dump:
        view = dump.words if bench.in_words else dump
    elif not isinstance(view, MemoryView | WordsView):
        view = MemoryView(bench.tokens)
    if isinstance(view, WordsView) != bench.in_words:
        view = WordsView(view) if isinstance(view, MemoryView) else view.boxes
    if name:
        if (index := view.index_of(name)) is None:
            raise NanvizError(f"no name or token {clip(name)} leads to anything here")
        view.select(index)
    bench.open(view)


def open_dump(bench: Workbench, text: str) -> None:
    """With no text, that of the `:|` lines above; or with none of those, the last dump again."""
    carried, bench.origin.carried_lines = bench.origin.carried_lines, []
    text = text or "\n".join(carried)
    if not (text or bench.dump):
        raise NanvizError("paste a heap's dump, with a line roots: WORD ...")
    view = _read_dump(bench, text)
    if text and view.refusal:
        raise NanvizError(f"cannot read the dump: {view.refusal}")
    bench.dump, bench.in_words, bench.notice = view.text, True, view.greeting
    bench.open(view.words)


def collect_dump(bench: Workbench, where: str) -> str:
    """If a dump is on show, step through a collector on it. Gives the step that is asked for."""
    dump = _dump_on_show(bench)
    kind = next((kind for kind in COLLECTOR_KINDS if kind == where.lower()), None)
    if dump and (kind or not bench.view.is_collection):
        bench.open(dump.collected(kind))
    return "" if dump and kind else where


def _read_dump(bench: Workbench, text: str = "") -> "DumpBoxes":
    from nanviz.session.dump_views import DumpBoxes  # Slow to import, and seldom wanted.

    return DumpBoxes(bench.tokens, text or bench.dump, bench.hidden)


def _dump_on_show(bench: Workbench) -> "DumpBoxes | None":
    if not bench.dump:
        return None
    from nanviz.session.dump_views import DumpBoxes, DumpCollection, DumpWords

    view = bench.view.dump if isinstance(bench.view, DumpWords | DumpCollection) else bench.view
    return view if isinstance(view, DumpBoxes) else None


def switch_form(bench: Workbench, state: str) -> None:
    """With no picture of the heap on show, the key opens one in words."""
    if state.lower() not in ("", "on", "off"):
        raise NanvizError("write :words, :words on or :words off")
    is_open = isinstance(bench.view, MemoryView | WordsView) or bench.view.is_collection
    bench.in_words = state.lower() == "on" if state else not (bench.in_words and is_open)
    if not bench.view.is_collection and (is_open or not state):
        open_memory(bench, "")


def follow(bench: Workbench, _: str) -> None:
    _opened(bench).follow()


def go_back(bench: Workbench, _: str) -> None:
    _opened(bench).go_back()


def go_to_slot(bench: Workbench, number: str) -> None:
    _opened(bench).go_to_slot(number)


def _opened(bench: Workbench) -> MemoryView | WordsView:
    open_memory(bench, "")
    assert isinstance(bench.view, MemoryView | WordsView)
    return bench.view
