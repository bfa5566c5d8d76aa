"""The standard streams, any of which may be a terminal, a pipe, or closed."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase, StringIO, TextIOWrapper
from typing import cast

from nanviz import limits
from nanviz.errors import NanvizError, reporting
from nanviz.wording import inert

_CHUNK_BYTES = 1 << 14
# Enough bytes to be sure that a line is over the limit, whatever its characters.
_LONGEST_LINE_BYTES = 4 * (limits.LINE_CHARACTERS + 1)
# A byte order mark, or letters with a NUL beside each. PowerShell's > writes such files.
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){3}")


class WrongCallError(NanvizError):
    """The arguments are at fault, not the input, so the exit status is 2."""


def is_interactive() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def prepare_output() -> None:
    """Write UTF-8 whatever the locale. Python leaves None in place of a closed stream."""
    if sys.stderr is None:
        sys.stderr = StringIO()  # Or `print` would send complaints to standard output.
    if sys.stdout is None:
        raise NanvizError("cannot write the output: it is closed")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def complain(message: str) -> None:
    if sys.stdout is not None:
        sys.stdout.flush()
    with suppress(OSError):  # There is nowhere left to say so, and the exit status still tells.
        print(f"nanviz: {inert(message)}", file=sys.stderr)


def values_or_input(values: list[str]) -> Iterator[str]:
    """A command's arguments, or the lines of standard input if it was given none."""
    return (text.strip() for text in values) if values else filled_lines()


def filled_lines() -> Iterator[str]:
    """The lines of standard input that are not blank."""
    return filter(None, (line.lstrip("\ufeff").strip() for line in input_lines()))


def input_lines() -> Iterator[str]:
    for batch in line_batches(standard_input(), "standard input"):
        yield from batch
        sys.stdout.flush()


def standard_input() -> BufferedIOBase:
    if sys.stdin is None:
        raise NanvizError("cannot read standard input: it is closed")
    return cast(BufferedIOBase, sys.stdin.buffer)


def is_utf_16(start: bytes) -> bool:
    return _UTF_16.match(start) is not None


def line_batches(stream: BufferedIOBase, name: str) -> Iterator[list[str]]:
    """Whole lines as soon as they arrive, in batches, so that a pipe is both live and fast."""
    with reporting("read", name):
        for index, raw_lines in enumerate(_raw_batches(stream)):
            if index == 0 and is_utf_16(raw_lines[0]):
                raise NanvizError(f"cannot read {name}: it is UTF-16; save it as UTF-8")
            batch: list[str] = []
            try:
                batch.extend(map(_decode, raw_lines))
            except UnicodeDecodeError:
                yield batch  # The lines before the bad one are not lost.
                raise
            yield batch


def _decode(line: bytes) -> str:
    # An overlong line may have been cut inside a character. It is refused either way.
    return line.decode("utf-8", "strict" if len(line) < _LONGEST_LINE_BYTES else "replace")


def _raw_batches(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    unfinished = bytearray()
    while chunk := stream.read1(_CHUNK_BYTES):
        lines = chunk.splitlines()
        rest = b"" if chunk.endswith((b"\n", b"\r")) else lines.pop()
        if lines:
            yield [bytes(unfinished) + lines[0], *lines[1:]]
            unfinished.clear()
        if len(unfinished) < _LONGEST_LINE_BYTES:
            unfinished += rest
    if unfinished:
        yield [bytes(unfinished)]
