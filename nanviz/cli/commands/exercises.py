"""`nanviz quiz` and `nanviz worksheet`: the same questions, on screen or on paper."""

import sys
from argparse import Namespace

from rich.text import Text

from nanviz.classroom.exercises.quiz import (
    Quiz,
    make_quiz,
    question_figure,
    question_lines,
    verdict_lines,
)
from nanviz.classroom.handouts.worksheet import worksheet
from nanviz.cli.printer import Printer
from nanviz.cli.screens import launch
from nanviz.cli.streams import WrongCallError, complain, filled_lines, is_interactive
from nanviz.errors import NanvizError
from nanviz.render.lines import PAGE_WIDTH
from nanviz.spec.catalogue import find_engine


def run_quiz(arguments: Namespace) -> int:
    quiz = _quiz(arguments)
    if is_interactive():
        return launch(arguments, quiz=quiz)
    printer, answers = Printer(arguments), filled_lines()
    while not quiz.finished:
        printer.draw([*question_lines(quiz.question, PAGE_WIDTH), *question_figure(quiz.question)])
        sys.stdout.flush()
        if (answer := next(answers, None)) is None:
            break
        try:
            quiz.answer(answer)
        except NanvizError as error:
            complain(str(error))
            continue
        printer.draw(verdict_lines(quiz.question, quiz.verdicts[-1], PAGE_WIDTH))
        quiz.advance()
    printer.draw([Text(f" Score: {quiz.score}.")])
    return 0


def run_worksheet(arguments: Namespace) -> int:
    if arguments.answers and arguments.seed is None:
        raise WrongCallError("--answers needs the --seed of the sheet; it is in the sheet's title")
    quiz = _quiz(arguments)
    sys.stdout.write(worksheet(quiz.questions, quiz.seed, arguments.answers))
    return 0


def _quiz(arguments: Namespace) -> Quiz:
    return make_quiz(
        arguments.seed, arguments.count, find_engine(arguments.engine) if arguments.engine else None
    )
