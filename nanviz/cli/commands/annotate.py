"""`nanviz annotate`: copies any text through, and says after each word in it what it means."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path

from nanviz.cli.streams import standard_input
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.payloads import Double, Signed
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import reporting
from nanviz.explain.records import word_record
from nanviz.explain.word import brief_meaning
from nanviz.memory.rows import pasted_row
from nanviz.pasted.logs import PROCESS_ADDRESSES, Scanner, name_before, whole_lines
from nanviz.pasted.spellings import WordType

_CHUNK_BYTES = 1 << 16
_REMEMBERED_WORDS = 1 << 14
_LEAST_EVERYDAY, _MOST_EVERYDAY = 1e-20, 1e20
_INT_MARK, _FLOAT_MARK = " ⟨int %d⟩".encode(), " ⟨float %r⟩".encode()
_OPENING = " ⟨".encode()


def run_annotate(arguments: Namespace) -> int:
    engine = find_engine(arguments.engine)
    convert = _to_json(engine) if arguments.json else _to_marked_text(engine)
    for name in arguments.values or ["-"]:
        for lines in whole_lines(_chunks(name)):
            sys.stdout.buffer.write(convert(lines))
            sys.stdout.buffer.flush()
    return 0


def _chunks(name: str) -> Iterator[bytes]:
    """Whatever has arrived, as soon as it has."""
    with (
        reporting("read", "standard input" if name == "-" else name),
        nullcontext(standard_input()) if name == "-" else Path(name).open("rb") as stream,
    ):
        while chunk := stream.read1(_CHUNK_BYTES):
            yield chunk


def _is_plain_address(word: int, engine: Engine) -> bool:
    """In a NaN box a bare address reads as a tiny float, which no program would have meant."""
    return (
        word in PROCESS_ADDRESSES
        and engine.width == 64
        and engine.layout.is_double(word)
        and (engine.layout.unbox("float", word) == word)
    )


def _to_marked_text(engine: Engine) -> Callable[[bytes], bytes]:
    scanner, mark = Scanner(WordType(engine.width)), _marker(engine)

    @lru_cache(_REMEMBERED_WORDS)
    def with_mark(spelling: bytes) -> bytes:
        return spelling + mark(int(spelling, 16))

    remembered_mark = lru_cache(_REMEMBERED_WORDS)(mark)

    def convert(text: bytes) -> bytes:
        if _OPENING not in text and (pieces := scanner.split_plain(text)):
            pieces[1::2] = map(with_mark, pieces[1::2])
            return b"".join(pieces)
        pieces, copied = [], 0
        for _, end, word in scanner.words_in(text):
            if not text.startswith(_OPENING, end):
                pieces += [text[copied:end], remembered_mark(word)]
                copied = end
        return b"".join([*pieces, text[copied:]])

    return convert


def _marker(engine: Engine) -> Callable[[int], bytes]:
    case_of = engine.layout.case

    def mark(word: int) -> bytes:
        # Most words are everyday numbers, which need no diagnosis. That is many times quicker.
        case = case_of(word)
        if type(case.payload) is Double:
            number = bits_to_double(case.payload.unpack(word))
            if _LEAST_EVERYDAY < abs(number) < _MOST_EVERYDAY:
                return _FLOAT_MARK % number
        elif case.kind == "int" and type(case.payload) is Signed:
            return _INT_MARK % case.payload.unpack(word)
        if _is_plain_address(word, engine):
            return b""
        return f" ⟨{brief_meaning(pasted_row('', word, engine))}⟩".encode()

    return mark


def _to_json(engine: Engine) -> Callable[[bytes], bytes]:
    scanner = Scanner(WordType(engine.width))
    line = 1

    def convert(text: bytes) -> bytes:
        nonlocal line
        records, counted = [], 0
        for start, end, word in scanner.words_in(text):
            line, counted = line + text.count(b"\n", counted, start), start
            if not _is_plain_address(word, engine):
                row = pasted_row(text[start:end].decode(), word, engine, "a word in a log")
                record = word_record(row._replace(label=name_before(text, start)))
                records.append(json.dumps(record | {"line": line}) + "\n")
        line += text.count(b"\n", counted)
        return "".join(records).encode()

    return convert
