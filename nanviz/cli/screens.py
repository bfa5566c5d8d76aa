"""Starts the app."""

from __future__ import annotations

import signal
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from nanviz.cli.streams import WrongCallError, is_interactive
from nanviz.errors import NanvizError
from nanviz.files import read_text
from nanviz.session.script import is_lesson, run_transcript
from nanviz.spec.catalogue import find_engine

if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz
    from nanviz.tui.desk import Desk


def run_open(arguments: Namespace) -> int:
    if not arguments.values:
        return launch(arguments)
    (name,) = arguments.values
    text = read_text(Path(name))
    if is_lesson(text):
        raise NanvizError(f"{name} is a lesson; play it with nanviz lesson")
    return launch(arguments, lambda desk: run_transcript(desk.bench, text, name, arguments.engine))


def launch(
    arguments: Namespace, start: Callable[[Desk], None] | None = None, quiz: Quiz | None = None
) -> int:
    if not is_interactive():
        raise WrongCallError(
            f"{arguments.command} needs a terminal; without one, use export or lesson --check"
        )
    from nanviz.tui.app import NanvizApp

    app = NanvizApp(find_engine(arguments.engine), arguments.theme, start, quiz)
    # Being killed is handled as ctrl+c is, so that the terminal is put back either way.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    app.run()
    return app.return_code or 0
