"""The steps of a collection, with the heap as it stood at each."""

from functools import lru_cache, partial

from nanviz.errors import NanvizError
from nanviz.explain.canvas import Line
from nanviz.explain.heap.collector_picture import Tapes, as_words
from nanviz.explain.heap.collector_steps import collector_steps
from nanviz.explain.heap.replay import Replay, StepFrame
from nanviz.explain.step import Register
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.session.session import Entry, Session
from nanviz.session.trace_view import TraceView
from nanviz.vm.collectors.collection import Collection


class CollectorView(TraceView):
    is_collection = True

    def __init__(
        self, session: Session, line: str, collection: Collection, progress: Progress | None = None
    ) -> None:
        self.collection, self.replay = collection, Replay(collection, progress)
        super().__init__(session, line, collector_steps(self.replay))
        self._tapes = lru_cache(maxsize=2)(partial(Tapes, self.replay))

    @classmethod
    def of(cls, session: Session, entry: Entry, progress: Progress | None = None) -> TraceView:
        if entry.collection is None:
            raise NanvizError("that line is not a collection")
        return cls(session, entry.line, entry.collection, progress)

    def picture(self, step: int, width: int, rows: int, in_words: bool) -> list[Line]:
        frame = StepFrame(self.replay, step)
        if in_words:
            return as_words(frame, width, rows)
        return self._tapes(width, rows).picture(frame)

    def next_stop(self, by: int) -> int:
        """The end of this phase or the next, or going back, of the one before."""
        stops = self.replay.stops
        if by > 0:
            return next((stop for stop in stops if stop > self.cursor), self.cursor)
        return next((stop for stop in reversed(stops) if stop < self.cursor), self.cursor)

    def moment(self, subject: Row | Register | None) -> Moment:
        is_over = self.cursor == self.length - 1
        return Moment(self.collection.after, 0) if is_over else self.collection.before.now

    def visible_blocks(self, heap: Heap) -> int:
        is_after = heap is self.collection.after
        return self.collection.live.allocations if is_after else len(heap)
