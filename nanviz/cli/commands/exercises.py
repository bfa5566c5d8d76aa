"""`nanviz quiz` and `nanviz worksheet`: the same questions, on screen or on paper."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path

from rich.text import Text

from nanviz.classroom.exercises.quiz import (
    GIVE_UP,
    Quiz,
    hint_lines,
    question_figure,
    question_lines,
    verdict_lines,
)
from nanviz.classroom.exercises.sheet import Sheet, make_sheet
from nanviz.classroom.handouts.handout import lesson_handout
from nanviz.classroom.handouts.worksheet import question_records, worksheet
from nanviz.classroom.lessons.lesson import parse_lesson
from nanviz.cli.commands.export import check_suffix, save_handout
from nanviz.cli.printer import Printer
from nanviz.cli.screens import launch
from nanviz.cli.streams import WrongCallError, complain, filled_lines, is_interactive
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.render.lines import PAGE_WIDTH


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
            complain(str(error))
        if quiz.verdict:
            printer.draw(verdict_lines(question, quiz.verdict, PAGE_WIDTH))
            quiz.advance()
    printer.draw([Text(f" Score: {quiz.score}.")])
    return 0


def run_worksheet(arguments: Namespace) -> int:
    if arguments.answers and arguments.seed is None:
        raise WrongCallError("--answers needs the sheet's --seed; run the command at its foot")
    if arguments.json and arguments.output:
        raise WrongCallError("--json prints to standard output, so it does not go with -o")
    output = check_suffix(Path(arguments.output)) if arguments.output else None
    sheet = _sheet(arguments)
    if arguments.json:
        printer = Printer(arguments)
        for record in question_records(sheet):
            printer.record(record)
        return 0
    markdown = worksheet(sheet, _key_command(sheet, arguments), arguments.answers)
    if output:
        handout = lesson_handout(parse_lesson(markdown, "the worksheet"), find_engine())
        save_handout(handout, output, arguments.force)
    else:
        sys.stdout.write(markdown)
    return 0


def _sheet(arguments: Namespace) -> Sheet:
    engine = find_engine(arguments.engine) if arguments.engine else None
    sheet = make_sheet(arguments.seed, arguments.count, engine, arguments.kinds)
    if sheet.shortfall:
        complain(sheet.shortfall)
    return sheet


def _key_command(sheet: Sheet, arguments: Namespace) -> str:
    words = ["nanviz", "worksheet", *sheet.options, "--count", str(arguments.count)]
    if arguments.engine:
        words += ["--engine", arguments.engine]
    return shlex.join([*words, "--answers"])
