"""The heap, a block to a line."""

import re
from collections.abc import Sequence
from textwrap import shorten

from rich.text import Text

from nanviz.memory.blocks import Block
from nanviz.memory.heap import Cost
from nanviz.memory.values import Meaning
from nanviz.render.lines import crop, gutter
from nanviz.wording import count

_MOST_BYTES_SHOWN = 32
_ROOM_FOR_WORDS = 36
_ZEROS = re.compile(r"\b00( 00){6,}")


def heap_table(blocks: Sequence[Block], width: int, selected: int | None = None) -> list[Text]:
    sizes = list(map(size_label, blocks))
    name_width = max((len(block.shape.name) for block in blocks), default=0)
    size_width = max(map(len, sizes), default=0)
    room = width - name_width - size_width - 30
    bytes_width = min(3 * 16 - 1, max(8, room - 13 if room < 40 else room // 2))
    value_width = room - bytes_width
    return [
        Text.assemble(
            gutter(index == selected),
            (f"{block.start:#x} ", "payload"),
            ("reader ", "muted") if block.origin == "reader" else ("arith. ", "accent"),
            f"{block.shape.name:<{name_width}} {size:>{size_width}}  ",
            (
                shorten(_contents(block, bytes_width), bytes_width, placeholder="…").ljust(
                    bytes_width
                ),
                "muted",
            ),
            f" {_value(block, value_width)}",
        )
        for index, (block, size) in enumerate(zip(blocks, sizes, strict=True))
    ]


def size_label(block: Block) -> str:
    return f"{'~' if block.shape.room.approximate else ''}{block.size:,} B"


def heap_totals(blocks: int, size: int, arithmetic: Cost) -> str:
    totals = f"{count(blocks, 'block')} · {count(size, 'byte')}"
    return f"{arithmetic.allocations:,} by arithmetic · {totals}" if arithmetic.bytes else totals


def _value(block: Block, width: int) -> str:
    return crop(Meaning(block.shape.kind, block.value).abbreviated(width), width)


def _contents(block: Block, width: int) -> str:
    """The bytes from the block's first, in memory order. ?? is one that is not modelled."""
    pieces: list[str] = []
    plan, at = block.plan, 0
    for index, member in enumerate(block.shape.members):
        if member.is_unmodelled and (span := plan.span(index)).start < at + _MOST_BYTES_SHOWN:
            size = span.stop - span.start
            has_room = width >= _ROOM_FOR_WORDS and member.name == "header"
            unknown = f"({size} not modelled)" if has_room else "??" + f"×{size}" * (size > 1)
            pieces += [block.memory[at : span.start].hex(" "), unknown]
            at = span.stop
    pieces.append(block.memory[at : min(plan.used, at + _MOST_BYTES_SHOWN)].hex(" "))
    text = " ".join(filter(None, pieces))
    # A header of zeros would take all the room, and say nothing.
    return _ZEROS.sub(lambda run: f"00×{run[0].count('00')}", text) if len(text) > width else text
