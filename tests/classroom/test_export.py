import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from nanviz.classroom import COURSE

HOSTILE = (
    "<script>alert(1)</script> ``` \x1b[2J [x](javascript:y) ![i](http://e/i.png) \u202e &amp;"
)
HARMLESS_TAGS = {"html", "head", "meta", "title", "style", "body", "h1", "h2", "p", "pre", "span"}
HARMLESS_TAGS |= {"code", "strong", "em", "blockquote", "ul", "ol", "li", "section", "aside"}
HARMLESS_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def exported(nanviz, source, suffix, *flags):
    """The text that a reader would see, once it is shown that nothing in the file is live."""
    assert nanviz("export", source, "-o", f"out{suffix}", *flags).status == 0
    raw = Path(f"out{suffix}").read_text("utf-8")
    assert not re.search("\x1b|\u202e|url\\((?!#)|@import", raw)
    if suffix == ".svg":
        root = ElementTree.fromstring(raw)
        assert not [node for node in root.iter() if node.tag.endswith(("script", "image", "}a"))]
        return "".join(root.itertext()).replace("\xa0", " ")
    page = Page(MarkdownIt().enable("table").render(raw) if suffix == ".md" else raw)
    assert page.tags <= HARMLESS_TAGS
    return page.text


every_format = pytest.mark.parametrize("suffix", [".md", ".html", ".svg"])


@every_format
def test_a_transcript_has_its_words_diagrams_and_heap(nanviz, suffix):
    Path("talk.txt").write_text(":engine classic\n(+ 2147483647 1)\n")
    text = exported(nanviz, "talk.txt", suffix)
    for expected in ("0x7ff900007fffffff", "01111111 11111111", "4 blocks", "1 allocation, 16"):
        assert expected in text


@every_format
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("talk.txt", "{0}\n"),
        ("table.md", "| a |\n|-|\n| {0} |\n"),
        ("note.md", "a <!-- {0} -->"),
        ("mine.md", "# {0}\n\n{0}\n\n- `{0}`\n\n````nanviz\n{0}\n````\n"),
    ],
)
def test_users_text_is_inert(nanviz, suffix, name, template):
    Path(name).write_text(template.format(HOSTILE), "utf-8")
    assert "<script>alert(1)</script>" in exported(nanviz, name, suffix)


@pytest.mark.parametrize("name", COURSE)
@pytest.mark.sample(3)
def test_every_lesson_exports(nanviz, name):
    text = exported(nanviz, name, ".html")
    assert "Step 9" in text
    assert "Predict:" in text


def test_an_existing_file_is_replaced_only_with_force(nanviz):
    Path("out.md").write_text("my notes")
    assert "--force" in nanviz("export", "boxing", "-o", "out.md").err
    assert Path("out.md").read_text() == "my notes"
    assert nanviz("export", "boxing", "-o", "out.md", "--force").status == 0


def test_a_transcript_cannot_write_files(nanviz):
    Path("talk.txt").write_text("1\n:save! stolen.txt\n")
    assert "talk.txt:2: :save! is not a command" in nanviz("export", "talk.txt", "-o", "o.md").err
    assert [path.name for path in Path().iterdir()] == ["talk.txt"]


TALK = """\
---
title: Words
format: 2
---
Opening. <!-- Ask the back row. -->

> Predict: what is six sevens?

Revealed.

```nanviz
(* 6 7)
```

> Question: and its tag?
> Answer: unity

---

| Engine | Word |
|---|--:|
| ruby | `a \\| b` |

```nanviz
1
:engine ruby
```
"""


@every_format
def test_a_students_copy_keeps_the_questions_and_nothing_that_answers_them(nanviz, suffix):
    Path("talk.md").write_text(TALK)
    teachers = exported(nanviz, "talk.md", suffix)
    students = exported(nanviz, "talk.md", suffix, "--student", "--force")
    for secret in ("back row", "Revealed", "(* 6 7)", "unity"):
        assert secret in teachers
        assert secret not in students
    for kept in ("Words", "Opening", "six sevens", "and its tag?", "a | b"):
        assert kept in students
    assert "____" in students or 'class="blank"' in Path(f"out{suffix}").read_text("utf-8")


def test_a_highlighted_label_is_light_on_dark(nanviz):
    exported(nanviz, "boxing", ".html")
    marked = re.findall(
        r'style="([^"]*background-color[^"]*)"', Path("out.html").read_text("utf-8")
    )
    assert marked
    assert all(style.startswith("color: #ffffff") for style in marked)


def test_one_step_needs_no_number(nanviz):
    Path("sheet.md").write_text(nanviz("worksheet", "--seed", "1").out, "utf-8")
    assert "Step" not in exported(nanviz, "sheet.md", ".html")


@every_format
@pytest.mark.parametrize("glyph", ["👩\u200d💻", "❤\ufe0f\u200d🔥", "می\u200cرود"], ids=ascii)
def test_joined_characters_stay_joined(nanviz, suffix, glyph):
    Path("mine.md").write_text(f"# {glyph}\n\n{glyph} a\u200db\n\n```nanviz\n{glyph}\n```", "utf-8")
    text = exported(nanviz, "mine.md", suffix)
    assert text.count(glyph) >= 3
    assert text.count("\\u200") == 1


def test_a_handout_leaves_out_what_the_lesson_hides(nanviz):
    Path("mine.md").write_text("```nanviz\n:hide punctuation heap\n(+ 8 2)\n```")
    text = exported(nanviz, "mine.md", ".md")
    assert "0x7ff9000000000008" in text
    assert "string" not in text
