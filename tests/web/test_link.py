"""The page's link reader, in Chromium but with no Python started, so that it is quick to try."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.browsing import link, packed

pytestmark = pytest.mark.browser

NO_WORK = {"session": "", "files": {}, "lesson": "", "step": 1, "part": 1}
DAMAGED, TOO_LARGE = "it is damaged", "it holds more than a link may"
REFUSALS = ("is a number", DAMAGED, TOO_LARGE, "a newer nanviz", "is not one of v, lesson")

texts = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"))
names = st.sampled_from(["session", "files", "lesson", "__proto__", "constructor"]) | texts
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
)
works = st.fixed_dictionaries(
    {
        "session": texts,
        "files": st.dictionaries(texts.map(lambda name: name + ".md"), texts, max_size=3),
        "lesson": texts.map(lambda name: f"a{name}.md"),
        "step": st.integers(1, 2**40),
        "part": st.integers(1, 9),
    }
)


@pytest.fixture(scope="module")
def call(browser, host, folder):
    """Calls a function of link.js, and gives its result or the message that it threw."""
    imports = {"page/link": "./site/nanviz-files/link.js"}
    html = f'<script type="importmap">{json.dumps({"imports": imports})}</script>'
    (folder / "links.html").write_text(html)
    script = """async ([name, json]) => {
        const result = (await import("page/link"))[name](JSON.parse(json));
        return JSON.stringify(await result.catch((error) => error.message));
    }"""
    with browser.new_page() as page:
        page.goto(host + "links.html")
        yield lambda name, value: json.loads(page.evaluate(script, [name, json.dumps(value)]))


def is_refusal(result):
    return isinstance(result, str) and any(reason in result for reason in REFUSALS)


@given(works)
def test_a_link_gives_back_what_was_put_in(call, work):
    assert call("fromFragment", call("toFragment", work)) == work


@given(st.integers(0, 90), st.integers(0, 90), st.text("AZaz09-_=&%+ #é", max_size=3))
def test_a_damaged_link_is_refused_or_still_holds_the_same_lines(call, start, length, new):
    session = ":engine ruby\n(+ 2147483647 1)\n0.1 0.2\n"
    fragment = link(session)
    result = call("fromFragment", fragment[: start + 1] + new + fragment[start + 1 + length :])
    assert is_refusal(result) or result == NO_WORK | {"session": session}


@given(anything | st.fixed_dictionaries({"session": texts, "files": anything}))
def test_whatever_a_link_holds_python_is_given_one_shape(call, content):
    result = call("fromFragment", f"#data={packed(content)}")
    if not is_refusal(result):
        assert result == NO_WORK | {key: content[key] for key in {"session", "files"} & {*content}}
        assert all(isinstance(text, str) for text in (result["session"], *result["files"].values()))


@pytest.mark.parametrize(
    "fragment",
    [
        "#lesson=my%20week.md&step=3",
        "#step=3&lesson=my+week.md",
        "#Lesson=my week.md&STEP=03",
        "#lesson=my%20week.md&amp;step=3",
        "#v=1&lesson=my%20week.md%20&step=3.&",
    ],
)
def test_a_link_as_it_is_typed_or_copied(call, fragment):
    assert call("fromFragment", fragment) == NO_WORK | {"lesson": "my week.md", "step": 3}


def test_text_in_a_link_is_read_as_a_file_is(call):
    found = call("fromFragment", link("\ufeff1\r\n2\r\ud800", {"a.md": "\ufeff# A\r\n"}))
    assert (found["session"], found["files"]) == ("1\n2\n\ufffd", {"a.md": "# A\n"})


@pytest.mark.parametrize(
    ("fragment", "reason"),
    [
        pytest.param(link("1\n" * 2_000_000), TOO_LARGE, id="inflates"),
        pytest.param("#data=" + "A" * 70_000, TOO_LARGE, id="long"),
        pytest.param(link("", {f"{n}.md": "" for n in range(51)}), TOO_LARGE, id="many files"),
        (link(v=2), "a newer nanviz"),
        ("#lesson=boxing&stpe=3", "stpe is not one of"),
        ("#lesson=boxing&step=three", "is a number"),
        ("#v=1", DAMAGED),
    ],
)
def test_a_refusal_names_its_cause(call, fragment, reason):
    assert reason in call("fromFragment", fragment)
