import sys

import pytest

from nanviz.explain.steps import steps_of
from nanviz.vm import double_dispatch as numbers
from tests.helpers import evaluate


def steps(line, engine="classic"):
    return steps_of(evaluate(line, engine).trace)


def test_the_phases_of_an_overflow():
    trace = steps("(+ 2147483647 1)")
    assert " ".join(step.phase for step in trace) == (
        "test unbox test unbox dispatch redispatch compute check allocate box result"
    )
    assert trace[6].subject.bits == 0x0000000080000000
    assert (trace[7].subject.bits, trace[7].subject.marked) == (
        0xFFFFFFFF80000000,
        0xFFFFFFFF << 32,
    )
    assert [step.blocks for step in trace[7:9]] == [3, 4]


@pytest.mark.parametrize("left", ["2", "4294967296n", "1.5"])
@pytest.mark.parametrize("right", ["3", "4294967297n", "2.5"])
@pytest.mark.parametrize(("symbol", "method"), [("+", "plus"), ("-", "minus"), ("*", "times")])
def test_an_operation_is_two_calls_and_the_trace_names_them(left, right, symbol, method):
    calls = []

    def watch(frame, event, _):
        code = frame.f_code
        is_value = isinstance(frame.f_locals.get("self"), numbers.Value)
        if event == "call" and is_value and code.co_name != "__init__":
            calls.append((type(frame.f_locals["self"]), code))

    sys.setprofile(watch)
    try:
        outcome = evaluate(f"({symbol} {left} {right})")
    finally:
        sys.setprofile(None)
    told = [
        step.text.split()[0].rstrip(":")
        for step in steps_of(outcome.trace)
        if "dispatch" in step.phase
    ]
    assert told[0].endswith(f".{method}")
    for name, (receiver, code) in zip(told, calls, strict=True):
        class_name, method_name = name.split(".")
        assert receiver.__name__ == class_name
        assert getattr(receiver, method_name).__code__ is code


def test_a_long_loop_keeps_its_ends_and_its_overflow_with_exact_totals():
    outcome = evaluate("(sum 1 100000)")
    trace = steps_of(outcome.trace)
    sums = [step.text for step in trace if step.phase == "compute"]
    assert len(trace) < 80
    assert "2147450880 + 65536 = 2147516416 in 64 bits" in sums
    assert sums[-1].startswith("4999950000 + 100000 = 5000050000")
    skipped = sum(int(s.text.split()[0].replace(",", "")) for s in trace if s.phase == "skip")
    assert skipped + len(sums) == 100000
    assert outcome.cost == (100000 - 65535, 16 * (100000 - 65535))


def test_a_long_list_of_operands_is_bounded_too():
    assert len(steps(f"(+ {'1 ' * 5000})")) < 2000


def test_a_failed_evaluation_is_traced_up_to_the_refusal():
    *_, refusal, error = steps("(+ 1 x)")
    assert refusal.text == "Value.r_plus_small: the base class refuses"
    assert error.text.startswith("badarg")


def test_an_exact_quotient_of_ints_has_its_step():
    (division,) = (step for step in steps("(/ 1 3)", "cpython") if step.phase == "compute")
    assert division.text.startswith("1 / 3 exactly")
    assert division.text.endswith(repr(1 / 3))
