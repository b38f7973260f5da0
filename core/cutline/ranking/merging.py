"""Adding rows to a ranking without sorting it again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.sorting import Array, Numbers


def merged(ranking: Ranking, added: Ranking) -> Ranking:
    """The ranking of both sets of rows, neither of which has clusters."""
    unlabelled = ranking.unlabelled or added.unlabelled
    if ranking.unlabelled and added.unlabelled:
        unlabelled = _merged_class(ranking.unlabelled, added.unlabelled)
    positive, negative = map(_merged_class, ranking.classes, added.classes)
    return replace(ranking, positive=positive, negative=negative, unlabelled=unlabelled)


def _merged_class(old: ClassScores, new: ClassScores) -> ClassScores:
    if not new.rows:
        return old
    # After their equals, as a stable sort of the whole file would put them.
    places = old.scores.searchsorted(new.scores, "right")

    def summed(tail: Array | None, of_new: Callable[[Array], Numbers]) -> Array | None:
        """From any place on, the sum is that of the old rows from there, and that of the new."""
        if tail is None:
            return None
        sums = np.insert(tail, places, tail[places])
        run_lengths = np.diff(places + np.arange(len(places)), prepend=-1, append=len(sums) - 1)
        sums += np.repeat(of_new(np.arange(len(places) + 1)), run_lengths)
        return sums

    return ClassScores(
        np.insert(old.scores, places, new.scores),
        old.rows + new.rows,
        tail=summed(old.tail, new.mass_from),
        tail_cost=summed(old.tail_cost, new.cost_from),
        tail_squares=summed(old.tail_squares, new.squares_from),
        weighted=old.weighted,
        heaviest=max((side.heaviest for side in (old, new) if len(side.scores)), default=old.heaviest),
    )
