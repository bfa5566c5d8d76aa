"""What a word, a field or a root is called in a picture, and in which colour."""

from nanviz.definition.objects.members import Member
from nanviz.explain.canvas import Line, Run, cells_of, cut
from nanviz.explain.heap.headers import field_value
from nanviz.explain.heap.parts import Part, Spot
from nanviz.explain.heap.scene import Frame, Look
from nanviz.memory.blocks import DOUBLE, Block
from nanviz.memory.values import Meaning, glance

_ROLES = {
    "int": "payload",
    "float": "fraction",
    "bignum": "exponent",
    "string": "tag",
    "char": "tag",
    "pair": "text",
    "vector": "text",
    "object": "text",
    "invalid": "error",
}
_ROLE_OF_A_CONSTANT = "sign"
NARROWEST_VALUE = 5
_LONGEST_NAME = 10


def role_of(meaning: Meaning) -> str:
    return "error" if meaning.dangling else _ROLES.get(meaning.kind, _ROLE_OF_A_CONSTANT)


def label_of(meaning: Meaning, room: int) -> str:
    """A value as a slot shows it. An index, or a word with no value, says what it is."""
    if meaning.value is None or meaning.kind in ("atom", "symbol"):
        return cut(f"{meaning.kind} {meaning.brief}".strip(), room)
    return cut(meaning.abbreviated(max(room, NARROWEST_VALUE)), room)


def short_address(address: int) -> str:
    return f"{address:#x}" if address < 0x1000 else f"…{address % 0x10000:04x}"


def word_label(frame: Frame, holder: Block | None, offset: int, word: int, room: int) -> Run:
    """The letter of what a slot or a root points at, or else its value."""
    if target := frame.target(holder, offset, word, is_link=False):
        return f"→{frame.look(target).letter}", "text strong"
    meaning = glance(word, frame.engine, frame.scene.heap)
    if meaning.dangling and frame.scene.hides_faults:
        return cut(f"→{short_address(meaning.address or 0)}", room), "text strong"
    if meaning.dangling:
        return cut(f"✗ {meaning.address:#x}" if room > 16 else "✗", room), "error"
    value, heap = meaning.value, frame.scene.heap
    is_long = len(meaning.brief) > room
    if is_long and heap.is_own and isinstance(value, int) and value in heap.regions.packed:
        # It looks like a pointer, which a rounded decimal would hide.
        return cut(f"{value:#x}" if room > 16 else short_address(value), room), role_of(meaning)
    return label_of(meaning, room), role_of(meaning)


def is_slot(block: Block, member: Member) -> bool:
    return any(block.shape.members[index] is member for index in block.shape.slot_members)


def part_label(frame: Frame, holder: Block, look: Look, part: Part, room: int) -> Run:
    """What one line's bytes mean."""
    block, member = look.block, part.member
    past_forwarding = -1 if look.forwarding is None else part.offset - look.forwarding
    if past_forwarding in range(block.shape.pointer_size):
        text = f"⇒ {short_address(look.new_address or 0)}"
        return text if len(text) <= room else f"⇒{text[-4:]}", "exponent strong"
    if member is None or member.is_unmodelled:
        text = f"{'not modelled' if member else 'padding'}, {part.size} B"
        return text if len(text) <= room else cut("unknown" if member else "padding", room), "faint"
    memory = bytes(block.memory[part.span])
    number = int.from_bytes(memory, "little")
    if member.holds == "word" and is_slot(block, member):
        return word_label(frame, holder, part.offset, number, room)
    if member.holds == "link" and (target := frame.target(holder, part.offset, number, True)):
        return f"→{frame.look(target).letter}", "text strong"
    if member.name == "gc" and look.is_marked:
        return "marked", "good"
    if member.name == "gc":
        text = "not clear" if room >= len("not clear") else "set"
        return text if number and not frame.scene.hides_faults else "", "error"
    if member.holds == "f64":
        return label_of(Meaning("float", DOUBLE.unpack(memory)[0]), room), "fraction"
    is_text = block.shape.kind in ("string", "symbol") and member.name == "data"
    if is_text and member.holds != "address":
        return cut(_letters(block, part, number), room), "tag"
    return cut(field_value(block, member, number, room), room), "muted"


def part_target(frame: Frame, spot: Spot) -> Block | None:
    """The object that one line's word points at, if it is a slot or a link."""
    block, part = spot.piece, spot.part
    if not isinstance(block, Block) or part.member is None:
        return None
    look, is_link = frame.look(block), part.member.holds == "link"
    is_word = part.member.holds == "word" and is_slot(block, part.member)
    if look.state == "freed" or look.forwarding == part.offset or not (is_word or is_link):
        return None
    return frame.target(block, part.offset, look.block.number_at(part.offset, part.size), is_link)


def roots_line(frame: Frame, width: int) -> Line:
    """As many roots as fit, from the first, or else from the one in hand."""
    roots, hand = frame.scene.named, frame.hand
    in_hand = hand[1] if hand and hand[0] is None else 0
    for first in dict.fromkeys((0, max(0, in_hand - 1), in_hand)):
        line: Line = [("roots", "muted"), (" …" if first else "" if roots else "  none", "muted")]
        index = first
        while index < len(roots):
            more = _root(frame, index)
            if length(line + more) > width - len(f" +{len(roots) - index:,}"):
                line.append((f" +{len(roots) - index:,}", "muted"))
                break
            line, index = line + more, index + 1
        if index > in_hand:
            break
    return line


def length(line: Line) -> int:
    return sum(len(cells_of(text)) for text, _ in line)


def _root(frame: Frame, index: int) -> Line:
    name, word = frame.scene.named[index]
    text, role = word_label(frame, None, index, frame.root_word(index, word), _LONGEST_NAME)
    mark = " marked" if frame.has_changed(None, slice(index, index + 1)) else ""
    in_hand = "accent pointed" if frame.hand == (None, index) else "accent"
    joint = "" if text.startswith("→") else "="
    return [("  ", ""), (cut(name, _LONGEST_NAME), in_hand), (joint, "muted"), (text, role + mark)]


def _letters(block: Block, part: Part, number: int) -> str:
    if block.shape.item_size > 1:
        return f'"{chr(number)}"' if number < 0xD800 else ""
    stop = min(part.offset + part.size, block.plan.body.stop)
    text = bytes(block.memory[part.offset : stop]).decode(errors="replace")
    return f'"{text}"' if text else "the end"
