"""Enters lines as if they were typed: from the prompt, a paste, a transcript or a lesson."""

import re
from collections import deque
from collections.abc import Sequence

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.progress import CancelledError
from nanviz.session.commands import COMMANDS, split_command
from nanviz.session.origin import LineSource
from nanviz.session.session import Session
from nanviz.session.workbench import Workbench
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.wording import clip, count, split_lines

_LESSON_FENCE = re.compile(r"^ {0,3}(?:`{3,9}|~{3,9}) ?nanviz\b", re.MULTILINE | re.IGNORECASE)


def is_transcript(text: str) -> bool:
    """`:save` always starts a file this way, whatever its name."""
    return re.match(r"\s*:(engine|format)\s", text, re.IGNORECASE) is not None


def is_lesson(text: str) -> bool:
    return not is_transcript(text) and _LESSON_FENCE.search(text) is not None


def run_line(bench: Workbench, line: str) -> None:
    """Enter a line as if it were typed."""
    if command := split_command(line):
        name, argument = command
        if name not in COMMANDS:
            raise NanvizError(f":{clip(name)} is not a command that a file or a lesson can run")
        COMMANDS[name](bench, argument)
    elif line := line.replace("\ufeff", " ").strip():
        bench.enter(line)


def run_lines(bench: Workbench, lines: Sequence[str], source: str) -> None:
    """Enter every line, carry on past bad ones, and then report the first of those."""
    problems = []
    left = bench.progress.lines_left = deque(lines)
    for index, line in enumerate(lines):
        try:
            bench.progress.start_part(index, len(lines))
            run_line(bench, line)
        except CancelledError:
            if bench.origin.format != NEWEST_FORMAT:
                left.appendleft(f":format {bench.origin.format}")
                left.append(f":format {NEWEST_FORMAT}")
            done, total = sum(map(_is_entry, lines[:index])), sum(map(_is_entry, lines))
            raise NanvizError(
                f"Cancelled: only {done:,} of {count(total, 'line')} of {source} loaded."
            ) from None
        except NanvizError as error:
            problems.append(f"{source}:{index + 1}: {error}")
        left.popleft()
    if problems:
        more = f" (and {count(len(problems) - 1, 'more line')})" if problems[1:] else ""
        raise NanvizError(problems[0] + more)


def _is_entry(line: str) -> bool:
    """Whether a user would count it. They did not type a transcript's `:format` or `:engine`."""
    command = split_command(line)
    return command[0] == "decode" if command else bool(line.strip())


def run_transcript(bench: Workbench, text: str, source: str, engine: str | None) -> None:
    """An engine that the user names wins over the one that the file was saved with."""
    lines = split_lines(text)
    if engine:
        lines = ["" if (split_command(line) or "?")[0] == "engine" else line for line in lines]
        bench.replace_session(Session(find_engine(engine), bench.session.mode))
    with bench.reading(LineSource()):
        run_lines(bench, lines, source)
    bench.notice = ""


def run_paste(bench: Workbench, lines: Sequence[str]) -> None:
    with bench.reading(LineSource(bench.origin.format)):
        run_lines(bench, lines, "paste")
