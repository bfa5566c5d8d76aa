"""Tests a lesson's `=>` lines against what really happened."""

import math
import re

from nanviz.codec.word import hex_word
from nanviz.errors import Failure, NanvizError
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.session.comparison import Answer
from nanviz.session.dump_views import DumpBoxes, DumpWords
from nanviz.session.engine_views import CheckView
from nanviz.session.memory_view import MemoryView
from nanviz.session.session import Entry
from nanviz.session.trace_view import TraceView
from nanviz.session.views import CompareView
from nanviz.session.words_view import WordsView
from nanviz.session.workbench import Workbench
from nanviz.syntax.literals import read_double, read_whole
from nanviz.syntax.tokens import is_quoted, tokenise
from nanviz.wording import count

_COUNT = re.compile(r"(no|[0-9][0-9,]{0,15}) ([a-z ]+)")
_HEX = re.compile(r"0x[0-9a-f]+")
_SOUND = Failure("sound", "there is no witness, since the check found no fault")
_FULL_HEX_LENGTH = len(hex_word(0))


def latest(bench: Workbench, just_entered: bool = False) -> Answer:
    """What a claim is about: the last line's result, unless a command has since picked a word."""
    session, view = bench.session, bench.view
    subject = bench.tokens.subject if just_entered else bench.subject
    row = subject if isinstance(subject, Row) else None
    if isinstance(view, CompareView):
        return view.comparison.answers[view.cursor]._replace(row=row)
    if isinstance(view, CheckView):
        is_sound = view.verdict.is_sound
        return Answer(session.engine, row, failure=_SOUND if is_sound else None)
    if not bench.heap.is_own:
        return _about_a_dump(bench, row)
    if not session.entries:
        raise NanvizError("nothing has been entered for this claim to be about")
    in_a_block = isinstance(view, WordsView) or (isinstance(view, MemoryView) and view.path)
    if bench.edits or bench.orphan or (in_a_block and not just_entered):
        return Answer(session.engine, row)
    cursor, entry = bench.tokens.cursor, session.entries[-1]
    failed = entry.failure and (cursor == entry.culprit or cursor >= len(session.rows) - 1)
    if not failed:
        entry = session.entries[session.entry_of_row(cursor)]
    if failed or isinstance(view, TraceView) or _is_result_of(entry, row):
        answer = Answer(session.engine, entry.result, entry.cost, entry.failure, entry.walk)
        return answer._replace(collection=entry.collection)
    return Answer(session.engine, row, Cost())


def _is_result_of(entry: Entry, row: Row | None) -> bool:
    """`:memory` shows a result on today's heap, so the two may differ in that alone."""
    result = entry.result
    return row is not None and result is not None and row._replace(memory=result.memory) == result


def _about_a_dump(bench: Workbench, row: Row | None) -> Answer:
    """A word with a problem is claimed by that problem's name."""
    view, engine = bench.view, bench.session.engine
    if isinstance(view, DumpBoxes | DumpWords) and (problem := view.problem) and not bench.edits:
        return Answer(engine, None, failure=Failure(problem.kind, problem.message))
    return Answer(engine, row)


def check_claim(claim: str, answer: Answer) -> None:
    """A claim is one or more facts parted by ", ", and every one must be true."""
    if _holds(claim, answer) or all(_holds(part.strip(), answer) for part in claim.split(", ")):
        return
    raise NanvizError(f"the lesson claims {claim or 'nothing'}, but it is {_actual(answer)}")


def _same_number(spelling: str, value: object) -> bool:
    """Digits alone are read exactly. 0.0 is not -0.0, and any NaN matches `nan`."""
    whole = read_whole(spelling)
    number = read_double(spelling) if whole is None or spelling == "-0" else whole
    if number is None or not isinstance(value, int | float):
        return False
    if number != number or value != value:
        return number != number and value != value
    return number == value and (number != 0 or math.copysign(1, number) == math.copysign(1, value))


def _holds(fact: str, answer: Answer) -> bool:
    lowered = fact.lower()
    if answer.row is None:
        return answer.failure is not None and lowered == answer.failure.code
    if counted := _COUNT.fullmatch(lowered):
        number = 0 if counted[1] == "no" else int(counted[1].replace(",", ""))
        counts, unit = _counts(answer), re.sub(r"s\b", "", counted[2])
        if unit in counts:
            return number == counts[unit]
    # With every digit of the width, hex is a word. With fewer, it is a number.
    if _HEX.fullmatch(lowered) and len(lowered) in (len(answer.row.hex), _FULL_HEX_LENGTH):
        return int(lowered, 16) == answer.row.word
    meaning, tokens = answer.row.meaning, tokenise(fact)
    if lowered in (meaning.kind, answer.row.term.lower()) or fact == meaning.brief:
        return True
    if lowered == "dangling" and meaning.dangling:
        return True
    if meaning.kind == "string":
        quoted = len(tokens) == 1 and is_quoted(tokens[0])
        return meaning.value == (tokens[0][1:-1] if quoted else fact)
    if meaning.kind == "char":
        return fact == meaning.value
    if len(tokens) != 1 or (isinstance(meaning.value, int) and "." in fact):
        return False
    return lowered == meaning.value or _same_number(tokens[0], meaning.value)


def _counts(answer: Answer) -> dict[str, int]:
    """What a claim may count, in the singular."""
    cost = answer.cost or Cost()
    counts = {"allocation": cost.allocations, "byte": cost.bytes}
    counts["cache line"] = answer.cache_lines or 0
    if done := answer.collection:
        counts |= {"byte freed": done.freed.bytes, "byte moved": done.bytes_moved}
        counts |= {"word read": done.words_read, "word written": done.words_written}
        counts["hole"] = done.holes
    return counts


def _actual(answer: Answer) -> str:
    if answer.row is None:
        return str(answer.failure or "nothing")
    meaning = answer.row.meaning
    facts = [meaning.brief, meaning.kind, answer.row.hex, str(answer.cost or Cost())]
    if answer.cache_lines:
        facts.append(count(answer.cache_lines, "cache line"))
    if done := answer.collection:
        facts += [f"{done.freed.bytes} bytes freed", f"{done.bytes_moved} bytes moved"]
        facts += [f"{done.words_read} words read", f"{done.words_written} words written"]
        facts.append(count(done.holes, "hole"))
    return ", ".join(facts)
