"""Finds an engine by its name or its path. Only those that are asked for are loaded."""

from functools import cache

from nanviz.codec.built_in import built_in_name, built_in_names, built_in_text, index, not_modelled
from nanviz.codec.errors import CodecError
from nanviz.definition.engine import Engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.wording import clip, inert

SUFFIX = ".toml"


class UnknownEngineError(NanvizError):
    def __init__(self, name: str) -> None:
        from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

        near = get_close_matches(name[:40].lower(), built_in_names(), n=1)
        advice = f"did you mean {near[0]}?" if near else "`nanviz engines` lists them"
        if not name.isalnum():
            advice = f"the name of an engine's file ends in {SUFFIX}"
        super().__init__(not_modelled(name) or f"there is no engine named {clip(name)}; {advice}")


def is_path(name: str) -> bool:
    return name.strip().lower().endswith(SUFFIX)


def find_engine(name: str | None = None) -> Engine:
    """A built-in engine, or the one in a file. With no name, the default."""
    if name is None:
        return _built_in(index()["default"])
    if is_path(name):
        return load_engine(name.strip())
    if known := built_in_name(name):
        return _built_in(known)
    raise UnknownEngineError(name.strip())


def find_engines(names: str | None = None) -> list[Engine]:
    """Names, paths and groups, with commas between. With none, those that are usually compared."""
    groups = index()["groups"] | {"all": built_in_names()}
    wanted = index()["compared"] if names is None else []
    for name in filter(None, map(str.strip, (names or "").split(","))):
        wanted += groups.get(name.lower(), [name])
    if not wanted:
        raise NanvizError("name at least one engine; `nanviz engines` lists them")
    return [find_engine(name) for name in dict.fromkeys(built_in_name(n) or n for n in wanted)]


def contrasting_engine() -> Engine:
    return _built_in(index()["contrast"])


def families() -> dict[str, list[Engine]]:
    """Every built-in engine, under the name of its family."""
    return {title: list(map(_built_in, names)) for title, names in index()["families"].items()}


def load_engine(path: str) -> Engine:
    """Read a user's file afresh. Its stem is the engine's name."""
    # pathlib is slow to import, and a built-in engine does without it.
    from pathlib import Path

    from nanviz.files import read_text

    file = Path(path)
    return parse_engine(inert(file.stem), read_text(file), path)._replace(path=path)


@cache
def _built_in(name: str) -> Engine:
    try:
        text = built_in_text(name)
    except CodecError as error:  # A float's shape, with a size out of range.
        raise NanvizError(str(error)) from None
    return parse_engine(name, text, name + SUFFIX)._replace(built_in=True)
