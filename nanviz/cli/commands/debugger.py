"""`nanviz debugger`: the line that loads nanviz in gdb or in lldb."""

import shlex
from argparse import Namespace
from pathlib import Path

import nanviz.debugger
from nanviz.cli.streams import WrongCallError
from nanviz.wording import clip


def run_debugger(arguments: Namespace) -> int:
    script = str(Path(nanviz.debugger.__file__).resolve().with_name("nanviz_plugin.py"))
    # gdb takes the rest of the line as the path, quotes and all.
    lines = {"gdb": f"source {script}", "lldb": f"command script import {shlex.quote(script)}"}
    name = " ".join(arguments.values)
    if name.lower() not in lines:
        raise WrongCallError(f"the debugger is gdb or lldb, not {clip(name)}")
    print(lines[name.lower()])
    return 0
