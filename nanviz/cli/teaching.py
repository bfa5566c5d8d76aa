"""The commands for a class: lesson, quiz, worksheet and export."""

import sys
from argparse import Namespace
from pathlib import Path

from rich.text import Text

from nanviz.classroom import COURSE
from nanviz.classroom.formats import FORMATS
from nanviz.classroom.handout import Handout, lesson_handout, transcript_handout
from nanviz.classroom.lesson import load_lesson, parse_lesson
from nanviz.classroom.player import check_lesson
from nanviz.classroom.quiz import Quiz, make_quiz, question_figure, question_lines, verdict_lines
from nanviz.classroom.worksheet import worksheet
from nanviz.cli.drawn import DrawnReport
from nanviz.cli.screens import launch
from nanviz.cli.streams import WrongCallError, complain, input_lines, is_interactive
from nanviz.errors import NanvizError
from nanviz.files import read_text, write_text
from nanviz.render.lines import PAGE_WIDTH
from nanviz.session.script import is_lesson, is_transcript, run_transcript
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import ENGINES, find_engine
from nanviz.wording import count, inert


def run_lesson(arguments: Namespace) -> int:
    if arguments.check:
        return max(_check(name, arguments.engine) for name in arguments.values or COURSE)
    if arguments.values:
        lesson = load_lesson(*arguments.values)
        return launch(arguments, lambda desk: desk.start_lesson(lesson))
    for lesson in map(load_lesson, COURSE):
        print(f"{lesson.source:<11}{count(lesson.steps, 'step'):>8}  {lesson.title}")
    print(f"\nPlay one with: nanviz lesson {COURSE[0]}")
    return 0


def run_quiz(arguments: Namespace) -> int:
    quiz = _quiz(arguments)
    if is_interactive():
        return launch(arguments, quiz=quiz)
    report, answers = DrawnReport(arguments.theme), filter(None, map(str.strip, input_lines()))
    while not quiz.finished:
        report.print([*question_lines(quiz.question, PAGE_WIDTH), *question_figure(quiz.question)])
        sys.stdout.flush()
        if (answer := next(answers, None)) is None:
            break
        try:
            quiz.answer(answer)
        except NanvizError as error:
            complain(str(error))
            continue
        report.print(verdict_lines(quiz.question, quiz.verdicts[-1], PAGE_WIDTH))
        quiz.advance()
    report.print([Text(f" Score: {quiz.score}.")])
    return 0


def run_worksheet(arguments: Namespace) -> int:
    if arguments.answers and arguments.seed is None:
        raise WrongCallError("--answers needs the --seed of the sheet; it is in the sheet's title")
    quiz = _quiz(arguments)
    sys.stdout.write(worksheet(quiz.questions, quiz.seed, arguments.answers))
    return 0


def run_export(arguments: Namespace) -> int:
    (name,), output = arguments.values, Path(arguments.output)
    if output.suffix.lower() not in FORMATS:
        raise WrongCallError(f"OUT must end in {', '.join(FORMATS)}, which {output} does not")
    if output.resolve() == Path(name).resolve():
        raise WrongCallError(f"{output} is the file being exported; choose another name")
    text = FORMATS[output.suffix.lower()](_handout(name, arguments.engine))
    write_text(output, text, overwrite=arguments.force, advice="add --force to replace it")
    print(f"Wrote {inert(str(output))}.")
    return 0


def _check(name: str, engine: str | None) -> int:
    lesson = load_lesson(name)
    check = check_lesson(lesson, find_engine(engine))
    for problem in check.problems:
        print(inert(lesson.locate(problem)), file=sys.stderr)
    counts = (count(lesson.steps, "step"), count(check.lines, "line"), count(check.claims, "claim"))
    outcome = count(len(check.problems), "problem") if check.problems else "no problems"
    print(f"{inert(lesson.source)}: checked {', '.join(counts)}: {outcome}")
    return 1 if check.problems else 0


def _quiz(arguments: Namespace) -> Quiz:
    return make_quiz(arguments.seed, arguments.count, ENGINES.get(arguments.engine))


def _handout(name: str, engine: str | None) -> Handout:
    path = Path(name)
    if name.lower() in COURSE and not path.exists():
        return lesson_handout(load_lesson(name), find_engine(engine))
    text = read_text(path)
    is_markdown = path.suffix.lower() in (".md", ".markdown")
    if is_lesson(text) or (is_markdown and not is_transcript(text)):
        return lesson_handout(parse_lesson(text, name), find_engine(engine))
    bench = Workbench()
    run_transcript(bench, text, name, engine)
    if not bench.session.entries:
        raise NanvizError(f"{name} has no lines to export")
    return transcript_handout(path.stem, bench.session)
