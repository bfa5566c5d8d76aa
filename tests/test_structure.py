"""Imports run one way, and headless work loads nothing that it does not need."""

import ast
import subprocess
import sys

import pytest

from tests.helpers import ROOT

LAYERS = ["codec", "runtime", "render", "classroom", "tui", "cli"]
LOWEST_USER = {"rich": "render", "markdown_it": "classroom", "textual": "tui"}
POSIX_ONLY = {"fcntl", "termios", "pty", "pwd", "grp", "resource", "tty", "select"}


def imports(layer):
    for path in (ROOT / "nanviz" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path.name, node.module.split(".")


def loaded_by(code):
    report = "; import sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", code + report],
        input="1 a",
        capture_output=True,
        text=True,
        check=True,
    )
    return set(done.stderr.split())


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    for file, (package, *inner) in imports(layer):
        needed = inner[0] if package == "nanviz" and inner else LOWEST_USER.get(package, "codec")
        assert LAYERS.index(needed) <= LAYERS.index(layer), f"{file} imports {needed}"
        assert package not in POSIX_ONLY, f"{file} would not run on Windows"


def test_the_codec_is_pure():
    modules = loaded_by("import nanviz.codec as codec; codec.get_layout('ruby').decode(1)")
    assert "nanviz.codec.layouts.ruby" in modules
    assert not modules & {"rich", "textual", "nanviz.runtime"}


@pytest.mark.parametrize(
    "argv", [[], ["repl"], *([command, "--json", "1"] for command in ("box", "eval", "decode"))]
)
def test_line_mode_and_json_load_no_rich_or_textual(argv):
    modules = loaded_by(f"from nanviz.cli.main import main; assert main({argv}) == 0")
    assert "nanviz.memory.heap" in modules
    assert not modules & {"rich", "textual"}
