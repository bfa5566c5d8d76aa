"""What `nanviz check` draws: a sound engine's layout, or each fault with its witness."""

from rich.text import Text

from nanviz.codec import Layout
from nanviz.definition.check import Fault, Verdict
from nanviz.definition.engine import Engine
from nanviz.definition.sketch import sketch, sketch_key
from nanviz.render.diagram import diagram
from nanviz.render.lines import PAGE_WIDTH, crop, heading, plain, wrap
from nanviz.wording import count

SOUND = "Each word that a case makes reads back as that case, and no case is dead."

_ROLES = {"01": "tag", "pa": "payload", "s": "sign", "e": "exponent", "f": "fraction"}


def verdict_page(engine: Engine, verdict: Verdict, faults: list[Fault]) -> list[Text]:
    """`faults` are those of the verdict's that are to be shown."""
    lines = [heading(engine.name, verdict_status(verdict), PAGE_WIDTH)]
    if verdict.is_sound:
        return lines + sound_lines(engine.layout, verdict, PAGE_WIDTH)
    for fault in faults:
        lines += [
            *fault_lines(fault, PAGE_WIDTH),
            *diagram(engine.layout.fields(fault.word)),
            Text(),
        ]
    return lines[:-1] if faults else lines


def verdict_status(verdict: Verdict) -> str:
    if not verdict.faults:
        return "sound" if verdict.is_sound else "not proved"
    return count(len(verdict.faults), "fault")


def fault_lines(fault: Fault, width: int, first: str = " ") -> list[Text]:
    text = Text.assemble((f"{fault.problem}: ", "error"), plain(fault.what), " ")
    return wrap(text + plain(fault.advice, "accent"), width, first, " " * len(first))


def sound_lines(layout: Layout, verdict: Verdict, width: int) -> list[Text]:
    lines, rows = wrap(plain(SOUND, "good"), width), sketch(layout)
    for caution in verdict.cautions:
        lines += wrap(plain(caution, "accent"), width)
    for bits, name in rows:
        line = Text.assemble(" ", (bits, "muted"))
        for letters, role in _ROLES.items() if name else ():
            line.highlight_regex(f"[{letters}]+", role)
        lines.append(Text.assemble(line, " ", crop(name, width - len(line) - 1)))
    return lines + wrap(plain(sketch_key(rows), "muted"), width)
