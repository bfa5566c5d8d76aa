import asyncio
import gc
import inspect
import io
import os
import sys
from collections import defaultdict
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from nanviz.cli.main import main
from nanviz.session import preferences

# These would change what is drawn.
for name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES"):
    os.environ.pop(name, None)

_QUICK = settings(
    derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", _QUICK)
settings.register_profile("full", _QUICK, max_examples=100)
settings.register_profile("long", _QUICK, derandomize=False, max_examples=5000)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test marked `sample(n)`, n cases are quick tests, evenly spread. The rest are sweeps."""
    cases_of = defaultdict(list)
    for item in items:
        if marker := item.get_closest_marker("sample"):
            cases_of[item.function, *marker.args].append(item)
    for (_, size), cases in cases_of.items():
        chosen = {index * len(cases) // size for index in range(size)}
        for index, case in enumerate(cases):
            if index not in chosen:
                case.add_marker("sweep")


def pytest_collection_finish():
    """What has been imported is no garbage, so no test should spend its time searching it."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests, which is all that a plugin would be needed for."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(test(*(pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters)))
    return True


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's settings, or writes in the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(preferences, "user_config_path", lambda *_, **__: tmp_path / "config")
    monkeypatch.setattr(preferences, "user_state_path", lambda *_, **__: tmp_path / "state")
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "xdg"))


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def nanviz(capsys, monkeypatch):
    """Runs the command line in this process."""

    def run(*argv, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main(argv)
        except SystemExit as exit_:
            status = exit_.code
        return Run(status, *capsys.readouterr())

    return run
