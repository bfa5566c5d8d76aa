"""What each engine paid to build a vector and walk it, as bars."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.memory.heap import Cost
from nanviz.render.answers import ENGINE_WIDTH, engine_cell, no_value_lines
from nanviz.render.cache_lines import cache_strips
from nanviz.render.lines import bar, fit, plain
from nanviz.session.comparison import Answer

_COLUMNS = (("bytes", "exponent"), ("allocations", "accent"), ("64-byte lines", "payload"))
_WIDEST_VALUE = 10
_LONGEST_BAR = 24


def locality_table(
    answers: Sequence[Answer], width: int, selected: int | None, whole: bool
) -> list[Text]:
    """A header, then a line for each engine. Each column of bars has a scale of its own."""
    counts = [(*reversed(answer.cost or Cost()), answer.cache_lines or 0) for answer in answers]
    most = [max(1, *column) for column in zip(*counts, strict=True)]
    digits = [len(f"{number:,}") for number in most]
    values = [
        answer.row.meaning.abbreviated(_WIDEST_VALUE) if answer.row else "" for answer in answers
    ]
    value_width = min(_WIDEST_VALUE, max(len("value"), *map(len, values)))
    taken = 3 + ENGINE_WIDTH + value_width + sum(size + 3 for size in digits)
    length = min(_LONGEST_BAR, (width - taken - 1) // len(_COLUMNS))

    header = f"  {'engine':<{ENGINE_WIDTH}} {'value':<{value_width}}"
    for (title, _), size in zip(_COLUMNS, digits, strict=True):
        header += f"  {title:<{size + 1 + length}}"
    lines = [plain(header.rstrip(), "muted")]
    for index, answer in enumerate(answers):
        line = engine_cell(answer, index == selected)
        if answer.row is None:
            lines += no_value_lines(line, answer, value_width, width, whole)
            continue
        line += plain(fit(values[index], value_width))
        for (_, role), number, top, size in zip(_COLUMNS, counts[index], most, digits, strict=True):
            line.append(f"  {number:>{size},} ").append(bar(number / top, length), role)
        lines.append(line)
    return lines


def lines_table(answers: Sequence[Answer], width: int, selected: int | None) -> list[Text]:
    """A legend, then the lines that each engine read. At least one must have read some."""
    indent = 3 + ENGINE_WIDTH
    walks = [answer.walk for answer in answers if answer.walk]
    legend, strips = cache_strips(walks, width - indent - 1)
    lines = [Text(" " * indent) + legend]
    for index, answer in enumerate(answers):
        lines.append(
            engine_cell(answer, index == selected) + (strips.pop(0) if answer.walk else "")
        )
    return lines
