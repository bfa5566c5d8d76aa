"""The heap, a block to a line."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.memory.blocks import BIGNUM, LIMB_BYTES
from nanviz.memory.heap import Block, Cost
from nanviz.memory.rows import Meaning
from nanviz.render.lines import crop, fit, gutter
from nanviz.wording import count

_MOST_BYTES_SHOWN = 32


def heap_table(blocks: Sequence[Block], width: int, selected: int | None = None) -> list[Text]:
    sizes = [f"{'~' * block.shape.approximate}{block.size:,} B" for block in blocks]
    name_width = max((len(block.shape.name) for block in blocks), default=0)
    size_width = max(map(len, sizes), default=0)
    room = width - name_width - size_width - 30
    bytes_width = min(3 * 16 - 1, max(8, room - 13 if room < 40 else room // 2))
    value_width = room - bytes_width
    return [
        Text.assemble(
            gutter(index == selected),
            (f"{block.address:#x} ", "payload"),
            ("reader ", "muted") if block.origin == "reader" else ("arith. ", "accent"),
            f"{block.shape.name:<{name_width}} {size:>{size_width}}  ",
            (fit(_contents(block), bytes_width), "muted"),
            " "
            + crop(
                Meaning(block.shape.body.kind, block.value).abbreviated(value_width), value_width
            ),
        )
        for index, (block, size) in enumerate(zip(blocks, sizes, strict=True))
    ]


def heap_totals(blocks: int, size: int, arithmetic: Cost) -> str:
    totals = f"{count(blocks, 'block')} · {count(size, 'byte')}"
    return f"{arithmetic.allocations:,} by arithmetic · {totals}" if arithmetic.bytes else totals


def _contents(block: Block) -> str:
    """Bytes in memory order; for a bignum, its sign and then its limbs from the top."""
    if block.shape.body is not BIGNUM:
        return block.body[:_MOST_BYTES_SHOWN].hex(" ")
    limbs = block.body[LIMB_BYTES:][-_MOST_BYTES_SHOWN:][::-1].hex(" ", LIMB_BYTES)
    return f"{'-' if BIGNUM.is_negative(block.body) else '+'} {limbs.lstrip('0')}"
