import os
from pathlib import Path

import pytest

from nanviz import limits
from nanviz.errors import NanvizError
from nanviz.files import read_text, write_text
from nanviz.session import preferences


def test_saving_never_overwrites_unasked():
    path = Path("talk.txt")
    write_text(path, "first", overwrite=False)
    with pytest.raises(NanvizError, match="exists"):
        write_text(path, "second", overwrite=False)
    assert path.read_text() == "first"
    write_text(path, "third", overwrite=True)
    assert path.read_text() == "third"


def test_a_full_disk_leaves_the_old_file_and_no_litter(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("talk.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NanvizError, match=r"talk\.txt: no space left"):
        write_text(Path("talk.txt"), "new", overwrite=True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("talk.txt", "old")]


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "FILE_CHARACTERS", 3)
    Path("big.txt").write_text("1 2 3")
    with pytest.raises(NanvizError, match="over 3 characters"):
        read_text(Path("big.txt"))


def test_theme_and_history_come_back():
    preferences.save_theme("light")
    preferences.add_history(["é 1", "(+ 1 2)"])
    assert (preferences.load_theme(), preferences.load_history()) == ("light", ["é 1", "(+ 1 2)"])


def test_a_theme_may_be_written_in_any_case():
    preferences.settings_path().parent.mkdir()
    preferences.settings_path().write_text('{"theme": "Light "}')
    assert preferences.load_theme() == "light"


def test_history_is_trimmed():
    preferences.add_history([str(n) for n in range(2500)])
    assert preferences.load_history() == [str(n) for n in range(1500, 2500)]
    assert len(preferences.history_path().read_text().split()) == 1000


@pytest.mark.parametrize(
    "damage",
    [b"\xff\xfe\x00", b"{", b"[]", b'{"theme": []}', b"[" * 100_000],
    ids=lambda b: repr(b[:9]),
)
def test_damaged_preferences_are_no_obstacle(damage):
    for path in (preferences.settings_path(), preferences.history_path()):
        path.parent.mkdir()
        path.write_bytes(damage)
    assert preferences.load_theme() == "dark"
    assert "settings.json" in preferences.settings_notice()
    preferences.save_theme("mono")
    assert preferences.settings_notice() == ""
    preferences.add_history(["", "42"])
    assert (preferences.load_theme(), preferences.load_history()[-1]) == ("mono", "42")


def test_unwritable_preferences_are_no_obstacle():
    for path in (preferences.settings_path(), preferences.history_path()):
        path.parent.write_text("a file, where a folder should be")
    preferences.save_theme("mono")
    preferences.add_history(["42"])
    assert (preferences.load_theme(), preferences.load_history()) == ("dark", [])
