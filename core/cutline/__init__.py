"""Exact counts, metrics and thresholds for a binary classifier."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.errors import CutlineError, UnmetGoal
from cutline.version import __version__

if TYPE_CHECKING:
    from cutline.api import evaluate, load, load_all
    from cutline.evaluation import Evaluation
    from cutline.metrics import Point

__all__ = ["CutlineError", "Evaluation", "Point", "UnmetGoal", "__version__", "evaluate", "load", "load_all"]

_HOMES = {"evaluate": "api", "load": "api", "load_all": "api", "Evaluation": "evaluation", "Point": "metrics"}


def __getattr__(name: str) -> Any:
    # On first use, so that `cutline --help` and a usage error do not wait for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'cutline' has no attribute {name!r}")
    return getattr(import_module(f"cutline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
