"""A value in a real process on one line: the prompt's printer, in the style of a debugger."""

from collections.abc import Iterator
from itertools import takewhile

from nanviz.codec.bit_fields import spans_of
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.word import split, wrap
from nanviz.debugger.process import Process
from nanviz.definition.objects.members import Member
from nanviz.explain.word import brief_meaning
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import MOST_CHARACTERS
from nanviz.memory.values import Meaning, ValuePrinter, glance
from nanviz.wording import count, visible


def summary(process: Process, word: int) -> str:
    """The type and the value, as in `int 42` or `array [1, nil, "a"]`."""
    row, target = process.row(word), process.target_of(word)
    if not isinstance(target, Block):
        return brief_meaning(row, target.cause if target else process.untagged(word))
    meaning = glance(word, process.engine, process)
    is_scalar = target.shape.is_scalar
    text = _scalar(target) if is_scalar else Summariser(process).contents(target, ())
    return f"{target.shape.alias} {text} {meaning.aside}".rstrip()


def _scalar(block: Block) -> str:
    if block.shape.kind != "string":
        return visible(Meaning(block.shape.kind, block.value, block.address).brief)
    if block.body_items <= MOST_CHARACTERS:
        return _quoted(str(block.value))
    size = count(block.body_items * block.shape.item_size, "byte")
    return f"{_quoted(str(block.value))}…" + (f" ({size})" if block.shape.counter else "")


class Summariser(ValuePrinter):
    most_items = 24
    deepest = 4

    def __init__(self, process: Process) -> None:
        super().__init__(process.engine, process)
        self._process = process

    def vector(self, block: Block, path: tuple[int, ...]) -> str:
        shown = self.items(block, range(block.length), path)
        return _array(shown, block.length, block.shape.room.approximate)

    def plain(self, block: Block, path: tuple[int, ...]) -> str:
        """Its named fields, or else its address. One inside another says what it is."""
        fields = [f"{name} = {text}" for name, text in self.fields(block, path)]
        is_opaque = all(m.is_counted and m.holds == "unsigned" for _, m in _named(block))
        text = f"{block.address:#x}" if is_opaque else f"{{{', '.join(fields)}}}"
        return f"<{block.shape.alias} {text}>" if len(path) > 1 else text

    def fields(self, block: Block, path: tuple[int, ...]) -> Iterator[tuple[str, str]]:
        for index, member in _named(block):
            offsets = block.plan.offsets_in(index)
            if member.bit_fields:
                number = block.number_at(offsets[0], member.size)
                parts = split(number, spans_of(member.bit_fields))
                yield from ((part.name, str(part.value)) for part in parts if part.name != "unused")
            elif member.length is None:
                yield member.name, self._field(block, member, offsets[0], path)
            elif member.holds == "char":
                text = block.memory[offsets.start : offsets[:MOST_CHARACTERS].stop]
                text = text if member.is_counted else text.partition(b"\0")[0]
                is_cut = len(text) == MOST_CHARACTERS < len(offsets)
                yield member.name, _quoted(text.decode(errors="backslashreplace")) + "…" * is_cut
            else:
                shown = takewhile(lambda _: self.items_left > 0, offsets)
                items = [self._field(block, member, offset, path) for offset in shown]
                yield member.name, _array(items, len(offsets))

    def leaf(self, word: int, meaning: Meaning) -> str:
        if meaning.value is None or meaning.kind in ("atom", "symbol"):
            return f"<{summary(self._process, word)}>"
        if meaning.block:
            return _scalar(meaning.block)
        return summary(self._process, word).removeprefix(f"{meaning.kind} ")

    def ends_a_list(self, word: int, meaning: Meaning) -> bool:
        """nanviz ends a list with false or 0 only for want of a null. A real one does not."""
        is_the_usual_end = word == self.engine.empty_list and meaning.kind not in ("bool", "int")
        return is_the_usual_end or meaning.kind == "null"

    def _field(self, block: Block, member: Member, offset: int, path: tuple[int, ...]) -> str:
        number = block.number_at(offset, member.size)
        self.items_left -= member.length is not None or member.holds in ("word", "link")
        match member.holds:
            case "word" | "link":
                return self._followed(number, member.holds == "link", path)
            case "f64":
                return repr(bits_to_double(number))
            case "address":
                return f"{number:#x}"
        return str(wrap(number, 8 * member.size) if member.holds == "signed" else number)

    def _followed(self, number: int, is_link: bool, path: tuple[int, ...]) -> str:
        process = self._process
        found = process.look(number, None) if is_link else process.target_of(number)
        if isinstance(found, Block) and not found.shape.is_scalar:
            return self.contents(found, path) if self.items_left >= 0 else "…"
        if not is_link:
            return self.leaf(number, glance(number, self.engine, process))
        if isinstance(found, Block):
            return _scalar(found)
        return f"<{number:#x} ({found.cause})>" if found and number else f"{number:#x}"


def _named(block: Block) -> Iterator[tuple[int, Member]]:
    """All its fields but those that say what it is, or that mean nothing to the program."""
    for index, member in enumerate(block.shape.members):
        if not (member.test or member.is_unmodelled or member.is_padding or member.name == "gc"):
            yield index, member


def _array(shown: list[str], length: int, is_vague: bool = False) -> str:
    if more := length - len(shown):
        shown = [*shown, f"… {more:,} more" + (" at least" if is_vague else "")]
    elif is_vague:
        shown = [*shown, "… maybe more"]
    return f"[{', '.join(shown)}]"


def _quoted(text: str) -> str:
    return '"' + visible(text.replace('"', '\\"')) + '"'
