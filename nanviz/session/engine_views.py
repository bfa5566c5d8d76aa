"""Views of the engine itself: its map, and what its check found."""

from nanviz.errors import NanvizError
from nanviz.memory.rows import Row
from nanviz.session.views import TokensView, View


class MapView(View):
    """All the words. It has no list of its own: the marker follows the tokens' cursor."""

    name = "map"
    stays_open = True

    def __init__(self, tokens: TokensView) -> None:
        from nanviz.explain.census.chart import chart_of  # The first frame does without it.

        super().__init__(tokens.session)
        self._tokens = tokens
        self.chart = chart_of(tokens.session.engine)

    @property
    def length(self) -> int:
        return self._tokens.length

    @property
    def subject(self) -> Row | None:
        return self._tokens.subject

    def select(self, index: int) -> None:
        self._tokens.select(index)

    def move(self, by: int) -> None:
        self._tokens.move(by)

    def replayed(self, tokens: TokensView) -> View:
        try:
            return MapView(tokens)
        except NanvizError:  # The new engine is too intricate.
            return tokens


class CheckView(View):
    """The engine's faults. The Bits pane shows the witness of the one that is selected."""

    name = "check"

    def __init__(self, tokens: TokensView) -> None:
        from nanviz.definition.check import check  # Most sessions never need the prover.

        super().__init__(tokens.session)
        self.verdict = check(tokens.session.engine)

    @property
    def length(self) -> int:
        return len(self.verdict.faults)

    @property
    def subject(self) -> Row | None:
        return self.session.row(self.verdict.faults[self.cursor].word) if self.length else None

    def replayed(self, tokens: TokensView) -> View:
        return CheckView(tokens)
