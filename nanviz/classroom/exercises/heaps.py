"""Questions that give a word and some memory, and ask what the one leads to in the other."""

from collections.abc import Hashable

from nanviz.classroom.exercises.question import Dice, Question
from nanviz.progress import Progress
from nanviz.spec.engine import Engine
from nanviz.vm.line_runner import LineRunner

_STRINGS = (
    *("ace", "add", "bad", "bag", "bed", "beef", "cab", "cafe", "cage", "dab", "deaf", "deck"),
    *("dice", "egg", "face", "fade", "feed", "fig", "head", "hide", "ice", "idea", "jab", "jade"),
)


def heap(dice: Dice, engine: Engine) -> Question | None:
    return _string(dice, engine)


def _string(dice: Dice, engine: Engine) -> Question | None:
    texts = dict.fromkeys(dice.pick(_STRINGS) for _ in range(dice.between(3, 6)))
    rows = LineRunner(engine).run(" ".join(f'"{text}"' for text in texts), Progress()).tokens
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
        listing=tuple(f"{block.address:#x}  {block.body.hex(' ')}" for block in blocks),
        shows=frozenset({row.word}),
    )
