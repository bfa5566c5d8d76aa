"""Every engine's answer."""

from rich.text import Text

from nanviz.render.comparison import compare_table
from nanviz.render.lines import plain, wrap
from nanviz.session.views import CompareView
from nanviz.tui.widgets.pane import Sheet, ViewPane
from nanviz.wording import count


class ComparePane(ViewPane[CompareView]):
    VIEW = CompareView
    TALL = True

    def sheet(self, width: int) -> Sheet:
        view = self.view

        def lines(shown: range) -> list[Text]:
            header, *answers = compare_table(view.comparison.answers, width, view.cursor)
            return [header, *answers[shown.start : shown.stop]]

        title = f"Compare {view.comparison.subject}"
        return Sheet(
            title,
            count(view.length, "engine"),
            view.length,
            lines,
            header_rows=1,
            cursor=view.cursor,
        )

    def notes(self, width: int) -> list[Text]:
        failure = self.view.comparison.answers[self.view.cursor].failure
        return wrap(plain(str(failure), "error"), width) if failure else []
