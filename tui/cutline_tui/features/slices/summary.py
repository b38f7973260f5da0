"""The tab's findings in words."""

from cutline.base.text import class_in_words, percent, plural, quoted
from cutline.datasets.slicing import NOT_A_DATE_SLICE
from cutline.evaluation import Slice
from cutline.statistics.slices import Weakness
from cutline_tui.drawing.text import clip
from cutline_tui.features import generate
from cutline_tui.features.slices import finding, groups
from cutline_tui.features.slices.timeline import Stretch, Timeline, period_in_words
from cutline_tui.state.view import View

_LONGEST_NAME = 24
_RATES = {"recall": "Recall", "fpr": "The false positive rate", "precision": "Precision"}
_PURPOSE = "See which groups of rows the mistakes fall on."


def invitation(view: View) -> str:
    """What to say while there is no column."""
    if excuse := finding.excuse(view):
        return f"{excuse}\n\nPress f to choose a column yourself."
    if finding.search_of(view) is None:
        return f"{_PURPOSE}\n\nPress f to choose a column, or start with --by COLUMN."
    if view.wider:
        return "No other column splits this slice.\n\nPress Backspace to go back, or 1 to see its figures."
    if generate.lacks_groups(view):
        return f"{_PURPOSE}\n\nPress Enter to put these rows in groups, of which one is weak."
    return (
        "No column holds groups to compare. Labels, scores, ids and free text are not searched.\n\n"
        "Press f to slice by one anyway, or g to generate data with groups."
    )


def verdict(view: View, column: str) -> tuple[str, str]:
    """One sentence on the slices at this threshold, and its role in the palette."""
    if obstacle := view.model.uncertainty.obstacle:
        return f"Differences cannot be told from noise, because {obstacle}.", "muted"
    judgement = groups.judgement_of(view)
    if judgement is None:
        return "", "muted"
    column = clip(column, _LONGEST_NAME)
    if timeline := groups.timeline_in(view):
        if drift := _drift(view, timeline, judgement):
            return drift, "strong"
        if not judgement.worst:
            return f"No drift: no {_stretch_in_words(timeline)} differs beyond noise at this threshold.", "text"
    if judgement.worst:
        name, weakness = judgement.worst
        return f"Where {column} is {clip(name, _LONGEST_NAME)}, {_what_is_wrong(view, weakness)}.", "strong"
    if any(doubt.differences for doubt in judgement.doubts.values()):
        return f"No group in {column} has more misses or false alarms than the rest, beyond noise.", "text"
    return f"No group in {column} differs beyond noise at this threshold.", "text"


def in_words(view: View, part: Slice) -> str:
    """What follows "Only" once the app is narrowed to it."""
    if part.in_time:
        return period_in_words(part.in_time.period, part.name) + (" UTC" if part.in_time.is_in_utc else "")
    return f"rows where {clip(finding.column_of(view) or '', _LONGEST_NAME)} is {clip(part.name, _LONGEST_NAME)}"


def undated(view: View) -> str:
    """The chart has no place for these rows."""
    if groups.timeline_shown(view):
        for group in groups.groups_of(view)[-2:]:
            if group.name == NOT_A_DATE_SLICE:
                return f"{plural(group.model.rows + group.unlabelled.rows, 'row')} in {NOT_A_DATE_SLICE}."
    return ""


def _stretch_in_words(timeline: Timeline) -> str:
    return timeline.period if timeline.periods_each == 1 else f"run of {timeline.periods_each} {timeline.period}s"


def _drift(view: View, timeline: Timeline, judgement: groups.Judgement) -> str:
    """Which rate moved and when: that of the worst period, or else the first that differs anywhere."""
    worst = judgement.worst
    if worst and all(worst.name != stretch.pooled.name for stretch in timeline.stretches):
        return ""  # The rows with no time are the worst, and that is no drift.
    changes = [(name, way * groups.worse_way(name)) for way in (1, -1) for name in _RATES]
    if worst:
        changes = [(worst.weakness.metric, groups.worse_way(worst.weakness.metric))]
    for name, way in changes:
        found = [
            each for each in timeline.stretches if judgement.doubts[each.pooled.evaluation].differences.get(name) == way
        ]
        if not found:
            continue
        moved = f"{_RATES[name]} {'rose' if way > 0 else 'fell'} in {_when(timeline, found)}"
        if worst is None:
            return f"{moved}, beyond noise."
        at_worst = f". At worst, in {timeline.in_words(worst.name)}, " if len(found) > 1 else ": "
        return f"{moved}{at_worst}{_figures(view, worst.weakness)}."
    return ""


def _when(timeline: Timeline, found: list[Stretch]) -> str:
    if len(found) == 1:
        return timeline.in_words(found[0].pooled.name)
    periods = plural(sum(len(stretch.periods) for stretch in found), timeline.period)
    if [each.place for each in found] == list(range(found[0].place, timeline.places)):
        return f"the last {periods}"
    return f"{periods} from {found[0].periods[0].name} to {found[-1].periods[-1].name}"


def _what_is_wrong(view: View, weakness: Weakness) -> str:
    mistakes = "misses" if weakness.metric == "recall" else "false alarms"
    return f"there are more {mistakes}: {_figures(view, weakness)}"


def _figures(view: View, weakness: Weakness) -> str:
    ours, theirs = percent(weakness.rate), percent(weakness.rate_elsewhere)
    if weakness.metric == "recall":
        positive = quoted(class_in_words(view.model.positive, view.model.label), _LONGEST_NAME)
        return f"{ours} of {positive} rows are caught, against {theirs} elsewhere"
    negative = quoted(class_in_words(view.model.negative, view.model.label), _LONGEST_NAME)
    return f"{ours} of {negative} rows are flagged, against {theirs} elsewhere"


def provenance(view: View) -> str:
    """How the column came to be shown, if the user did not choose it."""
    search = finding.search_of(view)
    if search is None or view.options.by is not None or len(search.columns) + search.unread == 1:
        return ""
    if view.model.uncertainty.obstacle:
        return ""  # With no test, the columns stayed in the table's order.
    unread = f", {search.unread:,} not searched" if search.unread else ""
    return f"worst of {plural(len(search.columns), 'column')}{unread}"
