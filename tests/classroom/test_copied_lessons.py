"""Lessons as a web page, a word processor or a French keyboard leaves them."""

import pytest

from nanviz.classroom.lessons.lesson import parse_lesson
from nanviz.errors import NanvizError

LESSON = """\
---
format: 2
---
# Mine

```nanviz
21
```

---

> Question: what is the word?
> Answer: 42
> Hint: Double it.
"""


@pytest.mark.parametrize(
    ("old", "new"), [(" ", "\xa0"), ("\n", "\xa0\n"), (": ", " : "), (": ", "\u202f: ")], ids=ascii
)
def test_an_odd_space_does_not_project_the_answer(old, new):
    front, _, body = LESSON.partition("# ")
    lesson = parse_lesson(front + f"# {body}".replace(old, new), "copied.md")
    first, second = lesson.pages
    assert (lesson.title, lesson.mistakes) == ("Mine", [])
    assert [line.text for line in first.lines] == ["21"]
    assert (second.answers, second.hint.split()) == (["42"], ["Double", "it."])
    assert not any("42" in paragraph.text.plain for paragraph in second.paragraphs)


@pytest.mark.parametrize("mark", "!<:{")
def test_any_mark_that_slows_the_parser_counts_toward_the_limit(mark):
    with pytest.raises(NanvizError, match="too long for a lesson"):
        parse_lesson(f"a{mark}" * 400_000, "data.json")
