"""Which columns could hold a model's hard calls."""

from cutline.columns.column import Column
from cutline.tables import vocabulary as words
from cutline.tables.names import Name

_ABOUT_CLASSES = words.LABEL | words.OUTCOME
_ABOUT_ANY_MODEL = (
    _ABOUT_CLASSES | words.PREDICTED | words.DECIDED | words.PROBABILITY | words.SCORE | words.LOGIT | {"p", "is"}
)


def says_predicted(name: Name) -> bool:
    """Named as a model's own output. A verdict or a decision is the truth if a person gave it."""
    if name.has(words.PREDICTED):
        return True
    # In fraud_flag, the word says only that the column has two values.
    decided = name.has(words.DECIDED - {"flag"}) or name.words == ("flag",)
    by_a_model = name.has(words.MODEL | words.AUTOMATIC) and name.has(_ABOUT_CLASSES)
    return (decided or by_a_model) and not name.has(words.TRUTH | words.VOUCHED)


def plainly_calls(name: Name) -> bool:
    """Beside the truth, a column with this name can hardly be anything else."""
    return says_predicted(name) or name.has({"label"})


def could_be_calls(name: Name) -> bool:
    """Named as a class of some kind."""
    return plainly_calls(name) or name.has(_ABOUT_CLASSES | words.CALLER | words.MODEL)


def share_of_tags(calls: Name, score: Name) -> float:
    """Of the words that could tell one model from another, the share that both names have."""
    ours, theirs = (set(name.words) - _ABOUT_ANY_MODEL for name in (calls, score))
    return len(ours & theirs) / len(ours | theirs) if ours else 0.0


def holds_calls(column: Column) -> bool:
    return could_be_calls(column.title) and column.categorical
