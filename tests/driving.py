"""Drives the real app, as a user at its keyboard would."""

from contextlib import asynccontextmanager

from textual import constants, events

from nanviz.tui.app import NanvizApp
from nanviz.tui.internals import XTermParser

# Or the palette would follow the terminal that runs the tests. TEXTUAL_COLOR_SYSTEM comes too
# late, since the snapshot plugin has already imported Textual.
constants.COLOR_SYSTEM = "truecolor"


@asynccontextmanager
async def running(**options):
    """The app at 80×24. Gives its pilot, its panes and its state."""
    app = NanvizApp(**options)
    async with app.run_test(size=(80, 24)) as pilot:
        await settle(pilot)
        yield pilot, app.main.workspace, app.state


async def settle(pilot):
    """Wait until slow work is done and drawn. A plain `pause` would sleep, however little is left.

    One message leads to another, so the app must be found at rest twice running.
    """
    rests = 0
    while rests < 2:
        await pilot.pause(0.01 if pilot.app.main.jobs.busy else 0)
        rests = rests + 1 if _is_at_rest(pilot.app) else 0


def _is_at_rest(app):
    if not app.is_running or app._exit:
        return True
    screen = app.screen
    nodes = [app, *screen.walk_children(with_self=True)]
    has_messages = any(node.message_queue_size or node._next_callbacks for node in nodes)
    is_waiting = app.main.jobs.busy or app._resize_timer or screen._callbacks
    return not (has_messages or is_waiting) and all(node.is_mounted for node in nodes[1:])


async def act(pilot, *actions):
    """`<f3>` presses a key, text that ends in a newline is entered, and other text is typed."""
    for action in actions:
        if action.startswith("<") and action.endswith(">"):
            key = action[1:-1]
            pilot.app.post_message(events.Key(key, " " if key == "space" else None))
        else:
            # All at once, as a fast typist's keys arrive.
            for character in action:
                key = {"\n": "enter", " ": "space"}.get(character, character)
                pilot.app.post_message(events.Key(key, None if character == "\n" else character))
        await settle(pilot)


async def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))
    await settle(pilot)


async def burst(pilot, text):
    """Bytes that the terminal sends in one read."""
    for event in XTermParser().feed(text):
        pilot.app.post_message(event)
    await settle(pilot)


def click(x, y):
    """What a terminal sends for a click on a cell, for `burst`."""
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


def text_of(pane):
    return "\n".join(line.plain for line in pane.lines)


def screen_text(pilot):
    """All that the user sees on the screen that is on top."""
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


def entered(state):
    return [entry.line for entry in state.bench.session.entries]
