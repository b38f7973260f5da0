"""The tab's findings in words."""

from cutline.base.text import class_in_words, percent, plural, quoted
from cutline.statistics.slices import Weakness
from cutline_tui.drawing.text import clip
from cutline_tui.features import generate
from cutline_tui.features.slices import finding, groups
from cutline_tui.state.view import View

_LONGEST_NAME = 24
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
    if judgement.worst:
        name, weakness = judgement.worst
        return f"Where {column} is {clip(name, _LONGEST_NAME)}, {_what_is_wrong(view, weakness)}.", "strong"
    if any(doubt.differences for doubt in judgement.doubts.values()):
        return f"No group in {column} has more misses or false alarms than the rest, beyond noise.", "text"
    return f"No group in {column} differs beyond noise at this threshold.", "text"


def _what_is_wrong(view: View, weakness: Weakness) -> str:
    ours, theirs = percent(weakness.rate), percent(weakness.rate_elsewhere)
    if weakness.metric == "recall":
        positive = quoted(class_in_words(view.model.positive, view.model.label), _LONGEST_NAME)
        return f"there are more misses: {ours} of {positive} rows are caught, against {theirs} elsewhere"
    negative = quoted(class_in_words(view.model.negative, view.model.label), _LONGEST_NAME)
    return f"there are more false alarms: {ours} of {negative} rows are flagged, against {theirs} elsewhere"


def provenance(view: View) -> str:
    """How the column came to be shown, if the user did not choose it."""
    search = finding.search_of(view)
    if search is None or view.options.by is not None or len(search.columns) + search.unread == 1:
        return ""
    if view.model.uncertainty.obstacle:
        return ""  # With no test, the columns stayed in the table's order.
    unread = f", {search.unread:,} not searched" if search.unread else ""
    return f"worst of {plural(len(search.columns), 'column')}{unread}"
