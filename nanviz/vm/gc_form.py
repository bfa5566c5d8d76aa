"""The form `(gc)`. It stands alone on its line, so the names are the only roots that there are."""

import re

from nanviz.codec import advice
from nanviz.definition.engine import Engine
from nanviz.definition.objects.collector import COLLECTOR_KINDS, CollectorKind
from nanviz.errors import InputError
from nanviz.memory.heap import Heap
from nanviz.memory.rows import Row
from nanviz.syntax.parser import Form, Node, badarg, span_of
from nanviz.syntax.tokens import is_quoted
from nanviz.vm.boxer import Boxer
from nanviz.wording import clip


def gc_form_in(tree: Node) -> Form | None:
    """The line's own form, or the one that it gives a name to, if that is `gc`."""
    if isinstance(tree, Form) and tree.operator == "define":
        tree = tree.operands[1]
    return tree if isinstance(tree, Form) and tree.operator == "gc" else None


def kind_named(form: Form, texts: list[str], engine: Engine) -> CollectorKind:
    if not form.operands:
        return engine.collector.kind
    text = texts[span_of(form.operands[0])[0]]
    name = re.sub("[\u2010-\u2015−]", "-", (text[1:-1] if is_quoted(text) else text).lower())
    for kind in COLLECTOR_KINDS:
        if kind == name:
            return kind
    nearest = advice.nearest(name[:40], COLLECTOR_KINDS)
    raise badarg(f"there is no collector {clip(text)}; {nearest}", form.operands[0])


def boxed_count(freed: int, heap: Heap) -> Row:
    boxer = Boxer(heap.engine, heap)
    if (word := boxer.box_exactly(freed, "arithmetic")) is None:
        raise InputError(f"{heap.engine.name} has no word to say that {freed:,} would be freed")
    return boxer.row(word, source="result")
