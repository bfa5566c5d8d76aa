"""Which numbers in a log are words. The lines are composed, after each tool's own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.pasted.logs import Scanner, whole_lines
from nanviz.pasted.spellings import WordType

A, POINTER = 0x7FF900000000002A, 0x00007F11798BC270


def words(text, width=64):
    return [word for _, _, word in Scanner(WordType(width)).words_in(text.encode())]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"{A:#x}", [A]),
        (f"v={A:X},w={A:#x}ULL;x={A}.", [A] * 3),
        (f"v=v@entry={A} 0x7ff9_0000_0000_002a 7ff90000`0000002a", [A] * 3),
        (f"\x1b[34m{A:#x}\x1b[m", [A]),
        ("Old value = -10000000000000000", [2**64 - 10**16]),
        ("id-10000000000000000", [10**16]),
        (f"0x00007fffffffe538:\t{POINTER:#018x}\t0x0000000000000055", [POINTER, 0x55]),
        (f"#1  0x0000555555555364 in f (v={POINTER:#018x}) at f.c:3", [POINTER]),
        (f"[{POINTER:#018x}] [{A:#x}]: {A:#x}: done", [POINTER, A, A]),
        ("F DEBUG : x4  4045000000000000  x5  fffb000000000001", [0x4045 << 48, 0xFFFB << 48 | 1]),
        ("RBX = 4045000000000000", [0x4045000000000000]),
    ],
)
def test_unmistakable_words_are_found(text, wanted):
    assert words(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "0x2a 0x7ff90000000002a 0x17ff900000000002a 1700000000000000 18446744073709551616",
        f"0.{A} {A}.5 {A}e9 x{A:x} {A:x}z id_{A} {A:x}{A:x}",
        "0x0000555555555364 in main () at f.c:3",
        "frame #0: 0x0000555555555146 a.out`stop at f.c:17",
        "=> 0x0000555555555146 <+13>:\tmov    %rax,-0x8(%rbp)",
        "0000000000001139 <main>:",
        "0000000000001139 T main\n0000000000004010 b completed.0",
        "u=Value @ 0x00007fffffffe430",
        "rip = 0x0000555555555146",
        "(pc 0x0000555555555146",
        "\x1b[34m0x0000555555555364\x1b[m in \x1b[33mmain\x1b[m ()",
        "00007ff6`1c2a1000 cc              int     3",
        "[<ffffffff81234567>] dump_stack+0x5",
    ],
)
def test_code_addresses_and_doubtful_numbers_are_not(text):
    assert words(text) == []


def test_a_word_has_every_digit_of_its_own_width():
    text = f"0x00000055 20261225 {A:#x} {A} 0x{3:016x}{42:016x}"
    assert (words(text, 32), words(text, 128)) == ([0x55], [3 << 64 | 42])


@given(st.lists(st.binary(max_size=20)))
def test_no_byte_is_lost_between_chunks(chunks):
    assert b"".join(whole_lines(chunks)) == b"".join(chunks)


def test_an_endless_line_is_held_in_pieces_that_keep_their_words():
    text = f"{A:#x} ".encode() * 20_000 + b"7" * 200_000
    pieces = list(whole_lines(text[at : at + 1000] for at in range(0, len(text), 1000)))
    assert max(map(len, pieces)) < 70_000
    assert [word for piece in pieces for word in words(piece.decode())] == [A] * 20_000


BITS_OF_LOGS = [f"{A:#x}", f"{POINTER:#018x}", "0x00000055", f"{A}", "\x1b[m", " in f", "#1: "]


@given(st.lists(st.sampled_from([*BITS_OF_LOGS, *" =:.-_`x0u\n"])), st.sampled_from([32, 64]))
def test_the_short_cut_finds_the_same_words(bits, width):
    text = "".join(bits)
    pieces = Scanner(WordType(width)).split_plain(text.encode())
    assert pieces is None or [int(word, 16) for word in pieces[1::2]] == words(text, width)
