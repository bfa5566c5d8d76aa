"""`nanviz annotate`: copies any text through, and says after each word in it what it means."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path

from nanviz.cli.streams import complain, is_utf_16, standard_input
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.payloads import Double, Signed
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import reporting
from nanviz.explain.diagnosis import diagnose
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
    annotator, status = _Annotator(find_engine(arguments.engine), arguments.every), 0
    convert = annotator.records if arguments.json else annotator.marked
    for name in arguments.values or ["-"]:
        for index, lines in enumerate(whole_lines(_chunks(name))):
            if index == 0 and is_utf_16(lines):
                complain(f"cannot mark {_title(name)}: it is UTF-16; save it as UTF-8")
                status = 1
            sys.stdout.buffer.write(convert(lines))
            sys.stdout.buffer.flush()
    return status


def _title(name: str) -> str:
    return "standard input" if name == "-" else name


def _chunks(name: str) -> Iterator[bytes]:
    """Whatever has arrived, as soon as it has."""
    with (
        reporting("read", _title(name)),
        nullcontext(standard_input()) if name == "-" else Path(name).open("rb") as stream,
    ):
        while chunk := stream.read1(_CHUNK_BYTES):
            yield chunk


class _Annotator:
    def __init__(self, engine: Engine, every: bool) -> None:
        self._engine, self._every = engine, every
        self._scanner = Scanner(WordType(engine.width))
        self._line, self._after_return = 1, False
        # A log repeats its words.
        self._remembered_mark = lru_cache(_REMEMBERED_WORDS)(self._mark)
        self._with_mark = lru_cache(_REMEMBERED_WORDS)(self._with_new_mark)

    def marked(self, text: bytes) -> bytes:
        if not self._every and _OPENING not in text and (pieces := self._scanner.split_plain(text)):
            pieces[1::2] = map(self._with_mark, pieces[1::2])
            return b"".join(pieces)
        pieces, copied = [], 0
        for _, end, word in self._words_in(text):
            if not text.startswith(_OPENING, end):
                pieces += [text[copied:end], self._remembered_mark(word)]
                copied = end
        return b"".join([*pieces, text[copied:]])

    def records(self, text: bytes) -> bytes:
        # The CR of this LF ended the text before, and has been counted.
        records, counted = [], int(self._after_return and text.startswith(b"\n"))
        for start, end, word in self._words_in(text):
            self._line, counted = self._line + _line_ends(text[counted:start]), start
            row = pasted_row(text[start:end].decode(), word, self._engine, "a word in a log")
            record = word_record(row._replace(label=name_before(text, start)))
            records.append(json.dumps(record | {"line": self._line}) + "\n")
        self._line += _line_ends(text[counted:])
        self._after_return = text.endswith(b"\r")
        return "".join(records).encode()

    def _words_in(self, text: bytes) -> Iterable[tuple[int, int, int]]:
        words = (one for one in self._scanner.words_in(text) if not self._is_plain_address(one[2]))
        if not self._every:
            return words
        return sorted({one[0]: one for one in (*self._scanner.assigned_in(text), *words)}.values())

    def _is_plain_address(self, word: int) -> bool:
        """In a NaN box a bare address reads as a tiny float, which no program would have meant."""
        layout = self._engine.layout
        could_be_one = word in PROCESS_ADDRESSES and layout.width == 64
        return could_be_one and layout.is_double(word) and layout.unbox("float", word) == word

    def _with_new_mark(self, spelling: bytes) -> bytes:
        word = int(spelling, 16)
        return spelling if self._is_plain_address(word) else spelling + self._mark(word)

    def _mark(self, word: int) -> bytes:
        # Most words are numbers with nothing wrong, which are many times quicker to spell here.
        engine = self._engine
        case = engine.layout.case(word)
        if type(case.payload) is Double and case.format.is_double and not case.extras:
            number = bits_to_double(case.payload.unpack(word))
            is_everyday = _LEAST_EVERYDAY < abs(number) < _MOST_EVERYDAY
            if is_everyday or not diagnose(pasted_row("", word, engine)):
                return _FLOAT_MARK % number
        elif case.kind == "int" and type(case.payload) is Signed and not case.extras:
            return _INT_MARK % case.payload.unpack(word)
        return f" ⟨{brief_meaning(pasted_row('', word, engine))}⟩".encode()


def _line_ends(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
