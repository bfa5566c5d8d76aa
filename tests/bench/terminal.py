"""Times a program in a real pseudo-terminal. POSIX only.

This reads a byte stream and is no terminal emulator, so painting is not timed.
"""

import contextlib
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

ESCAPE_SEQUENCE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
PATIENCE = 60


class Terminal:
    def __init__(self, command, columns=120, rows=40):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        env = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self.output = b""
        self._started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=env | {"TERM": "xterm-256color"},
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def wait_for(self, text):
        """Seconds from launch until `text` has been written."""
        while text.encode() not in ESCAPE_SEQUENCE.sub(b"", self.output):
            if not self._read(PATIENCE):
                raise TimeoutError(f"never saw {text!r} in {self.output[-500:]!r}")
        return time.perf_counter() - self._started

    def hang_up(self):
        """Close the terminal under the program."""
        if self._ours is not None:
            os.close(self._ours)
            self._ours = None

    @property
    def is_raw(self):
        _, _, _, local_modes, *_ = termios.tcgetattr(self._ours)
        return not local_modes & termios.ICANON

    def drain(self, quiet):
        while self._read(quiet):
            pass

    def send(self, keys):
        os.write(self._ours, keys if isinstance(keys, bytes) else keys.encode())

    def press(self, keys):
        """Seconds from a key press until the first byte that follows it."""
        sent = time.perf_counter()
        self.send(keys)
        if not self._read(2):
            raise TimeoutError(f"no answer to {keys!r}")
        answered = time.perf_counter()
        self.drain(0.06)
        return answered - sent

    def press_until_quiet(self, keys):
        """Seconds from a key press until the last byte that follows it."""
        sent = answered = time.perf_counter()
        self.send(keys)
        while self._read(2 if answered == sent else 0.1):
            answered = time.perf_counter()
        return answered - sent

    def _read(self, wait):
        data = b""
        if select.select([self._ours], [], [], wait)[0]:
            with contextlib.suppress(OSError):  # Linux reports a hang-up as an error.
                data = os.read(self._ours, 1 << 16)
        self.output += data
        return data
