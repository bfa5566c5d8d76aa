"""What the check found: each fault, or the layout of a sound engine."""

from rich.text import Text

from nanviz.render.lines import crop, gutter, plain, wrap
from nanviz.render.verdict import fault_lines, sound_lines, verdict_status
from nanviz.session.engine_views import CheckView
from nanviz.tui.arrangement import TALL_VIEW
from nanviz.tui.widgets.pane import Pane, Sheet, ViewPane


class CheckPane(ViewPane[CheckView]):
    VIEW = CheckView
    TALL_ROWS = TALL_VIEW

    def sheet(self, width: int) -> Sheet:
        view, engine = self.view, self.view.session.engine
        title, status = f"Check of {engine.name}", verdict_status(view.verdict)
        if view.verdict.is_sound:
            layout = sound_lines(engine.layout, view.verdict, width)
            return Sheet.of(title, status, layout, engine.layout)
        if not view.verdict.faults:
            return Sheet.of(title, status, wrap(plain(view.verdict.unfinished, "error"), width))

        def lines(shown: range) -> list[Text]:
            return [
                Text.assemble(
                    gutter(n == view.cursor), crop(view.verdict.faults[n].what, width - 3)
                )
                for n in shown
            ]

        return Sheet(title, status, view.length, lines, cursor=view.cursor)

    def notes(self, width: int) -> list[Text]:
        faults = self.view.verdict.faults
        return fault_lines(faults[self.view.cursor], width) if faults else []

    def page(self, pages: int) -> None:
        if self.view.length:
            super().page(pages)
        else:
            Pane.page(self, pages)
