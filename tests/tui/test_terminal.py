"""The installed program, in a real pseudo-terminal."""

import re
import signal
import sys
from pathlib import Path

import pytest

pytest.importorskip("termios", reason="needs a POSIX terminal")
from tests.bench.terminal import Terminal

COMMAND = [sys.executable, "-m", "nanviz"]
ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"
SLOW = "\r".join(["(fact 9000)", "(sum 1 100000)"] * 40)

CRASHING = """
import sys
from nanviz.cli.main import main
from nanviz.session.commands import COMMANDS, Command
COMMANDS["crash"] = Command("crash", "", lambda *_: 1 / 0)
sys.exit(main([]))
"""


def finish(terminal):
    """Wait for the end, check that the terminal is as it was, and give the exit status."""
    terminal.drain(10)
    status = terminal.process.wait(10)
    last = terminal.output.rpartition(ENTER_SCREEN)[2]
    assert LEAVE_SCREEN in last
    assert SHOW_CURSOR in last
    assert not terminal.is_raw
    return status


def recovered():
    return [path.read_text().splitlines()[-1] for path in Path().rglob("recovery-*.txt")]


@pytest.mark.parametrize("way_out", ["ctrl+c", "SIGTERM", "SIGINT", "SIGHUP"])
@pytest.mark.sample(2)
def test_the_terminal_is_restored_and_a_signal_loses_no_lines(way_out):
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("F1 help")
        terminal.send("mine\r:compare (sum 1 100000)\r")
        terminal.wait_for("Working")
        if way_out == "ctrl+c":
            terminal.send("\x03")
            assert (finish(terminal), recovered()) == (0, [])
        else:
            terminal.process.send_signal(number := signal.Signals[way_out])
            assert (finish(terminal), recovered()) == (128 + number, ["mine"])
        assert b"Traceback" not in terminal.output


def test_a_signal_keeps_the_line_that_is_running_and_those_that_wait():
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("F1 help")
        terminal.send(f"mine\r\x1b[200~1\r{SLOW}\r2\x1b[201~")
        terminal.wait_for("Working")
        terminal.send("3\r:help\r:round up\rtyped")
        terminal.wait_for("typed")
        terminal.process.send_signal(signal.SIGHUP)
        finish(terminal)
    (path,) = Path().rglob("recovery-*.txt")
    lines = path.read_text().splitlines()
    assert lines[2:] == ["mine", "1", *SLOW.split("\r"), "2", "3", ":round up"]


def test_lines_that_cannot_be_kept_are_printed_with_the_cause():
    Path("xdg").write_text("a file, where a folder should be")
    with Terminal(COMMAND) as terminal:
        terminal.send("mine\r")
        terminal.wait_for("in a block of")
        terminal.process.terminate()
        finish(terminal)
        *_, line, complaint = terminal.output.decode().splitlines()
    assert line == "mine"
    assert re.search("could not be kept.*not a directory", complaint)


def test_bad_settings_are_mentioned_at_the_start():
    Path("xdg/nanviz").mkdir(parents=True)
    Path("xdg/nanviz/settings.json").write_text("{theme: light}")
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("Your settings are ignored")


def test_a_crash_keeps_the_lines_and_the_next_start_says_so():
    with Terminal([sys.executable, "-c", CRASHING]) as terminal:
        terminal.wait_for("F1 help")
        terminal.send("mine\r:lesson doubles\r:crash\r")
        assert (finish(terminal), recovered()) == (1, ["mine"])
        report = terminal.output.rpartition(LEAVE_SCREEN)[2].decode().splitlines()
        assert len(report) < 20
        assert "ZeroDivisionError" in report[-3]
        assert "your lines are kept" in report[-1]
    with Terminal(COMMAND) as terminal:
        terminal.wait_for("cut short")
    assert not list(Path().rglob("recovery-*.new"))


def test_closing_the_terminal_ends_the_app_and_keeps_the_lines():
    with Terminal(COMMAND) as terminal:
        terminal.send("mine\r")
        terminal.wait_for("in a block of")
        terminal.hang_up()
        assert terminal.process.wait(20) != 0
        assert recovered() == ["mine"]


def test_early_keys_a_bad_byte_and_a_burst_lose_nothing():
    with Terminal(COMMAND) as terminal:
        terminal.send("12\r34")
        terminal.wait_for("F1 help")
        terminal.send(b"\rcaf\xe9\r\x1bOQ\r42\r:save out.txt\r:quit\r")
        assert finish(terminal) == 0
    lines = Path("out.txt").read_text("utf-8").splitlines()
    assert lines[-5:] == [":engine erjang", "12", "34", "caf\ufffd", "42"]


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
