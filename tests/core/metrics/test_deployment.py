import pytest

import cutline
from cutline import CutlineError
from cutline.metrics.deployment import Deployment
from tests.data import cells, predictions


def test_prevalence_rescales_with_the_total_fixed():
    truth, scores = predictions(500)
    plain = cutline.evaluate(truth, scores).at(0.5)
    rare = cutline.evaluate(truth, scores, prevalence=0.02).at(0.5)
    assert (sum(cells(rare)), rare.tp + rare.fn) == pytest.approx((500, 10))
    assert rare.precision == pytest.approx(0.02 * plain.recall / (0.02 * plain.recall + 0.98 * plain.fpr))


@pytest.mark.parametrize("only", [0, 1])
def test_prevalence_needs_both_classes(only):
    with pytest.raises(CutlineError, match=r"^--prevalence needs rows of both classes, and there is only one\.$"):
        cutline.evaluate([only, only], [0.2, 0.7], prevalence=0.1)


@pytest.mark.parametrize("costs", [(None, None), (1, None), (None, 1)])
def test_cost_is_undefined_without_both_costs(costs):
    ranking = cutline.evaluate(*predictions()).ranking
    counts = Deployment.of(ranking, costs, None).counts(ranking, 0.5)
    assert cutline.Point(0.5, counts, whole=True).cost is None
