"""Where the sentence, the table and the plots go."""

from typing import NamedTuple

from textual.geometry import Offset

from cutline_tui.drawing.lines import Line, message, paragraph, to_height
from cutline_tui.drawing.tables import window
from cutline_tui.features.slices import finding, groups, over_time, plot, summary, table
from cutline_tui.features.slices.groups import Group
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_SENTENCE_LINES = 2
_LINES_ABOVE_THE_SLICES = _SENTENCE_LINES + 3  # The border, the header and the line for all rows.
_AROUND_THE_SLICES = 4
_TABLE_SHARE = 0.6
"""Of the width, when the plot is beside it."""
_TITLES = {
    "fpr": ("FPR: share of negatives flagged", "FPR"),
    "recall": ("Recall: share of positives caught", "Recall"),
    "precision": ("Precision: share of flags that are right", "Precision"),
    "roc_auc": ("AUC: over all thresholds", "AUC"),
    "flag_rate": ("Share of rows flagged", "Flagged"),
}


class _Plan(NamedTuple):
    shown: range
    plots_below: int
    """0 if the slices are too many for that, and one plot is beside the table."""


def _plan(selected: int, count: int, space: Space) -> _Plan:
    height = space.height - _SENTENCE_LINES
    boxes = height // (count + _AROUND_THE_SLICES)
    plots_below = min(max(boxes - 1, 0), len(_TITLES))
    return _Plan(window(selected, count, height - _AROUND_THE_SLICES), plots_below)


def draw(view: View, space: Space) -> list[Line]:
    column = finding.column_of(view)
    if column is None:
        return message(summary.invitation(view), space.width, space.height)
    slices = groups.groups_of(view)
    if not slices:
        return message(view.results.excuse(groups.slices_by(view, column)), space.width, space.height)

    sentence, role = summary.verdict(view, column)
    sentence = f"{summary.undated(view)} {sentence}".strip()
    lines = to_height(paragraph(sentence, space.width, role, most=_SENTENCE_LINES), _SENTENCE_LINES)
    if timeline := groups.timeline_shown(view):
        return lines + over_time.draw(view, timeline, space, space.height - _SENTENCE_LINES)
    selected = groups.selected_index(view, slices)
    plan = _plan(selected, len(slices), space)
    listed = [Group("(all)", view.model, view.threshold), *slices[plan.shown.start : plan.shown.stop]]
    listing = table.Listing(column, listed, slices[selected], f"{selected + 1} of {len(slices)}")
    height = space.height - _SENTENCE_LINES
    if plan.plots_below:
        return lines + _stacked(view, listing, plan.plots_below, space.width, height)
    return lines + _side_by_side(view, listing, space.width, height)


def _stacked(view: View, listing: table.Listing, plots: int, width: int, height: int) -> list[Line]:
    lines = table.draw(view, listing, width, len(listing.groups) + plot.LINES_AROUND)
    rates = list(dict.fromkeys([groups.rate_of(view), *_TITLES]))[:plots]
    for done, rate in enumerate(rates):
        share = (height - len(lines)) // (plots - done)
        lines += plot.draw(_TITLES[rate], _estimates(view, listing, rate), width, share, labelled=True)
    return lines


def _side_by_side(view: View, listing: table.Listing, width: int, height: int) -> list[Line]:
    rate = groups.rate_of(view)
    table_width = int(width * _TABLE_SHARE)
    figures = table.draw(view, listing, table_width, height)
    marks = plot.draw(_TITLES[rate], _estimates(view, listing, rate), width - table_width, height, labelled=False)
    return [start + end for start, end in zip(figures, marks, strict=True)]


def _estimates(view: View, listing: table.Listing, rate: str) -> list[plot.Estimate]:
    estimates = []
    for group in listing.groups:
        intervals, differences = groups.doubt_about(view, group)
        estimates.append(
            plot.Estimate(
                name=group.name,
                value=group.value(rate),
                interval=intervals.get(rate),
                difference=differences.get(rate, 0),
                is_worse=differences.get(rate) == groups.worse_way(rate),
                small=bool(group.part and group.part.small),
                selected=group is listing.selected,
            )
        )
    return estimates


def point_at(view: View, space: Space, cell: Offset) -> View:
    """Select the slice that was clicked in the table, or on the time axis."""
    if timeline := groups.timeline_shown(view):
        return over_time.point_at(view, timeline, space, cell.x)
    slices = groups.groups_of(view)
    shown = _plan(groups.selected_index(view, slices), len(slices), space).shown
    line = cell.y - _LINES_ABOVE_THE_SLICES
    return groups.select(view, slices[shown[line]]) if 0 <= line < len(shown) else view
