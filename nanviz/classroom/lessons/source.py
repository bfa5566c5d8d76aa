"""A lesson's text on its way to tokens: front matter and notes come out, and its size is checked.

Whatever is taken out leaves its line breaks behind, so that line numbers stay true.
"""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from nanviz import limits
from nanviz.errors import NanvizError
from nanviz.progress import Progress

# Whatever starts a block, and each character that the parser stops to look at.
_MARKS = ("1. ", "1) ", *"\n!#$%&*+-:<=>@[\\]^_`{|}~")
# Text copied from a page has no-break spaces, and Markdown takes none of them for a space.
_NO_BREAK_IN_MARKUP = re.compile(
    r"^([ ]{0,3} (?: > | \#{1,6} | [-*+] | [0-9]{1,9}[.)] )) \xa0 | (?<!\xa0) \xa0++ $",
    re.MULTILINE | re.VERBOSE,
)

# YAML between --- lines, or TOML between +++ lines.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?P<lines>.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_SETTING = re.compile(r"""["']?(\w[\w -]{0,40}?)["']?[ \t]*(:(?=[ \t]|$)|=)(.*)""")
# A lesson may also open with a rule and a sentence such as "Note: ...", which is a step.
_SURE_KEY = re.compile(r"[a-z_][\w-]*|(?i:title|author|date|format)")
_SEPARATORS = {"---": ":", "+++": "="}
_CONTINUATION = (" ", "\t", "- ", "#", "[", "]")

# Code is matched only to be passed over: a comment inside it is part of the example.
_CODE_OR_NOTE = re.compile(
    r"""
    ^[ \t>]*+ (?P<fence>`{3,}+|~{3,}+) [^`\n]*+ $ .*? (?: ^[ \t>]*+ (?P=fence) [`~ \t]*+ $ | \Z )
    | (?P<ticks>`++) (?: [^\n]{1,300}? (?<!`) (?P=ticks) (?!`) )?
    | \\.
    | <!-- (?P<note>.*?) (?: (?P<closed>-->) | \Z )
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


class SourceLine(NamedTuple):
    number: int
    text: str


class Markdown(NamedTuple):
    tokens: list[Token]
    settings: dict[str, SourceLine]
    """The front matter's values, by key."""
    notes: list[SourceLine]


def _let_user_cancel(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that matches nothing. The parser tries it at every block and every mark."""
    state.env["progress"].report(0.0)
    return False


# With underlined headings off, a `---` straight after a paragraph still parts two steps.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("lheading").enable("table")
_MARKDOWN.block.ruler.before("table", "cancel", _let_user_cancel)
_MARKDOWN.inline.ruler.before("text", "cancel", _let_user_cancel)


def read_source(text: str, name: str, progress: Progress) -> Markdown:
    # Time and memory go with the number of marks. Plain text, however long, is cheap.
    if sum(map(text.count, _MARKS)) > limits.LESSON_MARKS:
        raise NanvizError(
            f"{name} is too long for a lesson: "
            f"it has over {limits.LESSON_MARKS:,} lines and Markdown marks"
        )
    text, settings = _take_front_matter(_NO_BREAK_IN_MARKUP.sub(r"\1 ", text))
    text, notes = take_notes(text)
    tokens = _MARKDOWN.parse(text, {"progress": progress})
    if tokens and all(token.type == "code_block" for token in tokens):
        raise NanvizError(
            f"{name}:1: every line is indented by four spaces or a tab, which Markdown "
            "reads as one block of code; remove the indent"
        )
    return Markdown(tokens, settings, notes)


def _take_front_matter(text: str) -> tuple[str, dict[str, SourceLine]]:
    found = _FRONT_MATTER.match(text)
    if found is None:
        return text, {}
    settings, is_sure = {}, False
    first = text.count("\n", 0, found.start("lines")) + 1
    for number, line in enumerate(found["lines"].split("\n"), start=first):
        if (setting := _SETTING.fullmatch(line)) and setting[2] == _SEPARATORS[found[1]]:
            # After > or |, YAML has the value on the following lines.
            value = setting[3].partition(" #")[0].strip().strip("\"'")
            settings[setting[1].lower()] = SourceLine(number, "" if value[:1] in ">|" else value)
            is_sure = is_sure or bool(_SURE_KEY.fullmatch(setting[1]))
        elif line.strip() and not line.startswith(_CONTINUATION):
            return text, {}
    if not is_sure:
        return text, {}
    return _line_breaks(found[0]) + text[found.end() :], settings


def take_notes(text: str) -> tuple[str, list[SourceLine]]:
    """HTML comments are the presenter's notes. One that is never closed stays in the text."""
    kept, notes = [], []
    position, number = 0, 1
    for found in _CODE_OR_NOTE.finditer(text):
        if found["closed"]:
            number += text.count("\n", position, found.start())
            notes.append(SourceLine(number, " ".join(found["note"].split())))
            kept += [text[position : found.start()], _line_breaks(found[0])]
            number += found[0].count("\n")
            position = found.end()
    return "".join(kept) + text[position:], [note for note in notes if note.text]


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")
