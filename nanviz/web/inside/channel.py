"""The worker's line to the page."""

import json
from collections.abc import Callable


class Page:
    def __init__(self, post: Callable[[str], None]) -> None:
        self._post = post

    def send(self, kind: str, **details: object) -> None:
        """`page/main.js` has a handler for each kind of message."""
        self._post(json.dumps({"kind": kind, **details}))
