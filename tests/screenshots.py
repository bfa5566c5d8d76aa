"""Makes the pictures in `screenshots/` from the real app: `just screenshots`."""

import asyncio
import os
import tempfile
from pathlib import Path

from nanviz.render.svg import self_contained
from tests.scenes import SCENES

FOLDER = Path(__file__).parent.parent / "screenshots"
PUBLISHED = (
    "tokens",
    "tokens-light",
    "wide",
    "overflow",
    "erjang",
    "compare",
    "compare-bars",
    "decode",
    "lesson",
    "quiz",
)


async def shoot(scene):
    app = scene.app()
    async with app.run_test(size=scene.size) as pilot:
        await scene.play(pilot)
        return self_contained(app.export_screenshot())


def main():
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)
        for name in PUBLISHED:
            (FOLDER / f"{name}.svg").write_text(asyncio.run(shoot(SCENES[name])), "utf-8")


if __name__ == "__main__":
    main()
