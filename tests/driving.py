"""Drives the real app, as a user at its keyboard would."""

from textual import events


async def settle(pilot):
    """Wait until slow work is done and drawn."""
    await pilot.pause()
    while pilot.app.main.runner.busy:
        await pilot.pause(0.02)
    await pilot.pause()


async def act(pilot, *actions):
    """`<f3>` presses a key, text that ends in a newline is entered, and other text is typed."""
    for action in actions:
        if action.startswith("<") and action.endswith(">"):
            await pilot.press(action[1:-1])
        else:
            for character in action:
                key = "enter" if character == "\n" else character
                pilot.app.post_message(events.Key(key, None if character == "\n" else character))
        await settle(pilot)


async def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))
    await settle(pilot)
