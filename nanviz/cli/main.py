"""The entry point: runs one command, and turns every foreseeable fault into one line."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from nanviz.cli.arguments import SUBCOMMANDS, parse_arguments
from nanviz.cli.streams import WrongCallError, complain, is_interactive, prepare_output
from nanviz.errors import NanvizError

_INTERRUPTED = 130
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second.


def main(argv: Sequence[str] | None = None) -> int:
    try:
        prepare_output()
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        command = arguments.command or ("open" if is_interactive() else "repl")
        module = import_module(f"nanviz.cli.{SUBCOMMANDS[command].module}")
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
