"""A process's memory, and the causes of a bad word that only its memory can show."""

from collections.abc import Callable
from functools import cache

from nanviz.codec.cases import Case
from nanviz.codec.payloads import Text
from nanviz.codec.reasons import with_article
from nanviz.debugger.program import Pointer, bare_name
from nanviz.definition.engine import Engine
from nanviz.definition.objects.members import pointer_size
from nanviz.definition.objects.shapes import Shape
from nanviz.errors import NanvizError
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import ForeignMemory, Read, Trouble
from nanviz.memory.rows import FIRST_PAGE, Row, Source
from nanviz.wording import count

_MOST_WORDS_BACK = 32
_NO_BASE = "an offset with no base: give nanviz-base"


class Process(ForeignMemory):
    def __init__(self, engine: Engine, read: Read, doubt: Callable[[Shape], str]) -> None:
        """`doubt` says how the debug information contradicts an object's table, if it does."""
        super().__init__(engine, cache(read))
        self._doubt = cache(doubt)
        self._pointer_size = pointer_size(engine.width)

    def target_of(self, word: int) -> Block | Trouble | None:
        case = self.engine.layout.case(word)
        is_followed = case.points and word not in self.engine.stand_ins
        return self.look(case.payload.unpack(word), case) if is_followed else None

    def untagged(self, word: int) -> str:
        """What to say of a word that is no pointer, if its bits are the address of an object."""
        is_address = word not in FIRST_PAGE and word % self._pointer_size == 0
        if not is_address or self.engine.layout.is_address(word) or not self.read(word, 1):
            return ""
        shapes = [s for s in self.shapes_for(None) if isinstance(self.as_shape(word, s), Block)]
        if sure := next(filter(_has_a_signature, shapes), None):
            return f"untagged? {with_article(sure.alias)} object starts at {word:#x}"
        return f"untagged? perhaps an object starts at {word:#x}" if shapes else ""

    def row(self, word: int, text: str = "") -> Row:
        """Only a pasted word is given a guess at its cause."""
        source: Source = "other" if self._outranks_a_guess(word) else "pasted"
        return Row(text, word, self.engine, self, source)

    def unbox(self, word: int) -> int | float | bytes | Pointer:
        layout = self.engine.layout
        case = layout.case(word)
        payload = case.payload.unpack(word)
        if case.kind == "invalid":
            raise NanvizError(f"{layout.hex(word)} is invalid: {layout.reason(word)}")
        if case.lacks_base:
            raise NanvizError(f"{payload:#x} is {_NO_BASE}")
        if (shape := _shape_of(self.target_of(word))) and shape.c_type:
            return Pointer(payload - shape.lead, bare_name(shape.c_type))
        if case.points:
            return Pointer(payload, "")
        if isinstance(case.payload, Text) and (text := case.payload.read(word)) is not None:
            return text
        return case.format.value(payload) if case.kind == "float" else payload

    def first_match(self, address: int, case: Case | None) -> Block | Trouble | None:
        if case and case.lacks_base:
            return Trouble("unreadable", _NO_BASE, address)
        found = super().first_match(address, case)
        if not self.read(address, 1):
            return found
        is_aligned = address % self._pointer_size == 0
        shape = _shape_of(found)
        is_a_start = is_aligned and shape and (isinstance(found, Block) or _has_a_signature(shape))
        if not is_a_start and (owner := self._object_around(address, case)):
            depth = count(address - owner.address, "byte")
            cause = f"{depth} into the {owner.shape.alias} at {owner.address:#x}"
            return Trouble("header", cause, address)
        if shape and (doubt := self._doubt(shape)):
            return Trouble("length", doubt, address, shape)
        if not (isinstance(found, Block) or is_aligned or (case and case.anywhere)):
            return Trouble("header", "not aligned: perhaps the middle of an object", address)
        if isinstance(found, Trouble) and found.fault == "unreadable" and shape:
            cause = f"{with_article(shape.alias)}, but {found.at:#x} is unreadable"
            return found._replace(cause=cause)
        return found

    def _outranks_a_guess(self, word: int) -> bool:
        """Whether memory says more about the word than its bits alone could."""
        case = self.engine.layout.case(word)
        if not case.points:
            return bool(self.untagged(word))
        return case.lacks_base or bool(self.read(case.payload.unpack(word), 1))

    def _object_around(self, address: int, case: Case | None) -> Block | None:
        """A string or the like that starts a little way back, and reaches this far."""
        shapes = [s for s in self.shapes_for(case) if s.counter and _has_a_signature(s)]
        nearest, step = (address - 1) & -self._pointer_size, self._pointer_size
        for start in range(nearest, nearest - _MOST_WORDS_BACK * step, -step):
            for shape in shapes:
                block = self.as_shape(start, shape)
                if isinstance(block, Block) and address < block.start + block.plan.used:
                    return block
        return None


def _shape_of(found: Block | Trouble | None) -> Shape | None:
    """What sort of object it is, whole or damaged. With the wrong header it is some other."""
    is_another = isinstance(found, Trouble) and found.fault == "header"
    return None if found is None or is_another else found.shape


def _has_a_signature(shape: Shape) -> bool:
    """Whether its bytes tell it from other memory. Zeros are too common to."""
    return any(member.test and member.test.match for member in shape.members)
