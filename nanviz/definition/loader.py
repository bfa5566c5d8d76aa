"""From the text of an engine's file to the engine. The file is data: loading it runs nothing."""

from collections.abc import Sequence

from nanviz.codec import Layout
from nanviz.codec.errors import EngineFileError
from nanviz.codec.layout_file import CONSTANT_KINDS, read_layout
from nanviz.codec.payloads import Signed
from nanviz.codec.tables import Table, parse_table
from nanviz.codec.word import Kind
from nanviz.definition.addition import read_addition
from nanviz.definition.c_names import read_c_names
from nanviz.definition.collector import read_collector
from nanviz.definition.engine import Engine
from nanviz.definition.first_tables import translate
from nanviz.definition.numbers import read_number_rules, read_overflow
from nanviz.definition.object_tables import read_objects
from nanviz.definition.regions import read_regions
from nanviz.definition.shapes import CONTAINER_KINDS, Shape
from nanviz.errors import NanvizError

FORMAT = 1

_KEYS = ("format", "width", "version", "summary", "note", "fields", "constants", "case")
_KEYS_BEYOND_THE_LAYOUT = ("stand_ins", "numbers", "addition", "c")
_KEYS_OF_THE_HEAP = ("object", "added_case", "heap_start", "collector", "block", "heap")
_LONGEST_SUMMARY = 60


def parse_engine(name: str, text: str, source: str, base: int | None = None) -> Engine:
    """`source` names the file in messages. `base` is what relative addresses count from."""
    try:
        return _read_engine(name, parse_table(text), text, base)
    except EngineFileError as error:
        raise NanvizError(f"{source}: {error}") from None


def with_base(engine: Engine, base: int) -> Engine:
    """The same engine, for reading a real heap: its relative addresses count from `base`."""
    based = parse_engine(engine.name, engine.text, engine.name, base)
    return based._replace(built_in=engine.built_in, path=engine.path)


def with_blocks(engine: Engine, blocks: Table) -> Engine:
    """The same engine, with these `[block.TYPE]` tables in place of its objects."""
    entries = parse_table(engine.text).entries | {"object": [], "block": blocks.entries}
    return _read_engine(engine.name, Table(entries), engine.text, None)


def _read_engine(name: str, file: Table, text: str, base: int | None) -> Engine:
    if (format_ := file.number("format", FORMAT, 1, 10**9)) > FORMAT:
        raise file.mistake(f"this is format {format_}, and this nanviz reads format {FORMAT}")
    file.allow(*_KEYS, *_KEYS_BEYOND_THE_LAYOUT, *_KEYS_OF_THE_HEAP)
    layout = read_layout(name, file, base)
    added = _read_added_cases(name, file)
    objects = read_objects(file, layout, added)
    numbers = file.table("numbers")
    asked_for = {shape.kind for shape in objects if shape.is_made} | set(
        file.table("block").entries
    )
    has_floats = bool(layout.cases_of("float")) or "float" in asked_for
    overflow = read_overflow(numbers, has_floats)
    can_point = layout.pointer_case("bignum") or layout.pointer_case("pointer")
    has_digits = any(shape.has_digits for shape in objects)
    if overflow == "bignum" and not (can_point or has_digits or "bignum" in asked_for):
        raise numbers.mistake('overflow = "bignum" needs a case of type bignum, with an address')
    objects += translate(file, layout, added, objects, overflow == "bignum")
    makers = _makers(objects)
    stand_ins = _read_stand_ins(file.table("stand_ins"), layout)
    typed = _constants(layout, typed_only=True) | stand_ins
    constants = _with_both_nulls(_constants(layout, typed_only=False) | stand_ins)
    return Engine(
        name=name,
        version=file.text("version", longest=_LONGEST_SUMMARY),
        summary=file.text("summary", "your own layout", _LONGEST_SUMMARY),
        layout=layout,
        numbers=read_number_rules(numbers, _int_bits(layout, makers.get("int", ())), has_floats),
        addition=read_addition(file.table("addition"), layout, overflow),
        objects=objects,
        makers=makers,
        constants=constants,
        literals=_with_both_nulls(typed),
        stand_ins=_names_of_stand_ins(stand_ins, layout),
        regions=read_regions(file, [shape for shape in objects if shape.is_made]),
        collector=read_collector(file.table("collector"), layout),
        added=added,
        empty_list=_empty_list(constants, layout),
        text=text,
        note=file.text("note"),
        c=read_c_names(file.table("c"), layout, constants),
    )


def _makers(objects: Sequence[Shape]) -> dict[Kind, list[Shape]]:
    """An int with digits serves for integers of every size."""
    makers: dict[Kind, list[Shape]] = {}
    for kind in ("string", "int", "bignum", "float", "pair", "vector", "object"):
        if shapes := [shape for shape in objects if shape.is_made and shape.kind == kind]:
            makers[kind] = shapes
        elif kind == "bignum" and (ints := [s for s in makers.get("int", ()) if s.has_digits]):
            makers[kind] = ints
    return makers


def _read_added_cases(name: str, file: Table) -> Layout | None:
    tables = file.tables("added_case")
    for table in tables:
        table.choice("type", CONTAINER_KINDS)
    if not tables:
        return None
    shared = {key: file.entries[key] for key in ("width", "fields") if key in file}
    with file.reading("added_case"):
        return read_layout(name, Table(shared | {"case": file.entries["added_case"]}))


def _empty_list(constants: dict[str, int], layout: Layout) -> int | None:
    named = (constants[name] for name in ("empty", "null", "false") if name in constants)
    return next(named, layout.try_to_box(layout.cases_of("int"), 0))


def _int_bits(layout: Layout, blocks: Sequence[Shape]) -> int:
    """The widest int that a word or a block can hold."""
    payloads = [case.payload for case in layout.cases_of("int")]
    widths = [payload.width for payload in payloads if isinstance(payload, Signed)]
    # An int with digits is small while it has just one. Its sign is kept apart.
    widths += [block.contents.digit_bits + block.has_digits for block in blocks[:1]]
    return max(widths, default=0)


def _constants(layout: Layout, typed_only: bool) -> dict[str, int]:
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


def _with_both_nulls(words: dict[str, int]) -> dict[str, int]:
    null = words.get("null", words.get("nil"))
    return words if null is None else {"null": null, "nil": null} | words


def _read_stand_ins(table: Table, layout: Layout) -> dict[str, int]:
    table.allow(*CONSTANT_KINDS)
    words = {name: table.word(name, layout.width) for name in table.entries}
    constants = _with_both_nulls(_constants(layout, typed_only=False))
    for name, word in words.items():
        if name in constants:
            raise table.mistake(f"{name} has a word already, {constants[name]:#x}")
        if layout.case(word).kind == "invalid":
            raise table.mistake(f"no case has the word {word:#x}, so {name} goes in [constants]")
    return words


def _names_of_stand_ins(stand_ins: dict[str, int], layout: Layout) -> dict[int, str]:
    """Where false is nil, as in Lisp, the word goes by the name of nil."""
    names = {word: name for name, word in stand_ins.items()}
    for name, word in (_constants(layout, typed_only=False) | stand_ins).items():
        if word in names and CONSTANT_KINDS.get(name) == "null":
            names[word] = name
            break
    return names
