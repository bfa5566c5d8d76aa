"""`nanviz site`: the app as a static web site, with the teacher's own files in it."""

from argparse import Namespace
from pathlib import Path

from nanviz.cli.streams import complain
from nanviz.errors import NanvizError
from nanviz.session.preferences import THEMES
from nanviz.web.builder.bytecode import find_compiler
from nanviz.web.builder.material import gather
from nanviz.web.builder.runtime import PYTHON_VERSION, load_runtime
from nanviz.web.builder.site import check_output, is_one_file, make_site, write_site
from nanviz.wording import count, inert


def run_site(arguments: Namespace) -> int:
    output = Path(arguments.output)
    check_output(output, arguments.force)
    material = gather(arguments.values, arguments.engine)
    for message in [*(f"warning: {warning}" for warning in material.warnings), *material.problems]:
        complain(message)
    if material.problems:
        raise NanvizError(f"{count(len(material.problems), 'problem')}, so nothing was written")

    runtime = load_runtime(Path(arguments.packages) if arguments.packages else None, _say)
    compiler = find_compiler()
    if compiler is None:
        _say(
            f"There is no Python {PYTHON_VERSION} on PATH to make bytecode. "
            "The site will work, but take about twice as long to start."
        )
    size = write_site(make_site(material, arguments.theme or THEMES[0], runtime, compiler), output)

    holding = f", with {', '.join(material.files)}" if material.files else ""
    _say(f"Wrote {output} ({size / 1e6:.1f} MB){holding}.")
    if is_one_file(output):
        _say("It opens from disk, and needs no network.")
    else:
        _say("Put the folder on any web server. For one file that opens from disk, use -o x.html.")
    return 0


def _say(message: str) -> None:
    print(inert(message), flush=True)
