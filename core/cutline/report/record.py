"""The decision record, from which every format of report is written.

Its fields are the keys of the JSON report, in order. Users store those, so a field may be added but never changed.
"""

from dataclasses import dataclass, field
from typing import Literal

from cutline.base.accounting import LeftOut
from cutline.base.notes import Note
from cutline.columns.reading import Reason
from cutline.decision.new_data import OnNewData
from cutline.evaluation import Unlabelled
from cutline.statistics.shares import Interval
from cutline.study.against import Against
from cutline.study.saved import SCHEMA, Settings

INLINE = {"inline": True}
"""Marks a field whose own fields stand in its place in the JSON."""
IF_ASKED = {"if_asked": True}
"""Marks a field that the JSON leaves out when it is None."""
WORDING = {"wording": True}
"""Marks a field that only shapes the sentences for people, and is not in the JSON."""


@dataclass(frozen=True, kw_only=True)
class Results:
    """Some rows at one threshold. The dictionaries are keyed by the names of cells, metrics and summaries."""

    rows: int
    positives: int
    counts: dict[str, float | None]
    metrics: dict[str, float | None]
    summary: dict[str, float | None]
    intervals: dict[str, Interval | None]
    unlabelled: Unlabelled | None = field(default=None, metadata=IF_ASKED)


@dataclass(frozen=True, kw_only=True)
class BinRecord:
    low: float
    high: float
    size: float
    positives: float
    mean_score: float | None
    rate: float


@dataclass(frozen=True, kw_only=True)
class HoldoutRecord:
    source: str
    skipped: int
    left_out: LeftOut
    notes: tuple[Note, ...]
    results: Results = field(metadata=INLINE)
    goal_met: bool | None = field(metadata=IF_ASKED)
    """Whether the goal's conditions hold here too."""


@dataclass(frozen=True, kw_only=True)
class CutRecord:
    """Another threshold on the same rows."""

    threshold: float
    counts: dict[str, float | None]
    metrics: dict[str, float | None]


@dataclass(frozen=True, kw_only=True)
class OwnCutRecord:
    """Where the goal would cut one slice alone."""

    cut: CutRecord = field(metadata=INLINE)
    goal_met: bool


@dataclass(frozen=True, kw_only=True)
class ReviewRecord:
    """The rows between the two cuts. The counts and metrics see them as flagged."""

    cut: CutRecord = field(metadata=INLINE)
    positives: float
    negatives: float
    share: float
    goal: str | None


@dataclass(frozen=True, kw_only=True)
class BaselineRecord:
    name: str
    rule: str
    cut: CutRecord = field(metadata=INLINE)
    summary: dict[str, float | None]
    file: str | None
    """The record that it came from, if it is not a model of these rows."""


@dataclass(frozen=True, kw_only=True)
class SliceRecord:
    results: Results = field(metadata=INLINE)
    differs: dict[str, Literal["higher", "lower"]]
    too_small: bool
    own: OwnCutRecord | None = field(default=None, metadata=IF_ASKED)


@dataclass(frozen=True, kw_only=True)
class ModelRecord:
    name: str
    source: str
    score: str
    label: str
    positive: str
    negative: str
    skipped: int
    left_out: LeftOut
    notes: tuple[Note, ...]
    reasons: tuple[Reason, ...]
    rule: str
    """The operator between the score and the threshold."""
    threshold: float
    is_default: bool = field(metadata=WORDING)
    """Nobody has chosen the threshold."""
    unit: str | None = field(metadata=WORDING)
    """What the cells are counted in, if not in rows."""
    goal: str | None
    results: Results = field(metadata=INLINE)
    bounds: dict[str, Interval]
    calibration: tuple[BinRecord, ...]
    review: ReviewRecord | None = field(metadata=IF_ASKED)
    baseline: BaselineRecord | None = field(metadata=WORDING)
    """Of a record with several models, that of the same name."""
    against_baseline: Against | None = field(metadata=IF_ASKED)
    on_new_data: OnNewData | None = field(metadata=IF_ASKED)
    holdout: HoldoutRecord | None = field(metadata=IF_ASKED)
    by: str | None = field(metadata=IF_ASKED)
    time_zone: str | None = field(metadata=IF_ASKED)
    """That of the periods, if the times have a zone or offsets."""
    slices: dict[str, SliceRecord] | None = field(metadata=IF_ASKED)


@dataclass(frozen=True, kw_only=True)
class ComparisonRecord:
    """Model `a`'s ROC AUC minus model `b`'s."""

    a: str
    b: str
    difference: float | None
    interval: Interval | None
    z: float | None
    p: float | None
    method: str
    paired_rows: int | None = None
    only_a_right: int | None = None
    only_b_right: int | None = None


@dataclass(frozen=True)
class Verdict:
    """One gate, on one model in one set of data."""

    condition: str
    model: str
    data: str
    value: float | None
    met: bool
    shortfall: float | None
    """None if the value, or the baseline's, is undefined."""
    baseline: float | None = field(default=None, metadata=IF_ASKED)
    slice: str | None = field(default=None, metadata=IF_ASKED)

    def __str__(self) -> str:
        where = self.data if self.slice is None else f"{self.data}, slice {self.slice}"
        subject = f"{self.condition} ({self.model} in {where})"
        if self.shortfall is None:
            whose = "it" if self.value is None else "the baseline's"
            return f"{'Not judged' if self.met else 'Failed'}: {subject}: {whose} is undefined."
        against = "" if self.baseline is None else f" against the baseline's {self.baseline:.6g}"
        if self.met:
            return f"Passed: {subject}: it is {self.value:.6g}{against}."
        return f"Failed: {subject}: it is {self.value:.6g}{against}, which misses by {self.shortfall:.3g}."


@dataclass(frozen=True, kw_only=True)
class Record:
    schema: int = SCHEMA
    version: str
    goal: str | None
    goal_met: bool | None
    unmet: tuple[str, ...]
    command: str | None
    settings: Settings
    baseline: BaselineRecord | None = field(metadata=IF_ASKED)
    models: tuple[ModelRecord, ...]
    requirements: tuple[Verdict, ...]
    comparisons: tuple[ComparisonRecord, ...] | None = field(metadata=IF_ASKED)
    methods: tuple[str, ...]
