"""What a header says. tests/conformance/test_c_header.py compiles it and runs it."""

import re
from pathlib import Path

import pytest

from nanviz.definition.c_header.header import c_header
from nanviz.definition.catalogue import find_engine
from tests.course_schemes import COURSE_ENGINES, engine_of, engine_text
from tests.helpers import EVERY_ENGINE, ROOT


def code_of(header):
    return re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)


def test_a_header_reads_as_one_written_by_hand(nanviz):
    expected = (ROOT / "tests" / "golden" / "classic.h").read_text("utf-8")
    assert nanviz("header", "classic").out == expected


def test_a_test_rules_out_earlier_cases():
    header = " ".join(c_header(COURSE_ENGINES["forest_flame"]).split())
    assert "== NV_VECTOR_TAG && v != NV_TRUE && v != NV_FALSE && v != NV_NIL;" in header


def test_a_pointer_goes_by_its_type_and_by_its_name():
    header = c_header(COURSE_ENGINES["garter"])
    assert "nv_is_pointer(" in header
    assert "#define nv_unbox_closure nv_unbox_pointer" in header


@pytest.mark.parametrize("name", EVERY_ENGINE)
def test_the_prefix_is_on_every_name_and_lines_are_short(name):
    header = c_header(EVERY_ENGINE[name], "vm")
    defined = re.findall(r"#define (\w+)|^static inline \w+ \*?(\w+)\(", header, re.MULTILINE)
    assert all((macro or function).lower().startswith("vm_") for macro, function in defined)
    assert "nv_" not in header.lower()
    assert max(map(len, header.splitlines())) <= 100


@pytest.mark.parametrize("prefix", ["", "1a", "a-b", "_a", "é", "a*/", "a" * 40])
def test_a_prefix_must_be_an_identifier(nanviz, prefix):
    assert nanviz("header", "classic", "--prefix", prefix)[:2] == (2, "")


def test_a_prefix_may_end_in_an_underscore(nanviz):
    assert "typedef uint64_t lox_value;" in nanviz("header", "clox", "--prefix", "lox_").out


def test_a_files_words_cannot_become_code():
    attack = "*/ evil /* *\\\\/ ??/"
    engine = engine_of(f'pointer: address tag=1; name = "{attack}"', top=f'summary = "{attack}"')
    header = c_header(engine._replace(name="*/\nevil\\"))
    assert not re.search(r"\bevil\b", code_of(header))
    assert not re.search(r"\?\?|\\$", header, re.MULTILINE)


def test_a_faulty_engine_gets_a_header_and_a_warning(nanviz):
    Path("mine.toml").write_text(engine_text("int: payload tag=0", true=6))
    run = nanviz("header", "mine.toml")
    assert (run.status, "NV_TRUE" in run.out, "mine is faulty" in run.err) == (0, True, True)


@pytest.mark.parametrize("name", EVERY_ENGINE)
def test_no_built_in_needs_a_numbered_macro(name):
    assert not re.findall(r"NV_\w+_[2-9]_(?:MASK|TAG)", c_header(find_engine(name)))


def test_each_of_two_ints_has_its_own_range():
    small, wide = 'int: payload:8 unused tag=0; name = "small"', "int: payload:32 unused tag=1"
    header = c_header(engine_of(small, wide))
    assert re.search(r"NV_SMALL_MAX +INT64_C\(127\)", header)
    assert re.search(r"NV_INT_MAX +INT64_C\(2147483647\)", header)
