import pytest
from rich.cells import cell_len

from nanviz.explain.canvas import Canvas, cells_of

TEXTS = ["abc", "─▶●", "日本", "e\u0301", "👨\u200d👩\u200d👧", "❤\ufe0f", "👍🏽", "हिन्दी"]


@pytest.mark.parametrize("text", TEXTS)
def test_cells_are_counted_as_rich_counts_them(text):
    assert len(cells_of(text)) == cell_len(text)
    assert "".join(cells_of(text)) == text


def test_later_text_covers_earlier_and_the_edge_cuts_no_character():
    canvas = Canvas(6)
    assert canvas.put(1, 1, "abcd", "tag") == 5
    canvas.put(3, 1, "日本", "text")
    assert canvas.lines() == [[], [(" ", ""), ("ab", "tag"), ("日", "text")]]


def test_a_label_stays_inside_and_never_touches_another():
    canvas = Canvas(8)
    assert canvas.label(7, 0, "end", "")
    assert not canvas.label(3, 0, "no", "")
    assert canvas.label(-2, 0, "\x1b", "")
    assert canvas.lines() == [[("\\x1b end", "")]]
