import pytest

from cutline.metrics.counts import CELLS, MEANINGS
from cutline.metrics.table import METRICS


@pytest.mark.parametrize(
    ("name", "interval", "text"),
    [("recall", (-0.012, 0.25), "−0.012 to +0.250"), ("flagged", (-300, -120), "−300 to −120"), ("recall", None, "")],
)
def test_the_interval_of_a_change_has_signs(name, interval, text):
    assert METRICS[name].show_change_span(interval) == text


def test_every_cell_has_a_meaning():
    assert MEANINGS.keys() == set(CELLS)
