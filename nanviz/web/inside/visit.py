"""Runs the app for one visit to the page, and answers the page's messages."""

import gc
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.geometry import Size

from nanviz.definition.catalogue import find_engine, is_path, load_engine
from nanviz.errors import NanvizError
from nanviz.session.memory_commands import open_dump
from nanviz.session.preferences import add_history, history_path
from nanviz.session.workbench import Workbench
from nanviz.tui.app import NanvizApp
from nanviz.tui.jobs import Job
from nanviz.tui.state import AppState
from nanviz.tui.widgets.prompt import Prompt, PromptLine
from nanviz.web.documents import engine_file_name, kind_of, lesson_file_name
from nanviz.web.inside.buttons import buttons, run_command, uncover
from nanviz.web.inside.channel import Channel
from nanviz.web.inside.driver import PageDriver, attach_driver
from nanviz.web.inside.folder import SITE, Folder
from nanviz.web.inside.host import PageHost
from nanviz.web.inside.places import Bookmark, go_to, place_of, to_share
from nanviz.web.inside.work import Changes, Work
from nanviz.wording import count

Message = dict[str, Any]


class Visit:
    """`page/worker.js` makes one, awaits `run`, and hands each later message to `receive`."""

    def __init__(self, opening: str, post: Callable[[str], None], pause: Callable[[], None]):
        """`pause` lets the worker read its messages, in a browser that can suspend Python."""
        settings = json.loads(opening)
        self._page = Channel(post)
        self._folder = Folder(settings["files"])
        self._engine: str = settings["engine"]
        self._work: Work | None = None
        self._work_id = ""
        self._field_edits = 0
        """The number of the touch field's latest message to have had its effect."""
        add_history(settings["history"])
        self._new_history = history_path().open(encoding="utf-8")
        self._new_history.read()
        host = PageHost(self._page, pause, settings["takenKeys"], self._folder, self._report)
        self._editor = host.editor
        for_lessons = find_engine(SITE + self._engine if is_path(self._engine) else self._engine)
        begin = partial(self._begin, settings["work"])
        self.app = NanvizApp(for_lessons, settings["theme"], begin, host=host)
        self._size = Size(*settings["size"])

    async def run(self) -> None:
        def take(driver: PageDriver) -> None:
            self._driver, driver.after_frame = driver, self._report_controls

        attach_driver(self.app, self._page, take)
        await self.app.run_async(size=self._size)

    def receive(self, text: str) -> None:
        message: Message = json.loads(text)
        match message["kind"]:
            case "keys":
                self._driver.feed(message["keys"])
            case "resize":
                self._driver.resize(Size(*message["size"]))
            case "cancel":
                self.app.main.jobs.cancel()
            case "field":
                self._in_turn(self._set_prompt, message)
                self._driver.feed(message["keys"])
                self._in_turn(self._count_field_edit, message)
            case _:
                self._in_turn(self._obey, message)

    def _in_turn(self, action: Callable[[Message], Awaitable[None]], message: Message) -> None:
        """By the way that keys go, so that it neither overtakes them nor is overtaken."""

        async def act() -> None:
            await self.app.catch_up()
            await action(message)

        self._driver.send_message(events.Callback(act))

    async def _obey(self, message: Message) -> None:
        main = self.app.main
        match message["kind"]:
            case "button":
                action = buttons(self.app).get(message["name"])
                if isinstance(action, str):
                    await self.app.on_event(events.Key(action, None))
                elif action:
                    action()
            case "command":
                run_command(self.app, message["line"])
            case "show":
                uncover(self.app)
                self._show(message)
            case "news" if self._work and message["id"] == self._work_id:
                self._work.hear(message["changes"])
                main.perform(self._catch_up)
            case "open":
                uncover(self.app)
                main.perform(partial(self._open, message["files"]))
            case "edit":
                main.perform(partial(self._edit, message["name"], message["text"]))
            case "share":
                main.perform(self._share)

    # Work and files

    def _begin(self, work: Message, _: AppState) -> None:
        gc.freeze()
        gc.enable()  # The worker turned it off, since starting makes no garbage to speak of.
        self._show(work)

    def _show(self, work: Message) -> None:
        """With no records, the work stays as it is, and only the place in a lesson changes."""
        steps: list[Callable[[AppState], None]] = [AppState.clear_messages]
        if "records" in work:
            steps.append(partial(self._load, work))
        steps.append(partial(go_to, work["place"], self._folder))
        steps.append(AppState.warn_of_faults)
        self.app.main.jobs.submit(*(Job(partial(step, self.app.state)) for step in steps))

    def _load(self, work: Message, state: AppState) -> None:
        def store(changes: Changes) -> None:
            self._page.send("keep", id=work["id"], changes=changes)

        if self._work:
            self._work.keep()
        self._folder.empty()
        bench = Workbench(find_engine(self._engine))
        bench.progress = state.bench.progress
        state.own_bench, state.player = bench, None
        self._work, self._work_id = Work(bench, self._folder, work["source"], store), work["id"]
        self._work.hear(work["records"])
        try:
            self._work.load()
        finally:
            state.partly_loaded = Path(work["source"]) if bench.progress.cancelled else None
            self._page.send("loaded", isWhole=not state.partly_loaded)
        lessons = [name for name in self._folder.site_files if not is_path(name)]
        if lessons and not bench.session.entries:
            bench.notice = f"This course has {count(len(lessons), 'lesson')} under Lessons."

    def _catch_up(self, state: AppState) -> None:
        if self._work:
            state.own_bench.progress = state.bench.progress
            self._work.catch_up()

    def _open(self, files: dict[str, str], state: AppState) -> None:
        """Keep every file. Then show the last transcript, or else lesson, or engine and dump."""
        state.clear_messages()
        transcripts, lesson, engine, dumps, faults = {}, "", "", [], []
        for name, text in files.items():
            try:
                match kind_of(name, text):
                    case "transcript":
                        transcripts[name] = text
                    case "lesson":
                        self._folder.add(lesson_file_name(name), text)
                        lesson = lesson_file_name(name)
                    case "engine":
                        self._folder.add(engine_file_name(name), text)
                        engine = name
                    case "dump":
                        dumps.append(name)
            except NanvizError as error:
                faults.append(str(error))
        dump = files[dumps.pop(0)] if dumps and not (transcripts or lesson) else ""
        faults += [f"{name} is a heap's dump, and is not shown; open it alone" for name in dumps]
        place = Bookmark(lesson=lesson, step=1, part=1, isOwn=True)
        self._report(state)
        self._page.send("opened", transcripts=transcripts, place=place, faults=faults)
        if lesson and not transcripts:
            go_to(place, self._folder, state)
        elif engine and not transcripts:
            state.bench.switch_engine(load_engine(path := engine_file_name(engine)))
            renamed = "" if path == engine else f", which seems to be an engine file, as {path}"
            state.bench.notice = f"Opened {engine}{renamed}."
            state.warn_of_faults()
        if dump:
            open_dump(state.bench, dump)

    def _edit(self, name: str, text: str, state: AppState) -> None:
        self._editor.save(name, text)
        state.replace_engine(load_engine(name))

    def _share(self, state: AppState) -> None:
        is_quiz = self.app.screen is not self.app.main and bool(self.app.screen.query(PromptLine))
        self._page.send("share", **to_share(state, self._folder, is_quiz))

    # The touch field

    async def _set_prompt(self, field: Message) -> None:
        if field["text"] and not self.app.screen.query(Prompt):
            self.app.pop_screen()
        for prompt in self.app.screen.query(Prompt):
            # After a tap on a pane, the arrows and an empty field's Enter are that pane's.
            if prompt.value != field["text"] or (field["text"] and field["keys"] == "\r"):
                self.app.screen.set_focus(prompt, scroll_visible=False)
            prompt.value = field["text"]
            prompt.cursor_position = field["cursor"]

    async def _count_field_edit(self, field: Message) -> None:
        self._field_edits = field["edits"]
        self._report_controls()

    # What the page is told

    def _report(self, state: AppState) -> None:
        if self._work is None:
            return
        self._work.keep()
        self._editor.follow_file()
        if lines := self._new_history.read():
            self._page.send("history", lines=lines.split("\n")[:-1])
        self._page.update("theme", theme=self.app.theme)
        self._page.update("place", id=self._work_id, place=place_of(state, self._folder))
        is_added = state.bench.session.engine.path in self._folder.added
        engine = (state.bench if is_added else state.own_bench).session.engine
        self._page.update("differs", path=self._folder.site_version(engine))
        # Keys wait in the page until then, and the first of them must find a screen laid out.
        if "ready" not in self._page.latest:
            self.app.main.call_after_refresh(self._report_ready)

    def _report_ready(self) -> None:
        self._page.update("ready")
        self._report_controls()

    def _report_controls(self) -> None:
        if self.app.main.jobs.busy or "ready" not in self._page.latest:
            return
        self._page.update("buttons", enabled=list(buttons(self.app)))
        prompt = self.app.screen.query_one_optional(Prompt)
        text, cursor = (prompt.value, prompt.cursor_position) if prompt else ("", 0)
        self._page.update("prompt", text=text, cursor=cursor, edits=self._field_edits)
