"""Numbers such as -999 that stand for a missing probability, and would rank as real scores."""

from cutline.base.errors import CutlineError
from cutline.base.text import exact, quoted, shell_word
from cutline.datasets.dataset import Dataset
from cutline.ranking.ranking import Ranking, could_be_probabilities
from cutline.tables.where import sql_name

_CODES = frozenset({-1, -9, -99, -100, -999, -9999, 99, 999, 9999})


def check_no_code_for_missing(dataset: Dataset) -> None:
    """Only the user knows whether such rows were never scored, or are meant to rank last or first."""
    code = _code_in(dataset.ranking)
    if code is None or dataset.score.minus:
        return
    column = dataset.score.column
    name = column if column.isidentifier() else sql_name(column)
    raise CutlineError(
        f"{dataset.name}: column {quoted(column)} holds probabilities and {exact(code)}, which may stand for a missing "
        f"score. Leave those rows out with --where {shell_word(f'{name} <> {exact(code)}')}, "
        f"or pass --score {shell_word(column)} to rank them as they are."
    )


def _code_in(ranking: Ranking) -> float | None:
    """The lowest or highest score, if it is a usual code and all the others are fractions from 0 to 1."""
    lowest, highest = ranking.lowest, ranking.highest
    if lowest == highest:
        return None
    without_each_end = {lowest: (ranking.above(lowest), highest), highest: (lowest, ranking.top_unflagged(highest))}
    for end, rest in without_each_end.items():
        low, high = sorted(ranking.sign * score for score in rest)
        has_fractions = low < high and ranking.above(min(rest)) < max(rest)
        if ranking.sign * end in _CODES and has_fractions and could_be_probabilities(low, high):
            return ranking.sign * end
    return None
