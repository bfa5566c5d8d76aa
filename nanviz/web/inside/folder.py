"""The page's only files: the site's own, and those that the visitor has added."""

from pathlib import Path

from nanviz.definition.catalogue import is_path
from nanviz.definition.engine import Engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.files import write_text
from nanviz.web.documents import lesson_file_name
from nanviz.wording import clip

SITE = "site/"


class Folder:
    """The site's files are in `site/`, where its lessons find its engines and nothing hides them.

    The visitor's are in the current directory, over a copy of each of the site's engines.
    """

    def __init__(self, site_files: dict[str, str]) -> None:
        self.added: dict[str, str] = {}
        self.site_files = site_files
        Path(SITE).mkdir()
        for name, text in site_files.items():
            write_text(Path(SITE, name), text, overwrite=True)
        self.empty()

    def empty(self) -> None:
        for name in self.added:
            Path(name).unlink()
        self.added = {}
        for name in filter(is_path, self.site_files):
            write_text(Path(name), self.site_files[name], overwrite=True)

    def add(self, name: str, text: str) -> None:
        is_plain = name.isprintable() and Path(name).name == name
        if not is_plain or not (is_path(name) or lesson_file_name(name) == name):
            raise NanvizError(f"{clip(name)} is not the name of a lesson or an engine file")
        # A file that cannot be read must not replace one that can, or spoil a menu.
        if is_path(name):
            parse_engine(name, text, name)
        else:
            from nanviz.classroom.lessons.lesson import parse_lesson  # Slow to import.

            parse_lesson(text, name)
        write_text(Path(name), text, overwrite=True)
        self.added[name] = text
        if is_path(name) and self.site_files.get(name) == text:
            del self.added[name]  # So that the teacher's next version is not hidden by this one.

    def paths(self) -> list[str]:
        """For the menus: the site's, in the teacher's order, and then the visitor's."""
        is_copied = {name: is_path(name) and name not in self.added for name in self.site_files}
        site = [name if is_copied[name] else SITE + name for name in self.site_files]
        return [*site, *self.added]

    def find_lesson(self, name: str, prefer_own: bool) -> str | None:
        name = lesson_file_name(name)
        own = name if name in self.added else None
        site = SITE + name if name in self.site_files else None
        return own or site if prefer_own else site or own

    def site_version(self, engine: Engine) -> str | None:
        """The path of the site's engine of the same name, if this one differs from it."""
        for name, text in self.site_files.items():
            if is_path(name) and Path(name).stem == engine.name and not engine.built_in:
                return None if text.split() == engine.text.split() else SITE + name
        return None
