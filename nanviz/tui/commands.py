"""The commands that need the app, and the keys. Help, the footer and completion read these."""

from __future__ import annotations

import itertools
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from nanviz import limits
from nanviz.classroom import COURSE
from nanviz.codec.word import hex_word
from nanviz.errors import NanvizError
from nanviz.files import write_text
from nanviz.render.svg import self_contained
from nanviz.session.command import Command
from nanviz.session.commands import COMMANDS
from nanviz.session.preferences import THEMES, save_theme
from nanviz.spec.catalogue import ENGINES
from nanviz.tui.runner import Job
from nanviz.wording import count

if TYPE_CHECKING:
    from nanviz.tui.screens.main import MainScreen

_QUIZ_LENGTH = 10


def _help(screen: MainScreen, _: str) -> None:
    from nanviz.tui.screens.help import HelpScreen

    screen.app.push_screen(HelpScreen(screen.nanviz.painter))


def _engines(screen: MainScreen, _: str) -> None:
    choices = {f":engine {name}": (name, engine.summary) for name, engine in ENGINES.items()}
    after_current = list(ENGINES).index(screen.desk.bench.session.engine.name) + 1
    screen.offer("Replay under which engine?", choices, after_current % len(choices))


def _lesson(screen: MainScreen, name: str) -> None:
    from nanviz.classroom.lessons.lesson import load_lesson

    if name:
        lesson = load_lesson(name if name.lower() in COURSE else str(_path(name)))
        screen.perform(lambda desk: desk.start_lesson(lesson))
        return
    choices = {f":lesson {name}": (name, load_lesson(name).title) for name in COURSE}
    choices[":quiz"] = ("quiz", f"{_QUIZ_LENGTH} questions to test yourself")
    if screen.desk.player:
        choices[":leave"] = ("leave", "Go back to your own session")
    screen.offer("Lessons", choices, 0)


def _quiz(screen: MainScreen, _: str) -> None:
    from nanviz.classroom.exercises.quiz import make_quiz

    engine = screen.desk.bench.session.engine
    screen.nanviz.open_quiz(make_quiz(None, _QUIZ_LENGTH, engine))


def _forward(screen: MainScreen, _: str) -> None:
    if not screen.panes.narration.turn(1):
        screen.perform(lambda desk: desk.turn_page(1))


def _back(screen: MainScreen, _: str) -> None:
    if not screen.panes.narration.turn(-1):
        screen.perform(lambda desk: desk.turn_page(-1))


def _copy(screen: MainScreen, _: str) -> None:
    word = hex_word(screen.desk.bench.selected.word)
    screen.app.copy_to_clipboard(word)
    screen.desk.bench.notice = f"Copied {word}, if this terminal lets programs copy."


def _theme(screen: MainScreen, name: str) -> None:
    name = name.lower() or THEMES[(THEMES.index(screen.nanviz.look) + 1) % len(THEMES)]
    if name not in THEMES:
        raise NanvizError(f"the themes are {', '.join(THEMES)}")
    screen.nanviz.use_look(name)
    save_theme(name)


def _save(screen: MainScreen, name: str, overwrite: bool) -> None:
    session, path = screen.desk.bench.session, _path(name)
    text = session.transcript()
    if len(text) > limits.FILE_CHARACTERS:
        raise NanvizError(
            f"this session is over {limits.FILE_CHARACTERS:,} characters, too long to open"
        )
    write_text(path, text, overwrite=overwrite, advice="use :save! to replace it")
    screen.desk.bench.notice = f"Saved {count(len(session.entries), 'line')} to {path}."


def _screenshot(screen: MainScreen, name: str, overwrite: bool) -> None:
    free_names = (Path(f"nanviz-{number}.svg") for number in itertools.count(1))
    path = _path(name) if name else next(path for path in free_names if not path.exists())
    if path.suffix.lower() != ".svg":
        raise NanvizError("a screenshot is an SVG, so its name must end in .svg")

    def shoot() -> None:
        svg = self_contained(screen.app.export_screenshot())
        write_text(path, svg, overwrite=overwrite, advice="use :screenshot! to replace it")
        screen.desk.bench.notice = f"Saved the screen to {path}."

    # Once the command itself has left the prompt.
    screen.call_after_refresh(screen.runner.submit, Job(shoot, needs_screen=True))


def _path(name: str) -> Path:
    return Path(os.path.expanduser(name.strip("\"'“”")))  # noqa: PTH111 - Path's version can raise


_TABLE: tuple[Command[MainScreen], ...] = (
    Command("engines", "choose an engine from a list", _engines),
    Command("lesson [NAME]", "play a lesson or a Markdown file, or list them", _lesson, COURSE),
    Command("forward", "go on to the lesson's next page", _forward),
    Command("back", "go back a page", _back),
    Command(
        "step [NUMBER]",
        "go to a step, or put this one back as it was",
        lambda screen, step: screen.perform(lambda desk: desk.go_to_step(step)),
    ),
    Command(
        "leave",
        "leave the lesson for your own session",
        lambda screen, _: screen.desk.leave_lesson(),
    ),
    Command("quiz", "answer exercises", _quiz),
    Command(
        "save FILE", "write what was entered, for nanviz open", partial(_save, overwrite=False)
    ),
    Command("save! FILE", "the same, replacing FILE", partial(_save, overwrite=True)),
    Command("screenshot [FILE]", "save the screen as SVG", partial(_screenshot, overwrite=False)),
    Command("screenshot! FILE", "the same, replacing FILE", partial(_screenshot, overwrite=True)),
    Command("copy", "copy the selected word as hex", _copy),
    Command("theme [NAME]", "dark, light or mono", _theme, THEMES),
    Command("pane", "move to the next pane", lambda screen, _: screen.cycle_focus(1)),
    Command("help", "list the keys and commands", _help),
    Command("quit", "leave nanviz", lambda screen, _: screen.app.exit()),
)
APP_COMMANDS = {command.name: command for command in _TABLE}
EVERY_COMMAND: tuple[Command[Any], ...] = (*COMMANDS.values(), *_TABLE)
COMPLETIONS = [
    *(f":{command.name}" for command in EVERY_COMMAND),
    *(f":{command.name} {choice}" for command in EVERY_COMMAND for choice in command.choices),
]


class Key(NamedTuple):
    """A key is a short way to type a command."""

    keys: str
    shown_as: str
    label: str
    command: str


KEYS = (
    Key("f1", "F1", "help", ":help"),
    Key("f2", "F2", "engine", ":engines"),
    Key("f3", "F3", "trace", ":trace"),
    Key("f4", "F4", "compare", ":compare"),
    Key("f5", "F5", "lessons", ":lesson"),
    Key("f6", "F6", "details", ":details"),
    Key("shift+up", "shift+↑", "select above", ":up"),
    Key("shift+down", "shift+↓", "select below", ":down"),
    Key("ctrl+y", "^y", "copy", ":copy"),
    Key("ctrl+t", "^t", "theme", ":theme"),
    Key("ctrl+z", "^z", "undo", ":undo"),
)
