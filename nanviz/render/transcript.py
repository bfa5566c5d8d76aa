"""What was typed, and what came of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from nanviz.errors import Failure
from nanviz.explain.hints import line_hint, operand_hint
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Cost, objects
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning
from nanviz.render.cache_lines import cache_strip
from nanviz.render.lines import crop, plain, wrap
from nanviz.session.session import Entry, Session
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.syntax.tokens import token_spans
from nanviz.wording import clip, count

if TYPE_CHECKING:
    from nanviz.vm.collectors.collection import Collection

PROMPT = "$> "
_MOST_TOKENS_ADVISED = 60


def entry_lines(session: Session, entry: Entry, width: int) -> list[Text]:
    return [
        typed_line(entry.line, width, entry.failure, entry.format),
        *reply_lines(session, entry, width),
    ]


def reply_lines(session: Session, entry: Entry, width: int) -> list[Text]:
    if entry.failure:
        return wrap(plain(str(entry.failure), "error"), width)
    if entry.result is None:
        return wrap(plain(clip(_boxed_summary(session, entry), 2 * width), "muted"), width)
    if entry.collection:
        return wrap(collection_line(entry.result, entry.collection), width, rest="   ")
    line = result_line(entry.result, entry.cost, entry.walk)
    engine, cost = session.earlier_cost(entry) or ("", entry.cost)
    if cost != entry.cost:
        line.append(f" (in {engine}: {f'{cost.allocations:,}' if cost.bytes else 'none'})", "muted")
    lit = cache_strip(entry.walk, width) if entry.walk else []
    tokens = [session.rows[index] for index in entry.rows[:_MOST_TOKENS_ADVISED]]
    return wrap(line, width, rest="   ") + lit + operand_lines(entry.line, tokens, width)


def operand_lines(line: str, tokens: Sequence[Row], width: int) -> list[Text]:
    advice = operand_hint(line, tokens)
    return wrap(plain(advice, "accent"), width) if advice else []


def typed_line(
    line: str, width: int, failure: Failure | None = None, format_: int = NEWEST_FORMAT
) -> Text:
    """The line after a prompt, with any tokens at fault marked and kept in view."""
    room = width - len(PROMPT) - 2
    line = line.replace("\t", " ")
    text = Text.assemble((" " + PROMPT, "muted"))
    if failure is None or failure.blame is None:
        return text.append(crop(line, room))
    spans = token_spans(line, format_)
    start, end = spans[failure.blame[0]][0], spans[failure.blame[1]][1]
    before = (
        line[:start] if end < room or start < room // 2 else "…" + line[start - room // 3 : start]
    )
    culprit = plain(crop(line[start:end], room), "error")
    culprit.stylize("marked")
    text += plain(before) + culprit + plain(crop(line[end:], room))
    text.truncate(width - 1, overflow="ellipsis")
    return text


def result_line(row: Row, cost: Cost, walk: Walk | None = None) -> Text:
    meaning = row.meaning
    value = f"{meaning.brief or row.hex} {meaning.aside}".rstrip()
    if meaning.block and not meaning.block.shape.is_scalar:
        value = clip(value)
    line = Text.assemble(("= ", "accent"), plain(value, "strong"), "  ")
    line.append("dangling " if meaning.dangling else "", "error").append(f"{meaning.kind}, ")
    line.append(str(cost), "accent" if cost.allocations else "good")
    if walk:
        line.append(", ").append(count(len(walk.lines), "cache line"), "payload")
    return line


def collection_line(row: Row, collection: "Collection") -> Text:
    freed, live = collection.freed, collection.live
    return Text.assemble(
        ("= ", "accent"),
        (f"{row.meaning.brief}  ", "strong"),
        (f"{collection.kind} freed {objects(freed)}", "accent" if freed.allocations else "good"),
        f", and kept {objects(live)}",
        (
            f"; earlier lines' tokens were {collection.tokens:,} of the freed"
            if collection.tokens
            else "",
            "muted",
        ),
    )


def _boxed_summary(session: Session, entry: Entry) -> str:
    first = session.rows[entry.rows.start]
    if entry.pasted:
        ways = dict.fromkeys(reading.read_as for reading in entry.pasted)
        return f"{count(len(entry.rows), 'word')}, read as {'; '.join(ways)}"
    is_format = session.engine.layout.is_float_format
    summary = f"{count(len(entry.rows), 'token')} {'encoded' if is_format else 'boxed'}"
    if len(entry.rows) == 1:
        meaning = first.meaning
        named = dict.fromkeys((meaning.kind, clip(meaning.brief)))  # Not "null null".
        place = f"encoded as {first.hex}" if is_format else _place(meaning)
        summary = f"{' '.join(named)}, {place}"
    advice = line_hint([session.rows[index].text for index in entry.rows[:3]], entry.format)
    return f"{summary}; {advice}" if advice else summary


def _place(meaning: Meaning) -> str:
    if (block := meaning.block) and block.origin != "start-up":
        about = "about " if block.shape.room.approximate else ""
        return f"in a block of {about}{count(block.size, 'byte')}"
    if meaning.dangling:
        return "which dangles"
    return "in the word itself" if meaning.address is None else "made once at start-up"
