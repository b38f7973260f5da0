import math

import pytest

from cutline.report.figure import Axis, Scale
from cutline_tui.drawing.rulers import ruler_for


def test_scores_that_are_barely_apart_have_their_own_places():
    ruler = ruler_for(Axis(scale=Scale.SCORE, knots=(0, 2e-320, 1e300)))
    assert [ruler.position(score) for score in (-math.inf, 1e-320, 2e-320, math.inf)] == [0, 0.25, 0.5, 1]


@pytest.mark.parametrize("high", [5e-324, 1e-320, 1.7e308, math.inf])
def test_an_axis_of_any_length_can_be_drawn(high):
    ruler = ruler_for(Axis(scale=Scale.LINEAR, high=high))
    assert ruler.position(0) == 0
    assert 1 <= ruler.position(math.inf) <= 2
