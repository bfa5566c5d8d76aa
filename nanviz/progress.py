"""How long work tells another thread where it has got to, and learns that it should stop."""

from collections import deque

from nanviz.errors import NanvizError


class CancelledError(NanvizError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")


class Progress:
    """Work is a number of parts, such as lines or engines, and a fraction of the current one."""

    def __init__(self) -> None:
        self.cancelled = False
        self.lines_left: deque[str] = deque()
        """Those of the user's lines that it has yet to enter, with the running one first."""
        self._part, self._parts, self._within = 0, 1, 0.0

    @property
    def fraction(self) -> float:
        return min(1.0, (self._part + self._within) / self._parts)

    def start_part(self, part: int, parts: int) -> None:
        self._part, self._parts = part, parts
        self.report(0.0)

    def report(self, within: float) -> None:
        self._within = within
        if self.cancelled:
            raise CancelledError
