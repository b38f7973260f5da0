"""The slices at the shared threshold: computing them, ordering them, and which is selected."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from cutline.base.progress import Progress
from cutline.evaluation import Evaluation, Slice, Unlabelled
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.statistics.shares import Interval
from cutline.statistics.slices import TESTED, Weakness, weakness
from cutline.statistics.tally import Tally
from cutline.study.decision import Reached
from cutline_tui.drawing.tables import clamp
from cutline_tui.features.slices import finding
from cutline_tui.features.slices.timeline import Timeline, timeline_of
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
SIZES = ("rows", "positives")


@dataclass(frozen=True)
class _Choices(TabState):
    order: int = 0
    selected: str | None = None
    """By name, so that it stays selected when the threshold changes the order."""


@dataclass(eq=False)
class Group:
    """A slice, or all the rows, at the threshold. Only those that are looked at are counted."""

    name: str
    model: Evaluation
    threshold: float
    part: Slice | None = None

    @classmethod
    def of(cls, view: View, part: Slice) -> "Group":
        return cls(part.name, part.evaluation, view.threshold, part)

    @cached_property
    def point(self) -> Point:
        return self.model.at(self.threshold)

    @cached_property
    def unlabelled(self) -> Unlabelled:
        return self.model.unlabelled_at(self.threshold) or Unlabelled(0, 0)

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


class Worst(NamedTuple):
    """The slice with the clearest excess of mistakes."""

    name: str
    weakness: Weakness


class Judgement(NamedTuple):
    """Of every slice, and of all the rows, at one threshold."""

    doubts: dict[Evaluation, Doubt]
    worst: Worst | None
    """None unless one is worse beyond noise."""
    whole: Tally | None


class Sliced(NamedTuple):
    slices: list[Slice]
    worst_at_first: Worst | None
    """At the threshold when they were read, so that the selection holds still while that moves."""
    timeline: Timeline | None = None

    @property
    def judged(self) -> list[Slice]:
        """Many periods are judged as the stretches that are drawn."""
        if self.timeline is None:
            return self.slices
        timeless = [part for part in self.slices if part.in_time is None]
        return [*(stretch.pooled for stretch in self.timeline.stretches), *timeless]


def slices_by(view: View, column: str) -> Need[Sliced]:
    """The active model's slices, with their areas measured."""
    return Need("slices", (view.model, column), partial(_measure, view, column), patience=0.05)


def _measure(view: View, column: str, progress: Progress) -> Sliced:
    slices = list(view.study.slices(view.active, column, progress).values())
    sliced = Sliced(slices, None, timeline_of(slices, progress))
    for model in (view.model, *(part.evaluation for part in sliced.judged)):
        progress.report("Measuring the slices")
        _ = model.roc_auc_interval
    return Sliced(slices, _judge(view, sliced.judged, progress).worst, sliced.timeline)


def _judgement(view: View) -> Need[Judgement]:
    """With clusters, each threshold takes a pass."""
    inputs = (view.model, finding.column_of(view), finding.columns_tried(view), view.threshold)
    return Need("slice doubts", inputs, lambda progress: _judge(view, _sliced(view).judged, progress), patience=0.02)


def _intervals(model: Evaluation, threshold: float) -> dict[str, Interval | None]:
    if not model.rows:
        return {}
    rates = model.intervals_of((METRICS[name] for name in (*TESTED, "flag_rate")), model.at(threshold))
    return rates | {"roc_auc": model.roc_auc_interval}


def _doubt(part: Slice, threshold: float, whole: Tally | None, chances: int) -> Doubt:
    differences = part.differences(threshold, whole, chances) if part.evaluation.rows else {}
    return Doubt(_intervals(part.evaluation, threshold), differences)


def _judge(view: View, slices: list[Slice], progress: Progress) -> Judgement:
    whole = view.model.tally(view.threshold)
    chances = len(slices) * finding.columns_tried(view)
    doubts = {view.model: Doubt(_intervals(view.model, view.threshold), {})}
    weak = []
    for part in slices:
        progress.check()
        doubts[part.evaluation] = _doubt(part, view.threshold, whole, chances)
        differences = doubts[part.evaluation].differences
        if whole and differences and (tally := part.evaluation.tally(view.threshold)):
            found = weakness(tally, whole)
            if found and found.metric in differences:
                weak.append(Worst(part.name, found))
    return Judgement(doubts, max(weak, key=lambda each: each.weakness.evidence, default=None), whole)


