"""The engines that come with nanviz. Each is a file, which is read only when it is asked for."""

import os
import tomllib
from functools import cache
from typing import Any

from nanviz.codec.errors import CodecError
from nanviz.codec.layout import Layout
from nanviz.codec.layout_file import read_layout
from nanviz.codec.tables import parse_table


def get_layout(name: str) -> Layout:
    """The layout of a built-in engine, by any name that `nanviz engines` lists."""
    known = built_in_name(name)
    if known is None:
        raise CodecError(f"there is no layout named {name!r}")
    return _layout(known)


@cache
def index() -> dict[str, Any]:
    return tomllib.loads(built_in_text("index"))


def built_in_names() -> list[str]:
    return [name for family in index()["families"].values() for name in family]


def built_in_name(name: str) -> str | None:
    """The name as the index spells it, if it is there."""
    name = name.strip().lower()
    return name if name in built_in_names() else None


def built_in_text(name: str) -> str:
    # pathlib and importlib.resources each take longer to import than this takes to run.
    path = os.path.join(os.path.dirname(__file__), os.pardir, "engines", f"{name}.toml")  # noqa: PTH118, PTH120
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return file.read()


@cache
def _layout(name: str) -> Layout:
    return read_layout(name, parse_table(built_in_text(name)))
