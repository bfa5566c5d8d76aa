import json
from pathlib import Path

import pytest

from nanviz import limits
from tests.helpers import collections, course, flame_dump

FLAME = ("heap", "--engine", course("forest_flame"))
# Garbage, and then a vector that holds 42 and itself.
DUMP = "0x1000: 0x0000000000000000\t0x0000000000000000\n" + "".join(
    f"{0x1010 + 8 * at:#x}: {word:#018x}\n" for at, word in enumerate([0, 2, 84, 0x1011])
)


def dump_of(heap, roots):
    start = int(heap["start"], 16)
    lines = [f"{start + 8 * at:#x}: {word or '0x0'}" for at, word in enumerate(heap["words"])]
    return "\n".join([f"roots: {' '.join(roots)}", *lines])


def numbers(words):
    return [int(word, 16) for word in words]


def test_the_json_of_a_right_heap(nanviz):
    run = nanviz(*FLAME, "--json", "--root", "0x1011", "--root", "-2", stdin=DUMP)
    record = json.loads(run.out)
    assert (run.status, run.err, record["start"], record["problems"]) == (0, "", "0x1000", [])
    assert numbers(record["words"]) == [0, 0, 0, 2, 84, 0x1011]
    assert numbers(record["roots"]) == [0x1011, 2**64 - 2]
    assert record["objects"] == [
        {"address": "0x1000", "name": "vector", "size": 16, "reachable": False},
        {"address": "0x1010", "name": "vector", "size": 32, "reachable": True},
    ]


def test_a_problem_has_its_words_address_or_none_for_a_root(nanviz):
    text = DUMP.replace("1011", "1019") + "roots: 0x1011 0x2001"
    run = nanviz(*FLAME, "--json", stdin=text)
    problems = json.loads(run.out)["problems"]
    assert [(p["problem"], p["address"]) for p in problems] == [
        ("outside", None),
        ("interior", "0x1028"),
    ]
    assert problems[1]["message"].startswith("Slot 1 of the vector at 0x1010 points at 0x1018")
    drawn = nanviz(*FLAME, stdin=text)
    assert run.status == drawn.status == 1 and "✗ interior at 0x1028" in drawn.out


def test_with_no_roots_it_says_so(nanviz):
    drawn, run = nanviz(*FLAME, stdin=DUMP), nanviz(*FLAME, "--json", stdin=DUMP)
    assert "No roots" in drawn.out and "no roots" in run.err
    assert (drawn.status, len(json.loads(run.out)["objects"])) == (0, 2)


@pytest.mark.sample(10)
@pytest.mark.parametrize("row", collections(), ids=lambda row: row["engine"])
def test_collect_gives_what_a_public_collector_gave(nanviz, row):
    heap, after = ("heap", "--json", "--engine", course(row["engine"]), "old"), row["after"]
    Path("old").write_text(dump_of(row["before"], row["roots"]))
    to_space = ["--to-space", after["start"]] if row["collector"] == "copying" else []
    made = json.loads(nanviz(*heap, "--collect", row["collector"], *to_space).out)
    assert (made["start"], made["problems"]) == (after["start"], [])
    assert numbers(made["roots"]) == numbers(row["roots_after"])
    for ours, theirs in zip(made["words"], after["words"], strict=True):
        assert theirs is None or int(ours, 16) == int(theirs, 16)
    for kind in ("mark-sweep", "mark-compact", "copying"):
        made = json.loads(nanviz(*heap, "--collect", kind).out)
        assert all(each["reachable"] for each in made["objects"])
        Path("new").write_text(dump_of(made, made["roots"]))
        assert json.loads(nanviz(*heap, "new").out)["problems"] == []


