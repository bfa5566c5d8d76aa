"""Makes the same values here and in real engines, and compares their bytes, field by field.

Each engine turns its collector off, prints the words, and waits while its memory is read.
"""

import os
import random
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from nanviz.codec.word import mask
from nanviz.memory.foreign import ForeignMemory
from nanviz.memory.values import decode, reachable, target_of
from tests.conformance.engines import PROBES, REAL_ENGINES
from tests.helpers import EVERY_ENGINE, evaluate

pytestmark = pytest.mark.conformance

VALUES = 300
LENGTHS = (0, 1, 2, 3, 4, 7, 8, 9, 16, 23, 24, 40, 41, 64, 100)


class Language(NamedTuple):
    first: str
    """Stops objects from moving or being freed."""
    last: str
    """Prints "pid" and the process's number, and waits."""
    vector: str
    pair: str = ""
    separator: str = ", "
    string: str = '"{}"'
    whole: str = "{}"
    varying: str = ""
    """The fields that depend on the state of the collector or of a cache."""


TELL = "echo pid $PPID; exec sleep 60"
# A string is reversed twice so that it is a new one, and not the compiler's own.
LUA = Language(
    'collectgarbage("stop")',
    f'io.flush() and os.execute("{TELL}")',
    "{{{}}}",
    string='("{}"):reverse():reverse()',
)
LANGUAGES = {
    "ocaml": Language(
        "Gc.set { (Gc.get ()) with minor_heap_size = 1 lsl 20 }",
        f'Sys.command "{TELL}"',
        "(Obj.repr (Array.of_list [{}]))",
        "(Obj.repr ({}, {}))",
        separator="; ",
        string='(Obj.repr "{}")',
        varying="colour",
    ),
    "beam": Language(
        "ok",
        'begin io:format("pid ~s~n", [os:getpid()]), timer:sleep(60000) end',
        "{{{}}}",
        "[{} | {}]",
        string='list_to_binary("{}")',
        whole="begin K = make_ref(), persistent_term:put(K, {}), persistent_term:get(K) end",
    ),
    "ruby": Language(
        "GC.disable",
        f'STDOUT.flush; system("{TELL}")',
        "[{}].map {{ _1 }}",
        string='"{}".reverse.reverse',
        varying="more other",
    ),
    "guile": Language(
        "(gc-disable)",
        f'(begin (force-output) (system "{TELL}"))',
        "(vector {})",
        "(cons {} {})",
        " ",
    ),
    "lua": LUA._replace(varying="missing"),
    # Its constructors leave room to spare, and table.new does not.
    "luajit": LUA._replace(
        vector="(function(t) return table.move(t, 1, #t, 1, require('table.new')(#t, 0)) end){{{}}}"
    ),
}


def random_value(dice, name, depth=0):
    """A line for nanviz, and the same in the engine's language."""
    language, engine = LANGUAGES[name], EVERY_ENGINE[name]
    kinds = ["string", "float", *(["bignum"] if "bignum" in engine.makers else [])]
    kinds += ["int"] * depth if depth else []
    kinds += ["vector", "pair" if language.pair else "vector"] if depth < 2 else []
    kind = dice.choice(kinds)
    if kind == "string":
        # A longer binary is shared, which nanviz only reads.
        length = min(dice.choice(LENGTHS), 64 if name == "beam" else 100)
        text = "".join(dice.choices("abcxyz019", k=length))
        return f'"{text}"', language.string.format(text)
    if kind in ("vector", "pair"):
        # LuaJIT's empty table has no array, where nanviz's keeps index 0.
        length = 2 if kind == "pair" else dice.choice(LENGTHS[name == "luajit" : 8])
        items = [random_value(dice, name, depth + 1) for _ in range(length)]
        if kind == "vector" and name == "ocaml":  # Its arrays have floats only, or none.
            is_float = dice.random() < 0.3
            items = [
                item for item in items if bool(re.fullmatch(r"\S+e\+30.", item[0])) == is_float
            ]
        ours, theirs = (
            " ".join(item[0] for item in items),
            [item[1] for item in items],
        )
        if kind == "pair":
            return f"(cons {ours})", language.pair.format(*theirs)
        return f"(vector {ours})", language.vector.format(language.separator.join(theirs))
    sizes = {
        "int": dice.randrange(1000),
        "bignum": dice.getrandbits(bits := dice.choice((64, 65, 127, 191, 200, 700))) | 1 << bits,
        "float": dice.uniform(1, 9) * 1e300,
    }
    text = repr(dice.choice((1, -1)) * sizes[kind])
    return text, f"(Obj.repr ({text}))" if name == "ocaml" else text


