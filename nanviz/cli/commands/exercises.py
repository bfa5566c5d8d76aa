"""`nanviz quiz`, `worksheet` and `mark`: the same questions, on screen, on paper and handed in."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from rich.text import Text

from nanviz.classroom.answers import asks_for_help
from nanviz.classroom.exercises.marking import AnyQuestion
from nanviz.classroom.exercises.quiz import (
    GIVE_UP,
    Quiz,
    hint_lines,
    question_figure,
    question_lines,
    verdict_lines,
)
from nanviz.classroom.exercises.sheet import PersonalSheets, QuestionSheet, make_sheet
from nanviz.classroom.exercises.written import written_question
from nanviz.classroom.handouts.formats import FORMATS
from nanviz.classroom.handouts.handout import Handout, lesson_handout
from nanviz.classroom.handouts.worksheet import question_records, worksheet
from nanviz.classroom.homework.scores import as_csv, mark_script, report
from nanviz.classroom.homework.spreadsheet import read_answers, read_roster
from nanviz.classroom.lessons.lesson import load_lesson, parse_lesson
from nanviz.cli.commands.export import check_suffix, save_handout
from nanviz.cli.printer import Printer
from nanviz.cli.screens import launch
from nanviz.cli.streams import WrongCallError, complain, filled_lines, is_interactive
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError, reporting
from nanviz.files import exists, write_text
from nanviz.render.lines import PAGE_WIDTH
from nanviz.wording import clip, count, inert

_LONGEST_NAME = 50


def run_quiz(arguments: Namespace) -> int:
    quiz = Quiz(_sheet(arguments))
    if is_interactive():
        return launch(arguments, quiz=quiz)
    printer, answers = Printer(arguments), filled_lines()
    while not quiz.finished:
        question = quiz.question
        if quiz.first_try:
            printer.draw(hint_lines(quiz.first_try, PAGE_WIDTH))
        else:
            printer.draw([*question_lines(question, PAGE_WIDTH), *question_figure(question)])
        sys.stdout.flush()
        answer = next(answers, GIVE_UP if quiz.first_try else None)
        if answer is None:
            break
        try:
            quiz.answer(answer)
        except NanvizError as error:
            complain(question.advice if question.advice and asks_for_help(answer) else str(error))
        if quiz.verdict:
            printer.draw(verdict_lines(question, quiz.verdict, PAGE_WIDTH))
            quiz.advance()
    printer.draw([Text(f" Score: {quiz.score}.")])
    return 0


def run_worksheet(arguments: Namespace) -> int:
    is_personal = arguments.student is not None or arguments.roster is not None
    if arguments.seed is None and is_personal:
        raise WrongCallError("a student's own sheet needs a --seed; keep it, to mark with")
    if arguments.seed is None and arguments.answers:
        raise WrongCallError("--answers needs the sheet's --seed; run the command at its foot")
    if arguments.json and arguments.output:
        raise WrongCallError("--json prints to standard output, so it does not go with -o")
    if arguments.roster is not None:
        return _run_roster(arguments)
    output = check_suffix(Path(arguments.output)) if arguments.output else None
    sheet = _sheet(arguments) if not is_personal else _sheets_for([arguments.student], arguments)[0]
    if arguments.json:
        _print_records([sheet], arguments)
    elif output:
        save_handout(_handout(sheet, arguments.answers), output, arguments.force)
    else:
        sys.stdout.write(worksheet(sheet, arguments.answers))
    return 0


def _run_roster(arguments: Namespace) -> int:
    if not arguments.output and not arguments.json:
        raise WrongCallError("--roster needs -o and a folder for the sheets")
    students, problems, heading = read_roster(Path(arguments.roster))
    sheets = _sheets_for(students, arguments)
    for problem in problems:
        complain(problem)
    if arguments.json:
        _print_records(sheets, arguments)
        return 1 if problems else 0

    paths = _sheet_paths(Path(arguments.output), students, arguments.answers)
    if not arguments.force and (taken := next(filter(exists, paths), None)):
        raise NanvizError(f"{taken} exists; add --force to replace it")
    folder = paths[0].parent
    with reporting("make the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
    for sheet, path in zip(sheets, paths, strict=True):
        text = worksheet(sheet, arguments.answers)
        if path.suffix != ".md":
            text = FORMATS[path.suffix](_handout(sheet, arguments.answers))
        write_text(path, text, overwrite=True)
    written = count(len(paths), "key" if arguments.answers else "sheet")
    source = f", for the IDs under the heading {clip(heading)}" if heading else ""
    print(inert(f"Wrote {written} in {folder}{source}."))
    return 1 if problems else 0


def _sheet_paths(output: Path, students: list[str], answers: bool) -> list[Path]:
    """The folder `week3` gets `week3/ID.md`, and `week3/a.html` gives `week3/a-ID.html`."""
    folder, start, suffix = output, "", ".md"
    if output.suffix.lower() in FORMATS and not output.is_dir():
        folder, start, suffix = output.parent, f"{output.stem}-", output.suffix.lower()
    names: dict[str, str] = {}
    for student in students:
        # An ID is anyone's text: it must not leave the folder, or take another's file.
        name = re.sub(r"[^\w@.-]|^[.-]", "_", student)[:_LONGEST_NAME]
        while name.lower() in names:
            name += "_"
        names[name.lower()] = name
    return [folder / f"{start}{name}{'.key' if answers else ''}{suffix}" for name in names.values()]


def run_mark(arguments: Namespace) -> int:
    path, questions_for = Path(arguments.values[0]), _questions_to_mark(arguments)
    total = len(questions_for("anyone"))
    table = read_answers(path, total)
    header = table.header
    if header and mark_script(header, questions_for(header.student)).score:
        raise NanvizError(f"{path}:{header.line}: this row has answers; put a header above it")
    scripts = [mark_script(row, questions_for(row.student)) for row in table.submissions]
    if arguments.json:
        for script in scripts:
            Printer(arguments).record(script.record)
    else:
        print(as_csv(scripts, total), end="", flush=True)
    if table.id_heading:
        print(inert(f"The IDs are from the column {clip(table.id_heading)}."), file=sys.stderr)
    for line in report(scripts, arguments.personal) if scripts else ():
        print(inert(line), file=sys.stderr)
    for problem in table.problems:
        complain(problem)
    return 1 if table.problems else 0


def _questions_to_mark(arguments: Namespace) -> Callable[[str], Sequence[AnyQuestion]]:
    """Those that each student was asked."""
    if arguments.lesson is not None:
        if arguments.seed is not None or arguments.kinds or arguments.personal:
            raise WrongCallError("a lesson has its own questions, so leave out the sheet's options")
        lesson = load_lesson(arguments.lesson)
        if lesson.mistakes:
            raise NanvizError(lesson.locate(min(lesson.mistakes)))
        written = [written_question(page) for page in lesson.pages if page.answers]
        if not written:
            raise NanvizError(
                f"{lesson.source} has no Question: to mark; try nanviz lesson --check"
            )
        return lambda _: written
    if arguments.seed is None:
        raise WrongCallError("give the sheet's own --seed and other options, or a --lesson")
    if arguments.personal:
        sheets = PersonalSheets(*_sheet_options(arguments))
        return lambda student: sheets.sheet_for(student).questions
    shared = _sheet(arguments).questions
    return lambda _: shared


def _sheet_options(arguments: Namespace) -> tuple[int, int, Engine | None, Sequence[str] | None]:
    engine = find_engine(arguments.engine) if arguments.engine else None
    return arguments.seed, arguments.count, engine, arguments.kinds


def _sheet(arguments: Namespace) -> QuestionSheet:
    sheet = make_sheet(*_sheet_options(arguments))
    if sheet.shortfall:
        complain(sheet.shortfall)
    return sheet


def _sheets_for(students: list[str], arguments: Namespace) -> list[QuestionSheet]:
    sheets = list(map(PersonalSheets(*_sheet_options(arguments)).sheet_for, students))
    if sheets[0].shortfall:
        complain(sheets[0].shortfall)
    return sheets


def _print_records(sheets: list[QuestionSheet], arguments: Namespace) -> None:
    printer = Printer(arguments)
    for record in chain.from_iterable(map(question_records, sheets)):
        printer.record(record)


def _handout(sheet: QuestionSheet, answers: bool) -> Handout:
    return lesson_handout(parse_lesson(worksheet(sheet, answers), "the worksheet"), find_engine())
