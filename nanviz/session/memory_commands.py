"""The commands that open the `:memory` view and move about in it."""

from nanviz.errors import NanvizError
from nanviz.session.memory_view import MemoryView
from nanviz.session.trace_views import CollectorView
from nanviz.session.words_view import WordsView
from nanviz.session.workbench import Workbench
from nanviz.wording import clip


def open_memory(bench: Workbench, name: str) -> None:
    view = bench.view
    if not isinstance(view, MemoryView | WordsView):
        view = MemoryView(bench.tokens)
    if isinstance(view, WordsView) != bench.in_words:
        view = WordsView(view) if isinstance(view, MemoryView) else view.boxes
    if name:
        if (index := view.index_of(name)) is None:
            raise NanvizError(f"no name or token {clip(name)} leads to anything here")
        view.select(index)
    bench.open(view)


def switch_form(bench: Workbench, state: str) -> None:
    """With no picture of the heap on show, the key opens one in words."""
    if state.lower() not in ("", "on", "off"):
        raise NanvizError("write :words, :words on or :words off")
    is_open = isinstance(bench.view, MemoryView | WordsView | CollectorView)
    bench.in_words = state.lower() == "on" if state else not (bench.in_words and is_open)
    if not isinstance(bench.view, CollectorView) and (is_open or not state):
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
