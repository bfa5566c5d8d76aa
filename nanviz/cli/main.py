"""The entry point: runs one command, and turns every foreseeable fault into one line."""

import atexit
import errno
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from nanviz.cli.arguments import parse_arguments
from nanviz.cli.streams import WrongCallError, complain, is_interactive, prepare_output
from nanviz.definition.catalogue import is_path, load_engine
from nanviz.errors import NanvizError

# A command is the function `run_NAME` in `commands/NAME.py`, unless its module is named here.
_MODULES = {
    **dict.fromkeys(("quiz", "worksheet", "mark"), ".exercises"),
    **dict.fromkeys(("eval", "compare"), ".evaluate"),
    "open": "nanviz.cli.screens",
    "repl": ".line_mode",
    "map": ".word_map",
    "header": ".engines",
}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_INTERRUPTED = 130
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second.


def main(argv: Sequence[str] | None = None) -> int:
    # Starting up makes little garbage, and Python would search for it often, and again at exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        prepare_output()
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        command = arguments.command or ("open" if is_interactive() else "repl")
        if command != "check":
            _warn_of_faults(arguments)
        module = import_module(_MODULES.get(command, f".{command}"), "nanviz.cli.commands")
        status: int = getattr(module, f"run_{command}")(arguments)
        sys.stdout.flush()
    except NanvizError as error:
        complain(str(error))
        return 2 if isinstance(error, WrongCallError) else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes once more as it exits, and would report the same fault again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in _CLOSED_PIPE:
            return 0
        complain(f"cannot write the output: {str(error.strerror).lower()}")
        return 1
    return status


def _warn_of_faults(arguments: Namespace) -> None:
    """A faulty engine still runs, since the user may be here to see it go wrong."""
    names = [arguments.engine or "", *(getattr(arguments, "engines", None) or "").split(",")]
    for path in dict.fromkeys(filter(is_path, names)):
        from nanviz.definition.check import warning  # Only a user's file needs it.

        with suppress(NanvizError):  # The command will say why it cannot be read.
            if fault := warning(load_engine(path.strip())):
                complain(f"{fault}; see nanviz check {path}")
