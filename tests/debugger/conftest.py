"""Runs real debuggers on programs that the tests start. DEBUGGERS_REQUIRED forbids skipping."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
# Debian 12's lldb looks for its own Python package in the wrong folder.
LLDB_PACKAGES = sorted(Path("/usr/lib").glob("llvm-*/lib/python3.*/dist-packages"))
# A debugger finds its Python's library from the first python3 on the path.
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "DEBUGINFOD_URLS": ""}


def need(what, is_there=None):
    if not (shutil.which(what) if is_there is None else is_there):
        required = what.split()[0] in os.environ.get("DEBUGGERS_REQUIRED", "").split()
        (pytest.fail if required else pytest.skip)(f"needs {what}")


def run(*command, **environment):
    done = subprocess.run(
        [shutil.which(command[0]), *map(str, command[1:])],
        env=ENVIRONMENT | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
    )
    return done.stdout.decode(errors="replace")


@cache
def load_line(debugger):
    return run(sys.executable, "-m", "nanviz", "debugger", debugger).strip()


def gdb(commands, *arguments, **environment):
    """What each command printed. Batch mode exits with 0 whatever happens, so only this tells."""
    steps = [("-ex", f"echo (gdb) {n}\\n", "-ex", command) for n, command in enumerate(commands)]
    start = ("-ex", load_line("gdb"), "-ex", "set breakpoint pending on")
    output = run("gdb", "-q", "-nx", "-batch", *start, *sum(steps, ()), *arguments, **environment)
    return _answers(commands, re.split(r"\(gdb\) \d+\n", output), output)


def lldb(commands, *arguments):
    Path("commands").write_text("\n".join([load_line("lldb"), *commands]) + "\n")
    output = _lldb("-o", "command source -e false commands", *arguments)
    return _answers(commands, re.split(r"(?m)^\(lldb\) .*\n", output)[-len(commands) - 1 :], output)


def _lldb(*arguments):
    return run("lldb", "-x", "-b", *arguments, PYTHONPATH=":".join(map(str, LLDB_PACKAGES[-1:])))


def _answers(commands, pieces, output):
    assert "Traceback" not in output and "Python Exception" not in output, output
    return {command: piece.rstrip() for command, piece in zip(commands, pieces[1:], strict=True)}


@cache
def has_python(debugger):
    probe = "import tomllib; print(6 * 7)"
    if debugger == "gdb":
        return "42" in run("gdb", "-nx", "-batch", "-ex", f"python {probe}")
    return "42" in _lldb("-o", f"script {probe}; lldb.debugger") and bool(LLDB_PACKAGES)


def need_debugger(name):
    need(name)
    need(
        f"{name} with Python 3.11 or later, on Linux", sys.platform == "linux" and has_python(name)
    )
    return {"gdb": gdb, "lldb": lldb}[name]


@pytest.fixture(params=["gdb", "lldb"])
def debugger(request):
    return need_debugger(request.param)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder with the C programs, compiled, and the engine files of the VMs."""
    need("gcc")
    folder = tmp_path_factory.mktemp("programs")
    for name in ("vm", "shapes", "objects", "formats", "heap"):
        source, prefix = PROGRAMS / f"{name}.c", f"-fdebug-prefix-map={PROGRAMS}/="
        assert run("gcc", "-g", "-pthread", prefix, "-o", folder / name, source) == ""
    for name in ("hobby.toml", "objects.toml", "vm.c"):
        shutil.copy(PROGRAMS / name, folder)
    return folder
