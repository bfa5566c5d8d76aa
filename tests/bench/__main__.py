"""Measures nanviz beside the least that each job could cost, in one run: `just bench`.

Name some of `PARTS` to run only those.
"""

import compileall
import csv
import gc
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE

import nanviz
from nanviz.classroom.exercises.sheet import PersonalSheets
from nanviz.cli.main import _OBJECTS_BETWEEN_COLLECTIONS
from nanviz.definition.c_header.header import c_header
from nanviz.definition.check import check
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from tests.bench import collecting, debugging, heaps, page
from tests.bench.terminal import Terminal
from tests.helpers import ENGINES, EVERY_ENGINE, ROOT, course

HERE = Path(__file__).parent
NANVIZ = [str(Path(sys.executable).with_name("nanviz"))]
FLOOR_APP = [sys.executable, str(HERE / "floor_app.py")]
FLOOR_PIPE = [sys.executable, str(HERE / "floor_pipe.py")]
PRESSES = 30
NO_REAL_BYTES = "0d9545f"
# A child's own figure would include the memory of this process, from before the exec.
PEAK_MEMORY = re.compile(r"VmHWM:\s*(\d+) kB")


def report(work, ours, floor, target, unit="ms", scale=1000):
    ratio = ours / floor
    figures = f"{ours * scale:8.1f} / {floor * scale:7.1f} {unit}"
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{work:<42}{figures}  {ratio:5.2f}×  at most {target:g}×: {verdict}", flush=True)


def alternate(runs, *measures):
    """The median of each measure. They take turns, so that a busy spell slows them alike."""
    samples = [[measure() for measure in measures] for _ in range(runs)]
    return [median(column) for column in zip(*samples, strict=True)]


def peak_megabytes(process):
    found = PEAK_MEMORY.search(Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def first_frame(command, ready):
    with Terminal(command) as terminal:
        return terminal.wait_for(ready)


def latency(terminal, keys, before="", press=Terminal.press):
    times = []
    for key in islice(cycle(keys), PRESSES):
        if before:
            terminal.press(before)
        times.append(press(terminal, key))
    return median(times)


def keystroke(command, ready, press=Terminal.press):
    with Terminal(command) as terminal:
        terminal.wait_for(ready)
        terminal.drain(0.3)
        terminal.press("(+ 8 -8 .1234")
        return latency(terminal, ("5", "\x7f"), press=press)


def run_time(command, source=os.devnull, errors=None, cwd=None):
    with Path(source).open("rb") as stdin:
        started = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=DEVNULL, stderr=errors, cwd=cwd, check=True)
        return time.perf_counter() - started


def make_tokens(folder, count):
    path = folder / f"{count}.txt"
    with path.open("wb") as file:
        subprocess.run([*FLOOR_PIPE, "--make", str(count)], stdout=file, check=True)
    return path


def bench_app(folder):
    ours, floor = (NANVIZ, "F1 help"), (FLOOR_APP, "type here")
    frames = alternate(9, lambda: first_frame(*ours), lambda: first_frame(*floor))
    report("First frame", *frames, 1.4)
    keys = alternate(3, lambda: keystroke(*ours), lambda: keystroke(*floor))
    report("Keystroke", *keys, 2)
    apps = ours, ([*FLOOR_APP, "--preview"], "type here")
    previews = alternate(3, *(partial(keystroke, *app, Terminal.press_until_quiet) for app in apps))
    report("Key to the end of its live preview", *previews, 1.5)


def bench_long_session(folder):
    # Both end in the same tokens, so that the screens show the same and only the length differs.
    many, few = make_tokens(folder, 100_000), folder / "tail.txt"
    few.write_text("".join(many.read_text().splitlines(keepends=True)[-10:]))
    with Terminal([*NANVIZ, "open", many]) as long, Terminal([*NANVIZ, "open", few]) as short:
        for terminal in (long, short):
            terminal.wait_for("tokens boxed")
            terminal.drain(0.5)
        for work, keys, before in (
            ("Keystroke", ("5", "\x7f"), ""),
            ("Scroll", ("\x1b[1;2A",) * 15 + ("\x1b[1;2B",) * 15, ""),
            ("Enter", ("\r",), "x"),
        ):
            measures = (lambda t=t, k=keys, b=before: latency(t, k, b) for t in (long, short))
            report(f"{work}, 100,000 tokens / 100", *alternate(3, *measures), 1.3)
        report("Memory, 100,000 tokens / 150 MB", peak_megabytes(long.process), 150, 1, "MB", 1)


