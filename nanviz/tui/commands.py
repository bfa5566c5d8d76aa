"""The commands that need the screen, a file or a lesson. Those in `session/` need none."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nanviz import limits
from nanviz.classroom import COURSE
from nanviz.definition.catalogue import families, is_path, load_engine
from nanviz.errors import NanvizError
from nanviz.files import exists, is_same_file, typed_path
from nanviz.render.svg import self_contained
from nanviz.session.commands import Command
from nanviz.session.preferences import THEMES, save_theme
from nanviz.tui.screens.main import MainScreen
from nanviz.tui.state import AppState
from nanviz.wording import count, visible

# Lessons and the other screens are imported when first used, to keep the first frame quick.
if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz

_QUIZ_LENGTH = 10
_OWN = "Your own"


def open_quiz(screen: MainScreen, quiz: Quiz) -> None:
    from nanviz.tui.screens.quiz import QuizScreen

    screen.state.quiz = quiz
    screen.app.push_screen(QuizScreen(quiz, partial(_help, screen, ""), screen.host.has_shell))


def open_palette(screen: MainScreen) -> None:
    from nanviz.tui.screens.menu import Choice, MenuScreen

    commands = {f":{command.name}": command for command in screen.commands}
    choices = [Choice(name, name, command.help) for name, command in commands.items()]
    menu = MenuScreen("Commands", choices, lambda name: screen.begin(commands[name]))
    screen.app.push_screen(menu)


def _quiz(screen: MainScreen, choice: str) -> None:
    from nanviz.classroom.exercises.quiz import Quiz
    from nanviz.classroom.exercises.sheet import make_sheet

    quiz = screen.state.quiz
    if choice.lower() not in ("", "new"):
        raise NanvizError("write :quiz, or :quiz new to drop the one that you left")
    if choice or quiz is None or quiz.finished:
        # Not a lesson's engine, which may be faulty on purpose.
        quiz = Quiz(make_sheet(None, _QUIZ_LENGTH, screen.state.own_bench.session.engine))
    open_quiz(screen, quiz)


def _help(screen: MainScreen, _: str) -> None:
    from nanviz.tui.screens.help import HelpScreen

    screen.app.push_screen(HelpScreen(screen.commands, screen.host))


def _engines(screen: MainScreen, _: str) -> None:
    from nanviz.tui.screens.menu import Choice, MenuScreen

    bench = screen.state.bench
    current = bench.session.engine
    choices = [
        Choice(f":engine {engine.name}", engine.name, engine.summary, family, engine is current)
        for family, engines in families().items()
        for engine in engines
    ]
    paths = [*filter(is_path, screen.host.own_files()), current.path or screen.engine_watch.path]
    for path in dict.fromkeys(filter(None, paths)):
        in_use = path == current.path
        choices.append(Choice(f":engine {path}", Path(path).stem, visible(path), _OWN, in_use))
    for name, engine in bench.carried.items():
        about = visible(engine.summary)
        choices.append(Choice(f":engine {name}", engine.name, about, _OWN, engine == current))
    title, ahead = "Replay under which engine?", int(screen.host.offers_next_engine)
    screen.app.push_screen(MenuScreen(title, choices, screen.submit, ahead))


def _edit(screen: MainScreen, _: str) -> None:
    def switch_to_own_file(state: AppState) -> None:
        path, advice = screen.host.edit(state.bench.session.engine)
        state.bench.switch_engine(load_engine(path))
        state.bench.notice = advice

    screen.perform(switch_to_own_file)


def _lesson(screen: MainScreen, name: str) -> None:
    from nanviz.classroom.lessons.lesson import load_lesson
    from nanviz.tui.screens.menu import Choice, MenuScreen

    if name:
        source = name if name.lower() in COURSE else screen.host.find_lesson(name)
        screen.perform(lambda state: state.start_lesson(load_lesson(source, state.bench.progress)))
        return
    own = [name for name in screen.host.own_files() if not is_path(name)]
    player, quiz = screen.state.player, screen.state.quiz
    lessons = {name: load_lesson(name) for name in (*own, *COURSE)}
    if player:
        lessons[player.lesson.source] = player.lesson
    choices: list[Choice] = []
    for name, lesson in lessons.items():
        # To choose the playing lesson keeps its page, since clickers send this menu's key.
        playing = player is not None and lesson is player.lesson
        command, title = ":step" if playing else f":lesson {name}", visible(lesson.title)
        choices.append(Choice(command, visible(Path(name).stem), title, in_use=playing))
    about_quiz = f"{_QUIZ_LENGTH} questions to test yourself"
    if quiz and not quiz.finished:
        about_quiz = f"Go on from question {quiz.position + 1} of {len(quiz.questions)}"
    choices.append(Choice(":quiz", "quiz", about_quiz))
    if player:
        choices.append(Choice(":leave", "leave", "Go back to your own session"))
    screen.app.push_screen(MenuScreen("Lessons", choices, screen.submit))


def _turn(screen: MainScreen, _: str, by: int) -> None:
    screen.prompt.drop_clicker_keys()
    if not screen.narration.turn(by):
        screen.perform(partial(_turn_page, by=by))


def _turn_page(state: AppState, by: int) -> None:
    """The course runs on from one lesson to the next, so one key gives the whole lecture."""
    from nanviz.classroom.lessons.lesson import load_lesson

    player = state.playing
    lesson, position = player.lesson, player.position + by
    neighbour = COURSE.index(lesson.source) + by if lesson.source in COURSE else -1
    if by > 0 and player.awaits_answer and not player.next_page_reveals:
        state.player = player.revealed()
    elif 0 <= position < len(lesson.pages):
        state.start_lesson(lesson, position)
    elif 0 <= neighbour < len(COURSE):
        lesson = load_lesson(COURSE[neighbour])
        state.start_lesson(lesson, 0 if by > 0 else len(lesson.pages) - 1)
    elif by > 0:
        state.bench.notice = "That is the end. Try :quiz, or :leave for your own session."


def _step(state: AppState, step: str) -> None:
    """With no number, this puts the current page back as the lesson left it."""
    lesson, steps = state.playing.lesson, [str(page.step) for page in state.playing.lesson.pages]
    if step and step not in steps:
        raise NanvizError(f"this lesson has steps 1 to {lesson.steps}")
    state.start_lesson(lesson, steps.index(step) if step else state.playing.position)


def _leave(state: AppState, _: str) -> None:
    if state.playing:
        state.player = None


def _copy(screen: MainScreen, _: str) -> None:
    word = screen.state.bench.selected.hex
    screen.app.copy_to_clipboard(word)
    screen.state.bench.notice = f"Copied {word}, if this terminal lets programs copy."


def _theme(screen: MainScreen, name: str) -> None:
    name = name.lower() or THEMES[(THEMES.index(screen.app.theme) + 1) % len(THEMES)]
    if name not in THEMES:
        raise NanvizError(f"the themes are {', '.join(THEMES)}")
    screen.app.theme = name
    save_theme(name)


def _save(screen: MainScreen, name: str, overwrite: bool) -> None:
    state, path = screen.state, _path(name)
    session = state.own_bench.session
    text, lines = session.transcript(), count(len(session.entries), "line")
    if len(text) > limits.FILE_CHARACTERS:
        raise NanvizError(
            f"this session is over {limits.FILE_CHARACTERS:,} characters, too long to open"
        )
    if overwrite and state.partly_loaded and is_same_file(path, state.partly_loaded):
        state.partly_loaded = None
        raise NanvizError(
            f"not saved: only part of {path} was loaded, so saving would cut it to {lines}. "
            "Choose another name, or repeat :save! to cut it."
        )
    outcome = screen.host.save(path, text, overwrite=overwrite, advice="use :save! to replace it")
    whose = " of your own session" if state.player else ""
    state.bench.notice = outcome.format(what=lines + whose, path=path)
    if state.partly_loaded:
        state.bench.notice += f" What was not loaded of {state.partly_loaded} is left out."


def _screenshot(screen: MainScreen, name: str, overwrite: bool) -> None:
    free_names = (Path(f"nanviz-{number}.svg") for number in itertools.count(1))
    path = _path(name) if name else next(path for path in free_names if not exists(path))
    if path.suffix.lower() != ".svg":
        raise NanvizError("a screenshot is an SVG, so its name must end in .svg")

    def shoot(state: AppState) -> None:
        svg = self_contained(screen.app.export_screenshot())
        advice = "use :screenshot! to replace it"
        outcome = screen.host.save(path, svg, overwrite=overwrite, advice=advice)
        state.bench.notice = outcome.format(what="the screen", path=path)

    # Once the command itself has left the prompt.
    screen.call_after_refresh(screen.perform, shoot, on_screen=True)


def _quit(screen: MainScreen, _: str) -> None:
    if not screen.host.has_shell:
        raise NanvizError("there is nothing to quit here; close the page, or use :reset")
    screen.app.exit(0)


def _path(name: str) -> Path:
    return Path(typed_path(name))


def _as_job(run: Callable[[AppState, str], None]) -> Callable[[MainScreen, str], None]:
    """For a command that may be slow, and touches no widget."""
    return lambda screen, argument: screen.perform(lambda state: run(state, argument))


_REPLACING = "the same, replacing FILE"
APP_COMMANDS: tuple[Command[MainScreen], ...] = (
    Command("engines", "choose an engine from a list", _engines),
    Command("edit", "change the engine's text, or a copy of it, live", _edit),
    Command("lesson [NAME]", "play a lesson or a Markdown file, or list them", _lesson, COURSE),
    Command("forward", "go on to the lesson's next page", partial(_turn, by=1)),
    Command("back", "go back a page", partial(_turn, by=-1)),
    Command("step [NUMBER]", "go to a step, or put this one back as it was", _as_job(_step)),
    Command("leave", "leave the lesson for your own session", _as_job(_leave)),
    Command("quiz [new]", "answer exercises, going on from where you left", _quiz, ("new",)),
    Command("save FILE", "write your own lines, to open again", partial(_save, overwrite=False)),
    Command("save! FILE", _REPLACING, partial(_save, overwrite=True)),
    Command("screenshot [FILE]", "save the screen as SVG", partial(_screenshot, overwrite=False)),
    Command("screenshot! FILE", _REPLACING, partial(_screenshot, overwrite=True)),
    Command("copy", "copy the selected word as hex", _copy),
    Command("theme [NAME]", "dark, light or mono", _theme, THEMES),
    Command("pane", "move to the next pane", lambda screen, _: screen.action_cycle_focus(1)),
    Command("help", "list the keys and commands", _help),
    Command("quit", "leave nanviz", _quit),
)
