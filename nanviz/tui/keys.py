"""Every key. The footer shows a binding's description, and help shows its tooltip.

Most keys are a short way to type a command, and help explains those from the command's own row.
"""

from textual.binding import Binding

FAR = 10**9
"""A move of this many items reaches the end of any list."""


def command_key(
    keys: str, command: str, label: str = "", shown_as: str | None = None, tooltip: str = ""
) -> Binding:
    """A key that stands for a command. With a label, the footer offers it."""
    action = f"screen.command('{command}')"
    return Binding(keys, action, label, bool(label), shown_as, tooltip=tooltip)


def command_of(action: str) -> str:
    """The command that a binding's action stands for, or "" if it is no such action."""
    return action.partition("screen.command('")[2].removesuffix("')")


_PAGES = "turn a lesson's pages (:forward, :back), or else scroll"
_ESCAPE = "go back to the tokens (:tokens), or cancel slow work"

APP_KEYS = [
    Binding("ctrl+p", "command_palette", show=False, tooltip="search the commands"),
    Binding("ctrl+q", "quit", "quit", priority=True, tooltip="leave nanviz, as ^c does (:quit)"),
    Binding("ctrl+c", "quit", show=False, priority=True),
]
MAIN_KEYS = [
    # A presenter's clicker sends these, so they work from every pane.
    Binding("pagedown", "reveal", "reveal", key_display="PgDn", priority=True),
    Binding("pagedown", "turn(1)", "forward", key_display="PgDn", priority=True, tooltip=_PAGES),
    Binding("pageup", "turn(-1)", "back", key_display="PgUp", priority=True),
    Binding("pagedown", "page(1)", show=False, priority=True),
    Binding("pageup", "page(-1)", show=False, priority=True),
    # Other clickers send arrows, which turn the page when they have nothing else to do.
    Binding("right,down", "arrow(1)", show=False, priority=True),
    Binding("left", "arrow(-1)", show=False, priority=True),
    Binding("up", "arrow_up", show=False, priority=True),
    Binding("escape", "close_view", "close", key_display="esc", tooltip=_ESCAPE),
    Binding("escape", "escape", show=False),
    command_key("f1", ":help", "help", "F1"),
    command_key("f2", ":engines", "engine", "F2"),
    command_key("f3", ":trace", "trace", "F3"),
    command_key("f4", ":compare", "compare", "F4"),
    command_key("f5", ":lesson", "lessons", "F5"),
    command_key("f6", ":details", "details", "F6"),
    command_key("shift+up", ":up", shown_as="shift+↑"),
    command_key("shift+down", ":down", shown_as="shift+↓"),
    command_key("ctrl+y", ":copy", "copy"),
    command_key("ctrl+t", ":theme", "theme"),
    command_key("ctrl+z", ":undo", "undo"),
    Binding("tab", "tab", "pane", tooltip="next pane (:pane), or complete a command or a form"),
    Binding("shift+tab", "cycle_focus(-1)", show=False),
    Binding("ctrl+d", "app.quit", show=False),
]
PROMPT_KEYS = [
    Binding("up", "recall(-1)", show=False, key_display="↑↓", tooltip="earlier and later lines"),
    Binding("down", "recall(1)", show=False),
    Binding("ctrl+d", "delete_or_quit", show=False, tooltip="delete, or quit if the line is empty"),
]
LIST_KEYS = [
    Binding("up", "move(-1)", "select", key_display="↑↓", tooltip="select a row; or click it"),
    Binding("left", "move(-1)", show=False),
    Binding("down,right", "move(1)", show=False),
    Binding("home", f"move({-FAR})", show=False),
    Binding("end", f"move({FAR})", show=False),
]
TRACE_KEYS = [
    Binding("up", "move(-1)", show=False),
    Binding("left", "move(-1)", "step", key_display="←→", tooltip="step back and forward"),
]
_OTHER_FORM = command_key("w", ":words", "words/boxes")
COLLECTOR_KEYS = [
    *TRACE_KEYS,
    Binding(
        "right_square_bracket",
        "phase(1)",
        "phase",
        key_display="[ ]",
        tooltip="go by phase, as the page keys do",
    ),
    Binding("left_square_bracket", "phase(-1)", show=False),
    _OTHER_FORM,
]
WORDS_KEYS = [
    command_key("enter", ":follow", "follow"),
    command_key("backspace", ":return", "return"),
    _OTHER_FORM,
]
MEMORY_KEYS = [
    *WORDS_KEYS,
    command_key("left", ":slot -1", "slot", "←→", "go along a vector or a list (:slot)"),
    command_key("right", ":slot +1"),
    command_key("home", f":slot -{FAR}"),
    command_key("end", f":slot +{FAR}"),
    Binding("up", "move(-1)", "value", key_display="↑↓", tooltip="select another value"),
    Binding("down", "move(1)", show=False),
]
BITS_KEYS = [
    Binding("left", "move(1)", "bit", key_display="←→", tooltip="move; with shift, by a byte"),
    Binding("right", "move(-1)", show=False),
    Binding("shift+left,ctrl+left", "move(8)", show=False),
    Binding("shift+right,ctrl+right", "move(-8)", show=False),
    Binding("home", f"move({FAR})", show=False),
    Binding("end", f"move({-FAR})", show=False),
    Binding("space,enter", "flip", "flip", key_display="space", tooltip="flip a bit; or click it"),
    command_key("n", ":next", "next float"),
    command_key("p", ":previous", "previous"),
    command_key("z", ":zoom", "zoom"),
    command_key("u,backspace", ":undo", "undo", "u"),
    command_key("up", ":up", shown_as="↑"),
    command_key("down", ":down", shown_as="↓"),
]
MENU_KEYS = [
    Binding("up,shift+tab,pageup", "move(-1)", "choose", key_display="↑↓", priority=True),
    Binding("down,tab,f2", "move(1)", show=False, priority=True),
    Binding("enter", "choose", "go", key_display="enter", priority=True),
    Binding("pagedown", "choose_by_clicker", show=False, priority=True),
    Binding("escape,f5", "dismiss", "close", key_display="esc"),
]
HELP_KEYS = [
    Binding("down", "move(1)", "scroll", key_display="↑↓", priority=True),
    Binding("up", "move(-1)", show=False, priority=True),
    Binding("pagedown,space", "page(1)", "more", key_display="PgDn", priority=True),
    Binding("pageup", "page(-1)", show=False, priority=True),
    Binding("escape,q,f1,enter", "dismiss", "close", key_display="esc"),
]
QUIZ_KEYS = [
    Binding("enter", "enter('answer')", "answer", key_display="enter", priority=True),
    Binding("enter", "enter('next')", "next question", key_display="enter", priority=True),
    Binding("enter", "enter('close')", "close", key_display="enter", priority=True),
    Binding("f1", "help", "help", key_display="F1"),
    Binding("pagedown", "page(1)", show=False, priority=True),
    Binding("pageup", "page(-1)", show=False, priority=True),
    Binding("escape", "dismiss", "leave for now", key_display="esc"),
]
