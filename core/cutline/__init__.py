"""Exact counts, metrics and thresholds for a binary classifier.

Start from `evaluate`, for arrays, or `load`, for files. Each gives an `Evaluation`.
"""

from typing import TYPE_CHECKING

from cutline.base.errors import CutlineError
from cutline.base.version import __version__

if TYPE_CHECKING:
    from cutline.api import Evaluation, Point, UnmetGoal, decide, evaluate, load, load_all

__all__ = ["CutlineError", "Evaluation", "Point", "UnmetGoal", "__version__", "decide", "evaluate", "load", "load_all"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'cutline' has no attribute {name!r}")
    # On first use, so that `cutline --help` and a usage error do not wait for NumPy.
    import cutline.api

    return getattr(cutline.api, name)


def __dir__() -> list[str]:
    return __all__
