"""The versions of the language. A stored line is always read in the one that it was written in.

In format 1, which has no marker, `(list 1 2)` is only boxed and `nan(0x1)` is four tokens.
"""

FIRST_FORMAT = 1
NEWEST_FORMAT = 2
