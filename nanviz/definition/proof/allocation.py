"""The proof that each kind of object can be made: it has a place, a word, and room for a value."""

from collections.abc import Iterator, Sequence

from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.objects.shapes import Shape, round_up
from nanviz.definition.proof.faults import Fault, describe, misreading, title
from nanviz.definition.proof.territory import Territory


def allocation_faults(territory: Territory) -> Iterator[Fault]:
    engine = territory.engine
    by_case: dict[Case, list[Shape]] = {}
    by_kind: dict[str, list[Shape]] = {}
    for shape in engine.objects:
        if shape.is_made:
            by_case.setdefault(shape.case, []).append(shape)
            by_kind.setdefault(shape.name if shape.kind == "object" else shape.kind, []).append(
                shape
            )
    for case, shapes in by_case.items():
        if fault := _misaligned(shapes[0]) or _homeless(engine, shapes):
            yield fault
        elif engine.added and case in engine.added.cases:
            yield from _collisions(territory, case, engine.added.cases)
    for shapes in by_kind.values():
        if all(shape.most_items < 1 for shape in shapes):
            advice = "Give it more room, in slots or inline, or more bits to count with."
            yield _cannot_make(shapes[0], "it has no room for even one item", advice)


def _misaligned(shape: Shape) -> Fault | None:
    """Objects lie where the tag's bits are zero, and an offset must keep them there."""
    offset, alignment = shape.address.offset, shape.address.alignment
    if offset % alignment == 0:
        return None
    cause = (
        f"a word holds an address that is a multiple of {alignment:,}, "
        f"and offset = {offset} moves it to where no object can start"
    )
    advice = (
        f"The tag is taken off already: leave offset out, or make it a multiple of {alignment:,}."
    )
    return _cannot_make(shape, cause, advice)


def _homeless(engine: Engine, shapes: Sequence[Shape]) -> Fault | None:
    """Whether even the first such object would lie past the heap's end, or out of reach."""
    regions = engine.regions
    for shape in shapes:
        is_packed = regions.is_chosen or not shape.is_scalar
        region = regions.packed if is_packed else regions.loose
        address = round_up(region.start, shape.room.boundary if is_packed else regions.alignment)
        has_word = shape.address.pack(0, address) is not None
        if not (has_word and address + shape.plan().size < region.stop):
            advice = "Give the address more bits, or if it is stored shifted left, write shift."
            if regions.is_chosen:
                advice = "Choose another heap_start."
            return _cannot_make(shape, "its word can hold no address on nanviz's heap", advice)
    return None


def _collisions(territory: Territory, case: Case, added: Sequence[Case]) -> Iterator[Fault]:
    """An added case has only the words that the engine calls invalid."""
    layout, packed = territory.layout, territory.engine.regions.packed
    words = territory.pointing_from(case, packed.start) - territory.pointing_from(case, packed.stop)
    rivals = [(title(c), c, territory.read_by(c)) for c in layout.cases if c.kind != "invalid"]
    for earlier in added[: added.index(case)]:
        rivals.append((f"added {title(earlier)}", earlier, territory.space.passing(earlier.test)))
    for name, rival, read in rivals:
        if lost := words & read:
            word, words = lost.first, words - read
            what = misreading(describe(case, word), rival, word, layout)
            advice = f"Give added {title(case)} a tag that {name} does not take."
            yield Fault("collision", word, what, advice)


def _cannot_make(shape: Shape, cause: str, advice: str) -> Fault:
    what = f"No {shape.name} can be allocated: {cause}."
    return Fault("heap", shape.case.test.match, what, advice)
