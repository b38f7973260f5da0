"""What a user leaves with."""

from dataclasses import dataclass

from cutline.base.text import exact, inert


@dataclass(frozen=True)
class Rule:
    """Flag a row when this score is at or beyond this threshold."""

    score: str
    threshold: float
    lower_is_positive: bool = False
    review: float | None = None
    """A looser threshold. Rows that it flags, and `threshold` does not, go to review."""

    def is_looser(self, threshold: float) -> bool:
        """Whether it flags every row that this rule does."""
        return threshold >= self.threshold if self.lower_is_positive else threshold <= self.threshold

    @property
    def operator(self) -> str:
        return "<=" if self.lower_is_positive else ">="

    def __str__(self) -> str:
        return inert(f"{self.score} {self.operator} {exact(self.threshold)}")
