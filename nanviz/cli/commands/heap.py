"""`nanviz heap`: lists and checks a dump, judges a collection of it, or runs one."""

import gc
import re
from argparse import Namespace
from pathlib import Path

from nanviz import limits
from nanviz.cli.printer import Printer
from nanviz.cli.streams import WrongCallError, complain, input_lines
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import InputError, LimitError, NanvizError
from nanviz.explain.heap_report import GIVE_ROOTS, NO_ROOTS, UNDECIDED, heap_report
from nanviz.explain.records import collection_record, heap_record
from nanviz.files import read_text
from nanviz.memory.checker.check import CheckedHeap, based
from nanviz.memory.checker.compare import judge
from nanviz.memory.heap import Cost
from nanviz.pasted.dumps import read_roots
from nanviz.pasted.heap_dump import HeapDump, read_heap_dump
from nanviz.pasted.spellings import WordType
from nanviz.vm.collectors.collection import Collection, collect
from nanviz.wording import clip, count

_WIDEST = 100


def run_heap(arguments: Namespace) -> int:
    gc.disable()  # All that is made here is kept, so to search it would only take time.
    try:
        return _run(arguments)
    finally:
        gc.enable()


def _run(arguments: Namespace) -> int:
    engine, printer = find_engine(arguments.engine), Printer(arguments)
    names, given, to_space = _options(arguments, engine)
    dumps = []
    for name in names:
        try:
            dumps.append(read_heap_dump(_text_of(name), engine.width))
        except InputError as error:
            printer.fail(engine.name, "standard input" if name == "-" else name, error.failure)
            return printer.status
    if len(bases := {dump.base for dump in dumps if dump.base is not None}) > 1:
        raise NanvizError("the two dumps have different bases")
    engine = based(engine, min(bases, default=None))
    # If only one of two dumps prints its roots, those that were given are for the other.
    is_for_one = len({dump.roots is None for dump in dumps}) > 1
    first = shown = _checked(dumps.pop(0), given, is_for_one, engine)
    if (dumps or arguments.collect) and len(first.objects) > (most := limits.DUMP_OBJECTS // 2):
        raise LimitError(f"a collection may be of {most:,} objects")
    title, verdict, counts = "The heap", "No problem.", {}
    if dumps and first.problems and not printer.as_json:
        title = "The heap before the collection, which has a problem already"
    elif dumps:
        shown = _checked(dumps.pop(), given, is_for_one, engine)
        earlier = [p._replace(fact=f"in the first dump, {p.fact}") for p in first.problems]
        shown.problems = earlier + judge(first, shown)
        title, verdict = "The heap after the collection", "This is a right collection."
    elif arguments.collect and first.problems:
        complain("nothing was collected, since the heap has a problem already")
    elif arguments.collect:
        shown, collection = _collected(first, arguments, to_space)
        freed = Cost(0, max(0, len(first.region.memory) - collection.live.bytes))
        counts = collection_record(collection._replace(freed=freed))
        title, verdict = f"The heap after {collection.kind}", f"{count(freed.bytes, 'byte')} freed."
    if printer.as_json:
        printer.record(heap_record(shown) | counts)
        if shown.roots is None:
            complain(f"{NO_ROOTS}; {GIVE_ROOTS}")
        elif shown.is_undecided:
            complain(UNDECIDED)
    else:
        from nanviz.render.lines import PAGE_WIDTH, from_runs, heading

        width = min(max(printer.console.width, PAGE_WIDTH), _WIDEST)
        lines = map(from_runs, heap_report(shown, width, verdict))
        printer.draw([heading(title, engine.name, width), *lines])
    return 1 if shown.problems else 0


def _options(arguments: Namespace, engine: Engine) -> tuple[list[str], list[int], int | None]:
    names, to_space = arguments.values or ["-"], arguments.to_space
    if engine.layout.is_float_format:
        raise NanvizError(f"{engine.name} is a float format, and has no heap")
    if len(names) > 2 or names == ["-", "-"]:
        raise WrongCallError("heap takes one dump, or two files: before a collection, and after")
    if arguments.collect and len(names) > 1:
        raise WrongCallError("--collect takes one dump; leave it out to judge the second")
    if to_space is not None and arguments.collect != "copying":
        raise WrongCallError("--to-space goes with --collect copying")
    if to_space is not None and not re.fullmatch("0x[0-9a-f]{1,16}", to_space.strip().lower()):
        raise WrongCallError(f"--to-space takes an address such as 0x2000, not {clip(to_space)}")
    try:
        roots = read_roots(" ".join(arguments.root or ()), WordType(engine.width))
    except InputError as error:
        raise WrongCallError(f"--root: {error}") from None
    return names, [root.word for root in roots], to_space and int(to_space, 16)


def _text_of(name: str) -> str:
    if name != "-":
        return read_text(Path(name), allow_pipes=True, most=limits.DUMP_CHARACTERS)
    lines, size = [], 0
    for line in input_lines():
        lines.append(line)
        if (size := size + len(line) + 1) > limits.DUMP_CHARACTERS:
            raise LimitError(f"a dump may have {limits.DUMP_CHARACTERS:,} characters")
    return "\n".join(lines)


def _checked(dump: HeapDump, given: list[int], is_for_one: bool, engine: Engine) -> CheckedHeap:
    roots = dump.roots
    if given and not (is_for_one and roots is not None):
        roots = [*given, *(roots or ())]
    return CheckedHeap(engine, dump.start, dump.memory(engine.width), roots)


def _collected(
    before: CheckedHeap, arguments: Namespace, to_space: int | None
) -> tuple[CheckedHeap, Collection]:
    """What was freed in place is filled with zeros."""
    engine, region = before.engine, before.region
    before.must_be_collectable(GIVE_ROOTS)
    if to_space is not None:
        size = sum(block.size for block in before.live.values())
        boundary = max((shape.room.boundary for shape in region.shapes), default=1)
        if to_space % boundary:
            raise WrongCallError(f"--to-space must be a multiple of {boundary} in {engine.name}")
        if to_space < region.end and region.start < to_space + size:
            raise WrongCallError(f"a copy at {to_space:#x} would lie over the dump itself")
    collection = collect(arguments.collect, before.heap(), before.named_roots, to_space=to_space)
    start = collection.after.floors[1]
    memory = bytearray(collection.after.packed_top - start)
    for block in collection.after:
        memory[block.start - start : block.start - start + block.size] = block.bytes
    after = CheckedHeap(engine, start, bytes(memory), list(collection.roots_after.values()))
    after.objects = list(after.live.values())
    return after, collection
