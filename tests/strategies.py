"""Random words and numbers, biased toward the edges where layouts and number rules change."""

from hypothesis import strategies as st

_PAYLOADS = st.integers(0, 64) | st.integers(0, 2**32) | st.integers(0, 2**47 - 1)
_PREFIXES = st.sampled_from([0, 2, 4, *range(0xFFE0, 0x10000), *range(0x1FFE0, 0x20000)])

words = st.integers(0, 2**64 - 1) | st.builds(
    lambda top, low: top << 47 | low, _PREFIXES, _PAYLOADS
)

integers_near_edges = st.builds(
    lambda sign, power, offset: sign * (2**power + offset),
    st.sampled_from([1, -1]),
    st.sampled_from([0, 15, 16, 30, 31, 32, 53, 59, 60, 62, 63, 64, 128, 192]),
    st.integers(-3, 3),
)
