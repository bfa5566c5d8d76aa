"""The teacher's lessons and engine files. Each is checked now, and not in front of a class."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nanviz.classroom import COURSE
from nanviz.classroom.lessons.lesson import parse_lesson
from nanviz.classroom.lessons.player import check_lesson
from nanviz.classroom.lessons.source import take_notes
from nanviz.definition.catalogue import find_engine, is_path, load_engine
from nanviz.definition.check import warning
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.files import exists, read_text
from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from nanviz.web.documents import engine_file_name, kind_of, lesson_file_name, names_engine


@dataclass
class Material:
    engine: Engine
    files: dict[str, str] = field(default_factory=dict)
    """The text of each lesson and engine file, by the name that it has in the page, in order."""
    session: str = ""
    """A transcript for a first visit to start with."""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def engine_name(self) -> str:
        """What `:engine` calls it in the page."""
        return Path(self.engine.path).name if self.engine.path else self.engine.name


def gather(names: Sequence[str], engine: str | None) -> Material:
    """Read every file, so that one run reports all that is wrong."""
    material = Material(find_engine(engine))
    paths = [material.engine.path] if material.engine.path else []
    # The built-in lessons are in every site already.
    paths += [name for name in names if name.lower() not in COURSE or exists(Path(name))]
    for path in dict.fromkeys(map(Path, paths)):
        try:
            _add(material, path)
        except NanvizError as error:
            material.problems.append(str(error))
    return material


def _add(material: Material, path: Path) -> None:
    text = read_text(path)
    match kind_of(path.name, text):
        case "engine":
            if not is_path(path.name):
                new_name = engine_file_name(path.name)
                raise NanvizError(f"{path} seems to be an engine file; rename it {new_name}")
            if fault := warning(load_engine(str(path))):
                material.warnings.append(fault)
            _keep(material, path.name, text)
        case "lesson":
            _add_lesson(material, path, text)
        case "transcript":
            _add_transcript(material, path, text)
        case "dump":
            raise NanvizError(f"{path} is a heap's dump; put it in a lesson, on :| lines")


def _add_lesson(material: Material, path: Path, text: str) -> None:
    lesson = parse_lesson(text, str(path))
    material.warnings += map(lesson.locate, lesson.warnings)
    if problems := check_lesson(lesson, material.engine).problems:
        material.problems += map(lesson.locate, problems)
        return
    without_notes, _ = take_notes(text)
    _keep(material, lesson_file_name(path.name), without_notes)
    for beside in sorted(path.parent.iterdir()):
        if names_engine(lesson, beside.name):
            _add(material, beside)


def _add_transcript(material: Material, path: Path, text: str) -> None:
    if material.session:
        raise NanvizError(f"{path} is a second transcript, and a site can start with only one")
    bench = Workbench(material.engine)
    run_transcript(bench, text, str(path), None)
    # With no engine of its own, it follows the site's when the teacher corrects that.
    is_sites = bench.session.engine.text.split() == material.engine.text.split()
    material.session = bench.session.transcript(engine_lines=[] if is_sites else None)
    material.warnings.append(f"{path} is not a lesson or an engine, so its lines start the site")


def _keep(material: Material, name: str, text: str) -> None:
    if material.files.setdefault(name, text) != text:
        raise NanvizError(f"two different files are named {name}; rename one")
