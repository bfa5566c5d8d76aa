"""What a paste can hold besides words, so that nothing in it is passed over in silence."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nanviz.errors import Failure, InputError
from nanviz.pasted.spellings import Reading
from nanviz.wording import clip, count

_USE_ANNOTATE = "nanviz annotate --every marks the words in any text"
_SHORTEST_FOLD = 10  # As in gdb.
_NAMES_SHOWN = 5


class ProseError(InputError):
    """A line of a log, a backtrace or a listing."""

    def __init__(self, message: str) -> None:
        super().__init__(f"{message}; {_USE_ANNOTATE}")


class Refusal(NamedTuple):
    """Text that may hold a word, but cannot be read for certain."""

    text: str
    failure: Failure
    is_prose: bool = False


class Skipped(NamedTuple):
    """A line that is no value, or a member that is no word, such as an enum."""

    text: str
    member: str = ""


class Repeat(NamedTuple):
    """The end of a run of one word, whose first reading has been given already."""

    last: Reading
    times: int

    def __str__(self) -> str:
        return f"… and so on to {self.last.label}: the same word {self.times:,} times in all"


Finding = Reading | Refusal | Skipped


def folded(findings: Iterable[Finding]) -> Iterator[Finding | Repeat]:
    """A long run of one word, such as the unused end of a stack, as its first word and a count."""
    first: Reading | None = None
    held: list[Reading] = []
    times = 0

    def end_of_run() -> Iterable[Reading | Repeat]:
        return [Repeat(held[-1], times)] if times >= _SHORTEST_FOLD else held

    for found in findings:
        if isinstance(found, Skipped):
            yield found
        elif isinstance(found, Reading) and found.label and first and found.word == first.word:
            held, times = [*held[-_SHORTEST_FOLD:], found], times + 1
        else:
            yield from end_of_run()
            yield found
            first, held, times = found if isinstance(found, Reading) else None, [], 1
    yield from end_of_run()


class Omissions:
    """Counts what was not shown, to say so once at the end."""

    def __init__(self, advise: bool = True) -> None:
        self._advice = f"; {_USE_ANNOTATE}" if advise else ""
        self._lines = self._members = self._repeats = 0
        self._names: list[str] = []

    def add(self, omitted: Skipped | Repeat) -> None:
        if isinstance(omitted, Repeat):
            self._repeats += omitted.times - 1
        elif not omitted.member:
            self._lines += 1
        else:
            self._members += 1
            if len(self._names) < _NAMES_SHOWN:
                self._names.append(clip(omitted.member))

    def __str__(self) -> str:
        notes = [f"folded {count(self._repeats, 'repeat')}"] if self._repeats else []
        if self._members:
            names = ", ".join(self._names) + (", …" if self._members > _NAMES_SHOWN else "")
            notes.append(f"skipped {count(self._members, 'member')} with no whole word ({names})")
        if self._lines:
            notes.append(f"skipped {count(self._lines, 'line')} of other output{self._advice}")
        return "; ".join(notes)
