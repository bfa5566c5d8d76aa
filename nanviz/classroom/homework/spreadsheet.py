"""Reads a roster, or a class's answers, and finds the columns among those that a form tool adds."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from nanviz import limits
from nanviz.classroom.exercises.sheet import same_student
from nanviz.errors import NanvizError
from nanviz.files import read_text
from nanviz.wording import clip, count

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_TITLE_LINES = 10
_SUMMARIES = ("total", "totals", "average", "mean")
# A heading that says who answered has one of these words. The earlier ones make the better ID.
_NAMES = ("email", "mail", "name", "surname")
_WHO = ("id", "sid", "uid", "netid", "student", "login", "username", "user", *_NAMES)
_AROUND_WHO = {
    *("number", "no", "address", "e", "first", "last", "full", "sis", "net", "university"),
    *("what", "is", "your", "enter", "the", "s"),
}
# A heading in the teacher's own words, such as "Roll No" or "ID printed on your sheet".
_MAY_BE_AN_ID = re.compile(
    r"""
    (?! .* (?:section|group|team|course|class|response) )
    .* \b (?: id\b | matri[ck] | (?:roll|registration|candidate|your) \ (?:no|number)\b )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BOOKKEEPING = re.compile(
    r"""
    timestamp | date | time(\ taken)? | (start|completion|submission|last\ modified)\ (time|date)
    | submitted(\ at|\ on)? | started(\ on)? | completed | state | status | duration | section
    | group | comments? | notes? | (total\ )?(score|points) | grade(/.*)? | quiz\ feedback
    | (points|feedback)\ -\ .* | .*\ \[(score|feedback)\]
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"(?:q|question|a|answer|response)?[ _]?([0-9]{1,4})(?:[.:)] .*|[.:)])?")
LOST_DIGITS = re.compile(r"-?[0-9](?:[.,][0-9]+)?E[+-][0-9]{2,3}", re.IGNORECASE)


class SavedRow(NamedTuple):
    line: int
    cells: list[str]


class Submission(NamedTuple):
    line: int
    student: str
    answers: list[str]


class Responses(NamedTuple):
    submissions: list[Submission]
    problems: list[str]
    """Each names a row that was left out, or an ID that is there twice."""
    header: Submission | None
    """The first row, if nothing in it shows that it is a header and no student."""
    id_heading: str
    """That of the column with the IDs, unless it is the first."""


class Roster(NamedTuple):
    students: list[str]
    problems: list[str]
    id_heading: str


def read_roster(path: Path) -> Roster:
    """The IDs in the first column, each once. A header is optional."""
    rows = _read_rows(path)
    firsts = [row.cells[0] for row in rows[:_TITLE_LINES]]
    headers = [at for at, cell in enumerate(firsts) if _who(cell)]
    if not headers and _MAY_BE_AN_ID.match(firsts[0]) and not re.search("[0-9]", firsts[0]):
        headers = [0]
    rows = rows[headers[-1] + 1 if headers else 0 :]
    listed, problems = _check_ids([Submission(line, cells[0], []) for line, cells in rows], path)
    if not listed:
        raise NanvizError(f"{path} has no IDs in its first column")
    students: dict[str, str] = {}
    for row in listed:
        students.setdefault(same_student(row.student), row.student)
    return Roster(list(students.values()), problems, firsts[headers[-1]] if headers else "")


def read_answers(path: Path, questions: int) -> Responses:
    rows = _read_rows(path)
    # A title may stand above the header, but it is not as wide.
    widths = [min(sum(map(bool, cells)), max(questions, 2)) for _, cells in rows[:_TITLE_LINES]]
    header, *rows = rows[widths.index(max(widths)) :]
    id_column, columns = _find_columns(header, questions, path)

    def submission(row: SavedRow) -> Submission:
        return Submission(row.line, row.cells[id_column], [row.cells[c] for c in columns])

    width = max(at for at, heading in enumerate(header.cells) if heading) + 1
    submissions, problems = [], []
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            who = clip(cells[min(id_column, len(cells) - 1)])
            cause = f"has {count(len(cells), 'cell')}, and the header has {width}"
            problems.append(f"{path}:{line}: the row of {who} {cause}, so it is not marked")
        elif cells != header.cells:
            submissions.append(submission(SavedRow(line, cells)))
    submissions, id_problems = _check_ids(submissions, path)
    if not submissions and not problems + id_problems:
        raise NanvizError(f"{path} has a header and no students")
    first = submission(header)
    is_numbered = list(map(_number, first.answers)) == list(range(1, questions + 1))
    is_header = is_numbered or _who(first.student)
    id_heading = first.student if id_column else ""
    return Responses(submissions, problems + id_problems, None if is_header else first, id_heading)


def _read_rows(path: Path) -> list[SavedRow]:
    """The rows that are not blank, less any columns at the left that are."""
    if path.suffix.lower() in _WORKBOOKS:
        raise NanvizError(f"{path} is a workbook; save it as CSV")
    text = re.sub(r"\Asep=.\n", "\n", read_text(path, allow_pipes=True))
    sample = text.lstrip().split("\n", _TITLE_LINES)[:_TITLE_LINES]
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in sample))
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(stripped := [_unwrapped(cell) for cell in cells]):
                rows.append(SavedRow(line, stripped))
            line = reader.line_num + 1
            if len(rows) > limits.STUDENTS + 1:
                raise NanvizError(f"{path} has over {limits.STUDENTS:,} rows")
    except csv.Error as error:
        raise NanvizError(f"{path}:{line}: a quotation mark is out of place ({error})") from None
    if not rows:
        raise NanvizError(f"{path} is empty")
    margin = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    return [SavedRow(line, cells[margin:]) for line, cells in rows]


def _unwrapped(cell: str) -> str:
    """People write ="0101" or '0101 to keep a spreadsheet's hands off it."""
    cell = cell.strip().strip("\ufeff\u200b")
    found = re.fullmatch(r"""="(.*)"|'([^']+)""", cell)
    return (found[1] or found[2] or "").strip() if found else cell


def _find_columns(header: SavedRow, questions: int, path: Path) -> tuple[int, list[int]]:
    """The column of the ID, and that of each answer."""
    headings = [" ".join(cell.lower().split()) for cell in header.cells]
    if headings[:2] == ["id", "start time"]:
        headings[0] = "time"  # That ID is the form's own count of its responses.
    kept = [at for at, text in enumerate(headings) if text and not _BOOKKEEPING.fullmatch(text)]
    people = [at for at in kept if _who(headings[at])]
    columns = [at for at in kept if at not in people]
    if people:
        id_column = min(people, key=lambda at: _WHO.index(_who(headings[at])))
    else:
        id_column = columns.pop(0) if headings[0] and columns else 0
    numbered = sorted((_number(headings[at]), at) for at in columns if _number(headings[at]))
    if [number for number, _ in numbered] == list(range(1, questions + 1)):
        # Forms add an e-mail address unasked, so a column that the teacher added is likelier.
        asked = [at for at in columns if not _number(headings[at])]
        asked = [at for at in asked if _MAY_BE_AN_ID.match(headings[at])]
        if asked and _who(headings[id_column]) in _NAMES:
            id_column = asked[0]
        return id_column, [at for _, at in numbered]
    if len(columns) != questions:
        names = ", ".join(header.cells[at] for at in columns)
        raise NanvizError(
            f"{path}:{header.line}: after the ID there should be {count(questions, 'column')} of "
            f"answers, not {len(columns)} ({clip(names, 60)}); check --count, and the header"
        )
    return id_column, columns


def _number(heading: str) -> int:
    """That of the question which a heading such as Q3 names, or else 0."""
    return int(found[1]) if (found := _NUMBERED.fullmatch(heading.lower())) else 0


def _who(heading: str) -> str:
    """The word by which a heading says who answered, if it does."""
    words = set(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).lower()))
    words = {part for word in words for part in re.split("(?<=student)|(?<=user)(?=id)", word)}
    is_plain = words <= {*_WHO, *_AROUND_WHO, ""}
    if "name" in words:  # A student's name is no student number.
        words -= {"student"}
    return next((word for word in _WHO if word in words), "") if is_plain else ""


def _check_ids(rows: Sequence[Submission], path: Path) -> tuple[list[Submission], list[str]]:
    """The rows that say whose they are, and the problems. A repeated ID is named, and kept."""
    kept, problems, first_lines = [], [], dict[str, int]()
    for row in rows:
        place, student = f"{path}:{row.line}", clip(row.student)
        if not row.student:
            problems.append(f"{place}: this row has no ID, so it is left out")
        elif row.student.lower() in _SUMMARIES:
            problems.append(f"{place}: {student} is no student, so it is left out")
        elif LOST_DIGITS.fullmatch(row.student):
            problems.append(f"{place}: a spreadsheet cut the ID {student} short, so it is left out")
        else:
            kept.append(row)
            if (first := first_lines.setdefault(same_student(row.student), row.line)) != row.line:
                problems.append(f"{place}: the ID {student} is repeated from line {first}")
    return kept, problems
