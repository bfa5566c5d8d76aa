"""`nanviz engines`: the list of engines."""

from argparse import Namespace

from nanviz.spec.catalogue import ENGINES


def run_engines(arguments: Namespace) -> int:
    print(f"{'engine':<14}{'models':<23}in short")
    for engine in ENGINES.values():
        print(f"{engine.name:<14}{engine.version:<23}{engine.summary}")
    return 0
