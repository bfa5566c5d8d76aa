"""Someone else's heap in `:memory`. It is kept as text, which each engine reads in its own way."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from nanviz.definition.objects.collector import CollectorKind
from nanviz.errors import InputError, NanvizError
from nanviz.explain.heap.scene import Scene
from nanviz.explain.heap_report import NO_ROOTS, UNDECIDED, census, line_at, scene_of
from nanviz.explain.step import Register
from nanviz.memory.checker.check import CheckedHeap, based
from nanviz.memory.checker.problems import Problem
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.pasted.heap_dump import read_heap_dump
from nanviz.session.collector_view import CollectorView
from nanviz.session.memory_roots import MOST_LISTED, Root
from nanviz.session.memory_view import MemoryView
from nanviz.session.views import TokensView, View
from nanviz.session.words_view import WordsView
from nanviz.vm.collectors.collection import collect
from nanviz.wording import count, full_stop

_MOST_CHECKED_AT_A_KEY = 2_000


class DumpBoxes(MemoryView):
    stays_open = False

    def __init__(self, tokens: TokensView, text: str, hidden: Collection[str]) -> None:
        """If this engine cannot read it, the heap is empty, and `refusal` says why."""
        self.text, self.refusal, self._hidden = text, "", hidden
        engine = tokens.session.engine
        try:
            dump = read_heap_dump(text, engine.width)
            memory = dump.memory(engine.width)
            self.checked = CheckedHeap(based(engine, dump.base), dump.start, memory, dump.roots)
        except InputError as error:
            self.checked, self.refusal = CheckedHeap(engine, 0, b"", None), str(error)
        self._scene = scene_of(self.checked)
        self._marks = self._scene.problems
        super().__init__(tokens)
        self.words = DumpWords(self)

    @property
    def heap(self) -> Heap:
        return self._scene.heap

    @property
    def scene(self) -> Scene:
        self._scene.problems = self._marks if self.problems else {}
        self._scene.hides_faults = "problems" in self._hidden
        return self._scene

    @property
    def problems(self) -> list[Problem]:
        return [] if "problems" in self._hidden else self.checked.problems

    @property
    def problem(self) -> Problem | None:
        """That of the selected root or slot."""
        if not self.path:
            return self.problem_at((-1, self.cursor))
        block, slot = self.path[-1]
        return self.problem_at((block.slot_address(slot), 0)) if block.length else None

    def problem_at(self, order: tuple[int, int]) -> Problem | None:
        return self._by_place.get(order) if self.problems else None

    @cached_property
    def _by_place(self) -> dict[tuple[int, int], Problem]:
        return {problem.order: problem for problem in self.checked.problems}

    @property
    def summary(self) -> str:
        if self.refusal or "problems" in self._hidden or self.checked.is_unrecognised:
            return "a dump"
        found = count(len(self.problems), "problem") if self.problems else "no problem"
        found = "partly read" if self.checked.is_undecided else found
        found += " · :select problem" * (len(self._marks) > 1)
        return f"a dump · {'no roots · ' * (self.checked.roots is None)}{found}"

    @property
    def note(self) -> str:
        if self.refusal:
            return full_stop(f"{self.checked.engine.name} cannot read the dump: {self.refusal}")
        return self.problem.message if self.problem else ""

    @property
    def greeting(self) -> str:
        """A root has no line, so its problem is told here. Any other's needs these rows."""
        checked, first = self.checked, next(iter(self.problems), None)
        if checked.is_unrecognised:
            return f"{checked.engine.name} finds no object here; choose the dump's own :engine."
        if first:
            return first.message if first.address is None else ""
        if checked.roots is None:
            return f"{census(checked)}; {NO_ROOTS}."
        if checked.is_undecided:
            return f"{UNDECIDED.capitalize()}."
        return f"{census(checked)}. :trace collects it."

    def moment(self, subject: Row | Register | None) -> Moment:
        return self.heap.now

    def replayed(self, tokens: TokensView) -> DumpBoxes:
        view = DumpBoxes(tokens, self.text, self._hidden)
        view.select(self.cursor)
        return view

    def catch_up(self) -> None:
        """The user's lines are no part of it."""

    def collected(self, kind: CollectorKind | None) -> DumpCollection:
        self.checked.must_be_collectable("add a line roots: WORD ... to the dump")
        return DumpCollection(self, kind or self.checked.engine.collector.kind)

    def _list_roots(self) -> None:
        checked, words = self.checked, self.checked.named_roots
        lost = (block for block in checked.objects if block.address not in checked.live)
        for block, _ in zip(lost, range(MOST_LISTED), strict=False):
            if (word := checked.engine.point_at(block.shape, block.address)) is not None:
                words[f"{block.address:#x}"] = word
        self.roots = [Root(name, self.row(word), 0) for name, word in words.items()]


