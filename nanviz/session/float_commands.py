"""The `:` commands for floats: step to a neighbour, choose how to round, and zoom."""

from nanviz.codec import OutOfRangeError
from nanviz.codec.floats import MODES, ZOOMS, format_of
from nanviz.errors import NanvizError
from nanviz.session.workbench import Workbench
from nanviz.wording import clip


def step_to_neighbour(bench: Workbench, step: int) -> None:
    row = bench.selected
    layout = row.engine.layout
    if not layout.is_double(row.word):
        raise NanvizError("this word does not hold a double; try 0.1")
    value = layout.unbox_double(row.word)
    format = format_of(value)
    bits = format.neighbour(format.bits(value), step)
    if bits is None:
        raise NanvizError(f"there is no {format.noun} {'after' if step > 0 else 'before'} {value}")
    neighbour = format.value(bits)
    try:
        bench.edits.append(layout.box_double(neighbour))
    except OutOfRangeError:
        raise NanvizError(f"{neighbour} does not fit in a {layout.name} word") from None


def choose_rounding(bench: Workbench, name: str) -> None:
    """As in a processor, the mode applies from now on: what was entered before stays as it is."""
    if name:
        chosen = [mode for mode in MODES if mode == name.lower()]
        if not chosen:
            raise NanvizError(f"there is no mode {clip(name)}; try {', '.join(MODES)}")
        bench.session.mode = chosen[0]
    bench.notice = f"New lines round {MODES[bench.session.mode]}."


def zoom(bench: Workbench, name: str) -> None:
    """With no name, go one step further out, and from the last step back to the first."""
    name = name.lower()
    if name not in ("", "off", *ZOOMS):
        raise NanvizError(f"there is no zoom {clip(name)}; try {', '.join(ZOOMS)} or off")
    # A format's line is drawn unasked, so it takes more than having no zoom to put it away.
    if name == "off":
        bench.hidden.add("line")
    else:
        bench.hidden.discard("line")
    if name:
        bench.zoom = next((each for each in ZOOMS if each == name), None)
    elif bench.zoom is None and not bench.session.engine.layout.is_float_format:
        bench.zoom = ZOOMS[0]
    else:  # A format's line is on show unasked, at the first step.
        bench.zoom = ZOOMS[(ZOOMS.index(bench.zoom or ZOOMS[0]) + 1) % len(ZOOMS)]
