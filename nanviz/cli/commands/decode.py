"""`nanviz decode`: what raw words mean, however they were printed."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from nanviz.cli.printer import Printer
from nanviz.cli.streams import WrongCallError, complain, input_lines
from nanviz.codec.floats import Mode
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.definition.engine import Engine
from nanviz.errors import Failure
from nanviz.explain.word import brief_meaning
from nanviz.memory.rows import Row
from nanviz.pasted.bare import regrouped
from nanviz.pasted.debuggers import read_pasted
from nanviz.pasted.findings import Finding, Omissions, Refusal, Repeat, Skipped, folded
from nanviz.pasted.spellings import Reading, WordType
from nanviz.session.comparison import compare_word
from nanviz.session.decoding import converted, row_of, word_type
from nanviz.wording import split_lines, visible

_LABEL_COLUMN = 15


def run_decode(arguments: Namespace) -> int:
    printer = Printer(arguments)
    engine = None if arguments.engine == "all" else find_engine(arguments.engine)
    expected = word_type(engine) if engine else WordType(or_wider=True)
    target = _target(arguments, engine)
    in_brief, omissions = arguments.brief and not printer.as_json, Omissions()
    findings = _findings(arguments.values, expected)
    # A program gets every word, and can fold them as it likes.
    for found in findings if printer.as_json else folded(findings):
        if isinstance(found, Refusal):
            printer.fail(engine.name if engine else "all", found.text, found.failure)
        elif isinstance(found, Skipped):
            omissions.add(found)
        elif isinstance(found, Repeat):
            print(visible(str(found)), end="\n" if arguments.brief else "\n\n")
        elif engine and target:
            _convert(row_of(found, engine), target, arguments.round, printer, in_brief)
        else:
            _show(found, engine, printer, in_brief)
    if note := str(omissions):
        complain(note)
    return printer.status


def _target(arguments: Namespace, engine: Engine | None) -> Engine | None:
    if arguments.to is None:
        if arguments.round != "even":
            raise WrongCallError("decode does not take --round without --to")
        return None
    target = find_engine(arguments.to)
    if not (engine and engine.layout.is_float_format and target.layout.is_float_format):
        raise WrongCallError("--to is between two float formats, as in --engine half --to e4m3")
    return target


def _findings(values: list[str], expected: WordType) -> Iterator[Finding]:
    """Text with no word in it is refused. Only standard input may be empty."""
    texts = regrouped(values, expected)
    pastes: list[Iterable[str]] = [split_lines(text) for text in texts] or [input_lines()]
    for index, paste in enumerate(pastes):
        text, is_answered = texts[index] if texts else None, False
        for found in read_pasted(paste, expected):
            is_answered = is_answered or not isinstance(found, Skipped)
            text = found.text if text is None else text
            yield found
        if text is not None and not is_answered:
            yield Refusal(text, Failure("syntax", "there is no word here"))


def _show(reading: Reading, engine: Engine | None, printer: Printer, in_brief: bool) -> None:
    if engine and in_brief:
        _print_line(reading.label, row_of(reading, engine))
    elif engine:
        printer.word(row_of(reading, engine))
    elif in_brief:
        for answer in compare_word(reading, find_engines("all")).answers:
            assert answer.row is not None
            _print_line(f"{reading.label} {answer.engine.name}".strip(), answer.row)
    else:
        printer.comparison(compare_word(reading, find_engines("all")))


def _convert(row: Row, target: Engine, mode: Mode, printer: Printer, in_brief: bool) -> None:
    result = converted(row, target, mode)
    if isinstance(result, Failure):
        printer.fail(target.name, row.text, result)
    elif in_brief:
        _print_line(row.label, result)
    else:
        printer.word(result, rounded_from=row)


def _print_line(label: str, row: Row) -> None:
    column = f"{visible(label):<{_LABEL_COLUMN}} " if label else ""
    print(f"{column}{row.hex}  {brief_meaning(row)}")
