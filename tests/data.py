"""Made-up predictions, and the naive answers to check against."""

from pathlib import Path

import numpy as np
import polars as pl
from hypothesis import strategies as st


def predictions(rows=60, seed=0, rate=0.4, digits=3):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < rate).astype(int)
    return truth, (1 / (1 + np.exp(-random.normal(1.6 * truth - 0.8)))).round(digits)


def naive_counts(truth, scores, threshold, weights=None):
    truth, flagged = np.asarray(truth, bool), np.asarray(scores) >= threshold
    weights = np.ones(len(truth)) if weights is None else np.asarray(weights)
    cells = (truth & flagged, ~truth & flagged, truth & ~flagged, ~truth & ~flagged)
    return tuple(weights[cell].sum() for cell in cells)


def cells(point):
    return point.tp, point.fp, point.fn, point.tn


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        frame = pl.DataFrame(content)
        {".parquet": frame.write_parquet, ".jsonl": frame.write_ndjson}.get(path.suffix, frame.write_csv)(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


@st.composite
def cases(draw):
    """Both classes, with ties and perhaps weights."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows = draw(st.integers(2, 120))
    truth = np.append([0, 1], random.random(rows - 2) < draw(st.sampled_from([0.1, 0.5, 0.9]))).astype(int)
    scores = random.normal(truth).round(draw(st.sampled_from([0, 1, 6])))
    weights = draw(st.sampled_from([None, random.integers(1, 5, rows), random.integers(1, 40, rows) / 10]))
    return truth, scores, weights
