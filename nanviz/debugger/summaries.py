"""A value in a real process on one line: the prompt's printer, in the style of a debugger."""

from nanviz.codec.word import wrap
from nanviz.explain.word import brief_meaning
from nanviz.memory.blocks import DOUBLE, Block
from nanviz.memory.foreign import MOST_CHARACTERS, ForeignMemory, Trouble
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning, Printer
from nanviz.wording import count, visible


def target_of(row: Row) -> Block | Trouble | None:
    """What the row's pointer leads to, if it has one."""
    case = row.engine.layout.case(row.word)
    if not case.points or not isinstance(row.memory, ForeignMemory):
        return None
    return row.memory.look(case.payload.unpack(row.word), case)


def summary(row: Row) -> str:
    """The type and the value, as in `int 42` or `array [1, nil, "a"]`."""
    target = target_of(row)
    if isinstance(target, Trouble):
        return brief_meaning(row, target.cause)
    if target is None:
        return brief_meaning(row)
    if target.shape.is_scalar:
        return f"{target.shape.alias} {_scalar(target, row.meaning)}"
    return f"{target.shape.alias} {_Summariser(row).contents(target, ())}"


def _scalar(block: Block, meaning: Meaning) -> str:
    if block.shape.kind != "string":
        return visible(meaning.brief)
    quoted = visible(str(meaning.value).replace('"', '\\"'))
    if block.body_items <= MOST_CHARACTERS:
        return f'"{quoted}"'
    size = count(block.body_items * block.shape.item_size, "byte")
    return f'"{quoted}"…' + (f" ({size})" if block.shape.counter else "")


class _Summariser(Printer):
    most_items = 24
    deepest = 4

    def __init__(self, row: Row) -> None:
        super().__init__(row.engine, row.memory)
        self._row = row

    def vector(self, block: Block, path: tuple[int, ...]) -> str:
        return self._array(block, range(block.length), path, block.shape.room.approximate)

    def plain(self, block: Block, path: tuple[int, ...]) -> str:
        """Its named fields, or its address if it has none. One inside another says what it is."""
        fields = [
            f"{member.name} = {self._field(block, index, path)}"
            for index, member in enumerate(block.shape.members)
            if not (member.test or member.bit_fields or member.is_unmodelled or member.name == "gc")
            and (member.length is None or index in block.shape.slot_members)
        ]
        text = f"{{{', '.join(fields)}}}" if fields else f"{block.address:#x}"
        return f"<{block.shape.alias} {text}>" if len(path) > 1 else text

    def leaf(self, word: int, meaning: Meaning) -> str:
        row = self._row._replace(word=word)
        if meaning.value is None or meaning.kind in ("atom", "symbol"):
            return f"<{summary(row)}>"
        if meaning.block:
            return _scalar(meaning.block, meaning)
        return brief_meaning(row).removeprefix(f"{meaning.kind} ")

    def ends_a_list(self, word: int, meaning: Meaning) -> bool:
        """nanviz ends a list with false or 0 only for want of a null. A real one does not."""
        is_the_usual_end = word == self.engine.empty_list and meaning.kind not in ("bool", "int")
        return is_the_usual_end or meaning.kind == "null"

    def _array(self, block: Block, slots: range, path: tuple[int, ...], is_vague: bool) -> str:
        shown = self.items(block, slots, path)
        if more := len(slots) - len(shown):
            shown.append(f"… {more:,} more" + (" at least" if is_vague else ""))
        elif is_vague:
            shown.append("… maybe more")
        return f"[{', '.join(shown)}]"

    def _field(self, block: Block, index: int, path: tuple[int, ...]) -> str:
        member, offsets = block.shape.members[index], block.plan.offsets_in(index)
        if index in block.shape.slot_members:
            first = block.plan.slots.index(offsets[0]) if offsets else 0
            array = self._array(block, range(first, first + len(offsets)), path, is_vague=False)
            return array[1:-1] if member.length is None else array
        if member.holds == "f64":
            return repr(DOUBLE.unpack(block.memory[block.plan.span(index)])[0])
        number = block.number_at(offsets[0], member.size)
        if member.holds == "word":
            return self._row._replace(word=number).meaning.brief
        if member.holds in ("link", "address"):
            return f"{number:#x}"
        return str(wrap(number, 8 * member.size) if member.holds == "signed" else number)
