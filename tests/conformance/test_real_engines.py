"""Pulls fresh words out of real engines and compares them with ours: `just conformance`.

CONFORMANCE_SEED picks other values. An engine in CONFORMANCE_REQUIRED fails if it is missing.
"""

import math
import os
import random
import struct

import pytest

from tests.conformance.engines import REAL_ENGINES
from tests.helpers import EVERY_ENGINE, evaluate

pytestmark = pytest.mark.conformance

LITERALS, OPERATIONS = 500, 2500
STRING_LENGTHS = (1, 2, 3, 4, 5, 8, 40)
# Ruby's literal would share its bytes with the compiler's copy.
STRINGS = {"beam": '<<"{}">>', "ruby": '"{}".reverse.reverse'}
OPERATORS = ("+", "-", "*", "/", "div", "rem", "neg", "<", "<=", "=")
SPECIAL = ("0", "1", "-1", "0.0", "-0.0", "0.5", "1.5", "3.0", "inf", "-inf", "nan", "5e-324")
EDGES = (8, 16, 30, 31, 32, 53, 59, 60, 61, 62, 63, 64, 192)
FLONUM_EDGES = [sign * 2.0**power for sign in (1, -1) for power in (-255, 257)]


def random_literal(rng):
    sign, pick = rng.choice((1, -1)), rng.random()
    if pick < 0.2:
        return rng.choice(SPECIAL)
    if pick < 0.4:
        return str(rng.randint(-9, 9))
    if pick < 0.6:
        return str(sign * 2 ** rng.choice(EDGES) + rng.randint(-2, 2))
    if pick < 0.75:
        return str(sign * rng.getrandbits(rng.choice((20, 40, 61, 130, 300, 1030))))
    if pick < 0.8:
        return repr(
            math.nextafter(edge := rng.choice(FLONUM_EDGES), rng.choice((0, edge, 2 * edge)))
        )
    if pick < 0.9:
        return repr(rng.uniform(-1e4, 1e4))
    return repr(struct.unpack("<d", rng.randbytes(8))[0])


def cases(name, probe):
    """Pairs of a nanviz line and the same in the engine's language."""
    rng = random.Random(f"{name} {os.environ.get('CONFORMANCE_SEED', 0)}")

    def literal():
        while evaluate(text := probe.respell(random_literal(rng)), name).failure:
            pass
        return text

    yield from probe.constants.items()
    for text in ("x" * length for length in STRING_LENGTHS):
        yield f'"{text}"', STRINGS.get(name, '"{}"').format(text)
    for _ in range(LITERALS):
        yield (text := literal()), probe.literal(text)
    for _ in range(OPERATIONS):
        operator = rng.choice(OPERATORS)
        operands = [literal() for _ in range(1 if operator == "neg" else 2)]
        line = f"({operator.replace('neg', '-')} {' '.join(operands)})"
        # Only Erlang refuses the same divisions as nanviz. The others give them meanings.
        if name != "beam" and operator in ("div", "rem") and evaluate(line, name).failure:
            continue
        if source := probe.operation(operator, [probe.literal(text) for text in operands]):
            yield line, source


def read_float(text):
    """Scheme writes +inf.0, and Chez follows a subnormal with its precision, as in 5e-324|1."""
    return float(text.partition("|")[0].replace("inf.0", "inf").replace("nan.0", "nan"))


def disagreement(name, line, answer):
    outcome = evaluate(line, name)
    if outcome.failure or answer == ["badarith"]:
        ours = outcome.failure.code if outcome.failure else "a result"
        return None if [ours] == answer else ours
    layout, ours, theirs = EVERY_ENGINE[name].layout, outcome.result, int(answer[0], 16)
    meaning = ours.meaning
    if meaning.address is None:
        return None if ours.word == theirs else f"{ours.word:016x}"
    # Addresses differ, so pointers must agree in their tag and in what they lead to.
    if layout.case(theirs) != layout.case(ours.word):
        return f"a pointer to {meaning.brief}"
    if meaning.kind == "float" and repr(read_float(answer[1])) != meaning.text:
        return meaning.text
    if meaning.kind in ("int", "bignum", "bool") and answer[1] != meaning.text:
        return meaning.text
    block = meaning.block
    # Chez gives 0 for what it made at start-up.
    size = int(answer[2]) if answer[2:] else 0
    if block and size and not block.shape.room.approximate and size != block.size:
        return f"{block.size} bytes"
    if block and answer[3:] and (answer[3] == "cached") != (block.origin == "start-up"):
        return f"a block from the {block.origin}"
    return None


@pytest.mark.parametrize("name", REAL_ENGINES)
def test_our_words_are_the_engines_own(name, tmp_path):
    probe = REAL_ENGINES[name]
    probe.require(name)
    lines, sources = zip(*cases(name, probe), strict=True)
    answers = probe.ask(sources, tmp_path)
    wrong = [
        f"{line}: {name} gives {' '.join(answer)}, and nanviz {ours}"
        for line, answer in zip(lines, answers, strict=True)
        if (ours := disagreement(name, line, answer))
    ]
    print(f"{name}: {len(lines) - len(wrong)} of {len(lines)} agree")
    assert not wrong, "\n".join(wrong[:40])
