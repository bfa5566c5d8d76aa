from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from nanviz.errors import NanvizError
from nanviz.progress import Progress
from nanviz.session.recovery import keep_recovery, recovery_text
from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench


def test_apps_that_end_at_once_each_get_a_file():
    together, texts = Barrier(8), [f"{number}\n" for number in range(8)]

    def end(text):
        together.wait()
        return keep_recovery(text)

    with ThreadPoolExecutor(len(texts)) as pool:
        paths = list(pool.map(end, texts))
    assert [path.read_text() for path in paths] == texts


class CancelledAtThirdLine(Progress):
    def start_part(self, part, parts):
        self.cancelled = part == 2
        super().start_part(part, parts)


def test_unfinished_lines_keep_the_format_that_they_were_written_in():
    bench, again = Workbench(), Workbench()
    bench.progress = CancelledAtThirdLine()
    with pytest.raises(NanvizError):
        run_transcript(bench, "1\n2\n(list 3)", "old.txt", None)
    unfinished = [*bench.progress.lines_left, ":compare 1", "(list 4)"]
    run_transcript(again, recovery_text(bench.session, unfinished), "recovery-1.txt", None)
    evaluated = [(entry.line, entry.result is not None) for entry in again.session.entries]
    assert evaluated == [("1", False), ("2", False), ("(list 3)", False), ("(list 4)", True)]
