import json
from pathlib import Path

ENGINE = """
[[case]]
type = "int"
bits = "payload tag=000"
[[case]]
type = "vector"
bits = "address tag=001"
[block.vector]
align = 24
boundary = 16
"""


def test_a_block_starts_at_a_multiple_of_both_its_align_and_its_boundary(nanviz):
    Path("e.toml").write_text(ENGINE)
    lines = [f"(define {name} (vector 1))" for name in "abc"]
    out = nanviz("eval", "--json", "--engine", "e.toml", *lines).out
    assert [int(json.loads(line)["address"], 16) % 48 for line in out.splitlines()] == [0, 0, 0]