def line_mode_memory(tokens, times):
    with subprocess.Popen(NANVIZ, stdin=PIPE, stdout=DEVNULL) as process:
        for _ in range(times):
            process.stdin.write(tokens)
        return peak_megabytes(process)


def bench_line_mode(folder):
    path = make_tokens(folder, 1_000_000)
    times = alternate(7, lambda: run_time(NANVIZ, path), lambda: run_time(FLOOR_PIPE, path))
    report("Line mode, 1M tokens", *times, 2)
    peaks = [line_mode_memory(path.read_bytes(), times) for times in (10, 1)]
    report("Line mode memory, 10M tokens / 1M", *peaks, 1.1, "MB", 1)


def bench_start(folder):
    box, bare = [*NANVIZ, "box", "--json", "1"], [sys.executable, "-c", "pass"]
    report("nanviz box --json 1", *alternate(31, lambda: run_time(box), lambda: run_time(bare)), 5)


def sum_time(engine, last):
    started = time.perf_counter()
    outcome = LineRunner(ENGINES[engine]).run(f"(sum 1 {last})", Progress())
    assert outcome.result is not None
    return time.perf_counter() - started


def bench_arithmetic(folder):
    sums = ("classic", 100_000, 1), ("erjang", 100_000, 1), ("binary32", 149_000, 2)
    for engine, last, seconds in sums:
        command = [*NANVIZ, "eval", "--json", "--engine", engine, f"(sum 1 {last})"]
        (whole,) = alternate(5, partial(run_time, command))
        report(f"eval (sum 1 {last}), {engine} / {seconds} s", whole, seconds, 1)
    # Every step of either sum allocates in erjang, and none does in ruby.
    for engine in ("erjang", "ruby"):
        times = alternate(5, *(partial(sum_time, engine, last) for last in (100_000, 10_000)))
        report(f"(sum 1 100000) / (sum 1 10000), {engine}", *times, 10)


def bench_real_bytes(folder):
    """What it costs that objects have their true bytes, beside the last release that had none."""
    archive = subprocess.run(["git", "archive", NO_REAL_BYTES, "nanviz"], cwd=ROOT, stdout=PIPE)
    if archive.returncode:
        print(f"Skipped: this copy lacks the commit {NO_REAL_BYTES}.")
        return
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    compileall.compile_dir(folder / "nanviz", quiet=1)
    for engine, line in (
        ("erjang", "(sum 1 100000)"),
        ("classic", "(total (iota 100000 1))"),
        ("erjang", "(total (iota 100000 1))"),
    ):
        command = [sys.executable, "-m", "nanviz", "eval", "--json", "--engine", engine, line]
        times = alternate(7, *(partial(run_time, command, cwd=tree) for tree in (ROOT, folder)))
        report(f"{line}, {engine} / {NO_REAL_BYTES}", *times, 1.3)


def bench_engines(folder):
    one = partial(run_time, [*NANVIZ, "eval", "(+ 20 22)"])
    every = partial(run_time, [*NANVIZ, "compare", "--engines", "all", "(+ 20 22)"])
    report("compare --engines all / one eval", *alternate(11, every, one), 5)
    slowest = max(EVERY_ENGINE, key=proof_time)
    (whole,) = alternate(11, partial(run_time, [*NANVIZ, "check", slowest]))
    report(f"check {slowest}, the slowest / 0.2 s", whole, 0.2, 1)
    # Janet has the most types, and so the most macros.
    header = folder / "value.h"
    header.write_text(c_header(EVERY_ENGINE["janet"]))
    (whole,) = alternate(5, partial(run_time, [*NANVIZ, "check", "janet", "--against", header]))
    report("check janet --against its header / 2 s", whole, 2, 1)


def proof_time(name):
    started = time.perf_counter()
    check(EVERY_ENGINE[name])
    return time.perf_counter() - started