class DumpWords(WordsView):
    """It opens at the first problem."""

    stays_open = False

    def __init__(self, boxes: DumpBoxes) -> None:
        super().__init__(boxes)
        self.dump = boxes
        self.select(self._next_problem(after=-1) or 0)

    @property
    def problem(self) -> Problem | None:
        return self.dump.problem_at((self.spot.address, 0)) if self.spot else None

    @property
    def note(self) -> str:
        if self.dump.refusal:
            return self.dump.note
        return self.problem.message if self.problem else super().note

    def note_on_copy(self, word: int) -> str:
        """What the check would find if the flipped copy took the selected word's place."""
        checked, spot = self.dump.checked, self.spot
        region = checked.region
        if spot is None or len(region.words) > _MOST_CHECKED_AT_A_KEY:
            return ""
        memory, at, size = bytearray(region.memory), spot.address - region.start, spot.part.size
        memory[at : at + size] = (word % 256**size).to_bytes(size, "little")
        problems = CheckedHeap(checked.engine, region.start, bytes(memory), checked.roots).problems
        kinds = ", ".join(dict.fromkeys(problem.kind for problem in problems))
        found = f"{count(len(problems), 'problem')}: {kinds}" if problems else "no problem"
        return f"With this word, the dump would have {found}."

    def moment(self, subject: Row | Register | None) -> Moment:
        return self.dump.heap.now

    def replayed(self, tokens: TokensView) -> View:
        view = self.dump.replayed(tokens).words
        if self.spot and view.length and self.dump.checked.objects:
            view.select(line_at(view.scene, self.spot.address))
        return view

    def catch_up(self) -> None:
        """The user's lines are no part of it."""

    def index_of(self, name: str) -> int | None:
        """Also by a word's address, or `problem` for the next of those."""
        name, region = name.lower(), self.dump.checked.region
        if name == "problem":
            line = self._next_problem(self.spot.address if self.spot else -1)
            if line is None:
                raise NanvizError("no word of this dump is marked with a problem")
            return line
        if re.fullmatch("0x[0-9a-f]{1,16}", name):
            if not region.start <= int(name, 16) < region.end:
                raise NanvizError(f"the dump is from {region.start:#x} to {region.end:#x}")
            return line_at(self.scene, int(name, 16))
        return super().index_of(name)

    def _next_problem(self, after: int) -> int | None:
        marked = list(self.scene.problems)
        address = next((at for at in marked if at > after), marked[0] if marked else None)
        return None if address is None else line_at(self.scene, address)


class DumpCollection(CollectorView):
    def __init__(self, dump: DumpBoxes, kind: CollectorKind) -> None:
        collection = collect(kind, dump.heap, dump.checked.named_roots)
        flaws = f", which has {count(len(dump.problems), 'problem')}" if dump.problems else ""
        super().__init__(dump.session, f"the dump{flaws}", collection)
        self.dump = dump

    def replayed(self, tokens: TokensView) -> View:
        dump = self.dump.replayed(tokens)
        try:
            view = dump.collected(self.collection.kind)
        except NanvizError:
            return dump.words
        view.select(self.cursor)
        return view