@contextmanager
def running(name, sources, folder):
    """The word of each source, and a way to read the memory of the process that holds them."""
    language = LANGUAGES[name]
    shutil.copytree(PROBES, folder, dirs_exist_ok=True)
    lines = [language.first, *map(language.whole.format, sources), language.last]
    (folder / "input").write_text("".join(f"{line}\n" for line in lines))
    command = f"({REAL_ENGINES[name].command}) < input"
    with subprocess.Popen(
        command, shell=True, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            _, *answers, (_, pid) = (process.stdout.readline().split()[:2] for _ in lines)
            with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:  # noqa: PTH123
                yield [int(answer[0], 16) for answer in answers], reader_of(memory)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def reader_of(memory):
    def read(address, size):
        try:
            return os.pread(memory.fileno(), size, address)
        except (OSError, OverflowError):
            return None

    return read


def differences(row, ours, theirs, read):
    """Between one of our words and the engine's, and between all that they lead to."""
    layout, block = row.engine.layout, target_of(ours, row.engine, row.memory)
    if layout.case(ours) != layout.case(theirs) or (
        block is None and layout.decode(ours) != layout.decode(theirs)
    ):
        yield f"the word {theirs:#x}, not {ours:#x}"
    elif block:
        start = layout.unbox_address(theirs) - block.shape.lead
        shape, offsets = block.shape, block.plan.offsets
        starts = {}  # A field that another points at may lie apart, with those that follow it.
        for index, member in enumerate(shape.members):
            start = starts.get(member.name, start)
            if member.holds == "address" and member.copies:
                target = int.from_bytes(read(start + offsets[index], member.size), "little")
                starts[member.copies] = target - offsets[shape.index_of(member.copies)]
            else:
                yield from field_differences(row, block, index, start, read)


def field_differences(row, block, index, start, read):
    shape, plan, member = block.shape, block.plan, block.shape.members[index]
    varying = LANGUAGES[row.engine.name].varying.split()
    if member.is_unmodelled or member.name in varying:
        return

    def number_at(address, size):
        return int.from_bytes(read(address, size), "little")

    place, size = start + plan.offsets[index], shape.bytes_in(member, plan.items[index])
    if member.apart:
        place = number_at(place, shape.pointer_size)
    if member.holds == "word":
        for step, offset in enumerate(plan.offsets_in(index)):
            theirs = number_at(place + step * member.size, member.size)
            yield from differences(row, block.number_at(offset, member.size), theirs, read)
        return
    if row.engine.name == "beam" and member.holds == "char":
        size -= 1  # It has no NUL, though nanviz leaves room for one.
    ours, theirs = block.number_at(plan.places[index], size), number_at(place, size)
    ignored = sum(
        mask(field.high, field.low) for field in member.bit_fields if field.name in varying
    )
    if (ours ^ theirs) & ~ignored:
        yield f"the {member.name} of a {shape.name} is {theirs:#x}, not {ours:#x}"


@pytest.mark.parametrize("name", LANGUAGES)
def test_our_objects_are_the_engines_own(name, tmp_path):
    REAL_ENGINES[name].require(name)
    dice = random.Random(f"{name} {os.environ.get('CONFORMANCE_SEED', 0)}")
    lines, sources = zip(*(random_value(dice, name) for _ in range(VALUES)), strict=True)
    rows, wrong = [evaluate(line, name).result for line in lines], []
    with running(name, sources, tmp_path) as (words, read):
        for line, row, word in zip(lines, rows, words, strict=True):
            wrong += [f"{line[:60]}: {text}" for text in differences(row, row.word, word, read)]
            if is_readable(row):
                found = decode(word, row.engine, ForeignMemory(row.engine, read)).value
                wrong += [f"{line[:60]} is read as {found}"] if found != row.meaning.value else []
    assert not wrong, "\n".join(wrong[:40])


def is_readable(row):
    blocks = reachable([row.word], row.engine, row.memory).values()
    return all(block.shape.is_read for block in blocks)
