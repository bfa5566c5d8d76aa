"""`nanviz lesson`: lists the course, plays a lesson, or checks one."""

import sys
from argparse import Namespace

from nanviz.classroom import COURSE
from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.classroom.lessons.player import check_lesson
from nanviz.cli.screens import launch
from nanviz.cli.streams import WrongCallError, complain
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.wording import count, inert


def run_lesson(arguments: Namespace) -> int:
    if arguments.check:
        engine = find_engine(arguments.engine)
        return max(_check(name, engine) for name in arguments.values or COURSE)
    if arguments.values[1:]:
        raise WrongCallError("lesson plays one lesson at a time; only --check takes several")
    if arguments.values:
        lesson = load_lesson(arguments.values[0], allow_pipes=True)
        return launch(arguments, lambda desk: desk.start_lesson(lesson))
    for lesson in map(load_lesson, COURSE):
        print(f"{lesson.source:<11}{count(lesson.steps, 'step'):>8}  {lesson.title}")
    print(f"\nPlay one with: nanviz lesson {COURSE[0]}")
    return 0


def _check(name: str, engine: Engine) -> int:
    try:
        lesson = load_lesson(name, allow_pipes=True)
    except NanvizError as error:
        complain(str(error))  # And go on to the next.
        return 1
    check = check_lesson(lesson, engine)
    warnings = [
        line._replace(text=f"warning: {line.text}")
        for line in lesson.warnings + lesson.format_advice
    ]
    for line in sorted(check.problems + warnings):
        print(inert(lesson.locate(line)), file=sys.stderr)
    counts = (count(lesson.steps, "step"), count(check.lines, "line"), count(check.claims, "claim"))
    outcome = count(len(check.problems), "problem") if check.problems else "no problems"
    if warnings:
        outcome += f", {count(len(warnings), 'warning')}"
    print(f"{inert(lesson.source)}: checked {', '.join(counts)}: {outcome}")
    return 1 if check.problems else 0
