"""The engines that come with nanviz. Each is a file, which is read only when it is asked for."""

import os
import re
import tomllib
from functools import cache
from typing import Any

from nanviz.codec.floats import FloatFormat, is_shape, shaped_format


@cache
def index() -> dict[str, Any]:
    return tomllib.loads(_file_text("index.toml"))


def built_in_names() -> list[str]:
    return [name for family in index()["families"].values() for name in family]


def built_in_name(name: str) -> str | None:
    """The name as the index spells it, if it is there, or is an alias, or is a float's shape."""
    name = name.strip().lower()
    name = index()["aliases"].get(name, name)
    return name if name in built_in_names() or is_shape(name) else None


def not_modelled(name: str) -> str:
    """If this names a float format that nanviz lacks, a sentence that says so."""
    name = name.strip().lower()
    for family in index()["not_modelled"]:
        if re.fullmatch(family["names"], name):
            return f"{name[:40]} is not modelled: {family['why']}"
    return ""


def built_in_text(name: str) -> str:
    """An engine's file. There are too many shapes for each to have one, so it is written here."""
    format = shaped_format(name)
    return _shape_text(format) if format else _file_text(f"{name}.toml")


def _shape_text(format: FloatFormat) -> str:
    letters = (name[0] * (high - low + 1) for name, high, low in format.spans)
    note = index()["notes"].get(format.name)
    return _file_text("shape.template").format(
        format=format,
        letters=" ".join(letters),
        sign="(-1)^s × " if format.signed else "",
        smallest=format.value(1),
        largest=format.value(format.largest),
        note=f'note = "{note}"\n' if note else "",
    )


def _file_text(name: str) -> str:
    # pathlib and importlib.resources each take longer to import than this takes to run.
    path = os.path.join(os.path.dirname(__file__), os.pardir, "engines", name)  # noqa: PTH118, PTH120
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return file.read()
