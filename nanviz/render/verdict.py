"""What `nanviz check` draws: a sound engine's layout, or each fault with its witness."""

from rich.text import Text

from nanviz.codec import Layout
from nanviz.codec.word import WORD_BITS
from nanviz.explain.cases import KEY, bit_ruler, case_rows
from nanviz.render.diagram import diagram
from nanviz.render.lines import PAGE_WIDTH, crop, from_runs, heading, plain, wrap
from nanviz.spec.check import Fault, Verdict
from nanviz.spec.engine import Engine
from nanviz.wording import count

SOUND = "Every word that a case can make is read back as that case, and every case is reached."


def verdict_page(engine: Engine, verdict: Verdict) -> list[Text]:
    lines = [heading(engine.name, verdict_status(verdict), PAGE_WIDTH)]
    if verdict.is_sound:
        return lines + sound_lines(engine.layout, PAGE_WIDTH)
    for fault in verdict.faults:
        lines += [
            *fault_lines(fault, PAGE_WIDTH),
            *diagram(engine.layout.fields(fault.word)),
            Text(),
        ]
    return lines[:-1]


def verdict_status(verdict: Verdict) -> str:
    return "sound" if verdict.is_sound else count(len(verdict.faults), "fault")


def fault_lines(fault: Fault, width: int, first: str = " ") -> list[Text]:
    text = Text.assemble((f"{fault.problem}: ", "error"), plain(fault.what), " ")
    return wrap(text + plain(fault.advice, "accent"), width, first, " " * len(first))


def sound_lines(layout: Layout, width: int) -> list[Text]:
    return [
        *wrap(plain(SOUND, "good"), width),
        *_layout_lines(layout, width),
        *wrap(plain(KEY, "muted"), width),
    ]


def _layout_lines(layout: Layout, width: int) -> list[Text]:
    """A row for each case. A word of 128 bits has a table for each half."""
    rows = [(from_runs(runs), case.name) for runs, case in case_rows(layout)]
    lines = []
    for start in range(0, layout.width, WORD_BITS):
        lines.append(plain(" " + bit_ruler(layout.width)[start : start + WORD_BITS], "muted"))
        for row, name in rows:
            half = row[start : start + WORD_BITS]
            lines.append(Text.assemble(" ", half, " ", crop(name, width - len(half) - 2)))
    return lines
