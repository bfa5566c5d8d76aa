"""Lessons, exercises and handouts."""

COURSE = (
    "doubles",
    "floats",
    "nan-space",
    "boxing",
    "pointers",
    "overflow",
    "tags",
    "engines",
    "locality",
    "collectors",
    "pitfalls",
)

# The kinds of question. They are named here, since the arguments' help must be quick to import.
KINDS = ("box", "decode", "field", "overflow", "allocations", "rounding", "adding", "heap")
# `--kinds all` leaves these out, so that the sheets which it made before them keep their keys.
LATER_KINDS = ("edges", "convert", "collect")
