"""A visitor's work, as the records that `page/keeper.js` stores.

The rule: a line that was entered is never lost unless the student says so.

    lines/STAMP   a piece of a transcript. The session is all of these, in the order of their keys.
    engine        a transcript with no lines, which sets the engine and the rounding
    carried/NAME  one that carries an engine, which has no file, to keep it in the menu
    file/NAME     a lesson or an engine file that the visitor added

New lines always go under a new key, so no tab can write over another's. Only `:reset` removes a
piece, and only those that its tab had been given.
"""

import os
import time
from collections.abc import Callable
from functools import partial

from nanviz.definition.catalogue import load_engine
from nanviz.errors import NanvizError
from nanviz.session.origin import Keyboard
from nanviz.session.script import run_lines, run_transcript
from nanviz.session.session import Session
from nanviz.session.workbench import Workbench
from nanviz.web.inside.folder import Folder

Changes = dict[str, str | None]
"""New text for some records, with None for one that is removed."""

_LINES, _FILE, _CARRIED, _ENGINE = "lines/", "file/", "carried/", "engine"
_FRESH_START = ":round even\n"
"""Every piece was written to follow this."""


class Work:
    def __init__(
        self, bench: Workbench, folder: Folder, source: str, store: Callable[[Changes], None]
    ) -> None:
        """`source` is what to call the work in an error message."""
        self.bench, self._folder, self._source, self._store = bench, folder, source, store
        self._pieces: dict[str, str] = {}
        """Those that the bench has run."""
        self._news: Changes = {}
        self._note_as_kept()

    def _note_as_kept(self) -> None:
        self._entries, self._resets = len(self.bench.session.entries), self.bench.resets
        self._others = self._other_records()

    def hear(self, changes: Changes) -> None:
        """Records have been read, or another tab has changed them. `catch_up` acts on that."""
        self._news |= changes

    def load(self) -> None:
        """The engine is set first, so that lines run once, and last, as a piece may name one."""
        set_engine = partial(self._set_engine, self._news.get(_ENGINE))
        self._run([self._add_files, self._add_carried, set_engine, self._run_pieces, set_engine])

    def catch_up(self) -> None:
        """Show another tab's lines. The engine, rounding, draft and view stay this tab's."""
        self.keep()
        bench = self.bench
        mode, draft = bench.session.mode, bench.tokens.draft_line
        view = bench.view
        try:
            self._run([self._add_files, self._add_carried, self._run_pieces])
        finally:
            bench.session.mode = mode
            bench.tokens.set_draft(draft)
            if view.session is bench.session and view is not bench.view:
                bench.open(view)
            self._note_as_kept()

    def keep(self) -> None:
        """Store whatever is new. This is called at every key."""
        session, now, before = self.bench.session, self._other_records(), self._others
        changes = {key: now.get(key) for key in now | before if now.get(key) != before.get(key)}
        if self.bench.resets != self._resets:
            # A piece may have been all that named the engine, or carried one.
            changes |= {key: text for key, text in now.items() if not key.startswith(_FILE)}
            changes |= dict.fromkeys(self._pieces)
            self._pieces, self._entries = {}, 0
        if len(session.entries) > self._entries:
            key = self._new_key()
            changes[key] = self._pieces[key] = session.transcript(self._entries, engine_lines=[])
        self._note_as_kept()
        if changes:
            self._store(changes)

    def _other_records(self) -> dict[str, str]:
        """An engine's file goes by its name, so that a teacher's corrections reach the student."""
        session, path = self.bench.session, self.bench.session.engine.path
        engine = session.transcript(len(session.entries), [f":engine {path}"] if path else None)
        records = {_FILE + name: text for name, text in self._folder.added.items()}
        for name, carried in self.bench.carried.items():
            records[_CARRIED + name] = Session(carried).transcript()
        return records | {_ENGINE: engine}

    def _run(self, steps: list[Callable[[], None]]) -> None:
        """One that fails, or is cancelled, does not stop the rest. Its records stay stored."""
        errors = []
        for step in steps:
            try:
                step()
            except NanvizError as error:
                errors.append(error)
        self._note_as_kept()
        if errors:
            raise errors[0]

    def _take_news(self, kind: str) -> Changes:
        return {key: self._news.pop(key) for key in sorted(self._news) if key.startswith(kind)}

    def _add_files(self) -> None:
        files = {key.removeprefix(_FILE): text for key, text in self._take_news(_FILE).items()}
        add = self._folder.add
        self._run([partial(add, name, text) for name, text in files.items() if text is not None])

    def _add_carried(self) -> None:
        """On a spare bench, so that this one's lines are not replayed under each."""
        spare = Workbench()
        for text in filter(None, self._take_news(_CARRIED).values()):
            run_transcript(spare, text, self._source, None)
        self.bench.carried |= spare.carried

    def _set_engine(self, record: str | None) -> None:
        engine = self.bench.session.engine
        if record:
            with self.bench.reading(Keyboard()):
                run_lines(self.bench, (_FRESH_START + record).split("\n"), self._source)
            self.bench.notice = ""
        elif engine.path and self._folder.added.get(engine.path, engine.text) != engine.text:
            # It was read before the visitor's copy was added.
            self.bench.switch_engine(load_engine(engine.path))

    def _run_pieces(self) -> None:
        """They may be a stranger's, so they are run as a file is, and not as if typed."""
        news, before = self._take_news(_LINES), self._pieces
        self._pieces = {key: text for key, text in (before | news).items() if text is not None}
        if not before.keys() <= self._pieces.keys():  # Another tab has had a :reset.
            self.bench.replace_session(Session(self.bench.session.engine))
            before = {}
        if new := [self._pieces[key] for key in sorted(self._pieces.keys() - before.keys())]:
            self.bench.session.mode = "even"
            run_transcript(self.bench, f"\n{_FRESH_START}".join(new), self._source, None)

    def _new_key(self) -> str:
        """Later than every piece so far, even if the clock has been put back."""
        latest = max(self._pieces, default="").removeprefix(_LINES).partition("-")[0]
        stamp = max(time.time_ns() // 1_000_000, int(latest) + 1 if latest.isdecimal() else 0)
        return f"{_LINES}{stamp:014}-{os.urandom(4).hex()}"
