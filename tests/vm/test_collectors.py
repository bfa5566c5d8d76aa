import json
import random
from itertools import pairwise
from pathlib import Path

import pytest

from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import ForeignMemory
from nanviz.memory.heap import Heap
from nanviz.memory.values import reachable, target_of
from nanviz.progress import CancelledError, Progress
from nanviz.vm.collectors.collection import collect
from nanviz.vm.line_runner import LineRunner
from tests.helpers import course

VECTORS = Path(__file__).parent.parent / "vectors" / "collections.jsonl"
COURSES = ("eoc", "forest_flame", "garter", "garter_raw", "iniquity")
WITH_OBJECTS = [e for e in find_engines("all") if e.has_containers] + [
    find_engine(course(name)) for name in COURSES
]


def runner_with(engine, *lines):
    runner = LineRunner(find_engine(engine) if isinstance(engine, str) else engine)
    for line in lines:
        assert run(runner, line).failure is None, line
    return runner


def run(runner, line, **options):
    return runner.run(line, Progress(), **options)


def heap_of(engine, dump, roots):
    start = int(dump["start"], 16)
    memory = b"".join(int(word, 16).to_bytes(8, "little") for word in dump["words"])

    def read(address, size):
        at = address - start
        return memory[at : at + size] if 0 <= at <= len(memory) - size else None

    heap = Heap.foreign(engine, start, memory)
    for block in reachable(roots, engine, ForeignMemory(engine, read)).values():
        heap.add(Block(block.address, block.plan, bytearray(block.bytes), "foreign"))
    return heap


@pytest.mark.parametrize("name", COURSES)
def test_each_courses_own_collector_is_matched_word_for_word(name):
    cases = [c for c in map(json.loads, VECTORS.read_text().splitlines()) if c["engine"] == name]
    assert len(cases) >= 7
    for case in cases:
        roots = [int(word, 16) for word in case["roots"]]
        heap, after = heap_of(find_engine(course(name)), case["before"], roots), case["after"]
        start = int(after["start"], 16)
        done = collect(case["collector"], heap, dict(enumerate(roots)), to_space=start)
        memory = b"".join(block.bytes for block in done.after)
        words = [hex(int.from_bytes(memory[at:][:8], "little")) for at in range(0, len(memory), 8)]
        assert [want and word for word, want in zip(words, after["words"], strict=True)] == after[
            "words"
        ]
        assert done.after.tops[1] == start + len(memory)
        assert list(map(hex, done.roots_after.values())) == case["roots_after"]


def graph(runner):
    """What the names reach, with each object numbered as it is met, so that addresses drop out."""
    engine, heap, numbers, blocks = runner.engine, runner.heap, {}, []

    def label(word):
        if (block := target_of(word, engine, heap)) is None or block.origin == "start-up":
            return word
        if block.address not in numbers:
            numbers[block.address] = len(blocks)
            blocks.append(block)
        return "object", numbers[block.address]

    found = [{name: label(word) for name, word in runner.names.items()}]
    for block in blocks:
        slots = [label(word) if block.holds_words else word for word in block.slots()]
        found.append((block.shape.name, block.size, block.value, slots))
    return found


def random_line(rng, runner):
    """Most of them work in this engine."""
    engine, names = runner.engine, list(runner.names)
    atoms = ["7", "-1", *list(engine.literals)[:1], *['"text"'] * engine.has_strings]
    atoms += ["2.5", "(* 1.5 3)"] * engine.has_floats + ["(pow 7 40)"] * ("bignum" in engine.makers)
    plain = [shape for shape in engine.makers.get("object", ()) if " " not in shape.name]

    def value():
        return rng.choice([*names * 2, *atoms])

    values = " ".join(value() for _ in range(rng.randrange(4)))
    forms = [f"(vector {values})", f"(list {values})", f"(cons {value()} {value()})", value()]
    made = rng.choice([*forms, *(f"(make {shape.name} {value()})" for shape in plain[:2])])
    stored = f"(set! {rng.choice(names or ['0'])} {rng.randrange(2)} {value()})"
    return rng.choice([made, stored, stored, *[f"(define {rng.choice('abcde')} {made})"] * 3])


@pytest.mark.parametrize("engine", WITH_OBJECTS, ids=lambda engine: engine.name)
def test_what_the_names_reach_is_the_same_graph_and_nothing_else_is_left(engine):
    rng, runner, reached = random.Random(engine.name), LineRunner(engine), 0
    for kind in [*COLLECTOR_KINDS, *rng.choices(COLLECTOR_KINDS, k=6)]:
        for _ in range(25):
            run(runner, random_line(rng, runner))
        before, old = graph(runner), runner.heap
        reached += len(before) - 1
        old_bytes = [block.bytes for block in old]
        outcome = run(runner, f"(gc {kind})")
        assert graph(runner) == before
        made_for_the_count = len(runner.heap) - outcome.collection.live.allocations
        assert len(runner.heap) - made_for_the_count == len(before) - 1
        assert outcome.result.meaning.value == len(old) - (len(before) - 1)
        assert [block.bytes for block in old] == old_bytes
        spans = sorted((block.start, block.start + block.size) for block in runner.heap)
        assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert reached > 20


