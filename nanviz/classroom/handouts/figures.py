"""The pictures in a handout. Each is lines of text, as the app would draw them."""

from collections.abc import Container, Iterator

from rich.text import Text

from nanviz.explain.diagram import Marks
from nanviz.memory.rows import Row
from nanviz.render.comparison import compare_table, lines_table
from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.memory_map import memory_page
from nanviz.render.tokens import token_table
from nanviz.render.trace import trace_page
from nanviz.render.transcript import PROMPT, reply_lines
from nanviz.render.verdict import verdict_page
from nanviz.render.word import detail_lines, place_lines, word_card
from nanviz.render.word_map.page import map_page
from nanviz.session.commands import split_command
from nanviz.session.engine_views import CheckView, MapView
from nanviz.session.memory_roots import Root
from nanviz.session.memory_view import MemoryView
from nanviz.session.session import Entry, Session
from nanviz.session.trace_views import TraceView
from nanviz.session.views import CompareView, TokensView, View, is_punctuation
from nanviz.session.workbench import Workbench
from nanviz.wording import count

_MOST_DIAGRAMS = 8
_MOST_BLOCKS = 200
_MOST_BLOCKS_IN_A_STEP = 6
_MOST_REPLAYED_LINES = 10
_MOST_ROOTS = 8

Figure = list[Text]


def transcript_figures(session: Session) -> Iterator[Figure]:
    memory = MemoryView(TokensView(session, hidden=()))
    for entry in session.entries:
        yield _entry_figure(session, entry, hidden=())
        if (result := entry.result) and (entry.walk or _has_slots(result)):
            root = Root(entry.line.strip(), result, entry.number, entry.walk)
            yield memory_page(memory, [root], PAGE_WIDTH)
        for row in _worth_a_diagram(session, entry):
            yield word_card(row, PAGE_WIDTH) + place_lines(row, PAGE_WIDTH, zoom=None)
    yield _heap_figure(session, 0, _MOST_BLOCKS)


class Illustrator:
    """Follows a lesson as it is played, and draws only what each page has added."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._withheld: set[str] = set()
        self._note_what_is_there()

    def draw(self, typed: list[str], asks: bool) -> list[Figure]:
        """The figures for a page that has just entered these lines, and may ask a question."""
        bench, session = self._bench, self._bench.session
        if session is not self._session:  # It was reset, or replayed under another engine.
            self._blocks = 0
            self._entries = max(0, len(session.entries) - len(typed) - _MOST_REPLAYED_LINES)
        self._withheld -= set(typed)
        added = [e for e in session.entries[self._entries :] if e.line not in self._withheld]
        figures = [_entry_figure(session, entry, bench.hidden) for entry in added]
        if isinstance(bench.view, MemoryView) and bench.view.roots:
            figures.append(_memory_figure(bench.view, added))
        # A lesson that names no step shows them all, unless they would answer its question.
        traces = [step for name, step in filter(None, map(split_command, typed)) if name == "trace"]
        figures += self._view_figures(whole_trace=traces[-1:] == [""] and not asks)
        lists_heap = "heap" not in bench.hidden and not isinstance(bench.view, MemoryView)
        if lists_heap and len(session.heap) > self._blocks:
            figures.append(_heap_figure(session, self._blocks, _MOST_BLOCKS_IN_A_STEP))
        self._note_what_is_there()
        return figures

    def withhold(self, typed: list[str]) -> None:
        """Pass over a page, and keep what it entered out of later figures too."""
        self._withheld |= set(typed)
        self._note_what_is_there()

    def _note_what_is_there(self) -> None:
        bench = self._bench
        self._session = bench.session
        self._entries, self._blocks = len(bench.session.entries), len(bench.session.heap)
        self._view: View = bench.view
        self._cursor = bench.view.cursor

    def _view_figures(self, whole_trace: bool) -> Iterator[Figure]:
        view, row = self._bench.view, self._bench.subject
        if isinstance(view, CompareView):
            subject, answers = view.comparison
            table = compare_table(answers, PAGE_WIDTH, whole=True)
            if any(answer.walk for answer in answers):
                table += [Text(), *lines_table(answers, PAGE_WIDTH, selected=None)]
            yield [heading(subject, view.comparison.status, PAGE_WIDTH), *table]
        elif isinstance(view, TraceView):
            lines = trace_page(view.steps[: None if whole_trace else view.cursor + 1], PAGE_WIDTH)
            if view is self._view and view.cursor > self._cursor:
                del lines[: len(trace_page(view.steps[: self._cursor + 1], PAGE_WIDTH))]
            yield [heading("Trace", view.line, PAGE_WIDTH), *lines]
        elif isinstance(view, CheckView):
            shown = view.verdict.faults[view.cursor : view.cursor + 1]
            yield verdict_page(view.session.engine, view.verdict, shown)
        else:
            yield from self._word_figures(row if isinstance(row, Row) else None)

    def _word_figures(self, row: Row | None) -> Iterator[Figure]:
        bench = self._bench
        if isinstance(bench.view, MapView):
            yield map_page(bench.view.chart, row, PAGE_WIDTH)
        if row and "bits" not in bench.hidden:
            card = word_card(row, PAGE_WIDTH, Marks(bench.flipped, field=bench.highlight))
            if "line" not in bench.hidden:
                card += place_lines(row, PAGE_WIDTH, bench.zoom, if_rounded=bench.details)
            yield card + (detail_lines(row, PAGE_WIDTH) if bench.details else [])


def _entry_figure(session: Session, entry: Entry, hidden: Container[str]) -> Figure:
    rows = [
        session.rows[index]
        for index in entry.rows
        if not ("punctuation" in hidden and is_punctuation(session.rows, index))
    ]
    return [
        *wrap(plain(entry.line, "strong"), PAGE_WIDTH, first=f" {PROMPT}", rest=" " * 4),
        *(token_table(rows, PAGE_WIDTH) if rows and "tokens" not in hidden else ()),
        *reply_lines(session, entry, PAGE_WIDTH),
    ]


def _memory_figure(view: MemoryView, added: list[Entry]) -> Figure:
    """The selected value, with the latest of those that the page has added."""
    numbers, selected = {entry.number for entry in added}, view.roots[view.cursor]
    roots = [root for root in view.roots if root.entry in numbers][-_MOST_ROOTS:]
    is_among = any(root is selected for root in roots)
    return memory_page(view, roots if is_among else [selected, *roots], PAGE_WIDTH)


def _worth_a_diagram(session: Session, entry: Entry) -> list[Row]:
    """An expression's numbers and its result, or each different token of any other line."""
    rows = {session.rows[index].text: session.rows[index] for index in entry.rows}.values()
    chosen = [row for row in rows if not entry.result or row.meaning.kind != "string"]
    return chosen[-_MOST_DIAGRAMS:]


def _heap_figure(session: Session, first: int, most: int) -> Figure:
    heap = session.heap
    blocks = [heap[index] for index in range(first, min(len(heap), first + most))]
    lines = [heading("Heap", heap_totals(len(heap), heap.size, session.cost), PAGE_WIDTH)]
    lines += heap_table(blocks, PAGE_WIDTH)
    if left_out := len(heap) - first - len(blocks):
        lines.append(plain(f"  … and {count(left_out, 'more block')}", "muted"))
    return lines


def _has_slots(row: Row) -> bool:
    return (block := row.meaning.block) is not None and not block.shape.is_scalar
