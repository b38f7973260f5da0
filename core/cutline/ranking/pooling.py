"""Several rankings of different rows as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.ranking.clusters import count_clusters
from cutline.ranking.draining import tail_sums
from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.sorting import Array


def pooled(parts: Sequence[Ranking]) -> Ranking:
    """The parts must be slices of one model."""
    positive, negative = _merged([part.positive for part in parts]), _merged([part.negative for part in parts])
    unlabelled = [part.unlabelled for part in parts if part.unlabelled is not None]
    keys = [side.clusters for side in (positive, negative) if side.clusters is not None]
    return replace(
        parts[0],
        positive=positive,
        negative=negative,
        unlabelled=_merged(unlabelled) if unlabelled else None,
        clusters=count_clusters(keys) if keys else parts[0].clusters,
    )


def _merged(sides: Sequence[ClassScores]) -> ClassScores:
    rows = sum(side.rows for side in sides)
    sides = [side for side in sides if len(side.scores)] or sides[:1]
    scores = np.concatenate([side.scores for side in sides])
    if all(side.tail is None and side.tail_cost is None and side.clusters is None for side in sides):
        scores.sort()
        return ClassScores(scores, rows)
    order = scores.argsort(kind="stable")

    def summed(tails: list[Array | None]) -> Array | None:
        terms = [-np.diff(tail) for tail in tails if tail is not None]
        return tail_sums(np.concatenate(terms)[order]) if terms else None

    keys = [side.clusters for side in sides if side.clusters is not None]
    return ClassScores(
        scores[order],
        rows,
        tail=summed([side.tail for side in sides]),
        tail_cost=summed([side.tail_cost for side in sides]),
        tail_squares=summed([side.tail_squares for side in sides]),
        clusters=np.concatenate(keys)[order] if keys else None,
        weighted=sides[0].weighted,
        heaviest=max(side.heaviest for side in sides),
    )
