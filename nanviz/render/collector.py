"""A step of a collection, for the screen and for paper: what it did, and then the heap."""

from rich.text import Text

from nanviz.render.lines import from_runs, heading
from nanviz.render.trace import step_lines
from nanviz.session.collector_view import CollectorView

_STEP_ROWS = 2
_ROWS_ON_PAPER = 40


def collector_lines(view: CollectorView, width: int, rows: int, in_words: bool) -> list[Text]:
    """The sentence always has the same room, so that the heap holds still."""
    said = step_lines(view.steps[view.cursor], width, _STEP_ROWS)
    said += [Text()] * (_STEP_ROWS - len(said))
    return said + list(
        map(from_runs, view.picture(view.cursor, width, rows - _STEP_ROWS, in_words))
    )


def collector_status(view: CollectorView) -> str:
    return f"{view.collection.kind} · step {view.cursor + 1:,} of {view.length:,}"


def phase_pages(view: CollectorView, width: int, in_words: bool) -> list[list[Text]]:
    """The heap before the collection, and after each of its phases."""
    replay, pages = view.replay, []
    for stop in replay.stops:
        title = "Before" if stop == 0 else "At the end"
        if 0 < stop < replay.end:
            title = f"After the phase {replay.journal.entries[stop].stage}"
        picture = view.picture(stop, width, _ROWS_ON_PAPER, in_words)
        pages.append([heading(title, view.collection.kind, width), *map(from_runs, picture)])
    return pages
