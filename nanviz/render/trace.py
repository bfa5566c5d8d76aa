"""The steps of an evaluation, one to a line."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.explain.step import Phase, Register, Step
from nanviz.render.diagram import board_lines
from nanviz.render.lines import crop, gutter, plain, wrap
from nanviz.render.word import register_figure

_PHASE_ROLES = {
    Phase.TEST: "tag",
    Phase.UNBOX: "payload",
    Phase.BOX: "payload",
    Phase.DISPATCH: "exponent",
    Phase.REDISPATCH: "exponent",
    Phase.ALIGN: "exponent",
    Phase.COMPUTE: "fraction",
    Phase.NORMALISE: "exponent",
    Phase.ROUND: "sign",
    Phase.LOSS: "accent",
    Phase.CHECK: "sign",
    Phase.ALLOCATE: "accent",
    Phase.ROOT: "tag",
    Phase.MARK: "accent",
    Phase.SWEEP: "sign",
    Phase.FORWARD: "exponent",
    Phase.UPDATE: "payload",
    Phase.MOVE: "fraction",
    Phase.COPY: "exponent",
    Phase.SCAN: "sign",
    Phase.RESULT: "good",
    Phase.ERROR: "error",
}
_LEAD_WIDTH = 17


def step_line(step: Step, number: int, width: int, selected: bool) -> Text:
    return _lead(step, number, selected).append(crop(step.text, width - _LEAD_WIDTH - 1))


def step_lines(step: Step, width: int, most: int) -> list[Text]:
    """One step alone, over as many lines as it needs, up to the most."""
    lead = plain(f" {step.label or step.phase:<8}", _PHASE_ROLES.get(step.phase, "muted"))
    lead.stylize("strong")
    first, *rest = wrap(plain(step.text), width, first="", rest=" " * len(lead))
    return [lead + first, *rest][:most]


def is_cut(step: Step, width: int) -> bool:
    return len(step.text) > width - _LEAD_WIDTH - 1


def trace_page(steps: Sequence[Step], width: int) -> list[Text]:
    """Every step in full. Bits are drawn for a sum of words, and around a failed range check."""
    lines = []
    for number, step in enumerate(steps, start=1):
        first, *rest = wrap(plain(step.text), width, first="", rest=" " * _LEAD_WIDTH)
        lines += [_lead(step, number, selected=False) + first, *rest]
        this_and_next = steps[number - 1 : number + 1]
        subject = step.subject
        if not isinstance(subject, Register) or (
            number > 1 and subject is steps[number - 2].subject
        ):
            continue
        if subject.board:
            if _is_worth_drawing(subject, this_and_next[-1]):
                lines += board_lines(subject.board, width, _LEAD_WIDTH)
        elif subject.rows or any(map(_failed_check, this_and_next)):
            lines += register_figure(subject)
    return lines


def _is_worth_drawing(register: Register, following: Step) -> bool:
    """A board of one row, or one that the next step repeats, adds nothing to a page."""
    after = following.subject
    repeated = after.board if isinstance(after, Register) and after is not register else ()
    return len(register.board) > 1 and not set(register.board) <= set(repeated)


def _failed_check(step: Step) -> bool:
    return (
        step.phase is Phase.CHECK
        and isinstance(step.subject, Register)
        and step.subject.marked != 0
    )


def _lead(step: Step, number: int, selected: bool) -> Text:
    return Text.assemble(
        gutter(selected),
        (f"{number:>3} ", "muted"),
        (f"{step.label or step.phase:<11}", _PHASE_ROLES.get(step.phase, "muted")),
    )
