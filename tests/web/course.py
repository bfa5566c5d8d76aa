"""A teacher's files."""

TOY = """\
[constants]
true = 0x7

[[case]]
type = "int"
bits = "payload tag=0"
"""

WEEK_ONE = """\
# Week one

An int is doubled.

```nanviz
:engine toy.toml
21
=> 0x000000000000002a
```

---

> Predict: what is the word of the sum?

The tags add up to zero.

```nanviz
(+ 1 2)
=> 0x0000000000000006
```
"""


def write_course(folder):
    (folder / "toy.toml").write_text(TOY)
    (folder / "week1.md").write_text(WEEK_ONE)
    return folder / "week1.md"