@pytest.mark.parametrize("kind", COLLECTOR_KINDS)
@pytest.mark.parametrize("name", ["ruby", "lua", "luajit", "clox", "ocaml", "beam"])
def test_an_object_that_has_moved_reads_the_same_from_its_bytes_alone(name, kind):
    text = "long " * 200
    runner = runner_with(name, "(vector 1)", f'(define s "{text}")', "(define v (iota 99 1))")
    run(runner, f"(gc {kind})")

    def read(address, size):
        block = next((b for b in runner.heap if 0 <= address - b.start < b.size), None)
        return block and block.bytes[address - block.start :][:size].ljust(size, b"\0")

    memory = ForeignMemory(runner.engine, read)
    assert target_of(runner.names["s"], runner.engine, memory).text() == text
    if name != "clox":  # It has no vectors of its own.
        assert target_of(runner.names["v"], runner.engine, memory).length == 99


def flame(*lines):
    first = ["(define a (vector 1))", "(vector 2 3)", "(define b (vector a a))", "(vector)"]
    return runner_with(course("forest_flame"), *first, *lines)


@pytest.mark.parametrize(
    ("kind", "offsets", "read", "written", "moved", "holes"),
    [
        # 4 words tested and 1 more slot; 4 marks looked up, and 4 by the sweep; 2 set and cleared.
        ("mark-sweep", [0, 56], 13, 4, 0, 1),
        # Then 3 walks of 4, 5 words again, 4 new addresses looked up, and 4 words copied.
        ("mark-compact", [0, 24], 34, 14, 32, 0),
        ("copying", [0x1000, 0x1018], 20, 13, 56, 0),
    ],
)
def test_a_worked_example(kind, offsets, read, written, moved, holes):
    runner = flame()
    start = runner.heap[0].address
    done = run(runner, f"(GC {kind.upper().replace('-', '–')})").collection
    assert [word - 1 - start for word in runner.names.values()] == offsets
    assert (done.live, done.freed) == ((2, 56), (2, 48))
    assert (done.words_read, done.words_written) == (read, written)
    assert (done.bytes_moved, done.holes) == (moved, holes)


def test_roots_keep_the_order_in_which_they_were_first_defined():
    runner = flame("(define a (vector 9))", "(gc copying)")
    assert runner.names["a"] < runner.names["b"]


@pytest.mark.parametrize("kind", COLLECTOR_KINDS)
def test_a_long_list_and_a_ring_need_no_recursion(kind):
    items = " ".join(["1"] * 5000)
    runner = runner_with("classic", f"(define l (list {items}))", "(define r (cons 1 2))")
    run(runner, "(set! r 1 r)")
    assert run(runner, f"(gc {kind})").collection.live.allocations == 5001
    assert run(runner, f"(gc {kind})").result.meaning.value == 0


def test_a_word_that_was_kept_as_a_number_goes_stale():
    runner = flame("(define n (bits b))", "(gc copying)")
    assert run(runner, "(word n)").result.meaning.dangling


@pytest.mark.parametrize("kind", COLLECTOR_KINDS)
def test_no_object_is_put_where_its_pointer_would_be_a_constant(kind):
    Path("zero.toml").write_text("heap_start = 0\n" + Path(course("forest_flame")).read_text())
    runner = runner_with("zero.toml", "(vector 0)", "(define a (vector 1))", "(define b (list a))")
    for _ in range(3):
        run(runner, f"(gc {kind})")
        assert run(runner, "(ref b 0)").result.meaning.text == "#(1)"


def test_a_forwarding_word_with_no_room_is_named():
    table = '[collector]\nforward = "unused:48=0 address:13 tag=011"\n'
    Path("short.toml").write_text(Path(course("forest_flame")).read_text() + table)
    runner = runner_with("short.toml", "(define a (vector 1))")
    assert "forward has no room" in run(runner, "(gc)").failure.message


def test_a_cancelled_collection_leaves_the_heap_as_it_was():
    runner, progress = flame(), Progress()
    heap, before = runner.heap, graph(runner)
    progress.cancelled = True
    with pytest.raises(CancelledError):
        runner.run("(gc)", progress)
    assert (runner.heap, heap.sequel, len(heap), graph(runner)) == (heap, None, 4, before)


def test_a_stream_that_forgets_garbage_counts_it_all_the_same():
    runner = flame()
    runner.forget_garbage()
    assert run(runner, "(gc)").collection.freed == (2, 48)


def test_gc_is_still_a_name_and_older_formats_only_box_it():
    runner = runner_with("classic", "(define gc 7)", "(define n (gc))")
    assert run(runner, "(+ gc 1)").result.meaning.value == 8
    assert run(runner, "(+ n 0)").result.meaning.value == 4
    assert run(runner, "(gc)", format_=2).result is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("(gc copy)", "did you mean copying?"),
        ("(gc 1 2)", "write (gc [kind])"),
        ("(vector (vector 1) (gc))", "on a line of its own"),
        ("(define n (+ 1 (gc)))", "on a line of its own"),
    ],
)
def test_mistakes_collect_nothing(line, message):
    runner = flame()
    assert message in run(runner, line).failure.message
    assert len(runner.heap) == 4


def test_every_built_in_can_collect_even_with_no_heap():
    for engine in [*find_engines("all"), *find_engines("floats")]:
        assert run(LineRunner(engine), "(gc)").result.meaning.value == 0, engine.name
