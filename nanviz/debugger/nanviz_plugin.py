"""The script that gdb sources and lldb imports.

A debugger embeds its own Python, which knows nothing of the environment that nanviz is installed
in. So this loads the one package, by its folder, and leaves the search path alone. Any Python 3
can run it, if only to say that it is too old.
"""

import os
import sys


def _load_nanviz() -> bool:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        version = ".".join(map(str, sys.version_info[:2]))
        print("nanviz needs Python 3.11 or later, and this debugger has " + version)
        return False
    if "nanviz" not in sys.modules:
        from importlib.util import module_from_spec, spec_from_file_location

        # pathlib would double the time that this takes.
        folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))  # noqa: PTH100, PTH120
        spec = spec_from_file_location("nanviz", folder + "/__init__.py")
        assert spec is not None and spec.loader is not None
        sys.modules["nanviz"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["nanviz"])
    return True


def __lldb_init_module(debugger: object, _: object) -> None:
    if _load_nanviz():
        from nanviz.debugger import in_lldb

        in_lldb.install(debugger)


if __name__ == "__main__" and _load_nanviz():
    from nanviz.debugger import in_gdb

    in_gdb.install()
