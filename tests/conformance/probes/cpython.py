"""Prints the address of each expression on standard input, its value, its size, and its age."""

import sys

for line in sys.stdin:
    try:
        value = eval(line)
    except ArithmeticError:
        print("badarith")
        continue
    spelled = str(value).lower() if isinstance(value, bool) else repr(value)
    is_cached = type(value) is int and value is int(str(value))
    print(f"{id(value):x} {spelled} {value.__sizeof__()} {'cached' if is_cached else 'new'}")
