"""What can be wrong with a heap, where it is, and what usually causes it."""

from typing import Literal, NamedTuple

from nanviz.memory.blocks import Block

ProblemKind = Literal[
    "outside", "interior", "length", "stale", "invalid", "changed", "unshared", "kept"
]

MOVED = "This is where the object was before it moved: the pointer was not updated."
PERHAPS_MOVED = "Usually this is where the object was before it moved"
FAR = "That is far from the heap: is it a raw number, or a code or return address?"
UNTAGGED = "That is a bare address: was its tag dropped, or added in words and not bytes?"
RETAGGED = "A pointer that moves must keep its own tag."
UNSET = "Usually it was never set, or a raw word was written over it."
FORWARD_IN_SLOT = "Store the new pointer here; a forwarding word belongs in the old object."
FORWARDED = "This is the old copy, or the word was written before the object was copied."
UNCLEARED = "Clear it once the object has moved: at its new place, not its old."
ONE_BIT = "One bit is wrong: was a mark left there?"
OVERRUN = "Usually a store or a copy ran over it."
CUT_SHORT = "Does the dump end at the free pointer, and is that right?"
WRONG_LENGTH = "Was it tagged, untagged or overwritten, or a size read at the destination?"
NO_POINTER = "Only pointers may change: test the whole tag, and the constants, first."
RAW = "A collector copies this as it is, even if it looks like a pointer."
LOST = "Every pointer to an object that has moved takes its new address, not only the first."
LEFT = "An array that lies apart is copied too, and its object is given the new address."
MIXED_UP = "Was it given another object's new address?"
COPIED_TWICE = "Leave a forwarding word in what is copied, and look for one before copying."
NOT_FREED = "Trace from the roots alone, and end the dump at the free pointer."
SKIPPED = "Nothing was copied here: did the free pointer advance twice?"
OTHER_ROOTS = "Print the same roots in both dumps, in the same order."


class Problem(NamedTuple):
    kind: ProblemKind
    address: int | None
    """Of the word at fault. None for a root."""
    fact: str
    cause: str
    root: int | None = None
    """Which root it is, from 0."""

    @property
    def message(self) -> str:
        return f"{self.fact[0].upper()}{self.fact[1:]}. {self.cause}"

    @property
    def order(self) -> tuple[int, int]:
        """The roots come first, and then the heap from its start."""
        return (-1, self.root or 0) if self.address is None else (self.address, 0)


def in_slot(block: Block | None, at: int, kind: ProblemKind, fact: str, cause: str) -> Problem:
    """A problem with the word at an address in a block, or else with the root of that index."""
    if block is None:
        return Problem(kind, None, f"root r{at + 1} {fact}", cause, at)
    return Problem(kind, at, f"{_part(block, at - block.start)} of {named(block)} {fact}", cause)


def named(block: Block) -> str:
    return f"the {block.shape.name} at {block.address:#x}"


def _part(block: Block, offset: int) -> str:
    for index, member in enumerate(block.shape.members):
        if offset in block.plan.offsets_in(index):
            if member.length is None or index not in block.shape.slot_members:
                return f"the {member.name}"
            # Slots that lie side by side are counted at once; a search would be slow.
            earlier = block.shape.slot_members[: block.shape.slot_members.index(index)]
            first = sum(block.plan.items[other] for other in earlier) - block.shape.contents.skip
            return f"slot {first + block.plan.offsets_in(index).index(offset)}"
    return "a word"