def needs_to_list(view: View) -> Iterator[Need[object]]:
    """What must arrive before a slice can be selected."""
    if view.options.by is None:
        yield from finding.needs(view)
    if (column := finding.column_of(view)) is not None:
        yield slices_by(view, column)


def needs(view: View) -> Iterator[Need[object]]:
    yield from finding.needs(view)
    if (column := finding.column_of(view)) is not None:
        yield slices_by(view, column)
        if slices := _sliced(view).slices:
            yield _judgement(view)
            if view.goal and not timeline_shown(view):
                yield _own_cuts(view, slices)


class OwnCut(NamedTuple):
    """Where the goal would cut one slice alone, and how the slice stands there."""

    reached: Reached
    point: Point


def _own_cuts(view: View, slices: list[Slice]) -> Need[dict[Evaluation, OwnCut]]:
    def find(progress: Progress) -> dict[Evaluation, OwnCut]:
        found = {}
        for part in slices:
            progress.check()
            if part.evaluation.rows and (reached := view.decision.own_cut(view.active, part)):
                found[part.evaluation] = OwnCut(reached, part.evaluation.at(reached.threshold))
        return found

    return Need("own cuts", (view.model, finding.column_of(view), view.choice.by_goal), find, patience=0.02)


def own_cuts_of(view: View) -> dict[Evaluation, OwnCut] | None:
    """For all the rows it is the shared cut. None with no goal, and until they have arrived."""
    found = view.results.of(_own_cuts(view, _sliced(view).slices))
    if found is None or view.choice.by_goal is None:
        return None
    return {view.model: OwnCut(view.choice.by_goal, view.point), **found}


def worse_way(figure: str) -> int:
    """1 if a higher figure means more mistakes, and -1 if a lower one does."""
    return 1 if figure == "fpr" else -1


def _sliced(view: View) -> Sliced:
    column = finding.column_of(view)
    found = None if column is None else view.results.of(slices_by(view, column))
    return found or Sliced([], None)


def timeline_in(view: View) -> Timeline | None:
    """None unless the slices are periods."""
    return _sliced(view).timeline


def timeline_shown(view: View) -> Timeline | None:
    """In any order but their own, periods are listed like other slices."""
    return timeline_in(view) if ordered_by(view).figure is None else None


def judgement_of(view: View) -> Judgement | None:
    """None until it has arrived."""
    return view.results.of(_judgement(view))


def doubt_about(view: View, group: Group) -> Doubt:
    """It is empty until it has arrived."""
    found = judgement_of(view)
    if found is None:
        return Doubt({}, {})
    if group.model not in found.doubts:
        # A period that was pooled is judged alone only once it is looked at.
        assert group.part is not None
        chances = len(_sliced(view).slices) * finding.columns_tried(view)
        found.doubts[group.model] = _doubt(group.part, view.threshold, found.whole, chances)
    return found.doubts[group.model]


def rate_of(view: View) -> str:
    """The rate to draw first: the one that orders the slices, or else the one that is wrong in the worst."""
    figure = ordered_by(view).figure
    if figure is not None and figure not in SIZES:
        return figure
    worst = _sliced(view).worst_at_first
    return worst.weakness.metric if worst else "recall"


def ordered_by(view: View) -> Column:
    return COLUMNS[view.state(_Choices).order]


def groups_of(view: View) -> list[Group]:
    """The slices in the chosen order, or none while they have not arrived."""
    groups = [Group.of(view, part) for part in _sliced(view).slices]
    order = ordered_by(view)
    return sorted(groups, key=partial(_rank, order)) if order.figure else groups


def _rank(column: Column, group: Group) -> float:
    value = group.value(column.figure) if column.figure else None
    if value is None:
        return float("inf")
    return value if column.lowest_first else -value


def selected_index(view: View, groups: list[Group]) -> int:
    """Where the selected slice is among these. If it is not, the worst is selected, or the first of a new order."""
    names = [group.name for group in groups]
    selected = view.state(_Choices).selected
    if selected in names:
        return names.index(selected)
    worst = _sliced(view).worst_at_first
    if timeline := timeline_shown(view):
        starts = {stretch.pooled.name: stretch.periods[0].name for stretch in timeline.stretches}
        periods = (part for stretch in timeline.stretches[::-1] for part in stretch.periods[::-1])
        latest = max(periods, key=lambda part: (part.evaluation.positives > 0, part.evaluation.rows > 0)).name
        return names.index(starts.get(worst.name, worst.name) if worst else latest)
    return names.index(worst.name) if worst and ordered_by(view).figure is None else 0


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
