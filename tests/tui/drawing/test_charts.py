import math
import re

import numpy as np
import pytest

import cutline
from cutline.report.figure import Axis, Figure
from cutline.report.figures.curves import PR, ROC, curve_figure, diagonal
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.lines import plain
from cutline_tui.drawing.plotting import rasterise
from tests.data import predictions


@pytest.mark.parametrize(("curve", "zoom"), [(ROC, False), (ROC, True), (PR, False)])
@pytest.mark.parametrize(("rows", "digits"), [(30, 1), (400, 6), (100_000, 6)])
def test_the_marker_lies_on_the_curve(curve, zoom, rows, digits):
    model = cutline.evaluate(*predictions(rows, rate=0.2, digits=digits))
    figure = curve_figure(curve, [model], zoom)
    chart = Chart(Figure(figure.x, figure.y, figure.series[1:]), 60, 20, "braille")
    bare = "".join(map(plain, chart.lines(())))
    for cut in model.stops[:-1]:
        at = "".join(map(plain, chart.lines((), [curve.marker(model.at(cut))]))).index("●")
        assert any("\u2801" <= bare[at + step] <= "\u28ff" for step in (0, -1, 1, -60, 60))


def test_points_that_would_abort_or_hang_plotext_are_dropped_or_clipped():
    rows = rasterise(np.array([0, math.nan, math.inf, 1e300]), np.array([0, 0.5, 1, -math.inf]), 20, 5, "ascii")
    assert [len(row) for row in rows] == [20] * 5
    assert (rows[-1][0], rows[0][-1]) == ("*", "*")


@pytest.mark.parametrize("width", [26, 40, 60, 120])
def test_both_axes_are_named_and_no_rule_reads_as_a_minus_sign(width):
    model = cutline.evaluate(*predictions(400))
    lines = [plain(line) for line in Chart(curve_figure(PR, [model]), width, 10, "braille").lines(())]
    assert {len(line) for line in lines} == {width}
    assert "".join(line[:2].strip() for line in lines) == "Precision"
    assert " Recall " in lines[-1]
    assert not re.search(r"─[\d.]", lines[-1])


def test_the_line_of_chance_is_evenly_dotted():
    figure = Figure(Axis(), Axis(), (diagonal(Axis()),))
    lines = [plain(line) for line in Chart(figure, 40, 10, "braille").lines(())]
    columns = sorted(dot.start() for line in lines for dot in re.finditer("[⠁⠂⠄⡀]", line))
    assert set(np.diff(columns)) == {2}
