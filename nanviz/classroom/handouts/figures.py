"""The pictures in a handout. Each is lines of text, as the app would draw them."""

from collections.abc import Container, Iterator, Sequence
from itertools import islice, pairwise

from rich.text import Text

from nanviz.explain.diagram import Marks
from nanviz.explain.heap.parts import window
from nanviz.explain.step import Register
from nanviz.memory.heap import Cost, Moment
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.render.collector import collector_lines, collector_status, phase_pages
from nanviz.render.comparison import compare_table, lines_table
from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.memory_map import memory_page, words_page
from nanviz.render.tokens import token_table
from nanviz.render.trace import trace_page
from nanviz.render.transcript import PROMPT, reply_lines
from nanviz.render.verdict import verdict_page
from nanviz.render.word import detail_lines, place_lines, register_lines, word_card
from nanviz.render.word_map.page import map_page
from nanviz.session.collector_view import CollectorView
from nanviz.session.commands import split_command
from nanviz.session.engine_views import CheckView, MapView
from nanviz.session.memory_roots import MOST_LISTED, Root
from nanviz.session.memory_view import MemoryView
from nanviz.session.session import Entry, Session
from nanviz.session.trace_view import TraceView
from nanviz.session.views import CompareView, TokensView, View, is_punctuation
from nanviz.session.words_view import WordsView
from nanviz.session.workbench import Workbench
from nanviz.wording import count

_MOST_DIAGRAMS = 8
_MOST_BLOCKS = 200
_MOST_BLOCKS_IN_A_STEP = 6
_MOST_REPLAYED_LINES = 10
_MOST_ROOTS = 8
_MOST_COLLECTIONS = 20
_ROWS_FOR_A_STEP = 40

Figure = list[Text]


def transcript_figures(session: Session) -> Iterator[Figure]:
    """The lines are entered again, so that each is drawn with the heap as it then stood."""
    then = Session(session.engine)
    collections = [entry.number for entry in session.entries if entry.collection]
    for entries in _between_changes(session.entries):
        then.catch_up(session, Progress(), stop=entries.stop)
        memory = None
        for entry, again in ((session.entries[at], then.entries[at]) for at in entries):
            yield _entry_figure(session, entry, hidden=())
            if entry.number in collections[:_MOST_COLLECTIONS]:
                yield from _phase_figures(session, entry, in_words=False)
            if (result := again.result) and (again.walk or _has_slots(result)):
                memory = memory or MemoryView(TokensView(then, hidden=()))
                root = Root(entry.line.strip(), result, entry.number, again.walk)
                # The count of garbage is true only after the last line that shares the picture.
                yield memory_page(memory, [root], PAGE_WIDTH, entry.number == entries[-1])
            for row in _worth_a_diagram(then, again):
                yield word_card(row, PAGE_WIDTH) + place_lines(row, PAGE_WIDTH, zoom=None)
    heap = session.heap
    if not all(block.shape.is_scalar for block in heap):
        yield words_page(WordsView(MemoryView(TokensView(session, hidden=()))), PAGE_WIDTH)
    yield _heap_figure(heap.now, range(len(heap))[:_MOST_BLOCKS], len(heap), session.cost)


def _between_changes(entries: list[Entry]) -> list[range]:
    """Runs of lines that can share a picture: only the first changes a slot, a place or a name."""
    starts, names = [0], set[str]()
    for entry in entries:
        if entry.number and (entry.stores or entry.collection or names & set(entry.defines)):
            starts.append(entry.number)
        names.update(entry.defines)
    return [range(*ends) for ends in pairwise([*starts, len(entries)])]


