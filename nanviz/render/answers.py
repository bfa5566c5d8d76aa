"""The parts that every table of engines' answers has."""

from rich.text import Text

from nanviz.render.lines import crop, fit, gutter, plain, wrap
from nanviz.session.comparison import Answer

ENGINE_WIDTH = 12


def engine_cell(answer: Answer, is_selected: bool) -> Text:
    return Text.assemble(gutter(is_selected), fit(answer.engine.name, ENGINE_WIDTH) + " ")


def no_value_lines(
    lead: Text, answer: Answer, type_width: int, width: int, whole: bool
) -> list[Text]:
    """An error, or an invalid word, and the reason for it."""
    if answer.failure:
        code, reason = answer.failure.code, answer.failure.message
    else:
        code, reason = "invalid", answer.engine.layout.reason(answer.row.word) if answer.row else ""
    lead.append(f"{code:<{type_width}} ", "error")
    if not whole:
        reason = crop(reason, width - len(lead) - 1)
    first, *rest = wrap(plain(reason, "muted"), width, first="", rest=" " * len(lead))
    return [lead + first, *rest]
