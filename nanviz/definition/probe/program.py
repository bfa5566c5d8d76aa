"""A C program that makes one call for each line of its input. Only this file runs a compiler."""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.errors import NanvizError, reporting
from nanviz.wording import clip

SECONDS_TO_COMPILE = 20
SECONDS_TO_RUN = 3

_TYPED_POINTER = "; an address is passed as an integer, so wrap this macro in a function"
_SIZES = -1
_MOST_OUTPUT = 1 << 24
_LONGEST_MESSAGE = 300
# The addresses are made up, so they lie outside every array.
_SANITIZER = ("-fsanitize=undefined", "-fno-sanitize=bounds,object-size,pointer-overflow")
_ERROR = re.compile(r".*(?:\berror:|undefined (?:reference|symbol)).*", re.IGNORECASE)
_ANSWER = re.compile(r"\nprobe gave (\w+)\n")
_UNDEFINED = re.compile(r"(?:(\S+:\d+):\d+: )?runtime error: (.*)")

# It shares a file with someone else's names, so it includes little, and prefixes its own.
_PROGRAM = Template("""\
#undef main
#include <stdio.h>
/* An address is passed as an integer, which suits a cast, a mask and a pointer parameter alike. */
#pragma GCC diagnostic ignored "-Wint-conversion"
#line 1 "[c]"
typedef $type probe_value;
typedef probe_value (*probe_maker)(void);
probe_value probe_none(void);

#define PROBE_AS(type, low, high) (((union { uint64_t in[2]; type out; }){{low, high}}).out)
#define PROBE_CALL(takes, gives, call) { \\
    takes probe_x = PROBE_AS(takes, probe_low, probe_high); \\
    union { unsigned long long probe_halves[2]; gives probe_y; } probe_out = {{0, 0}}; \\
    probe_out.probe_y = call; \\
    probe_say(probe_out.probe_halves[1], probe_out.probe_halves[0]); break; }
/* A constant may be a macro, or a function with no parameters. */
#define PROBE_WORD(word) _Generic((word), \\
    probe_maker: _Generic((word), probe_maker: (word), default: probe_none)(), default: (word))
/* A base that no heap could have comes of a wrong unboxing, and must not hide it. */
#define PROBE_BASE(base, align) ((uint64_t)(base) >> 47 || (base) % (align) ? 0 : (base))

static void probe_say(unsigned long long probe_high, unsigned long long probe_low) {
    printf("\\nprobe gave %llx%016llx\\n", probe_high, probe_low);
    fflush(stdout);
}

int main(void) {
    unsigned long long probe_high, probe_low;
    int probe_call;
    while (scanf("%d %llx %llx", &probe_call, &probe_high, &probe_low) == 3) {
        switch (probe_call) {
$calls
        case -1: probe_say(0, sizeof(probe_value)); probe_say(0, sizeof(void *));
#ifdef __GNUC__
            probe_say(0, __builtin_classify_type(PROBE_AS(probe_value, 0, 0)) >= 12);
#else
            probe_say(0, 1);
#endif
        }
    }
    return 0;
}
""")


class Call(NamedTuple):
    """In C: the type of the argument `probe_x`, that of the result, and the expression."""

    takes: str
    gives: str
    expression: str


class Answers(NamedTuple):
    results: list[int]
    """The bits of each result, for as long as the program ran."""
    undefined: dict[int, str]
    """What the sanitizer said, by the index of the argument."""
    stopped: str
    """How the program ended, if that was before the last result."""


class CompileError(NanvizError):
    """The compiler ran, and refused the program."""


