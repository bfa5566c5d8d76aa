"""Where lines come from, which decides how they are read and which files they can reach."""

import os
from pathlib import Path

from nanviz.definition.catalogue import find_engine, is_path, load_engine
from nanviz.definition.engine import Engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.files import typed_path, unquoted
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT
from nanviz.wording import clip, inert


class LineSource:
    """A file. It is in the first format until it says otherwise, and can reach no other file."""

    def __init__(self, format_: int = FIRST_FORMAT) -> None:
        self.format = format_
        self.carried_lines: list[str] = []
        """The text so far of an engine's file or a dump, for the next `:engine` or `:dump`."""

    def find_engine(self, name: str) -> Engine:
        if self.carried_lines:
            text, self.carried_lines = "\n".join(self.carried_lines) + "\n", []
            return parse_engine(inert(name), text, clip(name))
        path = unquoted(name)
        return self._open(path) if is_path(path) else find_engine(name)

    def _open(self, path: str) -> Engine:
        raise NanvizError(
            f"a transcript or a paste cannot open {clip(path)}; type the :engine line"
        )


class Keyboard(LineSource):
    """The user, who may open any engine file."""

    def __init__(self) -> None:
        super().__init__(NEWEST_FORMAT)

    def _open(self, path: str) -> Engine:
        return load_engine(typed_path(path))


class LessonFile(LineSource):
    """A lesson, which may open an engine file that lies beside it."""

    def __init__(self, folder: Path, format_: int) -> None:
        super().__init__(format_)
        self._folder = folder

    def _open(self, path: str) -> Engine:
        name = path.removeprefix("./")
        file = self._folder / name
        if any(mark in name for mark in "/\\:\0") or os.path.islink(file):  # noqa: PTH114
            raise NanvizError(f"a lesson can open only an engine file beside it, not {clip(path)}")
        return load_engine(str(file))
