"""`nanviz values`: every word of a small float format."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.explain.records import word_record
from nanviz.explain.value_table import WIDEST_LISTED, value_rows
from nanviz.memory.rows import pasted_row


def run_values(arguments: Namespace) -> int:
    printer, engine = Printer(arguments), find_engine(arguments.engine)
    if not engine.layout.is_float_format or engine.width > WIDEST_LISTED:
        raise NanvizError(
            f"values lists a float format of up to {WIDEST_LISTED} bits, which {engine.name} is "
            "not; try --engine e2m2"
        )
    format = engine.layout.float_format
    if printer.as_json:
        for word, row in enumerate(value_rows(format)):
            record = word_record(pasted_row(engine.layout.hex(word), word, engine))
            columns = {name.rstrip("_"): cell for name, cell in row._asdict().items()}
            printer.record(record | columns | {"bits": "".join(row.bits)})
    else:
        from nanviz.render.float_tables import values_table
        from nanviz.render.lines import PAGE_WIDTH, heading

        printer.introduce(engine)
        status = f"{2**engine.width:,} words · bias {format.bias}"
        printer.draw_runs(heading(engine.name, status, PAGE_WIDTH), values_table(format))
    return 0
