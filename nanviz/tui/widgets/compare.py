"""Every engine's answer and, on a tall screen, their bits or cache lines one above the other."""

from rich.text import Text

from nanviz.render.comparison import bit_table, compare_table, lines_table
from nanviz.render.lines import plain, wrap
from nanviz.session.views import CompareView
from nanviz.session.workbench import Workbench
from nanviz.tui.arrangement import TALL_VIEW
from nanviz.tui.widgets.pane import Sheet, ViewPane

_ROWS_BETWEEN = 2
_ROWS_FOR_THE_REST = 15


class ComparePane(ViewPane[CompareView]):
    VIEW = CompareView
    TALL_ROWS = TALL_VIEW

    def sheet(self, width: int) -> Sheet:
        view = self.view
        answers = view.comparison.answers
        has_bits = self.app.size.height >= 2 * view.length + _ROWS_FOR_THE_REST
        has_bits = has_bits and not view.comparison.is_of_collectors

        def lines(shown: range) -> list[Text]:
            room = width - 1 if self.max_scroll_y else width  # The scrollbar takes a column.
            header, *rows = compare_table(answers, room, view.cursor)
            if has_bits:
                table = lines_table if any(answer.walk for answer in answers) else bit_table
                rows += [Text(), *table(answers, room, view.cursor)]
            return [header, *rows[shown.start : shown.stop]]

        title, status = f"Compare {view.comparison.subject}", view.comparison.status
        length = 2 * view.length + _ROWS_BETWEEN if has_bits else view.length
        return Sheet(title, status, length, lines, header_rows=1, cursor=view.cursor)

    def select(self, bench: Workbench, line: int) -> None:
        bench.select(line % (self.view.length + _ROWS_BETWEEN))

    def notes(self, width: int) -> list[Text]:
        failure = self.view.comparison.answers[self.view.cursor].failure
        return wrap(plain(str(failure), "error"), width) if failure else []
