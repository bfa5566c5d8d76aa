"""Puts the events of the forms for pairs, vectors and bits into words."""

from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.word import WORD_BITS
from nanviz.explain.step import Register, Step
from nanviz.memory.cache import LINE_BYTES
from nanviz.memory.values import decode
from nanviz.vm import builtin_events as events
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number, clip, count


def tell_builtin(trace: Trace, event: events.BuiltinEvent) -> Step:
    layout = trace.engine.layout
    match event:
        case events.Fetched(block, slot):
            place, word = f"slot {slot:,}, at {block.slot_address(slot):#x},", block.slot(slot)
            if block.raw:
                return Step("read", f"{place} holds the raw double {bits_to_double(word)}")
            return Step("read", f"{place} holds {layout.hex(word)}", word)
        case events.KeptRaw(doubles):
            return Step("check", f"{count(doubles, 'number')} can be raw doubles, with no boxes")
        case events.Walked(items, boxes, lines):
            behind = f", {boxes:,} of them behind a pointer," if boxes else ""
            where = f"{count(lines, 'cache line')} of {LINE_BYTES} bytes"
            return Step("read", f"{count(items, 'item')}{behind} in {where}")
        case events.TookBits(word):
            return Step("unbox", f"the word {layout.hex(word)} is taken as an integer", word)
        case events.ComputedBits():
            return _computing(event, min(trace.engine.width, WORD_BITS))
        case events.Forged(word):
            phrase = decode(word, trace.engine, trace.heap).phrase
            return Step("box", f"{layout.hex(word)} is taken as a word: {phrase}", word)


def _computing(event: events.ComputedBits, width: int) -> Step:
    """The working is drawn bit under bit, if it fits in a register."""
    symbol, left, right, result = event
    is_shift = symbol in ("<<", ">>")
    second = brief_number(right) if is_shift else clip(hex(right))
    text = f"{clip(hex(left))} {symbol} {second} = {clip(hex(result))}"
    rows = [("a", left), ("= ", result)]
    if not is_shift:
        rows.insert(1, (f"{symbol} b", right))
    if not all(-(2 ** (width - 1)) <= bits < 2**width for _, bits in rows):
        return Step("compute", text)
    working = tuple((label.strip(), bits % 2**width) for label, bits in rows)
    why = "An exact integer, not yet boxed."
    spans = (("integer", width - 1, 0),)
    return Step("compute", text, Register("the result", result % 2**width, spans, why, 0, working))
