"""What the lesson has to say on this page."""

from nanviz.tui.widgets.pane import Pane, Sheet

_EASIEST_TO_READ = 110


class NarrationPane(Pane):
    _wrapped = Sheet.of("", "", [])

    @property
    def is_current(self) -> bool:
        return True

    def sheet(self, width: int) -> Sheet:
        player = self.state.player
        if player is None:
            return Sheet.of("", "", [])
        if self._wrapped.topic != (player, width):
            from nanviz.classroom.prose import prose_lines

            lines = prose_lines(player.paragraphs, min(width, _EASIEST_TO_READ))
            for line in lines:
                line.style = "selected"
            status = f"step {player.page.step} of {player.lesson.steps}"
            sheet = Sheet.of(player.lesson.title, status, lines, topic=(player, width))
            self._wrapped = sheet._replace(at_end=player.reply is not None)
        return self._wrapped

    def turn(self, by: int) -> bool:
        """Scroll narration that is too long for the pane. False if there is no more that way."""
        before = self.scroll_y
        self.page(by)
        return self.scroll_y != before
