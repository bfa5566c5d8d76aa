"""Where the pictures of `:memory` start: the names, the latest lines, and what has been lost."""

from collections.abc import Iterator
from typing import NamedTuple

from nanviz.memory.blocks import Block
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Moment
from nanviz.memory.rows import Row
from nanviz.memory.values import reachable, target_of
from nanviz.session.session import Entry, Session

MOST_LISTED = 200
"""Besides names, only the latest so many lines are listed, and so many tokens of each."""
PARENTHESES = ("(", ")")


class Root(NamedTuple):
    """A word outside the heap, where a picture starts: a name, a result or a token."""

    label: str
    row: Row
    entry: int
    """The number of the line that it came from."""
    walk: Walk | None = None

    @property
    def start(self) -> int:
        """The word whose blocks are drawn. For a `total`, that is what it walked."""
        return self.walk.start if self.walk else self.row.word


def entered_roots(session: Session) -> list[Root]:
    """In the order of their lines. A name is listed with the line that last defined it."""
    defining = {name: entry.number for entry in session.entries for name in entry.defines}
    latest = range(max(0, len(session.entries) - MOST_LISTED), len(session.entries))
    roots: list[Root] = []
    for number in sorted({*defining.values(), *latest}):
        entry = session.entries[number]
        for name in entry.defines:
            if defining[name] == number:
                roots.append(_named(session, entry, name))
        if not entry.defines:
            roots += filter(
                None, (as_it_is_now(root, session) for root in _unnamed(session, entry))
            )
    return roots


def lost_roots(session: Session, reached: dict[int, Block]) -> Iterator[Root]:
    """A way into the garbage that nothing listed leads to. It is added to `reached`."""
    heap, found = session.heap, 0
    for index in reversed(range(len(heap))):  # An object is newer than most of what it holds.
        block = heap[index]
        if block.address in reached or not heap.is_packed(block):
            continue
        if (root := root_for(session, block, "garbage")) and found < MOST_LISTED:
            reached |= reachable([root.start], heap.engine, heap, reached)
            found += 1
            yield root
        elif root:
            return


def root_for(session: Session, block: Block, label: str) -> Root | None:
    """For a block that no listed word points at. It goes with the line that made it, if known."""
    if (word := session.engine.point_at(block.shape, block.address)) is None:
        return None
    row = session.row_pointing_at(session.heap, block.address)
    entry = session.entries[-1 if row is None else session.entry_of_row(row)]
    if entry.defines and entry.result and entry.result.word == word and row is not None:
        label = f"the old {entry.defines[-1]}"
    return Root(label, session.row(word), entry.number)


def as_it_is_now(root: Root, session: Session) -> Root | None:
    """A root from before a collection follows its object, and goes if that was freed."""
    then = root.row.memory
    if not isinstance(then, Moment):
        return root
    if then.heap is session.heap:
        return root._replace(row=root.row._replace(memory=session.heap.now))
    if (block := target_of(root.row.word, session.engine, then)) is None:
        return None if root.row.meaning.dangling else root._replace(walk=None)
    address = then.address_now(block.address)
    word = None if address is None else session.engine.point_at(block.shape, address)
    return None if word is None else Root(root.label, session.row(word), root.entry)


def _named(session: Session, entry: Entry, name: str) -> Root:
    word, result = session.runner.names[name], entry.result
    root = result and as_it_is_now(Root(name, result, entry.number, entry.walk), session)
    return root if root and root.row.word == word else Root(name, session.row(word), entry.number)


def _unnamed(session: Session, entry: Entry) -> list[Root]:
    """A line's result, or else its tokens. A store's result is the object, which has a root."""
    if entry.result:
        return (
            []
            if entry.stores
            else [Root(entry.line.strip(), entry.result, entry.number, entry.walk)]
        )
    is_plain = not (entry.failure or entry.pasted)  # A pasted word has no heap.
    rows = [session.rows[at] for at in entry.rows[-MOST_LISTED:]] if is_plain else []
    tokens = (row for row in rows if row.text not in PARENTHESES and row.source != "name")
    return [Root(row.text, row, entry.number) for row in tokens]
