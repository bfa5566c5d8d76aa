"""The heap, a block to a line."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.memory.blocks import LIMB_BYTES, Block
from nanviz.memory.heap import Cost
from nanviz.memory.values import Meaning
from nanviz.render.lines import crop, fit, gutter
from nanviz.wording import count

_MOST_BYTES_SHOWN = 32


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
            (f"{block.address:#x} ", "payload"),
            ("reader ", "muted") if block.origin == "reader" else ("arith. ", "accent"),
            f"{block.shape.name:<{name_width}} {size:>{size_width}}  ",
            (fit(_contents(block), bytes_width), "muted"),
            f" {_value(block, value_width)}",
        )
        for index, (block, size) in enumerate(zip(blocks, sizes, strict=True))
    ]


def size_label(block: Block) -> str:
    return f"{'~' if block.shape.approximate else ''}{block.size:,} B"


def heap_totals(blocks: int, size: int, arithmetic: Cost) -> str:
    totals = f"{count(blocks, 'block')} · {count(size, 'byte')}"
    return f"{arithmetic.allocations:,} by arithmetic · {totals}" if arithmetic.bytes else totals


def _value(block: Block, width: int) -> str:
    return crop(Meaning(block.shape.kind, block.value).abbreviated(width), width)


def _contents(block: Block) -> str:
    """Bytes in memory order; for a bignum, its sign and then its limbs from the top."""
    if block.shape.kind != "bignum":
        return block.body[:_MOST_BYTES_SHOWN].hex(" ")
    limbs = block.body[LIMB_BYTES:][-_MOST_BYTES_SHOWN:][::-1].hex(" ", LIMB_BYTES)
    return f"{'-' if block.is_negative_bignum else '+'} {limbs.lstrip('0')}"
