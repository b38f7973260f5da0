"""The slices at the shared threshold: computing them, ordering them, and which is selected."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from cutline.base.progress import Progress
from cutline.evaluation import Evaluation, Slice
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.statistics.shares import Interval
from cutline.statistics.slices import TESTED
from cutline_tui.drawing.tables import clamp
from cutline_tui.state.results import Need
from cutline_tui.state.view import TabState, View


class Column(NamedTuple):
    """A column of the table, by which the slices can be ordered."""

    title: str
    figure: str | None
    """None keeps the slices in their own order."""
    lowest_first: bool = False


# Whatever is most in need of a look comes first: the largest, the most flagged, the least precise.
COLUMNS = (
    Column("Slice", None),
    Column("Rows", "rows"),
    Column("Pos.", "positives"),
    Column("Flagged", "flag_rate"),
    Column("Prec.", "precision", lowest_first=True),
    Column("Recall", "recall", lowest_first=True),
    Column("FPR", "fpr"),
    Column("AUC", "roc_auc", lowest_first=True),
)


@dataclass(frozen=True)
class _Choices(TabState):
    order: int = 0
    selected: str | None = None
    """By name, so that it stays selected when the threshold changes the order."""


class Group(NamedTuple):
    """A slice, or all the rows, at the threshold."""

    name: str
    model: Evaluation
    point: Point
    part: Slice | None = None

    def value(self, figure: str) -> float | None:
        """A size, the ROC AUC or a metric, by name."""
        if figure in METRICS:
            return self.point[figure]
        figures = {
            "rows": self.model.rows,
            "positives": self.model.positives,
            "roc_auc": self.model.roc_auc,
        }
        return figures[figure]


class Doubt(NamedTuple):
    """How sure a group's rates are."""

    intervals: dict[str, Interval | None]
    differences: dict[str, int]


def slices_by(view: View, column: str) -> Need[list[Slice]]:
    """The active model's slices, with their areas measured."""
    return Need(
        "slices",
        (view.model, column),
        partial(_measure, view, column),
        patience=0.05,
    )


def _measure(view: View, column: str, progress: Progress) -> list[Slice]:
    slices = list(view.study.slices(view.active, column, progress).values())
    for model in (view.model, *(part.evaluation for part in slices)):
        progress.report("Measuring the slices")
        _ = model.roc_auc_interval
    return slices


def doubts(view: View, slices: list[Slice]) -> Need[dict[Evaluation, Doubt]]:
    """For each slice and for all the rows. With clusters, each threshold takes a pass."""
    inputs = (view.model, view.options.by, view.threshold)
    return Need("slice doubts", inputs, partial(_judge, view.model, slices, view.threshold), patience=0.02)


def _judge(whole: Evaluation, slices: list[Slice], threshold: float, progress: Progress) -> dict[Evaluation, Doubt]:
    def intervals(model: Evaluation) -> dict[str, Interval | None]:
        rates = model.intervals_of((METRICS[name] for name in TESTED), model.at(threshold))
        return rates | {"roc_auc": model.roc_auc_interval}

    tally = whole.tally(threshold)
    found = {whole: Doubt(intervals(whole), {})}
    for part in slices:
        found[part.evaluation] = Doubt(intervals(part.evaluation), part.differences(threshold, tally, len(slices)))
    return found


def needs(view: View) -> Iterator[Need[object]]:
    if view.options.by is not None:
        yield slices_by(view, view.options.by)
        if slices := _slices_of(view):
            yield doubts(view, slices)


def _slices_of(view: View) -> list[Slice]:
    if view.options.by is None:
        return []
    return view.results.of(slices_by(view, view.options.by)) or []


def doubt_about(view: View, group: Group) -> Doubt:
    """It is empty until it has arrived."""
    found = view.results.of(doubts(view, _slices_of(view)))
    return found[group.model] if found else Doubt({}, {})


def ordered_by(view: View) -> Column:
    return COLUMNS[view.state(_Choices).order]


def groups_of(view: View) -> list[Group]:
    """The slices in the chosen order, or none while they have not arrived."""
    groups = []
    for part in _slices_of(view):
        point = part.evaluation.at(view.threshold)
        groups.append(Group(part.name, part.evaluation, point, part))
    return sorted(groups, key=partial(_rank, ordered_by(view)))


def _rank(column: Column, group: Group) -> float:
    value = group.value(column.figure) if column.figure else None
    if value is None:
        return float("inf")
    return value if column.lowest_first else -value


def selected_index(view: View, groups: list[Group]) -> int:
    """Where the selected slice is among these. If it is not, the first is selected."""
    names = [group.name for group in groups]
    selected = view.state(_Choices).selected
    return names.index(selected) if selected in names else 0


def select(view: View, group: Group) -> View:
    return view.with_state(replace(view.state(_Choices), selected=group.name))


def move(view: View, step: int) -> View:
    """Select the slice `step` places further down."""
    groups = groups_of(view)
    if not groups:
        return view
    index = selected_index(view, groups) + step
    return select(view, groups[clamp(index, len(groups))])


def next_order(view: View) -> View:
    """Order by the next column, and select whichever slice is then first."""
    order = view.state(_Choices).order + 1
    return view.with_state(_Choices(order % len(COLUMNS)))
