"""The inputs and probes for the benchmarks of `annotate` and of the debugger plugin."""

import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path

FLOOR_ANNOTATE = [sys.executable, str(Path(__file__).with_name("floor_annotate.py"))]
LINES = 500_000


def make_log(folder, every, different):
    """A VM's trace, with a word on one line in `every`, out of so many `different` words."""
    chance = random.Random(1)
    doubles = (struct.pack("<d", chance.randrange(10**6) / 8) for _ in range(different // 2))
    words = [int.from_bytes(double, "little") for double in doubles]
    words += [0x7FF9 << 48 | chance.randrange(10**6) for _ in words]
    path = folder / f"{every}-{different}.log"
    with path.open("w") as file:
        for line in range(LINES):
            value = f"value={chance.choice(words):#018x}" if line % every == 0 else "op=JUMP +12"
            file.write(f"12:00:{line % 60:02}.{line % 997:03} [vm] frame={line % 9} {value} sp=3\n")
    return path


def make_random_log(folder, count):
    """Words that are all different, and mostly too odd to pass without a diagnosis."""
    chance, path = random.Random(1), folder / "random.log"
    path.write_text("".join(f"value={chance.getrandbits(64):#018x}\n" for _ in range(count)))
    return path


def plugin_times(nanviz):
    """Seconds for gdb to load the plugin, and then to choose an engine and decode a word."""
    if not shutil.which("gdb"):
        return None
    load = subprocess.check_output([*nanviz, "debugger", "gdb"], text=True).strip()
    mark = "python times.append(time.perf_counter())"
    commands = ["python import time; times = []", mark, load, mark, "nanviz-engine ruby"]
    commands += ["nanviz 0x55", mark, "python print(times[1] - times[0], times[2] - times[0])"]
    flags = [part for command in commands for part in ("-ex", command)]
    output = subprocess.check_output(["gdb", "-nx", "-batch", *flags], text=True)
    return [float(seconds) for seconds in output.splitlines()[-1].split()]
