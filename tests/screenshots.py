"""Makes the pictures in `screenshots/` from the real app: `just screenshots`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from nanviz.render.svg import self_contained
from tests.scenes import SCENES

FOLDER = Path(__file__).parent.parent / "screenshots"
PUBLISHED = (
    "wide",
    "overflow",
    "tagged-add",
    "erjang",
    "compare",
    "collector",
    "lesson",
    "quiz",
)
TOUR = {
    "tokens": "Type a line: each token is one word",
    "overflow": "Step through an int32 overflow",
    "tagged-add": "Switch engine: Ruby adds the tagged words",
    "map": "See why NaN boxing works",
    "rounding": "Watch a float round",
    "memory": "Follow pointers through the heap",
    "words": "See the heap word by word",
    "collector": "Step through a garbage collector",
}
SECONDS_A_SLIDE = 4


async def shoot(scene, title=None):
    app = scene.app()
    async with app.run_test(size=scene.size) as pilot:
        await scene.play(pilot)
        return self_contained(app.export_screenshot(title=title))


def slide_show(pictures):
    """One SVG that shows the pictures in turn. Where it cannot move, it shows the first."""
    share, seconds = 100 / len(pictures), SECONDS_A_SLIDE * len(pictures)
    view_box = re.search(r'viewBox="[^"]*"', pictures[0])[0]
    slides = "".join(
        f'<g class="slide" style="animation-delay: {index * SECONDS_A_SLIDE}s">\n{picture}</g>\n'
        for index, picture in enumerate(pictures)
    )
    return f"""<svg {view_box} xmlns="http://www.w3.org/2000/svg">
<style>
.slide + .slide {{ visibility: hidden }}
@keyframes turn {{ 0% {{ visibility: visible }} {share:.3f}%, 100% {{ visibility: hidden }} }}
@media (prefers-reduced-motion: no-preference) {{
  .slide + .slide {{ animation: turn {seconds}s step-end infinite }}
}}
</style>
{slides}</svg>
"""


def main():
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)
        for name in PUBLISHED:
            (FOLDER / f"{name}.svg").write_text(asyncio.run(shoot(SCENES[name])), "utf-8")
        slides = [asyncio.run(shoot(SCENES[name], title)) for name, title in TOUR.items()]
        (FOLDER / "tour.svg").write_text(slide_show(slides), "utf-8")


if __name__ == "__main__":
    main()
