"""From the text of an engine's file to the engine. The file is data: loading it runs nothing."""

from collections.abc import Iterable

from nanviz.codec import Layout
from nanviz.codec.errors import EngineFileError
from nanviz.codec.layout_file import CONSTANT_KINDS, read_layout
from nanviz.codec.payloads import Address, Signed
from nanviz.codec.tables import Table, parse_table
from nanviz.definition.addition import read_addition
from nanviz.definition.c_names import read_c_names
from nanviz.definition.engine import Engine
from nanviz.definition.numbers import read_number_rules, read_overflow
from nanviz.definition.real_heap import read_real_shapes
from nanviz.definition.shapes import CONTAINER_KINDS, Shape, read_shapes, round_up, tag_alignment
from nanviz.errors import NanvizError

FORMAT = 1
HEAP_BASE = 0x5555_5555_A000
USUAL_ALIGNMENT = 16

_KEYS = ("format", "width", "version", "summary", "note", "fields", "constants", "case")
_KEYS_BEYOND_THE_LAYOUT = ("added_case", "stand_ins", "numbers", "addition", "block", "heap", "c")
_SHORTEST_ADDRESS = 16
_LONGEST_SUMMARY = 60
_PAGE = 0x1000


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


def _read_engine(name: str, file: Table, text: str, base: int | None) -> Engine:
    if (format_ := file.number("format", FORMAT, 1, 10**9)) > FORMAT:
        raise file.mistake(f"this is format {format_}, and this nanviz reads format {FORMAT}")
    file.allow(*_KEYS, *_KEYS_BEYOND_THE_LAYOUT)
    layout = read_layout(name, file, base)
    numbers, blocks = file.table("numbers"), file.table("block")
    has_floats = bool(layout.cases_of("float")) or "float" in blocks
    overflow = read_overflow(numbers, has_floats)
    can_point = layout.pointer_case("bignum") or layout.pointer_case("pointer")
    if overflow == "bignum" and not (can_point or "bignum" in blocks):
        raise numbers.mistake('overflow = "bignum" needs a case of type bignum, with an address')
    added = _read_added_cases(name, file)
    shapes = read_shapes(blocks, layout, added, overflow == "bignum")
    for kind in CONTAINER_KINDS:  # A toy layout may have such a case only for it to be decoded.
        if kind in shapes and kind not in blocks and _is_too_short(_address_of(shapes[kind])):
            del shapes[kind]
    stand_ins = _read_stand_ins(file.table("stand_ins"), layout)
    typed = _constants(layout, typed_only=True) | stand_ins
    heap_base = _heap_base(blocks, shapes.values())
    alignment = max([USUAL_ALIGNMENT, *(tag_alignment(shape.case) for shape in shapes.values())])
    cache = _place_cache(blocks.table("int"), shapes.get("int"), heap_base, alignment)
    constants = _with_both_nulls(_constants(layout, typed_only=False) | stand_ins)
    return Engine(
        name=name,
        version=file.text("version", longest=_LONGEST_SUMMARY),
        summary=file.text("summary", "your own layout", _LONGEST_SUMMARY),
        layout=layout,
        numbers=read_number_rules(numbers, _int_bits(layout, shapes.get("int")), has_floats),
        addition=read_addition(file.table("addition"), layout, overflow),
        shapes=shapes,
        constants=constants,
        literals=_with_both_nulls(typed),
        stand_ins=_names_of_stand_ins(stand_ins, layout),
        heap_base=heap_base,
        alignment=alignment,
        cache=cache,
        packed=_packed_region(cache.start if cache else heap_base - _PAGE),
        added=added,
        empty_list=_empty_list(constants, layout),
        text=text,
        note=file.text("note"),
        c=read_c_names(file.table("c"), layout, constants),
        real_shapes=read_real_shapes(file, layout),
    )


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


def _int_bits(layout: Layout, block: Shape | None) -> int:
    """The widest int that a word or a block can hold."""
    payloads = [case.payload for case in layout.cases_of("int")]
    widths = [payload.width for payload in payloads if isinstance(payload, Signed)]
    if block:
        # An int with digits is small while it has just one. Its sign is kept apart.
        widths.append(block.digit_bits + 1 if block.has_digits else block.digit_bits)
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


def _place_cache(table: Table, shape: Shape | None, heap_base: int, alignment: int) -> range:
    """Cached ints end one page below the heap, which leaves that page for stand-ins."""
    if shape is None or not shape.cached:
        return range(0)
    step, end = round_up(shape.size(1), alignment), heap_base - _PAGE
    start = end - step * len(shape.cached)
    if start < _PAGE:
        raise table.mistake("cached has more ints than the addresses below the heap have room for")
    return range(start, end, step)


def _address_of(shape: Shape) -> Address:
    assert isinstance(shape.case.payload, Address)
    return shape.case.payload


def _is_too_short(address: Address) -> bool:
    return address.reach.bit_length() < _SHORTEST_ADDRESS


def _packed_region(end: int) -> range:
    """From the power of two below the rest of the heap, so that neither grows into the other."""
    return range(2 ** (end.bit_length() - 1), end) if end > _PAGE else range(0)


def _heap_base(blocks: Table, shapes: Iterable[Shape]) -> int:
    """The usual base, with whatever bits the engine's pointers have no room for left out."""
    base = HEAP_BASE
    for shape in shapes:
        address = _address_of(shape)
        if _is_too_short(address):
            raise blocks.mistake(
                f"a {shape.name} needs {_SHORTEST_ADDRESS} bits of address or more"
            )
        base &= address.reach
    return base
