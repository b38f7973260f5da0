"""Predictions as whole columns, in the file's order."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from cutline.datasets.predictions import Predictions
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array

_KEPT_FOR_EACH_ROW = ("truth", "scores", "costs", "weights", "counts", "clusters")


def scored_rows(batches: Iterable[list[Predictions]]) -> list[ScoredRows]:
    """For each model. Those that use the same rows share their places and labels."""
    pieces = defaultdict[int, defaultdict[str, list[Array]]](lambda: defaultdict(list))
    for models in batches:
        places = models[0].batch.places
        for index, predictions in enumerate(models):
            pieces[index]["places"].append(predictions.align(places))
            for name in _KEPT_FOR_EACH_ROW:
                if (values := getattr(predictions, name)) is not None:
                    pieces[index][name].append(values)

    joined: dict[tuple[int, ...], Array] = {}

    def whole(column: list[Array]) -> Array:
        identity = tuple(map(id, column))
        if identity not in joined:
            joined[identity] = np.concatenate(column)
        return joined[identity]

    # Each model's pieces are let go before the next is joined.
    return [ScoredRows(**{name: whole(column) for name, column in pieces.pop(index).items()}) for index in list(pieces)]
