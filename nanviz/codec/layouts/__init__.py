"""One file for each layout. The file's name is the layout's, and it defines `LAYOUT`."""

from importlib import import_module

from nanviz.codec.errors import CodecError
from nanviz.codec.layout import Layout


def get_layout(name: str) -> Layout:
    """The layout of an engine, such as "classic", "jsc" or "ruby"."""
    try:
        layout: Layout = import_module(f"{__name__}.{name.lower()}").LAYOUT
    except (ModuleNotFoundError, AttributeError):
        raise CodecError(f"there is no layout named {name!r}") from None
    return layout
