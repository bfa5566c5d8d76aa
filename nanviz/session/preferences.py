"""The theme and the input history, kept in the platform's usual folders.

They are conveniences. If one cannot be read or written, the app carries on without it.
"""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path, user_state_path

from nanviz import limits
from nanviz.errors import NanvizError
from nanviz.files import exists, read_text, write_text

THEMES = ("dark", "light", "mono")


def settings_path() -> Path:
    return user_config_path("nanviz", appauthor=False) / "settings.json"


def history_path() -> Path:
    return user_state_path("nanviz", appauthor=False) / "history.txt"


def load_theme() -> str:
    theme = _theme_in(_settings_if_any())
    return theme if theme in THEMES else THEMES[0]


def settings_notice() -> str:
    """Why the user's settings are being passed over, if they are."""
    try:
        if _theme_in(_read_settings()) not in THEMES:
            raise NanvizError(f"the theme in {settings_path()} is none of {', '.join(THEMES)}")
    except NanvizError as error:
        return f"Your settings are ignored: {error}. Mend the file, or :theme writes a new one."
    return ""


def save_theme(theme: str) -> None:
    # Keys that this version does not know are kept for one that does.
    _store(settings_path(), json.dumps(_settings_if_any() | {"theme": theme}, indent=2) + "\n")


def load_history() -> list[str]:
    try:
        lines = history_path().read_text("utf-8-sig", errors="replace").split("\n")
    except OSError:
        return []
    recent = list(filter(is_recallable, lines))[-limits.HISTORY_LINES :]
    if len(lines) > 2 * limits.HISTORY_LINES:
        _store(history_path(), "".join(f"{line}\n" for line in recent))
    return recent


def is_recallable(line: str) -> bool:
    return bool(line.strip()) and len(line) <= limits.PROMPT_CHARACTERS


def add_history(lines: list[str]) -> None:
    """Appending lets two windows keep each other's lines, and survives a closed terminal."""
    with suppress(OSError):
        history_path().parent.mkdir(parents=True, exist_ok=True)
        with history_path().open("a", encoding="utf-8", errors="replace") as file:
            file.writelines(f"{line}\n" for line in lines)


def _theme_in(settings: dict[str, object]) -> str:
    return str(settings.get("theme", THEMES[0])).strip().lower()


def _settings_if_any() -> dict[str, object]:
    with suppress(NanvizError):
        return _read_settings()
    return {}


def _read_settings() -> dict[str, object]:
    path = settings_path()
    text = read_text(path).rstrip() if exists(path) else ""
    try:
        settings = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise NanvizError(f"{path} is not JSON ({error})") from None
    if not isinstance(settings, dict):
        raise NanvizError(f'{path} should be like {{"theme": "light"}}')
    return settings


def _store(path: Path, text: str) -> None:
    with suppress(NanvizError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text, overwrite=True)
