"""Sets of words against Python's own, on words short enough to list."""

import random

import pytest

from nanviz.codec.cases import Pattern
from nanviz.codec.payloads import Transform
from nanviz.definition.proof.word_sets import Space

WIDTH = 7
WORDS = range(2**WIDTH)


def listed(words):
    return {word for word in WORDS if word in words}


def random_set(dice, space):
    mask = dice.getrandbits(WIDTH)
    if dice.random() < 0.5:
        match = dice.getrandbits(WIDTH) & mask
        return space.passing(Pattern(mask, match)), {w for w in WORDS if (w & mask) == match}
    least = dice.randrange(-3, 2**WIDTH + 3)
    return space.at_least(least, mask), {w for w in WORDS if (w & mask) >= least}


@pytest.mark.parametrize("operator", ["__and__", "__or__", "__sub__", "__xor__"])
def test_operations_sizes_and_first_words(operator):
    dice, space = random.Random(operator), Space(WIDTH)
    for _ in range(300):
        (left, plain_left), (right, plain_right) = (random_set(dice, space) for _ in "lr")
        words, plain = getattr(left, operator)(right), getattr(plain_left, operator)(plain_right)
        assert (listed(words), words.size, bool(words)) == (plain, len(plain), bool(plain))
        assert not plain or (words.first, words.last) == (min(plain), max(plain))


def by_hand(steps, word):
    for verb, amount in steps:
        digits = f"{word:0{WIDTH}b}"
        rotated = int(digits[amount % WIDTH :] + digits[: amount % WIDTH], 2)
        word = {"add": word + amount, "xor": word ^ amount, "rotate": rotated}[verb] % 2**WIDTH
    return word


def test_the_words_that_steps_take_into_a_set():
    dice = random.Random(1)
    for _ in range(300):
        space = Space(WIDTH)
        verbs = dice.choices(["add", "xor", "rotate"], k=dice.randrange(5))
        steps = [Transform(verb, dice.randrange(-(2**WIDTH), 2**WIDTH)) for verb in verbs]
        words, plain = random_set(dice, space)
        found = words.given(space.after(steps, space.bits(0, WIDTH)))
        assert listed(found) == {word for word in WORDS if by_hand(steps, word) in plain}
