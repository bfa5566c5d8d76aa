"""What the lesson has to say on this page."""

from rich.text import Text
from textual.geometry import Size

from nanviz.render.lines import heading
from nanviz.tui.desk import Desk
from nanviz.tui.widgets.pane import Pane

_EASIEST_TO_READ = 110


class NarrationPane(Pane):
    _length = 0

    def content(self, desk: Desk, width: int) -> list[Text]:
        if desk.player is None:
            return []
        from nanviz.classroom.prose import prose_lines

        lesson, page = desk.player.lesson, desk.player.page
        title = heading(lesson.title, f"step {page.step} of {lesson.steps}", width, active=True)
        lines = prose_lines(page.paragraphs, min(width, _EASIEST_TO_READ))
        for line in lines:
            line.style = "selected"
        return [title, *lines]

    def draw(self, content: list[Text], size: Size, page: object) -> None:
        lines = content[1:]
        self._length = len(lines)
        shown = self.window(len(lines), size.height - 1, follow=0, key=page)
        self.show(content[:1] + self.with_thumb(lines[shown.start : shown.stop], len(lines), size))

    def turn(self, by: int) -> bool:
        """Scroll narration that is too long for the pane. False if there is no more that way."""
        more = self.top > 0 if by < 0 else self.top + self.rows < self._length
        self.top += by * self.rows * more
        return more
