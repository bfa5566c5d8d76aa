"""Random lines, commands, engine switches, flips and undo, with what must stay true throughout."""

from contextlib import suppress
from itertools import pairwise

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from nanviz.errors import NanvizError
from nanviz.memory.rows import Row
from nanviz.session.commands import COMMANDS
from nanviz.session.script import run_line, run_transcript
from nanviz.session.workbench import Workbench
from nanviz.syntax.parser import USAGE
from tests.helpers import ENGINES
from tests.strategies import integers_near_edges, words

atoms = (
    st.integers(-20, 40).map(str)
    # Not those near 2^16, which as loop bounds would only make the test slow.
    | integers_near_edges.filter(lambda n: not 1000 < abs(n) < 10**6).map("{}n".format)
    | st.floats().filter(lambda x: not 1000 < abs(x) < 10**6).map(repr)
    | st.sampled_from(["x", "y", "true", "nil", '"a b"', "é", "'", "[/]", "\x1b[2J", "(", ")"])
)
expressions = st.recursive(
    atoms,
    lambda inner: st.builds(
        lambda operator, operands: f"({operator} {' '.join(operands)})",
        st.sampled_from([*(name for name in USAGE if name != "word"), "define x", "define y"]),
        st.lists(inner, min_size=1, max_size=2),
    ),
    max_leaves=6,
)
arguments = st.sampled_from(["", "", "1", "63", "tag", "result", "on", "x", "0x55555555a010"])


class Model(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.bench = Workbench()

    def run(self, line):
        with suppress(NanvizError):
            run_line(self.bench, line)

    @rule(
        line=expressions
        | st.lists(atoms).map(" ".join)
        | st.text(max_size=8).filter(lambda t: not set(t) & set("\r\n"))
    )
    def enter(self, line):
        self.run(line)

    @rule(line=expressions)
    def type_without_entering(self, line):
        before = self.bench.session.heap.checkpoint()
        self.bench.preview(line)
        assert self.bench.session.heap.checkpoint() == before

    @rule(name=st.sampled_from(list(COMMANDS)), argument=arguments)
    def command(self, name, argument):
        self.run(f":{name} {argument}")

    @rule(name=st.sampled_from(list(ENGINES)))
    def switch_engine(self, name):
        self.run(f":engine {name}")

    @rule(word=words)
    def decode(self, word):
        self.run(f":decode {word:#x}")

    @rule(bit=st.integers(0, 63), undo=st.booleans())
    def flip(self, bit, undo):
        before = self.bench.subject
        if isinstance(before, Row):
            self.run(f":flip {bit}")
            assert self.bench.selected.word == before.word ^ 1 << bit
            if undo:
                self.run(":undo")
                assert self.bench.selected.word == before.word

    @invariant()
    def every_live_pointer_resolves(self):
        for row in self.bench.session.rows + self.bench.tokens.draft:
            assert row.source == "pasted" or row.meaning.value is not None

    @invariant()
    def totals_add_up(self):
        session = self.bench.session
        blocks = [session.heap[index] for index in range(len(session.heap))]
        made = [block.size for block in blocks if block.origin == "arithmetic"]
        assert session.heap.size == sum(block.size for block in blocks)
        assert session.cost == (len(made), sum(made))
        for block, following in pairwise(sorted(blocks, key=lambda block: block.address)):
            assert (
                following.address
                % (8 if following.address in session.engine.regions.packed else 16)
                == 0
            )
            assert block.start + block.size <= following.start

    @invariant()
    def the_transcript_gives_the_same_words(self):
        again = Workbench()
        run_transcript(again, self.bench.session.transcript(), "replay", None)
        assert [row.word for row in again.session.rows] == [
            row.word for row in self.bench.session.rows
        ]


TestModel = Model.TestCase
TestModel.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=25)
