"""Chooses the picture that suits an engine."""

from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.word import WORD_BITS
from nanviz.definition.engine import Engine
from nanviz.definition.proof.territory import Territory
from nanviz.definition.proof.word_sets import TooIntricateError
from nanviz.errors import NanvizError
from nanviz.explain.census.holdings import Holding, amount, holdings, percentage
from nanviz.explain.census.line import WordLine, word_line
from nanviz.explain.census.tree import Leaf, tag_tree

_MOSTLY_FLOATS = 0.9


class Chart(NamedTuple):
    """A line of words, or a tree of tags, or with neither just the list of holdings."""

    layout: Layout
    holdings: list[Holding]
    line: WordLine | None
    tree: list[Leaf]
    with_additions: "Chart | None" = None
    """The same with the cases that nanviz adds, to be shown when one of their words is marked."""

    @property
    def summary(self) -> str:
        width = self.layout.width
        unused = sum(holding.size for holding in self.holdings if holding.kind == "invalid")
        share = percentage(unused, width) or amount(unused)
        return f"{amount(2**width)} words · {share if unused else 'none'} unused"


def chart_of(engine: Engine) -> Chart:
    layout = engine.layout
    if engine.added is None:
        return _chart(engine)
    added = [case._replace(name=f"{case.kind}*") for case in engine.added.cases if case.points]
    both = Layout(layout.name, [*added, *layout.cases], layout.width, layout.canonical_nan)
    return _chart(engine)._replace(with_additions=_chart(engine._replace(layout=both)))


def _chart(engine: Engine) -> Chart:
    layout = engine.layout
    try:
        found = holdings(Territory(engine))
        floats = sum(holding.size for holding in found if holding.kind == "float")
        if layout.is_float_format or floats > _MOSTLY_FLOATS * 2**layout.width:
            return Chart(layout, found, word_line(layout, found), [])
        return Chart(layout, found, None, tag_tree(found) if layout.width <= WORD_BITS else [])
    except TooIntricateError as error:
        raise NanvizError(f"{engine.name} cannot be mapped: {error}") from None
