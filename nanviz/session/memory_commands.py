"""The commands that open the `:memory` view and move about in it."""

from nanviz.errors import NanvizError
from nanviz.session.memory_view import MemoryView
from nanviz.session.workbench import Workbench
from nanviz.wording import clip


def open_memory(bench: Workbench, name: str) -> None:
    view = bench.view if isinstance(bench.view, MemoryView) else MemoryView(bench.tokens)
    if name:
        if (index := view.index_of(name)) is None:
            raise NanvizError(f"no name or token {clip(name)} has been entered")
        view.select(index)
    bench.open(view)


def follow(bench: Workbench, _: str) -> None:
    _opened(bench).follow()


def go_back(bench: Workbench, _: str) -> None:
    _opened(bench).go_back()


def go_to_slot(bench: Workbench, number: str) -> None:
    _opened(bench).go_to_slot(number)


def _opened(bench: Workbench) -> MemoryView:
    open_memory(bench, "")
    assert isinstance(bench.view, MemoryView)
    return bench.view
