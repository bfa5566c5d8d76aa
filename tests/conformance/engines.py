"""How to build and ask each real engine, and how to say a nanviz expression in its language."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

PROBES = Path(__file__).parent / "probes"
DIGITS_IN_A_DOUBLE = 308


class Probe(NamedTuple):
    needs: str
    """A shell command that succeeds if the engine is installed."""
    command: str
    """Builds the probe, and runs it on the expressions in standard input."""
    literal: Callable[[str], str]
    operation: Callable[[str, list[str]], str | None]
    """Gives None for what the language cannot say."""
    constants: dict[str, str]
    respell: Callable[[str], str] = str
    """Turns a random literal into one that nanviz is given."""

    def require(self, name):
        if subprocess.run(self.needs, shell=True, capture_output=True).returncode != 0:
            assert name not in os.environ.get("CONFORMANCE_REQUIRED", "").split(), f"no {name}"
            pytest.skip(f"{name} is not installed")

    def ask(self, sources, folder):
        shutil.copytree(PROBES, folder, dirs_exist_ok=True)
        text = "".join(f"{source}\n" for source in sources)
        done = subprocess.run(
            self.command, shell=True, cwd=folder, input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return [line.split() for line in done.stdout.splitlines()]


def is_float(literal):
    return not literal.lstrip("-").isdigit()


def formula(operator, spellings):
    return spellings.get(operator, f"a {operator} b")


# Operands go through a new function each time, so that nothing is folded and nothing gets hot.
def javascript(operator, operands):
    if operator == "div" or (operator == "rem" and any("." in x or "e" in x for x in operands)):
        return None
    body = formula(operator, {"neg": "-a", "rem": "a % b", "=": "a == b"})
    return f"((a, b) => {body})({', '.join(operands)})"


def lua(operator, operands):
    body = formula(operator, {"neg": "-a", "=": "a == b"})
    call = f"(function(a, b) return {body} end)({', '.join(operands)})"
    return None if operator in ("div", "rem") else call


def lua54(operator, operands):
    """Lua's // and % round down, and its fmod rounds toward zero as `rem` does."""
    if operator == "rem":
        return f"math.fmod({', '.join(operands)})"
    return lua(operator, operands)


def python(operator, operands):
    toward_zero = "abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)"
    spellings = {"neg": "-a", "=": "a == b", "div": toward_zero, "rem": f"a - b * ({toward_zero})"}
    return f"(lambda a, b: {formula(operator, spellings)})({operands[0]}, {operands[-1]})"


def scheme(operator, operands):
    name = {"neg": "-", "div": "quotient", "rem": "remainder"}.get(operator, operator)
    call = f"(apply {name} (list {' '.join(operands)}))"
    # nanviz has no ratios, and gives the nearest double.
    return f"(let ((q {call})) (if (integer? q) q (exact->inexact q)))" if name == "/" else call


def chez(operator, operands):
    """Beside a float, Chez converts neither an exact 0 nor a bignum that no double can hold."""
    stays_exact = any(x == "0" or len(x) > DIGITS_IN_A_DOUBLE for x in operands)
    is_mixed = any(map(is_float, operands)) and operator in ("+", "-", "*", "/")
    by_zero = operator == "/" and operands[-1] == "0"
    return None if stays_exact and is_mixed and not by_zero else scheme(operator, operands)


def common_lisp(operator, operands):
    """With its traps masked, SBCL may still signal when it compares a NaN."""
    if "nan" in operands and operator in ("/", "<", "<=", "="):
        return None
    name = {"neg": "-", "div": "truncate", "/": "divide"}.get(operator, operator)
    return f"({name} {' '.join(operands)})"


def ruby(operator, operands):
    spellings = {
        "neg": "-a",
        "=": "a == b",
        "/": "a.to_f / b.to_f",
        "div": "Rational(a, b).truncate",
        "rem": "a.remainder(b)",
    }
    return f"a, b = {', '.join(operands)}; {formula(operator, spellings)}"


def erlang(operator, operands):
    body = formula(operator, {"neg": "-a", "=": "a == b", "<=": "a =< b"})
    body = body.replace("a", "A").replace("b", "B")
    return f"(fun(A, B) -> {body} end)({operands[0]}, {operands[-1]})"


def ocaml(operator, operands):
    floats = [is_float(operand.strip("()")) for operand in operands]
    if any(floats) or operator == "/":
        if operator not in ("+", "-", "*", "/", "neg"):
            return None
        operands = [x if real else f"(float {x})" for x, real in zip(operands, floats, strict=True)]
        operator += "."
    operator = {"div": "/", "rem": "mod"}.get(operator, operator).replace("neg", "~-")
    return f"( {operator} ) " + " ".join(f"(Sys.opaque_identity {x})" for x in operands)


def with_infinity(infinity, nan):
    return lambda literal: literal.replace("inf", infinity).replace("nan", nan)


