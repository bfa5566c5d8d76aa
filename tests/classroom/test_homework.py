"""Each student's own sheet, and marking a class from a spreadsheet."""

import csv
import json
import re
from io import StringIO
from pathlib import Path

import pytest

from nanviz import limits

OPTIONS = ("--seed", "48151623", "--engine", "e4m3", "--count", "6")
LESSON = """\
---
format: 2
---
# Bits

```nanviz
1
```

Question: What are the bits of 5?
Answer: 0000 0101

---

Question: What is half of one and a half?
Answer: 3/4
"""
HEADER = "student,q1,q2\n"


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


def key(nanviz, *flags):
    return [record["answer"] for record in records(nanviz("worksheet", "--json", *flags))]


def asked(sheet):
    return re.findall(r"^\*\*\d.*", sheet, re.MULTILINE)


def save(rows):
    with Path("answers.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return "answers.csv"


@pytest.fixture
def mark(nanviz):
    """Marks a file's text against the lesson above."""

    def run(text, *flags):
        Path("bits.md").write_text(LESSON)
        Path("answers.csv").write_bytes(text.encode())
        return nanviz("mark", "answers.csv", "--lesson", "bits.md", *flags)

    return run


def test_a_students_sheet_shows_the_id_and_no_way_to_its_key(nanviz):
    for name in ("sheet.md", "sheet.html", "sheet.svg"):
        assert nanviz("worksheet", *OPTIONS, "--for", "ada", "-o", name).status == 0
        sheet = Path(name).read_text("utf-8")
        assert "ada" in sheet
        assert not re.search("48151623|--seed|--answers|By hand", sheet)


def test_a_sheet_depends_on_the_seed_and_the_id_alone(nanviz):
    def sheet(student, *flags):
        return asked(nanviz("worksheet", *OPTIONS, "--for", student, *flags).out)

    assert sheet("ada") == sheet(" ADA\u200b ") == sheet("ada", "--answers")
    assert sheet("00123") == sheet("123")
    assert sheet("ada") != sheet("ada", "--seed", "2")
    Path("class.csv").write_text("".join(f"s{number}\n" for number in range(20)))
    nanviz("worksheet", *OPTIONS, "--roster", "class.csv", "-o", "out")
    assert len({tuple(asked(path.read_text("utf-8"))) for path in Path("out").iterdir()}) == 20


@pytest.mark.parametrize(
    "header", ["", "Roll No\n", "Student ID,Name\r\n", "\ufeffCS 101\n\nlogin,name\n"]
)
@pytest.mark.sample(1)
def test_a_roster_gives_a_sheet_for_each_id(nanviz, header):
    Path("class.csv").write_bytes(f"{header}ada,Ada L\r\n\r\ngrace,Grace H\r\n".encode())
    assert nanviz("worksheet", *OPTIONS, "--roster", "class.csv", "-o", "out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["ada.md", "grace.md"]
    alone = nanviz("worksheet", *OPTIONS, "--for", "grace").out
    assert Path("out/grace.md").read_text("utf-8") == alone


def test_a_rosters_files_stay_in_their_folder_and_replace_nothing(nanviz):
    Path("class.csv").write_text("../a\n.._a\nb\nB\n")
    command = ("worksheet", *OPTIONS, "--roster", "class.csv", "-o", "out/week.html")
    assert "class.csv:4: the ID B is repeated from line 3" in nanviz(*command).err
    assert [path.parent.name for path in Path().rglob("*.html")] == ["out"] * 3
    assert "exists; add --force" in nanviz(*command).err


@pytest.mark.parametrize("sheet", ["--seed 7", "--seed 7 --kinds all --engine ruby", None])
def test_a_class_is_marked_against_its_sheets(nanviz, sheet):
    options = sheet.split() if sheet else OPTIONS
    ada, bob = (key(nanviz, *options, *([] if sheet else ["--for", s])) for s in ("ada", "bob"))
    total = len(ada)
    path = save([["id", *range(1, total + 1)], ["ada", *ada], ["bob", "", "dunno 1", *bob[2:]]])
    run = nanviz("mark", path, *options, "--json", *([] if sheet else ["--personal"]))
    assert records(run) == [
        {"student": "ada", "score": total, "out_of": total, "marks": [True] * total},
        {
            "student": "bob",
            "score": total - 2,
            "out_of": total,
            "marks": [False, None, *[True] * (total - 2)],
        },
    ]
    assert "bob, question 2: dunno 1" in run.err


def test_a_forgotten_personal_is_noticed(nanviz):
    rows = [[name, *key(nanviz, *OPTIONS, "--for", name)] for name in ("ada", "bob", "cy")]
    assert "any --personal" in nanviz("mark", save([["id", *"abcdef"], *rows]), *OPTIONS).err


def test_the_report_names_the_usual_mistake(nanviz):
    """The first question boxes 166, and the second decodes 5.5."""
    rows = [["a", "0xa6", "5.5"], ["b", "166", "5.5"], ["c", "1", "-5.5"]]
    run = nanviz("mark", save([["id", "q1", "q2"], *rows]), "--seed", "7", "--count", "2")
    assert run.out == "student,score,out_of,q1,q2\na,1,2,0,1\nb,1,2,0,1\nc,0,2,0,0\n"
    assert "Question 1 (box): 3 of 3\n    2 wrote 0xa6. That is the value with no tag." in run.err


@pytest.mark.parametrize(
    ("cells", "marks"),
    [
        ("101,0.75", [True, True]),
        ('"=""00000101""",\'3/4', [True, True]),
        ('101.0,"0,75"', [True, True]),
        ("110,0.5", [False, False]),
        ("1.01E+15,4-Mar", [None, None]),
        ("#NAME?,3/4/2026", [None, None]),
        (",46085", [False, None]),
        ("?,2026-03-04 00:00:00", [False, None]),
    ],
)
def test_what_a_spreadsheet_spoilt_is_marked_only_if_it_is_certain(mark, cells, marks):
    run = mark(f"{HEADER}ada,{cells}\n", "--json")
    assert records(run)[0]["marks"] == marks
    assert run.err.count("ada, question") == marks.count(None)


def test_a_negative_in_brackets_is_left_to_the_teacher(nanviz):
    options = ("--engine", "e4m3", "--seed", "5", "--kinds", "decode", "--count", "8")
    answers = key(nanviz, *options)
    cells = [f"({answer[1:]})" if answer.startswith("-") else answer for answer in answers]
    run = nanviz("mark", save([["id", *range(1, 9)], ["ada", *cells]]), *options, "--json")
    assert records(run)[0]["marks"] == [None if a.startswith("-") else True for a in answers]
    assert "negative in brackets" in run.err


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffstudent,q1,q2\r\n\r\nada , 101,1/2\r\n,,\r\n",
        "student;q1;q2\nada;101;0,5\n",
        "student\tq1\tq2\nada\t101\t1/2\n",
        "Week 3,,\n,,\nstudent,q1,q2\nada,101,1/2\n",
        "student,q1,q2,Remarks\nada,\uff11\uff10\uff11,1/2,checked\n",
        "student,Q2,Q1\nada,1/2,101\n",
        "Timestamp,Email Address,ID printed on your sheet,Q1,Q2\n,a@example.org,ada,101,1/2\n",
        "Email,Section number,Group ID,Phone number,Q1,Q2\nada,1,2,3,101,1/2\n",
        "Name,Matrikelnummer,Q1,Q2\nAda L,ada,101,1/2\n",
        "Timestamp,Name,Student ID,Bits?,Half?\n2026-03-04 10:00,Ada L,ada,101,1/2\n",
    ],
)
def test_a_file_may_be_saved_as_form_tools_save_it(mark, text):
    assert mark(text)[:2] == (0, "student,score,out_of,q1,q2\nada,1,2,1,0\n")


