import pytest

from tests.helpers import bench_after, evaluate


def blocks(*lines):
    heap = bench_after(*lines).session.heap
    return [(heap[index].address, heap[index].bytes) for index in range(len(heap))]


def test_strings_are_utf8_and_a_nul_at_aligned_addresses():
    assert blocks("é 123456789012345x é") == [
        (0x55555555A000, b"\xc3\xa9\0"),
        (0x55555555A010, b"123456789012345x\0"),
        (0x55555555A030, b"\xc3\xa9\0"),
    ]


def test_a_bignum_is_a_signed_count_and_limbs():
    ((_, body),) = blocks(f"-{2**64 + 5}n")
    assert body.hex(" ", 8) == "feffffffffffffff 0500000000000000 0100000000000000"


def test_a_value_is_found_by_following_the_word():
    bench = bench_after("hello")
    heap = bench.session.heap
    heap[0].memory[:5] = b"other"
    assert bench.selected.meaning.value == "other"


@pytest.mark.parametrize(
    ("engine", "literal", "size"),
    [
        ("erjang", "1", 16),
        ("erjang", "1.5", 24),
        ("erjang", 2**64 - 1, 80),
        ("erjang", 2**1023, 200),
        ("beam", "1.5", 16),
        ("beam", 2**64 - 1, 16),
        ("beam", 2**64, 24),
        ("ruby", "-0.0", 40),
        ("ruby", 2**192 - 1, 40),
        ("ruby", 2**192, 68),
        ("ruby", 2**1023, 168),
        ("ocaml", "1.5", 16),
        ("v8", "1.5", 16),
    ],
    ids=lambda value: str(value)[:12],
)
def test_sizes_are_those_measured_in_the_real_engines(engine, literal, size):
    block = evaluate(str(literal), engine).result.meaning.block
    assert (block.size, block.shape.room.approximate) == (size, False)


def test_a_size_that_is_not_known_exactly_is_marked():
    assert evaluate("x", "v8").result.meaning.block.shape.room.approximate