def test_roots_that_are_given_are_for_the_dump_that_has_none(nanviz):
    Path("old").write_text(DUMP)
    after = "roots: 0x1001\n0x1000: 0x0\n0x1008: 0x2\n0x1010: 0x54\n0x1018: 0x1001"
    run = nanviz(*FLAME, "old", "-", "--root", "0x1011", stdin=after)
    assert run.status == 0 and "a right collection" in run.out
    assert "has 0 roots, and the second has 1" in nanviz(*FLAME, "old", "-", stdin=after).out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a b c", 2, "one dump, or two"),
        ("a b --collect copying", 2, "takes one dump"),
        ("--to-space 0x2000", 2, "goes with --collect copying"),
        ("--collect copying --to-space 2000", 2, "such as 0x2000"),
        ("--collect copying --root 0x1011 --to-space 0x2004", 2, "a multiple of 8"),
        ("--collect copying --root 0x1011 --to-space 0x1020", 2, "over the dump"),
        ("--root seven", 2, "--root:"),
        ("--collect copying", 1, "needs roots"),
        ("--collect copying --root 0x1019", 1, "nothing was collected"),
        ("missing.txt", 1, "cannot read missing.txt"),
        ("--engine half", 1, "a float format"),
    ],
)
def test_what_cannot_be_done_is_refused(nanviz, arguments, status, message):
    run = nanviz(*FLAME, *arguments.split(), stdin=DUMP)
    assert run.status == status and message in run.err


def test_a_line_that_cannot_be_read_is_named(nanviz):
    run = nanviz(*FLAME, stdin=DUMP + f"0x1040: {2:#018x}\n")
    assert run.status == 1 and "line 6: there is a gap of 16 bytes at 0x1030" in run.err


def test_the_wrong_engine_gives_no_clean_bill(nanviz):
    out = nanviz("heap", "--root", "0x1011", stdin=DUMP).out
    assert "classic finds no object here" in out and "✓" not in out


def test_a_long_listing_keeps_to_the_words_around_each_problem(nanviz):
    words = [0, 3000, *[84] * 2999, 0x9001]
    text = "".join(f"{0x1000 + 8 * at:#x}: {word:#x}\n" for at, word in enumerate(words))
    out = nanviz(*FLAME, "--root", "0x1001", stdin=text).out
    assert "0x0000000000009001 ✗ outside" in out and "only 47 lines are listed" in out


def test_a_long_run_of_zeros_takes_one_line(nanviz):
    words = [0, 1, 84, *[0] * 5000]
    text = "".join(f"{0x1000 + 8 * at:#x}: {word:#x}\n" for at, word in enumerate(words))
    out = nanviz(*FLAME, "--root", "0x1001", stdin=text).out
    assert "0x1018   ⋯ 5,000 words of zero" in out and out.count("0x1") == 4
    # A problem among them is still marked.
    out = nanviz("heap", "--engine", course("eoc"), "--root", "0x1102", stdin=text).out
    assert "0x0000000000000000 ✗ invalid" in out and out.count("words of zero") == 2


def test_a_pipe_has_a_limit(nanviz, monkeypatch):
    monkeypatch.setattr(limits, "DUMP_CHARACTERS", 100)
    assert "may have 100 characters" in nanviz(*FLAME, stdin=DUMP).err


def test_decode_reads_a_courses_lines(nanviz):
    lines = "  2/0x55d0c0a1b2d0: 0x55d0c0a1b2e1 (94355073774305)\n  3/0x55d0c0a1b2d8: (nil) (0)"
    run = nanviz("decode", "--json", "--engine", course("garter"), stdin=lines)
    assert [json.loads(line)["type"] for line in run.out.splitlines()] == ["vector", "int"]


def engine_file(top, pointer, *objects):
    cases = f'[[case]]\ntype = "int"\nbits = "payload tag=0"\n[[case]]\n{pointer}\n'
    tables = "".join(f"[[object]]\n{table}\n" for table in objects)
    Path("vm.toml").write_text(f"{top}\n{cases}{tables}")
    return "heap", "--engine", "vm.toml"


def narrow_dump(start, words, root):
    lines = [f"{start + 4 * at:#x}: {word:#010x}" for at, word in enumerate(words)]
    return "\n".join([f"roots: {root:#x}", *lines])


def problems_of(run):
    return [(each["problem"], each["address"]) for each in json.loads(run.out)["problems"]]


NARROW_VECTOR = 'type = "vector"\nbits = "address tag=01"'
WITH_A_MARK = 'type = "vector"\nfields = ["gc: u32", "n: u32", "items: word[n]"]'


