import numpy as np
import pytest

import cutline
from tests.data import saved


@pytest.mark.parametrize("kind", ["logistic", "forest", "boosting"])
def test_fitted_scores_are_out_of_fold_and_ignore_ids(kind):
    random = np.random.default_rng(0)
    truth = np.arange(200) < 100
    noise = {"customer": np.arange(200), "x": [None, *random.random(199)], "plan": random.choice(["a", "b", ""], 200)}
    evaluation = cutline.load(saved("d.csv", {"churn": truth, **noise}), label="churn", fit=kind)
    assert evaluation.roc_auc < 0.65
    assert 'fitted on "x" and "plan"' in " ".join(evaluation.notes)
    if kind == "logistic":
        saved("d.csv", {"churn": truth, **noise, "plan": np.where(truth, "b", "a")})
        assert cutline.load("d.csv", label="churn", fit=kind).roc_auc > 0.99
