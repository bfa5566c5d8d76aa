set windows-shell := ["powershell.exe", "-NoLogo", "-Command"]

system_python := env("PYTHON", if os() == "windows" { "py" } else { "python3" })
bin := if os() == "windows" { ".venv/Scripts" } else { ".venv/bin" }

# List the recipes
_default:
    @just --list

_venv:
    @{{ if path_exists(bin) == "true" { "cd ." } else { system_python + " -m venv .venv" } }}

_install: _venv
    @{{ bin }}/python -m pip install -q -e .

_dev: _venv
    @{{ bin }}/python -m pip install -q -e ".[dev]"

# Open the app, or run one of its commands
[positional-arguments]
run *arguments: _install
    @{{ bin }}/nanviz {{ if os() == "windows" { arguments } else { '"$@"' } }}

# Write the app as a web site, in dist/site unless -o says otherwise
[positional-arguments]
site *arguments: _install
    @{{ bin }}/nanviz site -o dist/site {{ if os() == "windows" { arguments } else { '"$@"' } }}

# Run the tests; --snapshot-update accepts new pictures
test *arguments: _dev
    {{ bin }}/python -m pytest {{ arguments }}

# Run them with the long sweeps too, as CI does
sweep *arguments: _dev
    {{ bin }}/python -m pytest -m "not conformance and not browser" --hypothesis-profile full {{ arguments }}

# Lint, check the formatting and check the types
check: _dev
    {{ bin }}/ruff check .
    {{ bin }}/ruff format --check .
    {{ bin }}/mypy

# Remake screenshots/ from the real app
screenshots: _dev
    {{ bin }}/python -m tests.screenshots

# Compare our words with those of whichever real engines are installed
conformance: _dev
    {{ bin }}/python -m pytest -m conformance -s -rs

# Build the site and drive it in Chromium, Firefox and WebKitGTK
browser: _dev
    {{ bin }}/python -m pytest -m browser -rs

# Time nanviz beside its floors (Linux)
bench: _dev
    {{ bin }}/python -m tests.bench

# Run the random tests for much longer, with new seeds
soak $RANDOM_USE_RUNS="40": _dev
    {{ bin }}/python -m pytest -m "not conformance and not browser" --hypothesis-profile long
