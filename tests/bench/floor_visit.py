"""The smallest Textual app with an Input, for the page to run in place of nanviz."""

import gc
import json

from textual.app import App
from textual.geometry import Size
from textual.widgets import Input

from nanviz.web.inside.channel import Page
from nanviz.web.inside.driver import attach_driver


class Visit(App):
    def __init__(self, opening, post, pause):
        super().__init__()
        self._page, self._cells = Page(post), Size(*json.loads(opening)["size"])

    def compose(self):
        yield Input(placeholder="type here")

    def on_mount(self):
        gc.freeze()
        gc.enable()
        self.call_after_refresh(self._page.send, "ready")

    async def run(self):
        self._page_driver = attach_driver(self, self._page, self._cells)
        await self.run_async(size=self._cells)

    def receive(self, text):
        self._page_driver.feed(json.loads(text).get("keys", ""))
