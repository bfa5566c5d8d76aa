"""Heaps that public collectors made have no problem, and each planted mistake is one problem."""

import random
import subprocess
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from nanviz.definition.catalogue import load_engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.memory.checker.check import CheckedHeap
from nanviz.memory.checker.compare import judge
from nanviz.memory.checker.region import Region
from nanviz.pasted.heap_dump import read_heap_dump
from tests.debugger.conftest import need
from tests.helpers import EVERY_ENGINE, bench_after, collections, course

START = 0x1000_0000
PADDING = 0xEEEE
COLLECTIONS = collections()


@cache
def engine_of(name):
    return EVERY_ENGINE.get(name) or load_engine(course(name))


def checked(name, words, roots, start=START):
    engine = engine_of(name)
    memory = b"".join(word.to_bytes(engine.width // 8, "little") for word in words)
    return CheckedHeap(engine, start, memory, roots)


def recorded(row, side):
    words = [int(word, 16) if word else PADDING for word in row[side]["words"]]
    roots = [int(word, 16) for word in row["roots" if side == "before" else "roots_after"]]
    return checked(row["engine"], words, roots, int(row[side]["start"], 16))


def spoiled(heap, address, word):
    words = list(heap.region.words)
    words[(address - heap.region.start) // 8] = word
    return checked(heap.engine.name, words, heap.roots, heap.region.start)


def found(problems):
    return [(problem.kind, problem.address) for problem in problems]


def test_no_right_heap_has_a_problem():
    for row in COLLECTIONS:
        before, after = recorded(row, "before"), recorded(row, "after")
        assert before.problems == after.problems == judge(before, after) == []
        assert sum(block.size for block in before.live.values()) == len(after.region.memory)
        assert not checked(row["engine"], before.region.words, None).problems
        assert before.region.can_walk == (row["engine"] in ("forest_flame", "eoc"))
        if before.region.can_walk:
            assert sum(block.size for block in before.objects) == len(before.region.memory)


def mistakes(heap):
    """Each word that could go wrong, what it could become, and the problem's name."""
    name, layout = heap.engine.name, heap.engine.layout
    for block in heap.live.values():
        if length := block.shape.numbers.get(block.shape.counter):
            at = block.start + block.plan.offsets[length.member]
            yield at, heap.region.word_at(at) + (100 if name == "eoc" else 2_000_000), "length"
        marks = {"forest_flame": 1, "eoc": 0x3000_0000, "garter": 0x3000_0003}
        if mark := marks.get(name.removesuffix("_raw")):
            yield block.start, mark, "stale"
        for at, word, find in heap.region.slots(block):
            if find:
                yield at, word + 0x10_0000, "outside"
            if find and name in ("forest_flame", "garter", "garter_raw"):
                yield at, word + 8, "interior"
            if layout.case(0xDEADBEEF).kind == "invalid":
                yield at, 0xDEADBEEF, "invalid"


@pytest.mark.parametrize("row", COLLECTIONS[::3], ids=lambda row: row["engine"])
def test_one_wrong_word_is_one_problem_at_that_word(row):
    before, after = recorded(row, "before"), recorded(row, "after")
    for at, word, kind in mistakes(before):
        assert found(spoiled(before, at, word).problems) == [(kind, at)]
    for at, word, kind in mistakes(after):
        assert found(judge(before, spoiled(after, at, word))) == [(kind, at)]
    for block in after.objects:
        for at, _, find in after.region.slots(block):
            word = find.address if find else after.engine.layout.box_int(777)
            kind = "invalid" if find and row["engine"] == "eoc" else "changed"
            assert found(judge(before, spoiled(after, at, word))) == [(kind, at)]


@pytest.mark.parametrize("row", COLLECTIONS[2::3], ids=lambda row: row["engine"])
def test_a_pointer_to_the_wrong_object_is_one_problem_however_alike_they_look(row):
    before, after = recorded(row, "before"), recorded(row, "after")
    slots = [slot for block in after.objects for slot in after.region.slots(block) if slot[2]]
    for other in {word for _, word, _ in slots}:
        for at in (at for at, word, _ in slots if word != other):
            assert found(judge(before, spoiled(after, at, other))) == [("changed", at)]
        for index in (index for index, word in enumerate(after.roots) if word != other):
            roots = [*after.roots[:index], other, *after.roots[index + 1 :]]
            wrong = checked(row["engine"], after.region.words, roots, after.region.start)
            assert [problem.root for problem in judge(before, wrong)] == [index]


def test_a_length_that_has_shrunk_is_one_problem():
    before = checked("ocaml", [2 << 10, 3, START + 8, 1 << 10, 5], [START + 8, START + 32])
    (problem,) = judge(before, spoiled(before, START, 1 << 10))
    assert problem.address == START and "a size read" in problem.cause


@pytest.mark.parametrize(("name", "header", "tag"), [("ocaml", 0x4FD, 8), ("beam", 0x58, 2)])
def test_a_floats_header_must_give_its_size(name, header, tag):
    assert not checked(name, [header, 0], [START + tag]).problems
    wrong = checked(name, [header + (1 << 12), 0], [START + tag])
    assert found(wrong.problems) == [("length", START)]


def test_garbage_is_kept_unless_what_cannot_be_read_may_hold_it():
    tuples = checked("beam", [1 << 6, 0x1F, 1 << 6, 0x2F], [START + 2])
    assert found(judge(tuples, tuples)) == [("kept", START + 16)]
    before, after = (
        checked("ocaml", [1 << 10 | 247, start + 24, 1 << 10, 3], [start + 8], start)
        for start in (START, 2 * START)
    )
    assert judge(before, after) == []
    with pytest.raises(NanvizError, match="does not describe"):
        before.must_be_collectable("")


def test_a_heap_that_was_not_collected_has_kept_its_garbage():
    for row in COLLECTIONS:
        before = recorded(row, "before")
        ends = [START, *(block.start + block.size for block in before.live.values())]
        dead = [end for end in ends if end not in before.live and end < before.region.end]
        assert found(judge(before, before)) == [("kept", at) for at in dead[:1]]


@pytest.mark.parametrize(
    ("words", "roots", "problems"),
    [
        ([0, 2, 2, 0, 1, 4], [1, 25], [("length", 8)]),  # Into the next.
        ([0, 4, 2, 0, 1, 4], [1, 25], [("length", 8)]),  # Over the whole of it.
        ([0, 1, 2, 4, 0, 1, 4], [1, 33], [("length", 8)]),  # Short of it.
        ([0, 1, 2, 0, 9, 4], [1], [("length", 32)]),  # In garbage.
        ([0, 1, 2, 0], [1, 25], [("length", 24)]),  # The dump is cut short.
        ([0, 4, 0, 0, 0, 0], [1, 33], [("interior", None)]),  # Zeros are no empty vector.
        ([0, 1, 2, 1, 1, 4], [1], [("stale", 24)]),  # A mark in garbage.
        ([0, 1, 2, 0, 1, 0x7001], [1], []),  # Garbage may point anywhere.
        ([0, 1, 2, *[0] * 99], [1], []),  # Free space.
        ([0, 1, 2, *[0x0CAB005E] * 3], [1], []),
        ([1, 0, 1, 0, 1, 0], [1, 17, 33], [("stale", 0)]),  # None was cleared.
        ([], [1], [("outside", None)]),
    ],
)
def test_forest_flame_by_hand(words, roots, problems):
    heap = checked("forest_flame", words, [START + root for root in roots])
    assert found(heap.problems) == [
        (kind, at if at is None else START + at) for kind, at in problems
    ]


@pytest.mark.parametrize("kind", ["u64", "address", "word", "{rest gc:1}"])
def test_a_mark_is_found_however_its_field_is_written(kind):
    name = "header" if "{" in kind else "gc"
    text = engine_of("forest_flame").text.replace("gc: u64", f"{name}: {kind}")
    heap = CheckedHeap(
        parse_engine("mine", text, "mine"), START, b"\1".ljust(16, b"\0"), [START + 1]
    )
    assert found(heap.problems) == [("stale", START)]


def test_a_dump_may_run_on_into_free_space():
    before = checked("forest_flame", [0, 1, 2, 0, 1, 4], [START + 25])
    for free in ([0], [0] * 4, [0x0CAB005E] * 3, [0x0CAB005E] * 50):
        assert judge(before, checked("forest_flame", [0, 1, 4, *free], [START + 1])) == []


def test_with_no_roots_pointers_are_the_only_clue_to_garters_objects():
    heap = checked("garter", [2, START + 17, 2, START + 1, 2, 84], None)
    assert [block.address for block in heap.objects] == [START, START + 16]
    assert not heap.live and not heap.problems


@pytest.mark.parametrize("name", ["ocaml", "guile", "beam", "ruby"])
def test_a_built_in_engines_own_heap_has_no_problem(name):
    bench = bench_after('(define a (list 1 (vector 2 "some text" 1e300) (cons 3 4)))', engine=name)
    heap, root = bench.session.heap, bench.session.runner.names["a"]
    start = heap.floors[1]
    memory = bytearray(heap.packed_top - start)
    for block in filter(heap.is_packed, heap):
        memory[block.start - start : block.start - start + block.size] = block.bytes
    dump = CheckedHeap(heap.engine, start, bytes(memory), [root])
    assert dump.problems == judge(dump, dump) == []
    assert list(dump.live) == sorted(block.address for block in filter(heap.is_packed, heap))


def test_an_object_whose_length_is_not_modelled_is_left_unread():
    vector = engine_of("chez").point_at(engine_of("chez").makers["vector"][0], START)
    heap = checked("chez", [0x101, 0x0101_0101_0101_0101], [vector])
    assert heap.objects == heap.problems == judge(heap, heap) == []


@pytest.mark.sample(8)
@pytest.mark.parametrize("name", [*{row["engine"]: 0 for row in COLLECTIONS}, *EVERY_ENGINE])
def test_any_words_at_all_get_an_answer(name):
    chance, engine = random.Random(name), engine_of(name)
    size = engine.width // 8
    for _ in range(150 if size else 0):
        length = chance.randrange(40)
        inside = [
            (s, START + size * chance.randrange(40)) for s in engine.objects for _ in range(9)
        ]
        pool = [word for place in inside if (word := engine.point_at(*place))]
        pool += [chance.getrandbits(chance.choice([3, 11, engine.width])) for _ in range(12)]
        pool += [m.test.match for shape in engine.objects for m in shape.members if m.test]
        pool = [word & engine.layout.all_ones for word in [*pool, *[0] * 6]]
        old, new = (
            checked(name, chance.choices(pool, k=length), chance.choices(pool, k=3)) for _ in "ab"
        )
        blocks = old.objects
        assert all(a.start < b.start for a, b in pairwise(blocks))
        for problem in judge(old, new) + checked(name, new.region.words, None).problems:
            assert problem.address is None or START <= problem.address < new.region.end
            assert problem.message.endswith((".", "?"))


def test_long_objects_that_overlap_are_not_each_read(monkeypatch):
    """Every closure claims half the heap, and points at the next."""
    closures, slots, read = 2000, Region.slots, []
    words = [w for n in range(closures) for w in (2, 0, 4 * closures, START + 32 * n + 37)]
    monkeypatch.setattr(Region, "slots", lambda *all: read.append(slots(*all)) or read[-1])
    assert checked("garter", words, [START + 5]).problems
    assert sum(map(len, read)) < 100 * len(words)


def test_many_pointers_to_the_wrong_long_vector_do_not_each_read_it(monkeypatch):
    n, slots, read = 500, Region.slots, []
    vectors = [0, n, *[2] * n, 0, n, *[4] * n]
    before, after = (
        checked("forest_flame", [0, n, *[START + 8 * at + 1] * n, *vectors], [START + 1])
        for at in (n + 2, 2 * n + 4)
    )
    monkeypatch.setattr(Region, "slots", lambda *all: read.append(slots(*all)) or read[-1])
    assert judge(before, after)[0].address == START + 16 and sum(map(len, read)) < 100 * n


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    need("gcc")
    program, source = tmp_path_factory.mktemp("c") / "gc", Path(__file__).parent / "collector.c"
    subprocess.run(["gcc", "-Wall", "-Werror", "-o", program, source], check=True)
    return program


@pytest.mark.parametrize(
    ("kind", "bug", "problem", "cause"),
    [
        ("compact", "none", None, ""),
        ("compact", "boolean-followed", "changed", "test the whole tag"),
        ("compact", "cleared-at-source", "stale", "at its new place"),
        ("compact", "never-cleared", "stale", "as were 3 others"),
        ("compact", "size-at-destination", "changed", "was the int 30"),
        ("compact", "children-of-garbage", "kept", "from the roots alone"),
        ("compact", "tag-in-words", "changed", "added in words"),
        ("compact", "not-updated", "outside", "This is where the object was before it moved"),
        ("copy", "none", None, ""),
        ("copy", "second-reference-nil", "changed", "not only the first"),
        ("copy", "code-traced", "changed", "even if it looks like a pointer"),
        ("copy", "int-taken-for-forwarding", "changed", "led to the closure"),
        ("copy", "forwarding-over-root", "stale", "belongs in the old object"),
        ("copy", "forwarded-before-copying", "stale", "a forwarding word"),
        ("copy", "tag-dropped", "changed", "was its tag dropped"),
        ("copy", "wrong-tag", "interior", "must keep its own tag"),
        ("copy", "free-advanced-twice", "kept", "advance twice"),
        ("copy", "no-forwarding", "unshared", "a second copy"),
        ("copy", "count-untagged", "length", "is no int"),
        ("copy", "slot-not-updated", "outside", "This is where the object was before it moved"),
        ("copy", "root-not-set", "invalid", "never set"),
    ],
)
def test_a_real_collectors_bug_is_named_at_its_word(collector, kind, bug, problem, cause):
    *texts, at = subprocess.check_output([collector, kind, bug], text=True).split("====\n")
    name = "forest_flame" if kind == "compact" else "garter"
    dumps = [read_heap_dump(text, 64) for text in texts]
    before, after = (checked(name, dump.words, dump.roots, dump.start) for dump in dumps)
    problems = judge(before, after)
    assert not before.problems
    assert found(problems) == ([(problem, int(at, 16) or None)] if problem else [])
    assert all(cause in each.message for each in problems)
