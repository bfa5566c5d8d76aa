"""The installed program, in a real pseudo-terminal."""

import re
import sys

import pytest

pytest.importorskip("termios", reason="needs a POSIX terminal")
from tests.bench.terminal import Terminal

COMMAND = [sys.executable, "-m", "nanviz"]
ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"


@pytest.mark.parametrize("way_out", ["ctrl+c", "terminate", "interrupt"])
def test_the_terminal_is_restored(way_out):
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("F1 help")
        terminal.send(":compare (sum 1 100000)\r")
        terminal.wait_for("Working")
        if way_out == "ctrl+c":
            terminal.send("\x03")
        else:
            terminal.process.send_signal(15 if way_out == "terminate" else 2)
        terminal.drain(10)
        terminal.process.wait(10)
        last = terminal.output.rpartition(ENTER_SCREEN)[2]
        assert LEAVE_SCREEN in last
        assert SHOW_CURSOR in last
        assert b"Traceback" not in last


def test_sixteen_colours_are_used_by_name(monkeypatch):
    monkeypatch.setenv("TEXTUAL_COLOR_SYSTEM", "standard")
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("F1 help")
        terminal.send("-8")
        terminal.wait_for("two's complement")
        assert not re.search(rb"[34]8;[25];", terminal.output)
        assert re.search(rb"\x1b\[96;40m11111111111", terminal.output)


def test_line_mode_prompts_on_a_terminal():
    with Terminal([*COMMAND, "repl"]) as terminal:
        terminal.wait_for("$> ")
        terminal.send("8\n")
        terminal.wait_for("value: 8\r\n$> ")
        terminal.send("\x04")
        assert terminal.process.wait(10) == 0
