"""The heap's blocks. The one that the selected word points at is selected too."""

from rich.text import Text

from nanviz.memory.heap import Cost
from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import plain
from nanviz.session.trace_view import TraceView
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import SelectingPane, Sheet


class HeapPane(SelectingPane):
    def sheet(self, width: int) -> Sheet:
        bench = self.state.bench
        (heap, time), selected = bench.moment, bench.selected_block
        length = bench.view.visible_blocks(heap)
        status = heap_totals(len(heap), heap.size, bench.session.cost)
        if isinstance(bench.view, TraceView):
            status = f"{length:,} of {len(heap):,} blocks so far"
        elif heap.sequel is not None or time < heap.now.time:
            change = "a set!" if heap.sequel is None else "a collection"
            status = f"as it was before {change} · {heap_totals(len(heap), heap.size, Cost())}"
        elif bench.tokens.draft_blocks:
            status += f" · +{bench.tokens.draft_blocks:,} on Enter"

        def lines(shown: range) -> list[Text]:
            if not length:
                return [plain("  Empty. What does not fit in a word goes here.", "muted")]
            marked = None if selected is None else selected - shown.start
            return heap_table([heap.as_it_was(heap[at], time) for at in shown], width, marked)

        return Sheet("Heap", status, length, lines, cursor=selected, topic=length, at_end=True)

    def select(self, bench: Workbench, line: int) -> None:
        if heap := bench.heap:
            bench.select_block(heap[max(0, min(line, len(heap) - 1))], heap)

    def move(self, bench: Workbench, by: int) -> None:
        current, end = bench.selected_block, bench.view.visible_blocks(bench.heap)
        self.select(bench, (end if current is None else current) + by)
