"""The heap's blocks. The one that the selected word points at is selected too."""

from textual.geometry import Size

from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import heading, plain
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.list_pane import ListPane


class HeapPane(ListPane):
    HINTS = (("↑↓", "select a block and its word"),)

    def needs(self, bench: Workbench) -> int:
        return bench.visible_blocks + 1

    def draw(self, bench: Workbench, size: Size) -> None:
        session, length, selected = bench.session, bench.visible_blocks, bench.selected_block
        follow = length - 1 if selected is None else selected
        shown = self.window(length, size.height - 1, follow)
        blocks = [session.heap[index] for index in shown]
        lines = heap_table(blocks, size.width, None if selected is None else selected - shown.start)
        status = heap_totals(len(session.heap), session.heap.size, session.cost)
        if bench.view == "trace":
            status = f"{length:,} of {len(session.heap):,} blocks so far"
        elif bench.draft_blocks:
            status += f" · +{bench.draft_blocks:,} on Enter"
        self.with_thumb(self.highlighted(lines, selected), length, size)
        empty = [plain("  Empty. What does not fit in a word goes here.", "muted")]
        self.show([heading("Heap", status, size.width, self.has_focus), *(lines or empty)])

    def choose(self, index: int) -> None:
        self.post_message(self.Moved(lambda bench: _select(bench, index)))

    def action_move(self, by: int) -> None:
        def move(bench: Workbench) -> None:
            current = bench.selected_block
            _select(bench, (bench.visible_blocks if current is None else current) + by)

        self.post_message(self.Moved(move))


def _select(bench: Workbench, index: int) -> None:
    if heap := bench.session.heap:
        bench.select_block(heap[max(0, min(index, len(heap) - 1))])
