"""The main screen's panes as one group: places them, and draws the model in them."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Region, Size
from textual.widget import Widget

from nanviz.render.lines import plain, wrap
from nanviz.session.preferences import load_history
from nanviz.tui.arrangement import DETAILS_HEIGHT, SMALLEST, Needs, arrange, repl_width
from nanviz.tui.commands import COMPLETIONS, KEYS
from nanviz.tui.desk import Desk
from nanviz.tui.painter import Painter
from nanviz.tui.widgets.bits import BitsPane
from nanviz.tui.widgets.footer import Footer
from nanviz.tui.widgets.heap import HeapPane
from nanviz.tui.widgets.narration import NarrationPane
from nanviz.tui.widgets.pane import Hint, Pane
from nanviz.tui.widgets.prompt import Prompt, PromptLine
from nanviz.tui.widgets.repl import ReplPane
from nanviz.tui.widgets.words import WordsPane

_USUAL_HINTS = [(key.shown_as, key.label) for key in KEYS if "shift" not in key.keys]
_LAST_HINTS = (("tab", "pane"), ("^q", "quit"))


class Panes:
    def __init__(self, painter: Painter) -> None:
        self.narration = NarrationPane(painter)
        self.words = WordsPane(painter)
        self.bits = BitsPane(painter)
        self.heap = HeapPane(painter)
        self.repl = ReplPane(painter)
        self.prompt = Prompt(load_history(), COMPLETIONS)
        self.footer = Footer(painter)
        self.too_small = Pane(painter)
        self.widgets: dict[str, Widget] = {
            "narration": self.narration,
            "words": self.words,
            "bits": self.bits,
            "heap": self.heap,
            "repl": self.repl,
            "prompt": PromptLine(self.prompt),
            "footer": self.footer,
            "too small": self.too_small,
        }
        self.regions: dict[str, Region] = {}

    def draw(self, desk: Desk, size: Size) -> None:
        if size.width < SMALLEST.width or size.height < SMALLEST.height:
            self._draw_too_small(size)
            return
        bench, in_lesson = desk.bench, desk.player is not None
        narration = self.narration.content(desk, size.width)
        # Where there is room the details are shown already, and the key hides them.
        roomy = size.height - len(narration) >= DETAILS_HEIGHT and bench.view != "compare"
        bits = self.bits.content(
            bench, size.width, (roomy or bench.details) if in_lesson else roomy != bench.details
        )
        latest = bench.session.entries[-1:]
        needs = Needs(
            narration=len(narration),
            words=self.words.needs(bench),
            bits=len(bits),
            heap=self.heap.needs(bench),
            repl=self.repl.needs(desk, repl_width(size)),
            comparing=bench.view == "compare",
            roomy=roomy and not bench.details,
            urgent_reply=bool(desk.error or bench.notice or any(entry.failure for entry in latest)),
        )
        self._place(arrange(size, needs))
        self.narration.draw(narration, self.regions["narration"].size, desk.player)
        self.words.draw(desk, self.regions["words"].size)
        self.bits.draw(bits, self.regions["bits"].size)
        self.heap.draw(bench, self.regions["heap"].size)
        self.repl.draw(desk, self.regions["repl"].size, self.prompt.has_focus and not in_lesson)
        if self.prompt.value.startswith(":"):
            self.footer.draw_commands(self.prompt.value, size.width)
        else:
            self.footer.draw_hints(self._hints(desk), size.width, _LAST_HINTS)

    def _hints(self, desk: Desk) -> Sequence[Hint]:
        if desk.player and self.prompt.has_focus:
            forward = "reveal" if desk.player.page.asks else "forward"
            return (("PgDn", forward), ("PgUp", "back"), ("F5", "lessons"), *_USUAL_HINTS[:4])
        if self.words.has_focus and desk.bench.view == "trace":
            return (("←→", "step back and forward"), ("F2", "engine"), ("esc", "close"))
        if self.words.has_focus and desk.bench.view == "compare":
            return (("↑↓", "select an engine"), ("^y", "copy"), ("esc", "close"))
        focused = (pane for pane in (self.words, self.bits, self.heap) if pane.has_focus)
        return next((pane.HINTS for pane in focused), _USUAL_HINTS)

    def _draw_too_small(self, size: Size) -> None:
        self._place({"too small": size.region, "prompt": Region(0, size.height, size.width, 1)})
        message = (
            f"This terminal is too small: {size.width}×{size.height}. nanviz needs "
            f"{SMALLEST.width}×{SMALLEST.height}, so enlarge the window or shrink the font. "
            "Nothing is lost. Ctrl+Q quits."
        )
        self.too_small.show([Text(), *wrap(plain(message, "accent"), size.width)])

    def _place(self, regions: dict[str, Region]) -> None:
        """A pane with no rows keeps the focus, which it would lose if it were hidden."""
        for name, widget in self.widgets.items():
            region = regions.get(name, Region())
            if self.regions.get(name) != region:
                self.regions[name] = region
                widget.styles.offset = region.offset
                widget.styles.width, widget.styles.height = region.size
