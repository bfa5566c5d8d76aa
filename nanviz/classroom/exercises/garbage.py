"""Questions about a collection: what is live, and where it goes. The collectors give the key."""

import textwrap
from collections.abc import Hashable, Iterator

from nanviz.classroom.exercises.question import Dice, Question, immediate
from nanviz.definition.engine import Engine
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.definition.objects.regions import PAGE
from nanviz.definition.objects.shapes import round_up
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Heap
from nanviz.memory.rows import Row, pasted_row
from nanviz.memory.values import target_of
from nanviz.memory.writer import Slots, plan_for
from nanviz.vm.collectors.collection import Collection, collect

_OBJECTS = 6
_ROOTS = ("a", "b")
_PAGES_TO_CHOOSE_FROM = 250
_LARGEST_INT = 9999
_LISTING_WIDTH = 76
_FOLLOW = "Start at the roots, and follow each word whose tag says that it is a pointer."


def collection(dice: Dice, engine: Engine) -> Question | None:
    heap, kind = _some_objects(dice, engine), dice.pick(COLLECTOR_KINDS)
    if heap is None:
        return None
    _fill_slots(dice, heap)
    roots = {name: _pointer(heap, dice.pick(list(heap))) for name in _ROOTS}
    done = collect(kind, heap, roots, to_space=heap.floors[1] + PAGE // 2)
    # Something must be freed, and something must be reached only through a slot.
    if len(set(roots.values())) < len(roots) or not len(roots) < len(done.after) < len(heap):
        return None
    question = _what_is_freed(done) if kind == "mark-sweep" else _where_it_goes(dice, done)
    return question and question._replace(listing=tuple(_listing(done)), sort=kind)


def _some_objects(dice: Dice, engine: Engine) -> Heap | None:
    """Vectors of one slot or two, or else pairs, on a page that the dice choose."""
    makers = (shape for kind in ("vector", "pair") for shape in engine.makers.get(kind, ()))
    shape = next((shape for shape in makers if not shape.is_raw), None)
    heap = Heap(engine)
    floor = heap.floors[1] + PAGE * dice.between(1, _PAGES_TO_CHOOSE_FROM)
    if shape is None or floor + PAGE not in engine.regions.packed:
        return None
    heap = heap.emptied((heap.floors[0], floor))
    choices = [
        (plan, slots) for slots in (Slots([0]), Slots([0, 0])) if (plan := plan_for([shape], slots))
    ]
    with heap.packing():
        for _ in range(_OBJECTS if choices else 0):
            heap.allocate(*dice.pick(choices), "reader")
    can_point = all(engine.point_at(shape, block.address) is not None for block in heap)
    return heap if len(heap) and can_point else None


def _fill_slots(dice: Dice, heap: Heap) -> None:
    for block in heap:
        for slot in range(block.length):
            other = dice.pick(list(heap))
            word = _pointer(heap, other) if dice.between(0, 1) else _no_pointer(dice, heap, other)
            heap.set_slot(block, slot, word)


def _pointer(heap: Heap, block: Block) -> int:
    word = heap.engine.point_at(block.shape, block.address)
    assert word is not None
    return word


def _no_pointer(dice: Dice, heap: Heap, other: Block) -> int:
    """An int if one fits in a word. Now and then it has the very bits of an object's address."""
    engine = heap.engine
    looks_like_a_pointer = pasted_row("", other.address, engine).meaning
    row = immediate(engine, str(dice.between(1, _LARGEST_INT)))
    if looks_like_a_pointer.kind == "int" and dice.between(0, 2) == 0:
        row = immediate(engine, str(looks_like_a_pointer.value))
    return row.word if row else engine.empty_list or 0


def _listing(done: Collection) -> Iterator[str]:
    spell = done.before.engine.layout.hex
    yield from (f"{name} = {spell(word)}" for name, word in done.roots.items())
    for block in done.before:
        slots = sorted(zip(block.plan.slots, block.slots(), strict=True))
        lead = f"{block.address:#x}  {round_up(block.size, block.shape.room.boundary)} bytes  "
        words = "  ".join(spell(word) for _, word in slots)
        yield from textwrap.wrap(
            words, _LISTING_WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead)
        )


def _opening(heap: Heap) -> str:
    return (
        f"In {heap.engine.name}, {len(heap)} objects lie from `{heap[0].address:#x}` up. Here are "
        "the roots, in order, and each object's address, size and slots."
    )


def _what_is_freed(done: Collection) -> Question:
    heap, engine = done.before, done.before.engine
    live = ", ".join(f"{block.address:#x}" for block in done.after)
    words = [*done.roots.values(), *(word for block in heap for word in block.slots())]
    pointed_at = {block.address for word in words if (block := target_of(word, engine, heap))}
    return Question(
        kind="collect",
        form="count",
        prompt=f"{_opening(heap)} How many objects does mark-sweep free?",
        answer=str(done.freed.allocations),
        why=f"The roots lead to {live}. The rest is garbage.",
        row=Row("", next(iter(done.roots.values())), engine, heap.now),
        advice=_FOLLOW,
        slips={
            len(heap) - len(done.roots): "What a live object points at is live too.",
            len(heap) - len(pointed_at): "A pointer from garbage keeps nothing alive.",
        },
    )


def _where_it_goes(dice: Dice, done: Collection) -> Question | None:
    live = list(done.after)
    copy = dice.pick(live[len(_ROOTS) :])  # The first few are too easy.
    came_from = {new: old for old, new in done.after.moves.items()}
    old, word = came_from[copy.address], _pointer(done.after, copy)
    if old == copy.address:
        return None
    if done.kind == "copying":
        name, order = "Cheney's copier", "Copy the roots' objects first, and then scan each copy."
    else:
        name, order = "Sliding mark-compact", "What lives keeps its order, and closes the gaps."
    slips: dict[Hashable, str] = {
        block.address: f"Another object goes there. {order}" for block in live
    }
    slips[word] = "That is the new word. Take off its tag."
    slips[old] = "That is where it was. It moves."
    route = ", ".join(f"{came_from[block.address]:#x} to {block.address:#x}" for block in live)
    return Question(
        kind="collect",
        form="value",
        prompt=f"{_opening(done.before)} {name} puts the first live object at "
        f"`{live[0].address:#x}`. To what address does the one at `{old:#x}` go?",
        answer=f"{copy.address:#x}",
        why=f"{order} The moves are {route}.",
        row=Row("", word, done.after.engine, done.after.now),
        advice=f"{_FOLLOW} Each object goes straight after the last, so add the sizes.",
        slips=slips,
    )
