"""All the panes, from the narration down to the prompt."""

from functools import cached_property
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import ContentSwitcher

from nanviz.render.tokens import ALL_BITS_WIDTH
from nanviz.session.trace_view import TraceView
from nanviz.session.views import CompareView, TokensView
from nanviz.tui import arrangement
from nanviz.tui.arrangement import Needs
from nanviz.tui.state import AppState
from nanviz.tui.widgets.bits import BitsPane
from nanviz.tui.widgets.heap import HeapPane
from nanviz.tui.widgets.narration import NarrationPane
from nanviz.tui.widgets.pane import Pane, Sheet, ViewPane
from nanviz.tui.widgets.prompt import Prompt, PromptLine
from nanviz.tui.widgets.repl import ReplPane
from nanviz.tui.widgets.tokens import TokensPane

_REPL_WIDTH_SHARE = 0.42


class TooSmall(Widget):
    """Covers the panes while the terminal is too small for them."""

    def render(self) -> str:
        size, least = self.app.size, arrangement.SMALLEST
        return (
            f"This terminal is too small: {size.width}×{size.height}. nanviz needs "
            f"{least.width}×{least.height}, so enlarge the window or shrink the font. "
            "Nothing is lost."
        )


class Workspace(Vertical):
    def __init__(self, state: AppState, prompt: Prompt) -> None:
        super().__init__()
        self.state, self.prompt = state, prompt
        self.narration = NarrationPane(state, "narration")
        self.bits = BitsPane(state, "bits")
        self.heap = HeapPane(state, "heap")
        self.repl = ReplPane(state, "repl")
        self._tokens = TokensPane(state)
        self._switcher = ContentSwitcher(self._tokens, initial=self._tokens.id)
        self._too_small = TooSmall()

    def compose(self) -> ComposeResult:
        yield self.narration
        yield self._switcher
        yield self.bits
        yield Vertical(self.heap, self.repl, PromptLine(self.prompt), id="lower")
        yield self._too_small

    @property
    def view(self) -> ViewPane[Any]:
        kind = type(self.state.bench.view)
        if kind is TokensView:
            return self._tokens
        return next(self._other_views[base] for base in kind.__mro__ if base in self._other_views)

    @cached_property
    def _other_views(self) -> dict[type, ViewPane[Any]]:
        """Made when the first is wanted, since they would delay the first frame."""
        from nanviz.tui.widgets.view_panes import VIEW_PANES

        panes = [pane(self.state) for pane in VIEW_PANES if pane is not TokensPane]
        for pane in panes:
            pane.display = False
        self._switcher.mount_all(panes)
        return {pane.VIEW: pane for pane in panes}

    @property
    def focusable_panes(self) -> list[Pane]:
        return [pane for pane in (self.view, self.bits, self.heap) if pane.display]

    @property
    def _is_too_small(self) -> bool:
        return not self.app.size.region.contains_region(arrangement.SMALLEST.region)

    @property
    def _is_in_a_float_format(self) -> bool:
        return self.state.bench.session.engine.layout.is_float_format

    def on_resize(self) -> None:
        self._too_small.display = self._is_too_small

    def draw(self, size: Size) -> None:
        if self._is_too_small:
            return
        self._switch_view()
        hidden = self._hidden_panes()
        beside = size.width >= ALL_BITS_WIDTH and not hidden & {"heap", "repl"}
        self.heap.set_class(beside, "-beside")
        repl_width = int(size.width * _REPL_WIDTH_SHARE) if beside else size.width
        heap_width = size.width - repl_width - 1 if beside else size.width

        narration = self.narration.sheet(size.width)
        view = self.view.sheet(size.width)
        details = self._shows_details(size, narration, view)
        large_line = self._has_large_line(size, narration)
        bits = self.bits.sheet(size.width, details, self.view.notes(size.width), large_line)
        heap = self.heap.sheet(heap_width)
        needs = Needs(
            narration=narration.rows if self.state.player else 0,
            view=0 if self.view.id in hidden else view.rows,
            bits=0 if "bits" in hidden else bits.rows,
            heap=0 if "heap" in hidden else heap.rows,
            repl=0 if "repl" in hidden else self.repl.needs(repl_width),
            diagram=self.bits.diagram_rows,
            beside=beside,
            tall_view=self.view.TALL_ROWS,
            details=details and not self.state.bench.details,
            urgent_reply=self.repl.is_urgent,
        )
        heights = arrangement.share_rows(size, needs)
        self.narration.draw(narration, Size(size.width, heights["narration"]))
        self.view.draw(view, Size(size.width, heights["view"]))
        self.bits.draw(bits, Size(size.width, heights["bits"]))
        self.heap.draw(heap, Size(heap_width, heights["heap"]))
        self.repl.draw(self.repl.sheet(repl_width), Size(repl_width, heights["repl"]))
        if self.screen.focused not in (self.prompt, *self.focusable_panes):
            self.screen.set_focus(self.prompt, scroll_visible=False)

    def _hidden_panes(self) -> set[str]:
        hidden, view = set(self.state.bench.hidden), self.state.bench.view
        if self.state.player and isinstance(view, CompareView):
            hidden |= {"heap", "repl"}  # They would be left over from an earlier page.
        if self._is_in_a_float_format:
            hidden.add("heap")  # It would always be empty, and the number line can use its rows.
        if not self.state.bench.heap.is_own:
            hidden.add("heap")  # A dump is listed above, and the session's heap is no part of it.
        if view.is_collection:
            hidden |= {"heap", "repl"}  # The picture is the heap, and it needs their rows.
        if self.state.is_asking and isinstance(view, TraceView):
            hidden.add("repl")  # It has the result that the trace is on its way to.
        return hidden - {"repl"} if self.repl.is_urgent else hidden

    def _has_large_line(self, size: Size, narration: Sheet) -> bool:
        rows = size.height - (narration.rows if self.state.player else 0)
        has_room = rows >= arrangement.LARGE_LINE_HEIGHT and isinstance(self.view, TokensPane)
        return self._is_in_a_float_format and has_room

    def _switch_view(self) -> None:
        if self._switcher.current != self.view.id:
            for pane in self._switcher.query(ViewPane):
                pane.put_away()
            self._switcher.current = self.view.id
            if isinstance(self.screen.focused, ViewPane):
                self.screen.set_focus(self.view, scroll_visible=False)

    def _shows_details(self, size: Size, narration: Sheet, view: Sheet) -> bool:
        """Where there is room they are shown unasked, and outside a lesson the key hides them."""
        taken = narration.rows if self.state.player else 0
        if self.view.TALL_ROWS:
            taken += max(0, view.rows - arrangement.TALL_VIEW)
        roomy, asked = size.height - taken >= arrangement.DETAILS_HEIGHT, self.state.bench.details
        if self.state.player is None:
            return roomy != asked
        return asked or (roomy and not self.state.is_asking)
