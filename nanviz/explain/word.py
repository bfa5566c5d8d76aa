"""What there is to say about one word: its name, its type, why, and where it points."""

from nanviz.explain.canvas import Line
from nanviz.explain.diagnosis import diagnose
from nanviz.explain.hints import hint
from nanviz.explain.lookalikes import lookalike_note
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning, target_of
from nanviz.wording import clip, visible

_LONGEST_VALUE = 24


def word_name(row: Row) -> str:
    if row.label not in row.text:
        return f"{row.label} = {row.text}"
    return row.text or row.meaning.brief or row.hex


def brief_meaning(row: Row, trouble: str = "") -> str:
    """The type and the value on one line, with the usual cause of a word that looks wrong."""
    meaning = row.meaning
    is_named = meaning.kind in ("object", "internal") or meaning.details != meaning.aside
    kind, brief = row.term if is_named else meaning.kind, meaning.brief
    value = row.term if brief == "null" else visible(brief)
    text = " ".join(filter(None, (kind, "" if value == kind else value, meaning.aside)))
    diagnosis = diagnose(row)
    note = "; ".join(filter(None, (trouble, diagnosis and diagnosis.brief)))
    return f"{text} ({note})" if note else text


def word_status(row: Row, name: str) -> str:
    """The type, the value and the word, leaving out whichever is already the name."""
    meaning = row.meaning
    status = f"dangling {meaning.kind}" if meaning.dangling else meaning.kind
    if meaning.value is not None and meaning.brief != name:
        status += " " + clip(meaning.abbreviated(_LONGEST_VALUE), _LONGEST_VALUE)
    if meaning.details:
        status = f"{status if meaning.aside else row.term} {meaning.details}"
    return status if name == row.hex else f"{status} · {row.hex}"


def why(row: Row) -> str:
    """Why the word has its type, and what else it might be."""
    diagnosis = diagnose(row)
    return " ".join(filter(None, (row.why, diagnosis and diagnosis.sentence, lookalike_note(row))))


def word_sentences(row: Row) -> Line:
    meaning = row.meaning
    notes = (
        (_target(row, meaning), "error" if meaning.dangling else ""),
        (f"Read as {row.read_as}." if row.read_as else "", "accent"),
        (hint(row, meaning), "accent"),
    )
    first = (why(row), "error" if meaning.kind == "invalid" else "")
    return [first, *((f" {note}", role) for note, role in notes if note)]


def fate_of(row: Row) -> str:
    """What collections have done to a row's block since the row was made, if anything."""
    if not (isinstance(row.memory, Moment) and row.memory.heap.sequel is not None):
        return ""
    if (block := target_of(row.word, row.engine, row.memory)) is None:
        return ""
    now = row.memory.address_now(block.address)
    return "freed it" if now is None else "" if now == block.address else f"moved it to {now:#x}"


def staleness(address: int, heap: Heap) -> str:
    """What the last collection did with the object that was at an address, unless it is there."""
    if (now := heap.moves.get(address, address)) == address:
        return ""
    fate = "freed the object that was there" if now is None else f"moved that object to {now:#x}"
    return f"The last collection {fate}, and a word that is kept as a number is no root."


def _target(row: Row, meaning: Meaning) -> str:
    """What a pointer leads to."""
    if meaning.address is None:
        return ""
    address = f"{meaning.address:#x}"
    if meaning.block:
        when = ", made once at start-up" if meaning.block.origin == "start-up" else ""
        what = "" if meaning.kind == "object" else f"the {meaning.block.shape.name} "
        if fate := fate_of(row):
            return f"At {address} was {what}{clip(meaning.brief)}; a collection has since {fate}."
        return f"At {address} is {what}{clip(meaning.brief)}{when}."
    if meaning.value is not None:
        return f"At {address} is {meaning.value}, made once at start-up."
    if not meaning.dangling and row.layout.case(row.word).lacks_base:
        return f"It points at the base plus {address}."
    if not meaning.dangling:
        doubt = row.why_unlikely
        return f"But {address} is unlikely: {doubt}." if doubt else f"It points at {address}."
    if row.memory and row.memory.is_own and (other := row.memory.follow(meaning.address, None)):
        return f"Dangling: the block at {address} is a {other.shape.name}, which this tag denies."
    stale = staleness(meaning.address, row.memory.heap) if isinstance(row.memory, Moment) else ""
    return f"Dangling: no block starts at {address}. {stale}".strip()
