"""A header's text: a diagram, the constants, and then each type's masks and functions."""

import re

from nanviz.codec.word import WORD_BITS
from nanviz.definition.c_header.expressions import Expressions
from nanviz.definition.c_header.families import Family, families
from nanviz.definition.c_header.functions import Functions
from nanviz.definition.c_header.spelling import Spelling, comment, defines, type_width
from nanviz.definition.c_names import CNames, Macros, Role
from nanviz.definition.engine import Engine
from nanviz.definition.sketch import sketch, sketch_key

DEFAULT_PREFIX = "nv"

_FUNCTION_FORMS = ("is {}",)
_USAGE = (
    "Where patterns overlap the first wins, and each `is` function allows for that.",
    "`unbox` expects a word that has passed `is`. `box` keeps only the bits that fit.",
)


def c_header(engine: Engine, prefix: str = DEFAULT_PREFIX) -> str:
    expressions, stems = _name_everything(engine, prefix)
    c, sections = expressions.c, _sections(engine, expressions, stems)
    guard = c.macro_name("value_h")
    parts = [
        _opening(engine),
        f"#ifndef {guard}\n#define {guard}",
        "#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>",
        _types(c),
        _constants(engine, expressions),
        *expressions.helpers,
        *sections,
        "#endif",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def header_names(engine: Engine, prefix: str) -> CNames:
    """The `[c]` table that would describe the header."""
    expressions, stems = _name_everything(engine, prefix)
    layout, text = engine.layout, c_header(engine, prefix)
    found = [
        Macros(name, (layout.case(word),), {"word": expressions.constants[name]}, word)
        for name, word in engine.constants.items()
    ]
    for family, stem in stems.items():
        macros = Macros(family.title, family.cases, {})
        has_values = macros.holders and family.has_values
        roles: tuple[Role, ...] = ("is", "box", "unbox") if has_values else ("is",)
        names = {role: expressions.c.function_name(f"{role}_{stem}") for role in roles}
        written = {role: name for role, name in names.items() if re.search(rf"{name}\b", text)}
        found.append(macros._replace(names=written))
    return CNames(expressions.c.value_type, tuple(found))


def _name_everything(engine: Engine, prefix: str) -> tuple[Expressions, dict[Family, str]]:
    """Ours come first, then the constants and the types, so that no case's name can take one."""
    c = Spelling(prefix, engine.width)
    c.reserve("value_h")
    c.reserve("word")
    if engine.has_relative_addresses:
        c.reserve("base")
    expressions = Expressions(c, dict(engine.constants), engine.layout)
    found = list(families(engine.layout))
    stems = {
        family: c.reserve(family.title, _FUNCTION_FORMS)
        for family in sorted(found, key=lambda family: not family.is_a_type)
    }
    return expressions, {family: stems[family] for family in found}


def _opening(engine: Engine) -> str:
    rows = sketch(engine.layout)
    diagram = [f"  {bits}  {name}" for bits, name in rows]
    title = f"{engine.name}: {engine.summary}. Written by nanviz header."
    return comment(title, "", *diagram, "", f"  {sketch_key(rows)}", "", *_USAGE)


def _types(c: Spelling) -> str:
    if c.width <= WORD_BITS:
        return f"typedef uint{type_width(c.width)}_t {c.value_type};"
    lines = [
        comment("Sixteen bytes, read as one little-endian word. GCC and Clang have the type."),
        f"__extension__ typedef unsigned __int128 {c.value_type};",
        f"__extension__ typedef __int128 {c.function_name('wide')};",
        f"#define {c.macro_name('word')}(high, low) ((({c.value_type})(high) << 64) | (low))",
    ]
    return "\n".join(lines)


def _constants(engine: Engine, expressions: Expressions) -> str:
    words = {expressions.constants[name]: word for name, word in engine.constants.items()}
    lines = defines({name: expressions.c.word(word) for name, word in words.items()})
    if any(map(engine.layout.is_address, engine.stand_ins)):
        lines.insert(0, comment("Those that are pointers lead into nanviz's heap. Put your own."))
    return "\n".join(lines)


def _sections(engine: Engine, expressions: Expressions, stems: dict[Family, str]) -> list[str]:
    sections: list[str] = []
    for before, family in zip([None, *stems], stems, strict=False):
        if before and before.cases == family.cases and family.cases[0].kind != "internal":
            sections[-1] += _synonyms(expressions.c, family, stems[family], stems[before])
        else:
            sections.append(_section(engine, family, stems[family], expressions))
    return sections


def _synonyms(c: Spelling, family: Family, stem: str, original: str) -> str:
    """The engine's own term, for a type that has only the one."""
    verbs = ("is", "unbox", "box") if family.has_values else ("is",)
    names = {
        c.function_name(f"{verb}_{stem}"): c.function_name(f"{verb}_{original}") for verb in verbs
    }
    return "".join(f"\n{line}" for line in defines(names))


def _section(engine: Engine, family: Family, stem: str, expressions: Expressions) -> str:
    functions = Functions(engine, family, stem, expressions).all()
    names = dict.fromkeys(case.constant or case.name for case in family.cases)
    others = [name for name in names if name not in (family.title, family.cases[0].kind)]
    title = f"{family.title}: {', '.join(others)}" if 0 < len(others) <= 3 else family.title
    return "\n".join([comment(title), *defines(expressions.new_macros()), *functions])