class Program:
    def __init__(self, folder: Path, header: str, flags: Sequence[str]) -> None:
        self._folder, self._header, self._flags = folder, header, flags
        self._binary = str(folder / "probe.exe")
        self.is_sanitized = True
        self.has_hung = False

    def compile(self, value_type: str, calls: Sequence[Call]) -> None:
        cases = (f"case {n}: PROBE_CALL({', '.join(call)})" for n, call in enumerate(calls))
        source = self._folder / "probe.c"
        source.write_text(_PROGRAM.substitute(type=value_type, calls="\n".join(cases)))
        # A C file will do for a header: its `main` is set aside.
        includes = ["-Dmain=probe_main", "-include", "stddef.h", "-include", "stdint.h"]
        errors = ["-Wno-error", "-Werror=implicit-function-declaration"]
        arguments = ["-O1", *includes, *self._flags, *errors]
        arguments += ["-include", self._header, str(source), "-o", self._binary, "-lm"]
        if self._compiler_message([*_SANITIZER, *arguments]):
            self.is_sanitized = False
            if message := self._compiler_message(arguments):
                advice = _TYPED_POINTER if "(have 'uintptr_t'" in message else ""
                raise CompileError(f"{self._header} does not compile: {message}{advice}")

    def sizes(self) -> tuple[int, int, bool]:
        """The bytes of a value and of a pointer, and whether a value is a struct or a union."""
        results, _, stopped = self.answers(_SIZES, [0])
        if len(results) != 3:
            raise NanvizError(f"the probe {stopped}, before it had called any macro")
        return results[0], results[1], bool(results[2])

    def answers(self, call: int, arguments: Sequence[int]) -> Answers:
        lines = (f"{call} {(n >> WORD_BITS) & WORD_MASK:x} {n & WORD_MASK:x}\n" for n in arguments)
        with reporting("run", "the probe"):
            status, output = self._run([self._binary], SECONDS_TO_RUN, "".join(lines))
        pieces = _ANSWER.split(output)
        remarks, results = pieces[::2], [int(digits, 16) for digits in pieces[1::2]]
        undefined = {
            index: f"{found[2]} ({found[1]})" if found[1] and "[c]" not in found[1] else found[2]
            for index, remark in enumerate(remarks)
            if remark and (found := _UNDEFINED.search(remark))
        }
        self.has_hung = status is None
        return Answers(results, undefined, _ending(status, remarks[-1]))

    def _compiler_message(self, arguments: list[str]) -> str:
        """Its first error, or nothing if it made the program."""
        try:
            compiler = split_flags(os.environ.get("CC", "")) or ["cc"]
            status, output = self._run([*compiler, *arguments], SECONDS_TO_COMPILE)
        except (OSError, ValueError):
            name = os.environ.get("CC") or "cc"
            raise NanvizError(f"cannot run the C compiler {name}; install one, or set CC") from None
        if status is None:
            raise NanvizError(f"{compiler[0]} did not finish in {SECONDS_TO_COMPILE} seconds")
        if status == 0 and Path(self._binary).exists():
            return ""
        if found := _ERROR.search(output):
            return clip(re.sub(r"^(?:\[c\]|probe\.c):\S* ", "", found[0]), _LONGEST_MESSAGE)
        return f"{compiler[0]} made no program, and {_ending(status, output)}"

    def _run(self, command: list[str], seconds: int, text: str = "") -> tuple[int | None, str]:
        """The exit status, or None if time ran out, and both streams in the order written."""
        with (self._folder / "output").open("w+b") as output:
            try:
                status: int | None = subprocess.run(
                    command,
                    input=text.encode(),
                    stdout=output,
                    stderr=output,
                    timeout=seconds,
                    env={**os.environ, "LC_ALL": "C", "UBSAN_OPTIONS": "color=never"},
                    check=False,
                ).returncode
            except subprocess.TimeoutExpired:
                status = None
            output.seek(0)
            return status, output.read(_MOST_OUTPUT).decode(errors="replace").replace("\r", "")


def split_flags(text: str) -> list[str]:
    return shlex.split(text, posix=os.name == "posix")


def _ending(status: int | None, last_words: str) -> str:
    if status is None:
        return f"hung for {SECONDS_TO_RUN} seconds"
    said = clip(last_words.strip().rpartition("\n")[2], _LONGEST_MESSAGE)
    if status < 0:
        return f"crashed ({said or signal.strsignal(-status)})"
    return f"exited with status {status}" + (f" ({said})" if said else "")
