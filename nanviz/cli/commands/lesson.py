"""`nanviz lesson`: lists the course, plays a lesson, or checks one."""

import sys
from argparse import Namespace

from nanviz.classroom import COURSE
from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.classroom.lessons.player import check_lesson
from nanviz.cli.screens import launch
from nanviz.definition.catalogue import find_engine
from nanviz.wording import count, inert


def run_lesson(arguments: Namespace) -> int:
    if arguments.check:
        return max(_check(name, arguments.engine) for name in arguments.values or COURSE)
    if arguments.values:
        lesson = load_lesson(arguments.values[0], allow_pipes=True)
        return launch(arguments, lambda desk: desk.start_lesson(lesson))
    for lesson in map(load_lesson, COURSE):
        print(f"{lesson.source:<11}{count(lesson.steps, 'step'):>8}  {lesson.title}")
    print(f"\nPlay one with: nanviz lesson {COURSE[0]}")
    return 0


def _check(name: str, engine: str | None) -> int:
    lesson = load_lesson(name, allow_pipes=True)
    check = check_lesson(lesson, find_engine(engine))
    for problem in check.problems:
        print(inert(lesson.locate(problem)), file=sys.stderr)
    for warning in lesson.warnings:
        print(
            inert(lesson.locate(warning._replace(text=f"warning: {warning.text}"))), file=sys.stderr
        )
    counts = (count(lesson.steps, "step"), count(check.lines, "line"), count(check.claims, "claim"))
    outcome = count(len(check.problems), "problem") if check.problems else "no problems"
    if lesson.warnings:
        outcome += f", {count(len(lesson.warnings), 'warning')}"
    print(f"{inert(lesson.source)}: checked {', '.join(counts)}: {outcome}")
    return 1 if check.problems else 0
