"""The settings of generated data."""

from dataclasses import dataclass, fields

from cutline.base.errors import CutlineError
from cutline.base.text import exact

MAX_ROWS = 100_000_000
MAX_SEPARATION = 100
MAX_SEED = 2**32 - 1
GROUPS = ("night", "day", "dusk", "dawn")
"""When each animal was seen. The first is the weak group."""


@dataclass(frozen=True)
class Recipe:
    rows: int = 405
    positive_rate: float | None = None
    """None for the classes as they come, about half each."""
    separation: float = 1.0
    seed: int = 42
    models: int = 1
    groups: int = 1
    """More than 1 adds a column of groups, of which one has more than its share of the mistakes."""

    def __post_init__(self) -> None:
        if not 2 <= self.rows <= MAX_ROWS:
            raise CutlineError(f"The rows must be from 2 to {MAX_ROWS:,}.")
        if self.positive_rate is not None and not 0 < self.positive_rate < 1:
            raise CutlineError("The positive rate must lie between 0 and 1.")
        if not 0 <= self.separation <= MAX_SEPARATION:
            raise CutlineError(f"The separation must be from 0 to {MAX_SEPARATION}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise CutlineError(f"The seed must be from 0 to {MAX_SEED}.")
        if self.models not in (1, 2):
            raise CutlineError("The number of models must be 1 or 2.")
        if not 1 <= self.groups <= len(GROUPS):
            raise CutlineError(f"The number of groups must be from 1 to {len(GROUPS)}.")

    @property
    def arguments(self) -> list[str]:
        """The options of `cutline generate` that differ from their defaults."""
        words = []
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value != setting.default:
                words += [f"--{setting.name.replace('_', '-')}", exact(value)]
        return words
