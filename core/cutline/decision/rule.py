"""What a user leaves with."""

from dataclasses import dataclass

from cutline.base.text import exact, inert


@dataclass(frozen=True)
class Rule:
    """Flag a row when this score is at or beyond this threshold."""

    score: str
    threshold: float
    lower_is_positive: bool = False

    @property
    def operator(self) -> str:
        return "<=" if self.lower_is_positive else ">="

    def __str__(self) -> str:
        return inert(f"{self.score} {self.operator} {exact(self.threshold)}")
