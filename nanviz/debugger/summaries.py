"""A value in a real process on one line, with its lists and vectors spelled out a little way."""

from nanviz.debugger.process import Process, RealObject, Trouble
from nanviz.explain.word import brief_meaning
from nanviz.memory.rows import Row
from nanviz.wording import count, visible

_DEEPEST = 4
_MOST_SHOWN = 24


def target_of(row: Row) -> RealObject | Trouble | None:
    """What the row's pointer leads to, if it has one."""
    case = row.engine.layout.case(row.word)
    if not case.points or not isinstance(row.memory, Process):
        return None
    return row.memory.look(case.payload.unpack(row.word), case)


def summary(row: Row) -> str:
    """The type and the value, as in `int 42` or `array [1, nil, "a"]`."""
    target = target_of(row)
    if isinstance(target, Trouble):
        return brief_meaning(row, target.cause)
    if target is None:
        return brief_meaning(row)
    return f"{target.shape.name} {_Speller().contents(row, target, ())}"


class _Speller:
    """It shows only so many values in all, however they are nested or shared."""

    def __init__(self) -> None:
        self._left = _MOST_SHOWN

    def contents(self, row: Row, target: RealObject, path: tuple[int, ...]) -> str:
        """`path` holds the words of the objects that this one is inside."""
        if target.is_container:
            if row.word in path:
                return "<cycle>"
            if len(path) >= _DEEPEST:
                return "…"
            spell = self._list if target.shape.kind == "pair" else self._vector
            return spell(row, target, (*path, row.word))
        if target.shape.kind == "string":
            size = "" if target.length is None else f" ({count(target.length, 'byte')})"
            quoted = str(target.value).replace('"', '\\"')
            return f'"{visible(quoted)}"' + ("" if target.is_whole else f"…{size}")
        return row.meaning.brief

    def _item(self, row: Row, path: tuple[int, ...]) -> str:
        self._left -= 1
        target, meaning = target_of(row), row.meaning
        if isinstance(target, RealObject) and (target.value is not None or target.is_container):
            return self.contents(row, target, path)
        if meaning.value is not None and meaning.kind not in ("atom", "symbol"):
            return brief_meaning(row).removeprefix(f"{meaning.kind} ")
        return f"<{summary(row)}>"

    def _vector(self, row: Row, vector: RealObject, path: tuple[int, ...]) -> str:
        shown = []
        for item in vector.items:
            if self._left <= 0:
                break
            if isinstance(item, float):
                self._left -= 1
                shown.append(repr(item))
            else:
                shown.append(self._item(row._replace(word=item), path))
        if more := (vector.length or 0) - len(shown):
            shown.append(f"… {more:,} more")
        return f"[{', '.join(shown)}]"

    def _list(self, row: Row, pair: RealObject, path: tuple[int, ...]) -> str:
        shown, tails = [], set(path)
        while self._left > 0:
            head, tail = (row._replace(word=int(word)) for word in pair.items)
            shown.append(self._item(head, path))
            following = target_of(tail)
            if tail.word in tails:
                return f"({' '.join(shown)} . <cycle>)"
            if not isinstance(following, RealObject) or following.shape.kind != "pair":
                end = "" if tail.meaning.kind == "null" else f" . {self._item(tail, path)}"
                return f"({' '.join(shown)}{end})"
            pair = following
            tails.add(tail.word)
        return f"({' '.join([*shown, '…'])})"
