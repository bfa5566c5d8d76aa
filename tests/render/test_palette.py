"""Contrast by WCAG 2, and colour blindness by the matrices of Machado, Oliveira and Fernandes."""

import math
from itertools import pairwise

import pytest
from rich.color import Color, ColorSystem

from nanviz.explain.diagram import field_role
from nanviz.render.palette import PALETTES, SIXTEEN_COLOUR_PALETTES, choose_palette
from tests.helpers import ENGINES

EYES = {
    "typical": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritanopia": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}
TO_XYZ = ((0.434, 0.376, 0.190), (0.2126, 0.7152, 0.0722), (0.018, 0.109, 0.873))
NEIGHBOURS = sorted(
    {
        (field_role(left[0]), field_role(right[0]))
        for engine in ENGINES.values()
        for case in engine.layout.cases
        for left, right in pairwise(case.fields)
    }
)


def linear(colour, system=ColorSystem.TRUECOLOR):
    channels = Color.parse(colour).downgrade(system).get_truecolor().normalized
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]


def times(matrix, vector):
    return [max(0, sum(a * b for a, b in zip(row, vector, strict=True))) for row in matrix]


def lab(colour, eye):
    x, y, z = (value ** (1 / 3) for value in times(TO_XYZ, times(eye, linear(colour))))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("look", ["dark", "light"])
@pytest.mark.parametrize(
    ("name", "system"), [("truecolor", ColorSystem.TRUECOLOR), ("256", ColorSystem.EIGHT_BIT)]
)
def test_all_text_has_a_contrast_of_4_point_5(look, name, system):
    palette = choose_palette(look, name)
    for background in (palette.background, palette.selection.removeprefix("on ")):
        for role in palette.colours.keys() - {"rule"}:
            pair = (palette.colours[role], background)
            darker, lighter = sorted(times(TO_XYZ, linear(c, system))[1] + 0.05 for c in pair)
            assert lighter / darker >= 4.5, role


@pytest.mark.parametrize("look", ["dark", "light"])
@pytest.mark.parametrize("eye", EYES)
def test_neighbouring_fields_differ_to_every_eye(look, eye):
    colours = PALETTES[look].colours
    distances = {
        pair: math.dist(*(lab(colours[role], EYES[eye]) for role in pair)) for pair in NEIGHBOURS
    }
    assert {pair: round(d) for pair, d in distances.items() if d < 15} == {}


@pytest.mark.parametrize("look", ["dark", "light"])
def test_neighbouring_fields_differ_on_sixteen_colours(look):
    palette = SIXTEEN_COLOUR_PALETTES[look]
    numbers = {role: Color.parse(colour).number for role, colour in palette.colours.items()}
    assert max(numbers.values()) < 16
    assert Color.parse(palette.background).number not in numbers.values()
    assert [pair for pair in NEIGHBOURS if numbers[pair[0]] == numbers[pair[1]]] == []
