"""The worker's line to the page."""

import json
from collections.abc import Callable


class Channel:
    def __init__(self, post: Callable[[str], None]) -> None:
        self._post = post
        self.latest: dict[str, object] = {}
        """What `update` last sent, by its kind."""

    def send(self, kind: str, **details: object) -> None:
        """`page/main.js` has a handler for each kind of message."""
        self._post(json.dumps({"kind": kind, **details}))

    def update(self, kind: str, **details: object) -> None:
        """Send it unless the page knows already."""
        if self.latest.get(kind) != details:
            self.latest[kind] = details
            self.send(kind, **details)
