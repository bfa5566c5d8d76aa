"""The versions of the language. A stored line is always read in the one that it was written in.

In format 1, which has no marker, `(list 1 2)` is only boxed and `nan(0x1)` is four tokens. In
format 2, `(set! v 0 1)` and `(gc)` are only boxed, `#t` is a string, and `3/4` is no number.
"""

FIRST_FORMAT = 1
OBJECT_FORMAT = 3
NEWEST_FORMAT = 3
