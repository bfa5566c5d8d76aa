"""`nanviz header`: an engine as a C header."""

from argparse import Namespace

from nanviz.definition.c_header.header import c_header
from nanviz.definition.catalogue import find_engine


def run_header(arguments: Namespace) -> int:
    print(c_header(find_engine(arguments.engine), arguments.prefix), end="")
    return 0
