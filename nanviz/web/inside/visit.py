"""Runs the app for one visit to the page, and answers the page's messages."""

import gc
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from textual.geometry import Size

from nanviz.definition.catalogue import find_engine, is_path
from nanviz.session.preferences import add_history, load_history
from nanviz.tui.app import NanvizApp
from nanviz.tui.state import AppState
from nanviz.web.documents import kind_of
from nanviz.web.inside.channel import Page
from nanviz.web.inside.driver import attach_driver
from nanviz.web.inside.host import PageHost
from nanviz.web.inside.work import (
    Folder,
    Work,
    describe,
    open_files,
    restore_lesson,
    restore_session,
    to_share,
)
from nanviz.wording import count


class Visit:
    """`page/worker.js` makes one, awaits `run`, and hands each later message to `receive`."""

    def __init__(self, opening: str, post: Callable[[str], None], pause: Callable[[], None]):
        """`pause` lets the worker read its messages, in a browser that can suspend Python."""
        settings = json.loads(opening)
        self._page = Page(post)
        self._folder = Folder(settings["files"])
        self._engine = find_engine(settings["engine"])
        self._last_seen: object = None
        self._is_whole = False
        """Whether all of the work that the visit began with has been loaded."""
        add_history(settings["history"])
        host = PageHost(self._page, pause, settings["takenKeys"], self._report_change)
        begin = partial(self._begin, settings["work"], settings["source"])
        self.app = NanvizApp(self._engine, settings["theme"], begin, host=host)
        self._size = Size(*settings["size"])

    async def run(self) -> None:
        self._driver = attach_driver(self.app, self._page, self._size)
        await self.app.run_async(size=self._size)

    def receive(self, text: str) -> None:
        message: dict[str, Any] = json.loads(text)
        main = self.app.main
        match message["kind"]:
            case "keys":
                self._driver.feed(message["keys"])
            case "resize":
                self._driver.resize(Size(*message["size"]))
            case "cancel":
                main.jobs.cancel()
            case "command":
                self._in_turn(main.submit, message["line"])
            case "open":
                self._in_turn(self._open, message["files"])
            case "share":
                self._in_turn(main.perform, self._share)

    def _in_turn(self, action: Callable[..., None], argument: object) -> None:
        """On the main screen, once the keys that were sent before it have been dealt with."""

        async def act() -> None:
            await self.app.catch_up()
            self.app.main.call_later(action, argument)

        self.app.call_later(act)

    def _begin(self, work: Work, source: str, state: AppState) -> None:
        gc.freeze()
        gc.enable()  # The worker turned it off, since starting makes no garbage to speak of.
        restore_session(state, self._folder, work, source)
        self._is_whole = True
        lessons = [name for name in self.app.host.own_files() if not is_path(name)]
        if work["lesson"]:
            restore_lesson(state, self._folder, work["lesson"], work["step"], work["part"])
        elif lessons and not work["session"]:
            state.bench.notice = f"This course has {count(len(lessons), 'lesson')} under Lessons."

    def _open(self, files: dict[str, str]) -> None:
        while self.app.screen is not self.app.main:
            self.app.pop_screen()

        def open_them(state: AppState) -> None:
            state.clear_messages()
            if any(kind_of(name, text) == "transcript" for name, text in files.items()):
                self._page.send("replacing")
            open_files(state, self._folder, files)

        self.app.main.perform(open_them)

    def _share(self, state: AppState) -> None:
        self._page.send("share", work=to_share(describe(state, self._folder, self._engine), state))

    def _report_change(self, state: AppState) -> None:
        """This is called at every key, so it first looks cheaply for anything worth keeping."""
        sessions = (state.own_bench.session, state.bench.session)
        seen = [(session, len(session.entries)) for session in sessions], self.app.theme
        last_seen, self._last_seen = self._last_seen, (seen, dict(self._folder.added))
        if self._last_seen == last_seen:
            return
        if last_seen is None:
            # Keys wait in the page until then, and the first of them must find a screen laid out.
            self.app.main.call_after_refresh(self._page.send, "ready")
        self._page.send(
            "loaded" if last_seen is None else "changed",
            work=describe(state, self._folder, self._engine),
            isWhole=self._is_whole,
            theme=self.app.theme,
            history=load_history(),
        )
