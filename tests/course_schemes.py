"""Tag schemes that compiler courses teach, and a hobby VM's NaN box, as engine files."""

from nanviz.definition.loader import parse_engine
from tests.helpers import ROOT


def engine_text(*cases, top="", more="", **constants):
    """Each case is its type and its bits, and then any other lines: "int: payload tag=0"."""
    lines = [top, "[constants]", *(f'{name} = "{word:#x}"' for name, word in constants.items())]
    for case in cases:
        first, *others = case.split("; ")
        kind, _, bits = first.partition(": ")
        lines += ["[[case]]", f'type = "{kind}"', f'bits = "{bits}"' if bits else "", *others]
    return "\n".join([*lines, more, ""])


def engine_of(*cases, **others):
    return parse_engine("mine", engine_text(*cases, **others), "mine.toml")


FOLDER = ROOT / "tests" / "engines"
SCHEMES = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.toml"))}
COURSE_ENGINES = {name: parse_engine(name, text, name) for name, text in SCHEMES.items()}
