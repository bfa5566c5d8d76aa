"""The smallest Textual app with an Input, for the page to run in place of nanviz.

The floor for the live preview also shows what is typed in a second widget.
"""

import gc
import json
from functools import partial

from textual.app import App
from textual.geometry import Size
from textual.widgets import Input, Static

from nanviz.web.inside.channel import Channel
from nanviz.web.inside.driver import attach_driver

HAS_PREVIEW = False


class Visit(App):
    def __init__(self, opening, post, pause):
        super().__init__()
        self._page, self._cells = Channel(post), Size(*json.loads(opening)["size"])

    def compose(self):
        if HAS_PREVIEW:
            yield Static(markup=False)
        yield Input(placeholder="type here")

    def on_input_changed(self, event):
        if HAS_PREVIEW:
            self.query_one(Static).update(event.value, layout=False)

    def on_mount(self):
        gc.freeze()
        gc.enable()
        self.call_after_refresh(self._page.send, "ready")

    async def run(self):
        attach_driver(self, self._page, partial(setattr, self, "_page_driver"))
        await self.run_async(size=self._cells)

    def receive(self, text):
        self._page_driver.feed(json.loads(text).get("keys", ""))
