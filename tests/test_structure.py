"""Imports run one way, and headless work loads nothing that it does not need."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.helpers import EVERY_ENGINE, ROOT

BASICS = ["errors", "limits", "wording", "progress", "files"]
LAYERS = ["codec", "definition", "syntax", "memory", "pasted", "vm", "explain", "debugger"]
LAYERS += ["session", "render", "classroom", "tui", "web", "cli", "__main__"]
LOWEST_USER = {"rich": "render", "markdown_it": "classroom", "textual": "tui"}
POSIX_ONLY = {"fcntl", "termios", "pty", "pwd", "grp", "resource", "tty", "select"}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "nanviz").rglob("*.py")
}


def imports(module):
    """Every import, wherever it stands: in a function, or for type checking only."""
    for node in ast.walk(ast.parse(SOURCES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in SOURCES else node.module for name in inner)


def height(module):
    package, _, inner = module.partition(".")
    layer = inner.partition(".")[0] if package == "nanviz" else LOWEST_USER.get(package, "")
    return ["", *BASICS, *LAYERS].index(layer)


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


def test_a_folder_imports_only_those_before_it():
    pairs = [(module, needed) for module in SOURCES for needed in imports(module)]
    assert [pair for pair in pairs if height(pair[1]) > height(pair[0])] == []
    assert [pair for pair in pairs if pair[1] in POSIX_ONLY] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imports(module)) & SOURCES.keys() for module in SOURCES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_no_python_names_an_engine():
    for module, path in SOURCES.items():
        tree = ast.parse(path.read_text("utf-8"))
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        assert not texts & EVERY_ENGINE.keys(), module


def test_the_codec_is_pure():
    modules = loaded_by("import nanviz.codec as codec; codec.get_layout('ruby').decode(1)")
    ours = {module.split(".")[1] for module in modules if module.startswith("nanviz.")}
    assert ours == {"codec"}
    assert not modules & {"rich", "textual"}


@pytest.mark.parametrize(
    "argv", [[], ["repl"], *([command, "--json", "1"] for command in ("box", "eval", "decode"))]
)
def test_line_mode_and_json_load_no_rich_or_textual(argv):
    modules = loaded_by(f"from nanviz.cli.main import main; assert main({argv}) == 0")
    assert "nanviz.memory.values" in modules
    assert not modules & {"rich", "textual"}


def test_the_app_starts_without_the_evaluator_or_a_collector():
    modules = loaded_by("import nanviz.cli.screens, nanviz.tui.app")
    assert "nanviz.vm.line_runner" in modules
    assert not modules & {"nanviz.vm.events", "nanviz.vm.collectors"}


def test_only_the_check_command_can_reach_a_compiler():
    files = (ROOT / "nanviz").rglob("*.py")
    users = {path.name for path in files if "import try_macros" in path.read_text("utf-8")}
    assert users == {"check.py"}