class Illustrator:
    """Follows a lesson as it is played, and draws only what each page has added."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._withheld: set[str] = set()
        self._note_what_is_there()

    def draw(self, typed: list[str], asks: bool) -> list[Figure]:
        """The figures for a page that has just entered these lines, and may ask a question."""
        bench, session, view = self._bench, self._bench.session, self._bench.view
        if session is not self._session:  # It was reset, or replayed under another engine.
            self._entries = max(0, len(session.entries) - len(typed) - _MOST_REPLAYED_LINES)
        self._withheld -= set(typed)
        added = self._not_withheld(session.entries[self._entries :])
        figures = []
        for entry in added:
            figures.append(_entry_figure(session, entry, bench.hidden))
            if self._lists_heap and not asks:
                figures += _phase_figures(session, entry, bench.in_words)
        if isinstance(view, MemoryView) and view.roots:
            is_anew = view is not self._view or any(e.stores or e.defines for e in added)
            entries = self._not_withheld(session.entries[-MOST_LISTED:]) if is_anew else added
            figures.append(_memory_figure(view, entries))
        commands = dict(filter(None, map(split_command, typed)))
        # A lesson that names no step shows them all, unless they would answer its question.
        whole_trace = commands.get("trace") == "" and not asks
        figures += self._view_figures(whole_trace)
        if whole_trace and self._lists_heap:  # The heap is as its last step leaves it.
            cursor = view.cursor
            view.select(view.length - 1)
            figures += self._heap_figures(is_wanted=False)
            view.select(cursor)
        elif self._lists_heap:
            is_changed = any(entry.stores for entry in added)
            figures += self._heap_figures(is_changed or "block" in commands)
        self._note_what_is_there()
        return figures

    def withhold(self, typed: list[str]) -> None:
        """Pass over a page, and keep what it entered out of later figures too."""
        self._withheld |= set(typed)
        self._note_what_is_there()

    @property
    def _lists_heap(self) -> bool:
        """Whether the Heap pane is on show. The other views take its rows."""
        bench = self._bench
        return "heap" not in bench.hidden and type(bench.view) in (TokensView, TraceView)

    def _not_withheld(self, entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.line not in self._withheld]

    def _note_what_is_there(self) -> None:
        bench = self._bench
        self._session, self._entries = bench.session, len(bench.session.entries)
        self._view: View = bench.view
        self._cursor = bench.view.cursor
        self._heap = bench.heap if self._lists_heap else None
        self._blocks = bench.view.visible_blocks(bench.heap)

    def _heap_figures(self, is_wanted: bool) -> Iterator[Figure]:
        """The blocks that are new to the reader; or if the pane is, those around the selected."""
        bench = self._bench
        length, selected = bench.view.visible_blocks(bench.heap), bench.selected_block
        shown: Sequence[int] = range(self._blocks, length)[:_MOST_BLOCKS_IN_A_STEP]
        if is_wanted or bench.heap is not self._heap:
            shown = window([selected or 0], length, _MOST_BLOCKS_IN_A_STEP)
        if shown:
            yield _heap_figure(bench.moment, shown, length, bench.session.cost)

    def _view_figures(self, whole_trace: bool) -> Iterator[Figure]:
        bench, view = self._bench, self._bench.view
        row = bench.subject if isinstance(bench.subject, Row) else None
        if isinstance(view, CompareView):
            subject, answers = view.comparison
            table = compare_table(answers, PAGE_WIDTH, whole=True)
            if any(answer.walk for answer in answers):
                table += [Text(), *lines_table(answers, PAGE_WIDTH, selected=None)]
            yield [heading(subject, view.comparison.status, PAGE_WIDTH), *table]
        elif isinstance(view, CollectorView) and not whole_trace:
            lines = collector_lines(view, PAGE_WIDTH, _ROWS_FOR_A_STEP, bench.in_words)
            yield [heading(f"Trace of {view.line}", collector_status(view), PAGE_WIDTH), *lines]
            if isinstance(in_hand := view.subject, Register) and "bits" not in bench.hidden:
                yield [heading(in_hand.name, "", PAGE_WIDTH), *register_lines(in_hand, PAGE_WIDTH)]
        elif isinstance(view, TraceView):
            lines = trace_page(view.steps[: None if whole_trace else view.cursor + 1], PAGE_WIDTH)
            if view is self._view and view.cursor > self._cursor:
                del lines[: len(trace_page(view.steps[: self._cursor + 1], PAGE_WIDTH))]
            yield [heading("Trace", view.line, PAGE_WIDTH), *lines]
            if isinstance(view, CollectorView):
                yield from phase_pages(view, PAGE_WIDTH, bench.in_words)
        elif isinstance(view, CheckView):
            shown = view.verdict.faults[view.cursor : view.cursor + 1]
            yield verdict_page(view.session.engine, view.verdict, shown)
        else:
            yield from self._word_figures(row)

    def _word_figures(self, row: Row | None) -> Iterator[Figure]:
        bench = self._bench
        if isinstance(bench.view, MapView):
            yield map_page(bench.view.chart, row, PAGE_WIDTH)
        elif isinstance(bench.view, WordsView):
            yield words_page(bench.view, PAGE_WIDTH)
        if row and "bits" not in bench.hidden:
            card = word_card(row, PAGE_WIDTH, Marks(bench.flipped, field=bench.highlight))
            if "line" not in bench.hidden:
                card += place_lines(row, PAGE_WIDTH, bench.zoom, if_rounded=bench.details)
            yield card + (detail_lines(row, PAGE_WIDTH) if bench.details else [])


def _phase_figures(session: Session, entry: Entry, in_words: bool) -> list[Figure]:
    if entry.collection is None:
        return []
    return phase_pages(CollectorView(session, entry.line, entry.collection), PAGE_WIDTH, in_words)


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


def _memory_figure(view: MemoryView, entries: list[Entry]) -> Figure:
    """The selected value, with the latest of those that these lines made."""
    numbers, selected = {entry.number for entry in entries}, view.roots[view.cursor]
    roots = [root for root in view.roots if root.entry in numbers][-_MOST_ROOTS:]
    is_among = any(root is selected for root in roots)
    return memory_page(view, roots if is_among else [selected, *roots], PAGE_WIDTH)


def _worth_a_diagram(session: Session, entry: Entry) -> list[Row]:
    """An expression's numbers and its result, or each different token of any other line."""
    rows = {session.rows[index].text: session.rows[index] for index in entry.rows}.values()
    chosen = [row for row in rows if not entry.result or row.meaning.kind != "string"]
    return chosen[-_MOST_DIAGRAMS:]


def _heap_figure(moment: Moment, shown: Sequence[int], length: int, cost: Cost) -> Figure:
    """Some of a heap's first `length` blocks."""
    heap, time = moment
    size = heap.size if length == len(heap) else sum(block.size for block in islice(heap, length))
    totals = heap_totals(length, size, cost if length == len(heap) else Cost())
    lines = heap_table([heap.as_it_was(heap[index], time) for index in shown], PAGE_WIDTH)
    if shown and (left_out := length - 1 - shown[-1]):
        lines.append(plain(f"  … and {count(left_out, 'more block')}", "muted"))
    return [heading("Heap", totals, PAGE_WIDTH), *lines]


def _has_slots(row: Row) -> bool:
    return (block := row.meaning.block) is not None and not block.shape.is_scalar
