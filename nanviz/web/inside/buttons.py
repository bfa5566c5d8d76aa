"""What each of the page's buttons would do just now. One that has nothing to do is left out."""

from collections.abc import Callable
from functools import partial

from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import OptionList

from nanviz.classroom import COURSE
from nanviz.tui.app import NanvizApp
from nanviz.tui.screens.main import MainScreen
from nanviz.tui.widgets.prompt import PromptLine

Action = Callable[[], object] | str
"""Something to call, or the name of a key to press."""

_COMMANDS = {
    "engine": ":engines",
    "trace": ":trace",
    "compare": ":compare",
    "lessons": ":lesson",
    "details": ":details",
    "pane": ":pane",
    "edit": ":edit",
    "save": ":save nanviz.txt",
}


def buttons(app: NanvizApp) -> dict[str, Action]:
    main, screen = app.main, app.screen
    actions: dict[str, Action | None] = {
        name: partial(run_command, app, line) for name, line in _COMMANDS.items()
    }
    actions["theme"] = partial(main.submit, ":theme")
    is_menu = screen.query_one_optional(OptionList) is not None
    actions["help"] = partial(run_command, app, ":help") if is_menu else "f1"
    is_at_rest = app.focused is main.prompt and not main.state.has_opened_view
    actions["escape"] = None if is_at_rest else "escape"
    for name, by in (("back", -1), ("next", 1)):
        actions[name] = _turn_main(main, by) if screen is main else _turn_cover(app, by)
    return {name: action for name, action in actions.items() if action}


def uncover(app: NanvizApp) -> None:
    """Close Help, a menu or the quiz. The quiz can be taken up again."""
    while app.screen is not app.main:
        app.pop_screen()


def run_command(app: NanvizApp, line: str) -> None:
    """As its key does, a button closes the view that it opened, unless that was out of sight."""
    run = app.main.action_command if app.screen is app.main else app.main.submit
    uncover(app)
    run(line)


def _turn_main(main: MainScreen, by: int) -> Action | None:
    """Step through the view that the user opened, or turn the lesson, or scroll the lines."""
    player, bench = main.state.player, main.state.bench
    if main.state.has_opened_view and bench.view is not bench.tokens:
        can_move = 0 <= bench.view.cursor + by < bench.view.length
        return partial(main.workspace.view.action_move, by) if can_move else None
    if player is None:
        repl = main.workspace.repl
        return partial(repl.page, by) if repl.display and _can_scroll(repl, by) else None
    is_first = player.position == 0 and player.lesson.source not in COURSE[1:]
    can_turn = by > 0 or not is_first or _can_scroll(main.narration, by)
    return partial(main.action_turn, by) if can_turn else None


def _turn_cover(app: NanvizApp, by: int) -> Action | None:
    """Page a menu, Help or the quiz. At the foot of a question that is answered, go on."""
    screen, quiz = app.screen, app.state.quiz
    for menu in screen.query(OptionList):
        choices = [at for at, option in enumerate(menu.options) if not option.disabled]
        if choices and menu.highlighted != choices[-1 if by > 0 else 0]:
            return menu.action_page_down if by > 0 else menu.action_page_up
    if any(_can_scroll(text, by) for text in screen.query(VerticalScroll)):
        return "pagedown" if by > 0 else "pageup"
    answer = screen.query_one_optional(PromptLine)  # Of these screens, only the quiz has one.
    if by > 0 and answer and quiz and (quiz.finished or quiz.verdict or answer.prompt.value):
        return "enter"
    return None


def _can_scroll(widget: Widget, by: int) -> bool:
    return widget.scroll_y < widget.max_scroll_y if by > 0 else widget.scroll_y > 0