def bench_debugging(folder):
    for work, every, different in (("1 line in 10", 10, 1_000), ("every line", 1, 100_000)):
        log = debugging.make_log(folder, every, different)
        commands = [*NANVIZ, "annotate"], debugging.FLOOR_ANNOTATE
        times = alternate(5, *(partial(run_time, command, log) for command in commands))
        report(f"annotate, a word on {work}", *times, 2)
    log = debugging.make_random_log(folder, 100_000)
    for engine in ("classic", "ruby"):
        (whole,) = alternate(3, partial(run_time, [*NANVIZ, "annotate", "--engine", engine], log))
        report(f"annotate 100,000 random, {engine} / 2 s", whole, 2, 1)
    if times := [found for _ in range(9) if (found := debugging.plugin_times(NANVIZ))]:
        report("Loading into gdb / 50 ms", median(load for load, _ in times), 0.05, 1)


def bench_collectors(folder):
    benches = [collecting.bench_with(objects) for objects in (100_000, 10_000)]
    for kind in COLLECTOR_KINDS:
        large, small = alternate(3, *(partial(collecting.collect_time, b, kind) for b in benches))
        report(f"{kind}, 100,000 objects / 2 s", large, 2, 1, "s", 1)
        report(f"{kind}, 100,000 objects / 10,000", large, small, 15)
    for kind, in_words in (("copying", False), ("mark-compact", True)):
        traces = [collecting.traced(objects, kind) for objects in (100_000, 10)]
        steps = alternate(3, *(partial(collecting.step_time, t, in_words) for t in traces))
        report(f"A step in {'words' if in_words else 'boxes'}, 100,000 objects / 10", *steps, 1.5)
    megabytes = collecting.trace_megabytes(100_000, "mark-compact")
    report("Trace memory, 100,000 objects / 200 MB", megabytes, 200, 1, "MB", 1)
    report(":memory, 100,000 slots / 100 ms", collecting.memory_time(100_000), 0.1, 1)


def bench_heap(folder):
    small, large = (heaps.make_dump(folder, words) for words in (100_000, 1_000_000))
    # The shell holds it to 1 GB of address space.
    capped = ["sh", "-c", 'ulimit -v 1048576 && exec "$@"', "sh"]
    heap = [*capped, *NANVIZ, "heap", "--json", "--engine", course("forest_flame")]
    few, many = alternate(3, *(partial(run_time, [*heap, dump]) for dump in (small, large)))
    report("heap, 100,000 words / 2 s", few, 2, 1)
    report("heap, 1,000,000 words / 100,000", many, few, 11)


def bench_marking(folder):
    """Each student has a sheet of their own, and takes every fourth answer from the one before."""
    sheets, path = PersonalSheets(7, 20, ENGINES["classic"]), folder / "answers.csv"
    keys = [[q.answer for q in sheets.sheet_for(f"s{at}").questions] for at in range(1000)]
    rows = [["student", *range(1, 21)]]
    for at, key in enumerate(keys):
        rows.append([f"s{at}", *(key[q] if q % 4 else keys[at - 1][q] for q in range(20))])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    command = [*NANVIZ, "mark", path, "--seed", "7", "--count", "20", "--personal"]
    (whole,) = alternate(3, partial(run_time, command, errors=DEVNULL))
    report("mark, 1,000 sheets of 20 / 10 s", whole, 10, 1)


def bench_page(folder):
    with page.visits(folder) as visit:
        rounds = [(*visit("ours"), *visit("floor"), visit("preview-floor")[-1]) for _ in range(9)]
    medians = map(median, zip(*rounds, strict=True))
    paint, frame, key, preview, _, floor_frame, floor_key, _, floor_preview = medians
    report("Page, first words drawn / 1 s", paint, 1, 1)
    report("Page, first frame", frame, floor_frame, 1.2)
    report("Page, key to paint", key, floor_key, 1.2)
    report("Page, key to the end of its live preview", preview, floor_preview, 1.5)


PARTS = {
    "app": bench_app,
    "session": bench_long_session,
    "line-mode": bench_line_mode,
    "start": bench_start,
    "arithmetic": bench_arithmetic,
    "real-bytes": bench_real_bytes,
    "engines": bench_engines,
    "debugging": bench_debugging,
    "collectors": bench_collectors,
    "heap": bench_heap,
    "marking": bench_marking,
    "page": bench_page,
}


def main():
    # Without cached bytecode, start-up would be mostly compiling.
    compileall.compile_dir(Path(nanviz.__file__).parent, quiet=1)
    # What is timed in this process gets the setting that `nanviz` starts with.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "NO_COLOR"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder)
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
