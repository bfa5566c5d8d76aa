"""The panel in which an engine's file is edited. `page/editor.js` is its other half."""

from nanviz.errors import NanvizError
from nanviz.web.inside.channel import Channel
from nanviz.web.inside.folder import Folder
from nanviz.wording import full_stop


class Editor:
    def __init__(self, page: Channel, folder: Folder) -> None:
        self._page, self._folder = page, folder
        self._name = self._text = ""
        """The file, and the last version of it that the panel has had."""

    def open(self, name: str, text: str) -> None:
        self._folder.add(name, text)
        self._name, self._text = name, text
        self._page.send("edit", name=name, text=text)

    def save(self, name: str, text: str) -> None:
        """Text that does not load is kept as a draft, for as long as the file stays as it is."""
        try:
            self._folder.add(name, text)
        except NanvizError as error:
            self._page.send("draft", name=name, draft={"text": text, "of": self._text})
            mistake = full_stop(str(error))
            raise NanvizError(f"{mistake} The last good version is still running.") from None
        self._text = text
        self._page.send("draft", name=name, draft=None)

    def follow_file(self) -> None:
        """If a drop or another tab has changed it, the panel's next key must not undo that."""
        text = (self._folder.site_files | self._folder.added).get(self._name, "")
        if text.split() != self._text.split():
            self._text = text
            self._page.send("edited", text=text)
