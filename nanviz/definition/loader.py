"""From the text of an engine's file to the engine. The file is data: loading it runs nothing."""

from collections.abc import Sequence

from nanviz.codec import Layout
from nanviz.codec.errors import EngineFileError
from nanviz.codec.layout_file import read_layout
from nanviz.codec.payloads import Signed
from nanviz.codec.tables import Table, parse_table
from nanviz.codec.word import Kind
from nanviz.definition.addition import read_addition
from nanviz.definition.c_names import read_c_names
from nanviz.definition.constants import empty_list, named_words, names_of_stand_ins, read_stand_ins
from nanviz.definition.engine import Engine
from nanviz.definition.numbers import read_number_rules, read_overflow
from nanviz.definition.objects.collector import read_collector
from nanviz.definition.objects.first_tables import kinds_with_blocks, translate
from nanviz.definition.objects.regions import read_regions
from nanviz.definition.objects.shapes import CONTAINER_KINDS, Shape
from nanviz.definition.objects.tables import read_objects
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


def with_base(engine: Engine, base: int | None) -> Engine:
    """The same engine, for reading a real heap: its relative addresses count from `base`."""
    based = parse_engine(engine.name, engine.text, engine.name, base)
    return based._replace(built_in=engine.built_in, path=engine.path)


def with_blocks(engine: Engine, blocks: Table) -> Engine:
    """The same engine, with these `[block.TYPE]` tables in place of its objects."""
    entries = parse_table(engine.text).entries | {"object": [], "block": blocks.entries}
    return _read_engine(engine.name, Table(entries), engine.text, None)


def _read_engine(name: str, file: Table, text: str, base: int | None) -> Engine:
    if (stated := file.number("format", FORMAT, 1, 10**9)) > FORMAT:
        raise file.mistake(f"this is format {stated}, and this nanviz reads format {FORMAT}")
    file.allow(*_KEYS, *_KEYS_BEYOND_THE_LAYOUT, *_KEYS_OF_THE_HEAP)
    layout = read_layout(name, file, base)
    added = _read_added_cases(name, file)
    objects = read_objects(file, layout, added)
    numbers = file.table("numbers")
    asked_for = {shape.kind for shape in objects if shape.is_made} | kinds_with_blocks(file)
    has_floats = bool(layout.cases_of("float")) or "float" in asked_for
    overflow = read_overflow(numbers, has_floats)
    can_point = layout.pointer_case("bignum") or layout.pointer_case("pointer")
    has_digits = any(shape.has_digits for shape in objects)
    if overflow == "bignum" and not (can_point or has_digits or "bignum" in asked_for):
        raise numbers.mistake('overflow = "bignum" needs a case of type bignum, with an address')
    objects += translate(file, layout, added, objects, overflow == "bignum")
    makers = _makers(objects)
    stand_ins = read_stand_ins(file.table("stand_ins"), layout)
    constants = named_words(layout, stand_ins)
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
        literals=named_words(layout, stand_ins, typed_only=True),
        stand_ins=names_of_stand_ins(stand_ins, layout),
        regions=read_regions(file, [shape for shape in objects if shape.is_made]),
        collector=read_collector(file.table("collector"), layout),
        added=added,
        empty_list=empty_list(constants, layout),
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


def _int_bits(layout: Layout, on_the_heap: Sequence[Shape]) -> int:
    """The widest int that a word or an object can hold."""
    payloads = [case.payload for case in layout.cases_of("int")]
    widths = [payload.width for payload in payloads if isinstance(payload, Signed)]
    # An int with digits is small while it has just one. Its sign is kept apart.
    widths += [shape.contents.digit_bits + shape.has_digits for shape in on_the_heap[:1]]
    return max(widths, default=0)


def _read_added_cases(name: str, file: Table) -> Layout | None:
    tables = file.tables("added_case")
    for table in tables:
        table.choice("type", CONTAINER_KINDS)
    if not tables:
        return None
    shared = {key: file.entries[key] for key in ("width", "fields") if key in file}
    with file.reading("added_case"):
        return read_layout(name, Table(shared | {"case": file.entries["added_case"]}))