def erlang_literal(literal):
    return literal if "." in literal else literal.replace("e", ".0e")


def scheme_literal(literal):
    return {"inf": "+inf.0", "-inf": "-inf.0", "nan": "+nan.0"}.get(literal, literal)


def some_as_doubles(literal):
    """In Lisp a plain float is a single, and d marks a double."""
    if "e" in literal:
        return literal.replace("e", "d")
    return f"{literal}d0" if "." in literal and literal[-1] in "13579" else literal


def lisp_literal(literal):
    """SBCL 2.2.9's reader can miss the nearest single-float, so this reads a double first."""
    return f"(float {literal}d0 1.0)" if "." in literal and "d" not in literal else literal


def lua54_literal(literal):
    """Lua reads a minus as an operator, so it has no literal for the least int."""
    if literal == str(-(2**63)):
        return "math.mininteger"
    return with_infinity("math.huge", "(-(0/0))")(literal)


def ocaml_literal(literal):
    return f"({literal.replace('inf', 'infinity').replace('-i', 'neg_i')})"


CACHE_EDGES = ("-6", "-5", "256", "257")
BOOLS = {"true": "true", "false": "false"}
JAVASCRIPT = (
    with_infinity("Infinity", "NaN"),
    javascript,
    BOOLS | {"null": "null", "undefined": "undefined"},
)
SCHEME = {"true": "#t", "false": "#f", "null": "'()", "eof": '(read (open-input-string ""))'}
CHARACTERS = {character: character for character in ("#\\a", "#\\space")}
JSC_PACKAGE, MOZJS_PACKAGE = "javascriptcoregtk-4.0", "mozjs-102"
ERLANG_ROOT = "$(erl -noshell -eval 'io:put_chars(code:root_dir()), halt().' </dev/null)"

REAL_ENGINES = {
    "jsc": Probe(
        f"pkg-config --exists {JSC_PACKAGE}",
        f"cc jsc.c -o probe $(pkg-config --cflags --libs {JSC_PACKAGE}) && ./probe",
        *JAVASCRIPT,
    ),
    "spidermonkey": Probe(
        f"pkg-config --exists {MOZJS_PACKAGE}",
        f"c++ -std=c++17 spidermonkey.cpp -o probe $(pkg-config --cflags --libs {MOZJS_PACKAGE})"
        " && ./probe",
        *JAVASCRIPT,
    ),
    "v8": Probe("node --version", "cc -shared -fPIC v8.c -o v8.node && node v8.js", *JAVASCRIPT),
    "luajit": Probe(
        "luajit -v",
        "luajit luajit.lua",
        with_infinity("math.huge", "tonumber('nan')"),
        lua,
        BOOLS | {"nil": "nil"},
    ),
    "ruby": Probe(
        "ruby -rfiddle -e 0",
        "ruby -W0 ruby.rb",
        with_infinity("Float::INFINITY", "Float::NAN"),
        ruby,
        BOOLS | {"nil": "nil"},
    ),
    "ocaml": Probe(
        "ocamlc -version",
        """{ echo 'external show : Obj.t -> unit = "show"'; """
        "sed 's/.*/let () = show (Obj.repr (&))/'; } > main.ml"
        " && ocamlc -custom ocaml.c main.ml -o probe && ./probe",
        ocaml_literal,
        ocaml,
        BOOLS,
    ),
    "beam": Probe(
        f"test -f {ERLANG_ROOT}/usr/include/erl_nif.h",
        f"cc -shared -fPIC -I {ERLANG_ROOT}/usr/include beam.c -o beam.so"
        " && erlc beam.erl </dev/null && erl -noshell -s beam main",
        erlang_literal,
        erlang,
        BOOLS | {"nil": "[]"},
    ),
    "guile": Probe(
        "guile-3.0 --version",
        "guile-3.0 --no-auto-compile guile.scm",
        scheme_literal,
        scheme,
        SCHEME | CHARACTERS | {"nil": "#nil", "unspecified": "(if #f #f)"},
    ),
    "chez": Probe(
        "chezscheme --version",
        "chezscheme --script chez.ss",
        scheme_literal,
        chez,
        SCHEME | CHARACTERS | {"void": "(void)", "#!bwp": "#!bwp"},
    ),
    "sbcl": Probe(
        "sbcl --version",
        "sbcl --script sbcl.lisp",
        lisp_literal,
        common_lisp,
        CHARACTERS | {"true": "t", "false": "nil", "nil": "nil"},
        some_as_doubles,
    ),
    "lua": Probe("lua5.4 -v", "lua5.4 lua.lua", lua54_literal, lua54, BOOLS | {"nil": "nil"}),
    "cpython": Probe(
        "true" if sys.implementation.name == "cpython" else "false",
        f"{shlex.quote(sys.executable)} cpython.py",
        with_infinity("float('inf')", "float('nan')"),
        python,
        {"true": "True", "false": "False", "null": "None"} | {n: n for n in CACHE_EDGES},
    ),
}