def test_relative_addresses_are_followed_from_a_base_and_never_without_one(nanviz):
    heap = engine_file("width = 32", f"{NARROW_VECTOR}\nrelative = true", WITH_A_MARK)
    # Garbage, and then a vector that holds itself.
    dump = narrow_dump(0x1C2A00000008, [0, 0, 0, 1, 0x11], root=0x11)
    refused = nanviz(*heap, stdin=dump)
    assert (refused.status, refused.out) == (1, "") and "add a line base: ADDRESS" in refused.err
    dump = f"Base: 0x1c2a00000000\n{dump}"
    after = json.loads(nanviz(*heap, "--json", "--collect", "mark-compact", stdin=dump).out)
    assert (numbers(after["words"]), numbers(after["roots"])) == ([0, 1, 0x9], [0x9])
    wild = nanviz(*heap, "--json", stdin=dump.replace("0x00000011", "0x00000051"))
    assert problems_of(wild) == [("outside", "0x1c2a00000018")]
    assert "another base" in nanviz(*heap, stdin=f"base: 0\n{dump}").err


@pytest.mark.parametrize("start, flags", [(0xFFFFF000, []), (0x1000, ["--to-space=0x100000000"])])
def test_a_copy_past_the_engines_addresses_is_refused(nanviz, start, flags):
    heap = engine_file("width = 32", NARROW_VECTOR, WITH_A_MARK)
    run = nanviz(*heap, "--collect=copying", *flags, stdin=narrow_dump(start, [0, 0], start + 1))
    assert run.status == 1 and "a copy at 0x100000000 would lie outside vm's" in run.err


def engine_with_arrays_apart():
    return engine_file(
        "",
        'type = "pointer"\nname = "obj"\nbits = "address tag=001"',
        'type = "pair"\ncase = "obj"\nfields = ["id: u32=1", "gc: u32", "car: word", "cdr: word"]',
        'type = "vector"\ncase = "obj"\nfields = ["id: u64=4", "n: u64", "items: *word[n]"]',
    )


def test_a_heap_is_walked_if_no_object_in_it_has_an_array_apart(nanviz):
    dump = flame_dump([1 << 32 | 1, 4, 4, 1, 4, 4], roots="0x1019")
    run = nanviz(*engine_with_arrays_apart(), "--json", stdin=dump)
    assert problems_of(run) == [("stale", "0x1000")] and "left set (0x1)" in run.out


def test_an_array_outside_the_dump_is_no_problem_and_is_said_to_be_unchecked(nanviz):
    heap = engine_with_arrays_apart()
    run = nanviz(*heap, stdin=flame_dump([4, 2, 0x55550000], roots="0x1001"))
    assert run.status == 0 and "No verdict" in run.out and "✓" not in run.out
    run = nanviz(*heap, "--json", stdin=flame_dump([4, 2, 0x55550000], roots="0x1001"))
    assert problems_of(run) == [] and "no verdict" in run.err
    unset = nanviz(*heap, "--json", stdin=flame_dump([4, 2, 0], roots="0x1001"))
    assert problems_of(unset) == [("outside", "0x1010")]
    cut_short = nanviz(*heap, "--json", stdin=flame_dump([4, 2], roots="0x1001"))
    assert [kind for kind, _ in problems_of(cut_short)] == ["length"]


def test_scraps_past_the_free_pointer_are_not_blamed_on_a_length(nanviz):
    Path("old.txt").write_text(flame_dump([0, 1, 2, 0, 2, 4, 6], roots="0x1019"))
    Path("new.txt").write_text(flame_dump([0, 2, 4, 6, 2, 4, 6], roots="0x1001"))
    run = nanviz(*FLAME, "--json", "old.txt", "new.txt")
    assert problems_of(run) == [("kept", "0x1020")] and "free pointer" in run.out
    assert [each["size"] for each in json.loads(run.out)["objects"]] == [32]


@pytest.mark.parametrize(
    ("after", "problems"),
    [
        ([4, 1, 0x2030, 4, 1, 0x2038, 0x2019, 2], []),  # Both objects, and then both arrays.
        ([4, 1, 0x1018], [("outside", "0x2010")]),  # The array was left in from-space.
    ],
)
def test_an_array_that_lies_apart_must_be_copied_but_may_go_anywhere(nanviz, after, problems):
    Path("old.txt").write_text(flame_dump([4, 1, 0x1018, 0x1021, 4, 1, 0x1038, 2], roots="0x1001"))
    words = [f"{word:#x}" for word in after]
    Path("new.txt").write_text(dump_of({"start": "0x2000", "words": words}, ["0x2001"]))
    run = nanviz(*engine_with_arrays_apart(), "--json", "old.txt", "new.txt")
    assert (problems_of(run), run.err) == (problems, "")
