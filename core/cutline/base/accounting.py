"""Why rows of an input were not used. With the rows that were, these add up to the whole input."""

from dataclasses import dataclass


@dataclass
class LeftOut:
    """How many rows were left out for each reason. A row counts for the first that applies."""

    by_filter: int = 0
    training: int = 0
    of_other_models: int = 0
    no_label: int = 0
    no_score: int = 0

    @property
    def skipped(self) -> int:
        """Rows that would have been used if they had been complete."""
        return self.no_label + self.no_score


def account(used: int, left_out: LeftOut) -> str:
    """Such as "1,000 read: 950 used, 50 with no label"."""
    parts = {
        "used": used,
        "left out by the filter": left_out.by_filter,
        "for training": left_out.training,
        "of other models": left_out.of_other_models,
        "with no label": left_out.no_label,
        "with no score": left_out.no_score,
    }
    total = sum(parts.values())
    if total == used:
        return f"{total:,} read, and all used"
    return f"{total:,} read: " + ", ".join(f"{rows:,} {reason}" for reason, rows in parts.items() if rows)
