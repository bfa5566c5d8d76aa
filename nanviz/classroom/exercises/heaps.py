"""Questions that give a word and some memory, and ask what the one leads to in the other."""

from collections.abc import Hashable

from nanviz.classroom.exercises.question import Dice, Question
from nanviz.definition.engine import Engine
from nanviz.memory.blocks import Block
from nanviz.memory.values import reachable
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from nanviz.wording import count

_MOST_CLUTTER = 40
_STRINGS = (
    *("ace", "add", "bad", "bag", "bed", "beef", "cab", "cafe", "cage", "dab", "deaf", "deck"),
    *("dice", "egg", "face", "fade", "feed", "fig", "head", "hide", "ice", "idea", "jab", "jade"),
)


def heap(dice: Dice, engine: Engine) -> Question | None:
    return dice.pick((_string, _list, _list, _vector))(dice, engine)


def _list(dice: Dice, engine: Engine) -> Question | None:
    values = _values(dice)
    depth = dice.between(1, len(values) - 1)
    made = f"(list {' '.join(values)})"
    asked = f"(car {'(cdr ' * depth}p{')' * depth})"
    return _follow(_used_runner(dice, engine), made, asked, "car, and then its cdr,")


def _vector(dice: Dice, engine: Engine) -> Question | None:
    a, b, c, *rest = _values(dice)
    made = f"(vector (vector {a} {b}) (vector {c} {' '.join(rest)}))"
    asked = f"(ref (ref p {dice.between(0, 1)}) {dice.between(0, 1)})"
    return _follow(_used_runner(dice, engine), made, asked, "slots, numbered from 0,")


def _used_runner(dice: Dice, engine: Engine) -> LineRunner:
    """One whose heap is already in use, so that addresses differ from question to question."""
    runner, size = LineRunner(engine), dice.between(1, _MOST_CLUTTER)
    for line in ("x" * 16 * size, f"(iota {size} 0)", f"(list {'0 ' * (size // 4)})"):
        runner.run(line, Progress())
    return runner


def _values(dice: Dice) -> list[str]:
    """Four different numbers, so that each answer shows which slot was read."""
    values = [str(50 * band + dice.between(1, 49)) for band in range(4)]
    return [values.pop(dice.between(0, len(values) - 1)) for _ in range(4)]


def _follow(runner: LineRunner, made: str, asked: str, contents: str) -> Question | None:
    """Make `p`, and ask for a part of it that is kept in a slot, not in a block of its own."""
    start = runner.run(f"(define p {made})", Progress()).result
    row = runner.run(asked, Progress()).result if start else None
    if start is None or row is None or row.meaning.address is not None:
        return None
    reached = reachable([start.word], row.engine, runner.heap).values()
    blocks = [block for block in reached if block.length]
    if any(block.raw or _lead_in(block) != _lead_in(blocks[0]) for block in blocks):
        return None

    listing, slips = [], dict[Hashable, str]()
    for block in sorted(blocks, key=lambda block: block.address):
        for index in range(block.length):
            slot, address = start.with_word(block.slot(index)), block.slot_address(index)
            listing.append(f"{address:#x}  {slot.hex}")
            slips[slot.word] = "That is a whole word. Take its tag off, and give the value."
            if isinstance(slot.meaning.value, int | float):
                slips[slot.meaning.value] = (
                    f"That is the slot at {address:#x}. Follow each pointer."
                )
    header = _lead_in(blocks[0])
    place = f"{count(header, 'byte')} after its address" if header else "at its address"
    return Question(
        kind="heap",
        form="value",
        prompt=f"In {row.engine.name}, `p` is `{start.hex}`. What is the value of `{asked}`? "
        f"A block has its {contents} starting {place}.",
        answer=row.meaning.brief,
        why=f"p is {start.meaning.brief}, and the slot holds {row.hex}. {row.why}",
        row=row,
        advice="Take the tag off a pointer, find that address, and read the next word from there.",
        slips=slips,
        listing=tuple(listing),
        shows=frozenset({row.word}),
    )


def _lead_in(block: Block) -> int:
    """The bytes from a block's address to its first slot."""
    return block.slot_address(0) - block.address


def _characters(block: Block) -> str:
    return f"{block.value}\0".encode().hex(" ")


def _string(dice: Dice, engine: Engine) -> Question | None:
    texts = dict.fromkeys(dice.pick(_STRINGS) for _ in range(dice.between(3, 6)))
    line = " ".join(f'"{text}"' for text in texts)
    rows = _used_runner(dice, engine).run(line, Progress()).tokens
    blocks = [block for row in rows if (block := row.meaning.block)]
    if len(blocks) < 2:
        return None
    row = dice.pick(rows)
    slips: dict[Hashable, str] = {
        block.value: f"That is the string at {block.address:#x}. Take the tag off the word first."
        for block in blocks
    }
    return Question(
        kind="heap",
        form="text",
        prompt=f"Which string does the {engine.name} word `{row.hex}` point at? "
        "Here are the bytes of each block, without its header. `a` is 0x61.",
        answer=row.meaning.brief,
        why=f"{row.why} The address is {row.meaning.address:#x}.",
        row=row,
        advice="Find the block by its address, and read its bytes as letters up to the zero.",
        slips=slips,
        listing=tuple(f"{block.address:#x}  {_characters(block)}" for block in blocks),
        shows=frozenset({row.word}),
    )
