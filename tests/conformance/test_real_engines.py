"""Pulls fresh words out of real engines and compares them with ours: `just conformance`.

CONFORMANCE_SEED picks other values. An engine in CONFORMANCE_REQUIRED fails if it is missing.
"""

import math
import os
import random
import struct

import pytest

from tests.conformance.engines import REAL_ENGINES
from tests.helpers import ENGINES, evaluate

pytestmark = pytest.mark.conformance

LITERALS, OPERATIONS = 500, 2500
OPERATORS = ("+", "-", "*", "/", "div", "rem", "neg", "<", "<=", "=")
SPECIAL = ("0", "1", "-1", "0.0", "-0.0", "0.5", "1.5", "3.0", "inf", "-inf", "nan", "5e-324")
FLONUM_EDGES = [sign * 2.0**power for sign in (1, -1) for power in (-255, 257)]


def random_literal(rng):
    sign, pick = rng.choice((1, -1)), rng.random()
    if pick < 0.2:
        return rng.choice(SPECIAL)
    if pick < 0.4:
        return str(rng.randint(-9, 9))
    if pick < 0.6:
        return str(sign * 2 ** rng.choice((16, 31, 32, 53, 59, 62, 64, 192)) + rng.randint(-2, 2))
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
        while evaluate(text := random_literal(rng), name).failure:
            pass
        return text

    yield from probe.constants.items()
    yield '"text"', '<<"text">>' if name == "beam" else '"text"'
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


def disagreement(name, line, answer):
    outcome = evaluate(line, name)
    if outcome.failure or answer == ["badarith"]:
        ours = outcome.failure.code if outcome.failure else "a result"
        return None if [ours] == answer else ours
    layout, ours, theirs = ENGINES[name].layout, outcome.result, int(answer[0], 16)
    meaning = ours.meaning
    if meaning.address is None:
        return None if ours.word == theirs else f"{ours.word:016x}"
    # Addresses differ, so pointers must agree in their tag and in what they lead to.
    if layout.case(theirs) != layout.case(ours.word):
        return f"a pointer to {meaning.brief}"
    if meaning.kind == "float" and repr(float(answer[1])) != meaning.text:
        return meaning.text
    if meaning.kind in ("bignum", "bool") and answer[1] != meaning.text:
        return meaning.text
    if meaning.kind != "string" and answer[2:] and int(answer[2]) != meaning.block.size:
        return f"{meaning.block.size} bytes"
    return None


@pytest.mark.parametrize("name", REAL_ENGINES)
def test_our_words_are_the_engines_own(name, tmp_path):
    probe = REAL_ENGINES[name]
    if not probe.is_installed():
        assert name not in os.environ.get("CONFORMANCE_REQUIRED", "").split(), f"no {name}"
        pytest.skip(f"{name} is not installed")
    lines, sources = zip(*cases(name, probe), strict=True)
    answers = probe.ask(sources, tmp_path)
    wrong = [
        f"{line}: {name} gives {' '.join(answer)}, and nanviz {ours}"
        for line, answer in zip(lines, answers, strict=True)
        if (ours := disagreement(name, line, answer))
    ]
    print(f"{name}: {len(lines) - len(wrong)} of {len(lines)} agree")
    assert not wrong, "\n".join(wrong[:40])
