import numpy as np
import polars as pl
import pytest

import cutline
from cutline.ranking.pooling import pooled
from cutline.statistics.uncertainty import Uncertainty


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"cluster": "user"}, {"cost_fn": "w", "cost_fp": 1}])
def test_the_slices_pooled_are_the_whole(options):
    random = np.random.default_rng(0)
    rows = 400
    part = random.integers(0, 4, rows)
    frame = pl.DataFrame({
        "label": [None if each == 0 else int(random.random() < 0.4) for each in part],
        "score": random.random(rows),
        "w": random.random(rows) + 0.5,
        "user": [user or None for user in random.integers(0, 60, rows).tolist()],
        "part": part,
    })  # fmt: skip
    whole = cutline.load(frame, label="label", score="score", **options)
    merged = pooled([each.evaluation.ranking for each in whole.slices("part").values()])
    assert merged.clusters == whole.ranking.clusters
    assert merged.unlabelled.rows == (part == 0).sum()
    for ours, theirs in zip(merged.classes, whole.ranking.classes, strict=True):
        assert ours.cost_from(10) == pytest.approx(theirs.cost_from(10))
    ours, theirs = (Uncertainty.of(each).tally(0.5).share(("tp",), ("tp", "fn")) for each in (merged, whole.ranking))
    assert ours == pytest.approx(theirs)
