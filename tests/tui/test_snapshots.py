"""Layout and colour. After a deliberate change, look at the new pictures before accepting them."""

import pytest

from tests.scenes import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_scene(snap_compare, name):
    scene = SCENES[name]
    assert snap_compare(scene.app(), terminal_size=scene.size, run_before=scene.play)
