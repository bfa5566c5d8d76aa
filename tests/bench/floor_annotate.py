"""The least that `annotate` could cost in Python: search each line for a word, and copy it."""

import re
import sys

search = re.compile(rb"0x[0-9a-fA-F]{16}|[0-9]{17,}").search
write = sys.stdout.buffer.write
for line in sys.stdin.buffer:
    search(line)
    write(line)
