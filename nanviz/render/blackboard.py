"""Binary numbers one above the other, with their points in line."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.explain.step import BoardRow


def board_lines(rows: Sequence[BoardRow], width: int, indent: int = 2) -> list[Text]:
    """The indent shrinks to make room for a long significand, and the notes go if they must."""
    lead = max(len(row.lead) for row in rows) + 1
    kept = max(len(row.kept) for row in rows)
    extra = max(len(row.extra) for row in rows)
    powers = [f" × 2^{row.power}" for row in rows]
    lines = [
        Text.assemble(
            (f"{row.lead:<{lead}}", "muted"),
            (row.kept.rjust(kept), "fraction"),
            (f" {row.extra:<{extra}}" if extra else "", "sign"),
            (power.ljust(max(map(len, powers))), "exponent"),
        )
        for row, power in zip(rows, powers, strict=True)
    ]
    indent = max(1, min(indent, width - len(lines[0]) - 1))
    for line in lines:
        line.pad_left(indent)
    if all(len(line) + len(row.note) + 3 <= width for line, row in zip(lines, rows, strict=True)):
        for line, row in zip(lines, rows, strict=True):
            line.append(f"  {row.note}", "muted")
    for line in lines:
        line.rstrip()
    return lines
