import random
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

from nanviz.definition.catalogue import find_engine
from nanviz.explain.census.chart import chart_of
from nanviz.explain.census.holdings import amount, percentage
from nanviz.render.word_map.page import map_page
from nanviz.vm.boxer import Boxer
from tests.course_schemes import COURSE_ENGINES, engine_of
from tests.helpers import EVERY_ENGINE, as_text

ODD_ENGINES = {
    "no tag": engine_of("int: payload"),
    "no value": engine_of("invalid"),
    "high tags": engine_of("int: tag=01 payload", "pair: tag=10 address"),
    "one constant": engine_of("float", nil=0x7FFC_0000_0000_0001),
    "only floats": engine_of("float: payload:64", "invalid"),
    "among numbers": engine_of("int: tag:16=0x4045 payload", "float"),
    "far apart": engine_of("float", nil=1, true=2**63 - 1, false=2**63),
    "both in the middle": engine_of("float", nil=2**63 - 1, true=2**63),
    "single box": engine_of("int: tag:12=0x7fd payload", "float", top="width = 32"),
    "wide names": engine_of('int: tag:16=0x7ffd payload; name = "整数整数整数整数整数"', "float"),
    "gap in the tag": engine_of("int: payload a=1 b:1 c=0", "atom: payload a=0 b:1 c=0"),
    **{name: find_engine(name) for name in ("e2m1", "ue2m1", "e11m1", "e2m52")},
}
ALL = EVERY_ENGINE | COURSE_ENGINES | ODD_ENGINES


def sizes(name):
    return {holding.name: holding.size for holding in chart_of(ALL[name]).holdings}


def drawn(name, word=None, width=80):
    row = None if word is None else Boxer(ALL[name]).row(word)
    return as_text(map_page(chart_of(ALL[name]), row, width)).split("\n")


def test_the_counts_are_exact():
    nans = 2 * (2**52 - 1)
    assert sizes("hobby") == {
        "nil": 1,
        "int": 2**32,
        "string": 2**48,
        "float": 2**64 - nans + 2,
        "unused": nans - 2 - 2**48 - 2**32 - 1,
    }
    assert sizes("cobra") == {"true": 1, "false": 1, "int": 2**63, "unused": 2**63 - 2}
    assert sizes("e4m3fn") == {"zero": 2, "subnormal": 14, "normal": 238, "NaN": 2}


def test_figures_are_never_rounded_to_a_lie():
    assert [*map(amount, (9999, 2**48, 2**48 - 1))] == ["9,999", "2^48", "≈2^48"]
    shares = [percentage(size, 64) for size in (2**64, 2**64 - 1, 2**61, 2**48, 1)]
    assert shares == ["100%", ">99.99%", "12.5%", "0.0015%", ""]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.sample(20)
def test_every_word_is_counted_once_and_marked_within_the_width(name):
    engine, dice = ALL[name], random.Random(name)
    chart, layout = chart_of(engine), engine.layout
    assert sum(holding.size for holding in chart.holdings) == 2**engine.width
    words = [0, layout.all_ones, dice.getrandbits(engine.width)]
    for word in [*words, *(case.test.match for case in layout.cases[:4])]:
        width = dice.choice([80, 80, 97, 200])
        lines = as_text(map_page(chart, Boxer(engine).row(word), width)).split("\n")
        assert max(map(cell_len, lines)) <= width
        assert any("▼" in line or line.startswith("▸") for line in lines[1:])


@pytest.mark.parametrize(("tag", "name"), [(0x7FF9, "int"), (0x7FFB, "bignum"), (0x7FFD, "null")])
def test_the_marker_points_at_the_sliver_and_at_its_tag(tag, name):
    _, above, bar, _, pointer, _, numbers, names, *_ = drawn("classic", tag << 48)
    assert bar[above.index("▼")] == "┃"
    column = pointer.index("▼")
    assert numbers[column:].startswith(f"{tag:x}")
    assert names[column:].startswith(name)


def test_a_float_is_marked_where_its_word_lies():
    above = drawn("classic", 0xC000_0000_0000_0000)[1]
    assert "▼ -2.0" in above
    assert above.index("▼") == pytest.approx(0.75 * 80, abs=2)


def test_the_tree_forks_at_each_tag_bit():
    rows = [re.sub(" +[■·].*", "", line) for line in drawn("garter", 0x1005)[2:]]
    assert rows == [
        "  ━━━┱─0─────────   …0    1/2",
        "     ┗━1━┯━0━┱─0─ …001    1/8",
        "▸        │   ┗━1━ …101    1/8",
        "         └─1─┬─0─ …011    1/8",
        "             └─1─ …111    1/8",
    ]


def test_a_union_is_a_list_of_tags():
    assert re.match(r"▸ 0x03 integer +2\^64  ■{16}·{16}$", drawn("lua", 3 << 64)[2])


@pytest.mark.parametrize("at", ["42", "(+ 40 2)", "0x7ff900000000002a", "0x2a"])
def test_the_command_marks_a_value_a_result_or_a_word(nanviz, at):
    run = nanviz("map", "--at", at)
    assert (run.status, run.out.count("▼ 42")) == (0, 2)


def test_the_command_marks_a_negative_number(nanviz):
    assert "▼ -1.5" in nanviz("map", "--at", "-1.5").out


@pytest.mark.parametrize("at", ["", "(+ 1 a)", "1 2"])
def test_the_command_refuses_to_mark_what_has_no_word(nanviz, at):
    assert nanviz("map", "--at", at)[:2] == (1, "")


def test_handouts_carry_the_map_and_the_faults(nanviz):
    for lesson in ("nan-space", "tags"):
        assert nanviz("export", lesson, "-o", f"{lesson}.md").status == 0
    assert "quiet NaNs, enlarged 8,192×" in Path("nan-space.md").read_text("utf-8")
    tags = Path("tags.md").read_text("utf-8")
    assert "Map of fifth" in tags
    assert "collision: The word for the int 1 reads as true" in tags


def test_a_live_pair_is_labelled_as_an_addition_and_a_pasted_one_is_not(nanviz):
    lines = nanviz("map", "classic", "--at", "(cons 1 2)").out.split("\n")
    assert lines[4].index("▼") - lines[7].index("pair*") in range(9)
    assert "* is nanviz's addition" in "".join(lines)
    assert "addition" not in nanviz("map", "classic", "--at", "0x7ffe400000000000").out
