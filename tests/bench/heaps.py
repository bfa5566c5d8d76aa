"""Dumps for the benchmark of `nanviz heap`."""

import random

START = 0x1000_0000


def make_dump(folder, words):
    """Forest Flame's vectors of three slots, in one ring, and each pointing at another too."""
    chance, vectors, path = random.Random(1), words // 5, folder / f"heap-{words}.txt"
    with path.open("w") as file:
        file.write(f"roots: {START + 1:#x}\n")
        for n in range(vectors):
            targets = (n + 1) % vectors, chance.randrange(vectors)
            vector = 0, 3, 2 * n, *(START + 40 * target + 1 for target in targets)
            for at, word in enumerate(vector, 5 * n):
                file.write(f"  {at}/{START + 8 * at:#x}: {word:#x} ({word})\n")
    return path
