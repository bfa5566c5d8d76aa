"""What `nanviz check` draws: a sound engine's layout, or each fault with its witness."""

from typing import TYPE_CHECKING

from rich.text import Text

from nanviz.codec import Layout
from nanviz.codec.word import split
from nanviz.definition.check import Verdict
from nanviz.definition.engine import Engine
from nanviz.definition.proof.faults import Fault
from nanviz.definition.sketch import sketch, sketch_key
from nanviz.explain.diagram import LINES_TO_A_HALF, Marks
from nanviz.render.diagram import diagram
from nanviz.render.lines import PAGE_WIDTH, crop, heading, plain, wrap
from nanviz.wording import count

if TYPE_CHECKING:
    from nanviz.definition.probe.against import Agreement

SOUND = "Each word that a case makes reads back as that case, and no case is dead."

_ROLES = {"01": "tag", "pa": "payload", "s": "sign", "e": "exponent", "f": "fraction"}


def verdict_page(engine: Engine, verdict: Verdict, faults: list[Fault]) -> list[Text]:
    """`faults` are those of the verdict's that are to be shown."""
    lines = [heading(engine.name, verdict_status(verdict), PAGE_WIDTH)]
    if verdict.is_sound:
        return lines + sound_lines(engine.layout, verdict, PAGE_WIDTH)
    return lines + _witnessed(engine.layout, faults)


def agreement_page(engine: Engine, agreement: "Agreement") -> list[Text]:
    faults = agreement.faults
    status = count(len(faults), "fault") if faults else "agrees"
    lines = [heading(f"{agreement.header} against {engine.name}", status, PAGE_WIDTH)]
    tried = (
        f"{count(agreement.macros, 'macro')} gave the file's answer in {agreement.calls:,} calls."
    )
    lines += _witnessed(engine.layout, faults) or wrap(plain(tried, "good"), PAGE_WIDTH)
    for caution in agreement.cautions:
        lines += wrap(plain(caution, "accent"), PAGE_WIDTH)
    return lines


def _witnessed(layout: Layout, faults: list[Fault]) -> list[Text]:
    """Under a witness is the word that a macro gave in its place, cut into the same fields."""
    lines: list[Text] = []
    for fault in faults:
        lines += [*fault_lines(fault, PAGE_WIDTH), *diagram(layout.fields(fault.word))]
        if fault.gave is not None:
            fields = split(fault.gave, layout.case(fault.word).fields)
            gave = diagram(fields, Marks(changed=fault.word ^ fault.gave))
            lines += [plain(" The macro gave:", "muted"), *gave[1::LINES_TO_A_HALF]]
        lines.append(Text())
    return lines[:-1]


def verdict_status(verdict: Verdict) -> str:
    if not verdict.faults:
        return "sound" if verdict.is_sound else "not proved"
    return count(len(verdict.faults), "fault")


def fault_lines(fault: Fault, width: int) -> list[Text]:
    text = Text.assemble((f"{fault.problem}: ", "error"), plain(fault.what), " ")
    return wrap(text + plain(fault.advice, "accent"), width)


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
