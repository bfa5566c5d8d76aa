"""The other form of `:memory`: every word of the heap, in address order."""

from nanviz.errors import NanvizError
from nanviz.explain.heap.headers import field_value
from nanviz.explain.heap.labels import part_target
from nanviz.explain.heap.parts import Spot
from nanviz.explain.heap.scene import Frame, Scene
from nanviz.explain.step import Register
from nanviz.memory.blocks import Block
from nanviz.memory.rows import Row
from nanviz.session.memory_view import MemoryView, raw_double, slot_number
from nanviz.session.views import TokensView, View

_NO_LIMIT = 1000
_WHAT_FIELDS_ARE_FOR = {
    "gc": "This is the collector's, for a mark or a new address. Between collections it is 0.",
    "data": "Raw bytes, with the lowest address at the right. No collector follows them.",
}


class WordsView(View):
    """The boxes are kept underneath. They know the roots, and are there to go back to."""

    name = "memory"
    stays_open = True

    def __init__(self, boxes: MemoryView) -> None:
        super().__init__(boxes.session)
        self.boxes = boxes
        self._followed_from: list[int] = []
        self._go_where_the_boxes_are()

    @property
    def scene(self) -> Scene:
        return self.boxes.scene

    @property
    def length(self) -> int:
        return len(self.scene.strip)

    @property
    def spot(self) -> Spot | None:
        return self.scene.strip[self.cursor] if self.length else None

    @property
    def subject(self) -> Row | Register | None:
        if (spot := self.spot) is None:
            return None
        block, (offset, size, member, _) = spot.piece, spot.part
        if not isinstance(block, Block):
            memory = self.scene.heap.dumped_at(
                spot.address, min(size, self.scene.engine.width // 8)
            )
            return self.boxes.row(int.from_bytes(memory, "little")) if memory else None
        if member is None or member.is_unmodelled:
            return None
        number = block.number_at(offset, size)
        name = f"{self.scene.letter(block.address)}.{spot.part.name}"
        if member.holds == "word":
            return self.boxes.row(number)._replace(text=name)
        if member.holds == "f64":
            return raw_double(number, name)
        spans = tuple((field.name, field.high, field.low) for field in member.bit_fields)
        value = field_value(block, member, number, _NO_LIMIT)
        why = f"{'Bit fields' if spans else 'Raw bits'}, and no value of the program's: {value}."
        why = _WHAT_FIELDS_ARE_FOR.get(member.name, why)
        return Register(name, number, spans or ((member.name, 8 * size - 1, 0),), why)

    @property
    def note(self) -> str:
        """What there is to say of a line that has no bits to show."""
        if (spot := self.spot) is None or self.subject is not None:
            return ""
        if not isinstance(spot.piece, Block):
            return "No object that is drawn lies here."
        if spot.part.member:
            return f"The file of {self.scene.engine.name} gives only the size of these bytes."
        return "Padding, which rounds the object's size up, and means nothing."

    def note_on_copy(self, word: int) -> str:
        """What there is to say once the selected word's bits have been flipped."""
        return ""

    def replayed(self, tokens: TokensView) -> View:
        return WordsView(self.boxes.replayed(tokens))

    def catch_up(self) -> None:
        self.boxes.catch_up()
        self._followed_from = []
        self._go_where_the_boxes_are()

    def show_block(self, block: Block) -> None:
        self.boxes.show_block(block)
        self._go_where_the_boxes_are()

    def index_of(self, name: str) -> int | None:
        """By a root's name, or an object's letter."""
        index = self.boxes.index_of(name)
        block = None if index is None else self.boxes.block_of(self.boxes.roots[index].start)
        block = block or self.scene.lettered(name)
        return self._line_of(block, block.shape.lead) if block else None

    def follow(self) -> None:
        if not (target := self.spot and part_target(Frame(self.scene), self.spot)):
            raise NanvizError("there is no pointer to an object here")
        self._followed_from.append(self.cursor)
        self.select(self._line_of(target, target.shape.lead) or 0)

    def go_back(self) -> None:
        if not self._followed_from:
            raise NanvizError("no pointer has been followed")
        self.select(self._followed_from.pop())

    def go_to_slot(self, number: str) -> None:
        """A slot of the current object by its number; or with a sign, so many lines along."""
        spot = self.spot
        block = spot.piece if spot and isinstance(spot.piece, Block) else None
        slot = slot_number(number, block)
        if number[0] in "+-":
            self.move(slot)
        elif block:
            self.select(self._line_of(block, block.plan.slots[slot]) or 0)

    def _line_of(self, block: Block, offset: int) -> int | None:
        index = self.scene.indexes.get(block.address)
        return None if index is None else self.scene.strip.line_of(index, offset)

    def _go_where_the_boxes_are(self) -> None:
        line = None
        if self.boxes.path:
            block, slot = self.boxes.path[-1]
            line = self._line_of(block, block.plan.slots[slot] if block.length else 0)
        elif target := self.boxes.target:
            line = self._line_of(target, 0)
        self.select(self.cursor if line is None else line)
