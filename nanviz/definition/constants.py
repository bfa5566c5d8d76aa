"""The words that have names: an engine's constants, and the `[stand_ins]` for those it lacks."""

from collections.abc import Mapping

from nanviz.codec import Layout
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.tables import Table


def named_words(
    layout: Layout, stand_ins: Mapping[str, int], typed_only: bool = False
) -> dict[str, int]:
    """`nil` and `null` are two names of one word, unless the file gives each its own."""
    words = {**_own_constants(layout, typed_only), **stand_ins}
    null = words.get("null", words.get("nil"))
    return words if null is None else {"null": null, "nil": null} | words


def read_stand_ins(table: Table, layout: Layout) -> dict[str, int]:
    table.allow(*CONSTANT_KINDS)
    words = {name: table.word(name, layout.width) for name in table.entries}
    constants = named_words(layout, {})
    for name, word in words.items():
        if name in constants:
            raise table.mistake(f"{name} has a word already, {constants[name]:#x}")
        if layout.case(word).kind == "invalid":
            raise table.mistake(f"no case has the word {word:#x}, so {name} goes in [constants]")
    return words


def names_of_stand_ins(stand_ins: dict[str, int], layout: Layout) -> dict[int, str]:
    """Where false is nil, as in Lisp, the word goes by the name of nil."""
    names = {word: name for name, word in stand_ins.items()}
    for name, word in (_own_constants(layout, typed_only=False) | stand_ins).items():
        if word in names and CONSTANT_KINDS.get(name) == "null":
            names[word] = name
            break
    return names


def empty_list(constants: Mapping[str, int], layout: Layout) -> int | None:
    named = (constants[name] for name in ("empty", "null", "false") if name in constants)
    return next(named, layout.try_to_box(layout.cases_of("int"), 0))


def _own_constants(layout: Layout, typed_only: bool) -> dict[str, int]:
    words: dict[str, int] = {}
    for case in layout.cases:
        if typed_only and not case.literal:
            continue
        if case.constant:
            words.setdefault(case.constant, case.test.match)
        elif case.kind == "bool":
            for name, bit in (("false", 0), ("true", 1)):
                words.setdefault(name, case.payload.pack(case.test.match, bit) or 0)
        if case.kind == "null":
            words.setdefault("null", case.test.match)
    return words