def test_a_bad_row_is_named_and_the_rest_are_marked(mark):
    run = mark(f"{HEADER}ada,101,3/4\nbob,101\ncy,101,0,75\nAda,1,1\n,1,1\n1.2E+11,1,1\nTotal,4,4")
    assert (run.status, run.out.splitlines()[1:]) == (1, ["ada,2,2,1,1", "Ada,0,2,0,0"])
    for problem in (
        "3: the row of bob has 2 cells",
        "4: the row of cy has 4 cells",
        "5: the ID Ada is repeated from line 2",
        "6: this row has no ID",
        "7: a spreadsheet cut the ID 1.2E+11 short",
        "8: Total is no student",
    ):
        assert f"answers.csv:{problem}" in run.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no students"),
        ("ada,101,3/4\nbob,1,1\n", "put a header above it"),
        ("student,q1\nada,101\n", "should be 2 columns of answers, not 1"),
        (f'{HEADER}ada,"101,1\nbob,1,1\n', ":2: a quotation mark"),
        (HEADER + "a,1,1\n" * (limits.STUDENTS + 1), "over 10,000 rows"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_marked_is_refused(mark, text, cause):
    status, out, err = mark(text)
    assert (status, out) == (1, "")
    assert cause in err


@pytest.mark.parametrize("student", ["=1+1", "+1", "-1+1", "@SUM(A1)", "a;=1+1", "\x1b[2J"])
def test_an_id_stays_text(mark, student):
    run = mark(f'{HEADER}"{student}",\x1b[2J,1\n')
    cells = next(csv.reader(StringIO(run.out.splitlines()[1])))[0].split(";")
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert "\x1b" not in run.out + run.err


@pytest.mark.parametrize(
    "command",
    [
        "worksheet --for ada",
        "worksheet --seed 1 --roster class.csv",
        "mark answers.csv",
        "mark answers.csv --lesson tags --personal",
    ],
)
def test_a_call_that_could_not_be_marked_is_refused(nanviz, command):
    assert nanviz(*command.split())[:2] == (2, "")


def test_it_says_which_column_it_took_for_the_ids(mark):
    assert "from the column Email" in mark("Timestamp,Email,Seat,Q1,Q2\n,ada,7,101,1/2\n").err


@pytest.mark.parametrize("cell", ["1.1 x 2^-1", "0.11", "1.100 × 2⁻¹"])
def test_the_right_value_with_binary_digits_is_left_to_the_teacher(mark, cell):
    assert records(mark(f"{HEADER}ada,101,{cell}\n", "--json"))[0]["marks"] == [True, None]
