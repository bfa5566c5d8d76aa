"""The pane for each kind of view. The first frame needs only the tokens', and does without this."""

from typing import Any

from nanviz.tui.widgets.check import CheckPane
from nanviz.tui.widgets.collector import CollectorPane
from nanviz.tui.widgets.compare import ComparePane
from nanviz.tui.widgets.memory import MemoryPane
from nanviz.tui.widgets.pane import ViewPane
from nanviz.tui.widgets.tokens import TokensPane
from nanviz.tui.widgets.trace import TracePane
from nanviz.tui.widgets.word_map import MapPane
from nanviz.tui.widgets.words import WordsPane

VIEW_PANES: tuple[type[ViewPane[Any]], ...] = (
    TokensPane,
    TracePane,
    CollectorPane,
    ComparePane,
    MemoryPane,
    WordsPane,
    MapPane,
    CheckPane,
)
