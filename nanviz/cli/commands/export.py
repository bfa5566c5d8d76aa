"""`nanviz export`: a transcript or a lesson, as a handout."""

from argparse import Namespace
from pathlib import Path

from nanviz import limits
from nanviz.classroom import COURSE
from nanviz.classroom.handouts.formats import FORMATS
from nanviz.classroom.handouts.handout import Handout, lesson_handout, transcript_handout
from nanviz.classroom.lessons.lesson import load_lesson, parse_lesson
from nanviz.cli.streams import WrongCallError
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.files import exists, is_same_file, read_text, write_text
from nanviz.session.script import is_lesson, is_transcript, run_transcript
from nanviz.session.workbench import Workbench
from nanviz.wording import inert


def run_export(arguments: Namespace) -> int:
    name, output = arguments.values[0], check_suffix(Path(arguments.output))
    if is_same_file(output, Path(name)):
        raise WrongCallError(f"{output} is the file being exported; choose another name")
    most_words = limits.SVG_WORDS if output.suffix.lower() == ".svg" else limits.HANDOUT_WORDS
    handout = _handout(name, arguments.engine, most_words, arguments.student)
    save_handout(handout, output, arguments.force)
    return 0


def check_suffix(output: Path) -> Path:
    if output.suffix.lower() not in FORMATS:
        raise WrongCallError(f"OUT must end in {', '.join(FORMATS)}, which {output} does not")
    return output


def save_handout(handout: Handout, output: Path, force: bool) -> None:
    text = FORMATS[output.suffix.lower()](handout)
    write_text(output, text, overwrite=force, advice="add --force to replace it")
    print(f"Wrote {inert(str(output))}.")


def _handout(name: str, engine: str | None, most_words: int, student: bool) -> Handout:
    path = Path(name)
    if name.lower() in COURSE and not exists(path):
        return lesson_handout(load_lesson(name), find_engine(engine), most_words, student)
    text = read_text(path, allow_pipes=True)
    is_markdown = path.suffix.lower() in (".md", ".markdown")
    if is_lesson(text) or (is_markdown and not is_transcript(text)):
        return lesson_handout(parse_lesson(text, name), find_engine(engine), most_words, student)
    bench = Workbench()
    run_transcript(bench, text, name, engine)
    if not bench.session.entries:
        raise NanvizError(f"{name} has no lines to export")
    return transcript_handout(path.stem, bench.session, most_words)
