"""The heap's blocks. The one that the selected word points at is selected too."""

from rich.text import Text

from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import plain
from nanviz.session.views import TraceView
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import SelectingPane, Sheet


class HeapPane(SelectingPane):
    def sheet(self, width: int) -> Sheet:
        bench = self.state.bench
        heap, length, selected = bench.session.heap, bench.view.visible_blocks, bench.selected_block
        status = heap_totals(len(heap), heap.size, bench.session.cost)
        if isinstance(bench.view, TraceView):
            status = f"{length:,} of {len(heap):,} blocks so far"
        elif bench.tokens.draft_blocks:
            status += f" · +{bench.tokens.draft_blocks:,} on Enter"

        def lines(shown: range) -> list[Text]:
            if not length:
                return [plain("  Empty. What does not fit in a word goes here.", "muted")]
            marked = None if selected is None else selected - shown.start
            return heap_table([heap[index] for index in shown], width, marked)

        return Sheet("Heap", status, length, lines, cursor=selected, topic=length, at_end=True)

    def select(self, bench: Workbench, line: int) -> None:
        if heap := bench.session.heap:
            bench.select_block(heap[max(0, min(line, len(heap) - 1))])

    def move(self, bench: Workbench, by: int) -> None:
        current = bench.selected_block
        self.select(bench, (bench.view.visible_blocks if current is None else current) + by)
