"""Heaps of a given size, and what it costs to collect them and to look at them."""

import random
import time
import tracemalloc

from nanviz.progress import Progress
from nanviz.render.collector import collector_lines
from nanviz.render.memory_map import memory_picture, words_page
from nanviz.session.script import run_line
from nanviz.vm.collectors.collection import collect
from tests.helpers import bench_after, course

STEPS_TIMED = 200


def bench_with(objects):
    """A list in Forest Flame, in which every vector lives, after one that is garbage."""
    items = " ".join(map(str, range(objects)))
    return bench_after("(vector 1)", f"(define l (list {items}))", engine=course("forest_flame"))


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def collect_time(bench, kind):
    return timed(collect, kind, bench.session.heap, bench.session.runner.names, Progress())


def traced(objects, kind):
    bench = bench_with(objects)
    for line in (f"(gc {kind})", ":trace"):
        run_line(bench, line)
    return bench


def step_time(bench, in_words):
    chance = random.Random(1)
    collector_lines(bench.view, 80, 15, in_words)
    started = time.perf_counter()
    for _ in range(STEPS_TIMED):
        bench.select(chance.randrange(bench.view.length))
        collector_lines(bench.view, 80, 15, in_words)
    return (time.perf_counter() - started) / STEPS_TIMED


def trace_megabytes(objects, kind):
    bench = bench_with(objects)
    run_line(bench, f"(gc {kind})")
    tracemalloc.start()
    run_line(bench, ":trace")
    for in_words in (False, True):
        collector_lines(bench.view, 80, 15, in_words)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def memory_time(slots):
    """To open both forms of `:memory` on one vector."""
    bench = bench_after(f"(define v (iota {slots} 0))", engine=course("forest_flame"))

    def look():
        run_line(bench, ":memory")
        memory_picture(bench.view, 80, 12)
        run_line(bench, ":words")
        words_page(bench.view, 80)

    return timed(look)
