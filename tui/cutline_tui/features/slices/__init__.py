"""The Slices tab: how the shared threshold treats each group of rows."""

from collections.abc import Iterator

from textual.geometry import Size

from cutline_tui.features import filtering, generate
from cutline_tui.features.slices import choosing, finding, groups, layout, summary
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import (
    CHOOSE,
    ENTER,
    SORT,
    Awaited,
    Hint,
    Host,
    Key,
    Selection,
    Tab,
    TabHelp,
    changing,
)
from cutline_tui.widgets.page import Page
from cutline_tui.widgets.panel import Panel


async def _narrow(host: Host) -> None:
    view = host.view
    listed = groups.groups_of(view)
    if not listed and generate.lacks_groups(view):
        await generate.add_groups(host)
        return
    if not listed:
        await choosing.ask_for_column(host)
        return
    if view.options.fit:
        host.say("Narrowing would fit the model again on this slice alone. To do that, filter with /.")
        return
    part = listed[groups.selected_index(view, listed)].part
    assert part is not None
    if not part.evaluation.rows:
        host.say(f"No row of {part.name} has a label yet, so there is nothing to measure. Press c to give them one.")
        return
    host.session.show(choosing.keeping_the_order(view, part.where))
    await filtering.narrow(host, part.where, summary.in_words(view, part))


_COLUMN = CHOOSE.meaning("the column to slice by", choosing.ask_for_column, "column")
_NARROW = ENTER.meaning("narrow to the slice", _narrow, "narrow")
_SORT = SORT.meaning("slices (and the rate drawn)", changing(groups.next_order), "sort")
_SELECTION = Selection("slice", groups.move)
WIDEN = Key("backspace", "Go back from a slice", filtering.widen, "widen")


def widening_hints(view: View) -> Iterator[Hint]:
    """Inside a slice, every tab shows the way back."""
    if view.wider:
        yield Hint("Bksp", WIDEN.word)


def _hints(view: View, screen: Size) -> Iterator[Hint]:
    yield _COLUMN.hint
    if finding.column_of(view) is None:
        if generate.lacks_groups(view):
            yield Hint("Enter", "add groups")
    else:
        yield _SELECTION.hint
        yield _NARROW.hint
        yield Hint("s", "table") if groups.timeline_shown(view) else _SORT.hint


def _page() -> Page:
    return Page(Panel(layout.draw, point_at=layout.point_at))


_HELP = TabHelp(
    "Where the model does worst. A slice is the group of rows that share a value of one column, such as a region. "
    "All slices get the same threshold.\n\n"
    "Unless you name a column, this opens on the one whose groups differ most, and on its worst group. Low recall "
    "means that {positive} is missed there. A high false positive rate (FPR) means that {negative} is flagged "
    "there.\n\n"
    "Each rate is drawn with its 95% interval. A small group has a wide one, and can look bad by luck, so a group "
    "is marked only if it differs from the rest by more than chance would explain.",
    keys=[
        ("↑ ↓", "Choose a slice"),
        ("f", "Slice by another column, or by periods, as in ts:week"),
        ("Enter", "Narrow every tab to this slice. Backspace goes back"),
        ("s", "Change the order, and the rate that is drawn"),
        ("← →", "Move the threshold"),
    ],
)

TAB = Tab(
    "Slices",
    _page,
    needs=lambda view, _: groups.needs(view),
    awaited=Awaited("enter up down j k pageup pagedown J K", groups.needs_to_list),
    hints=_hints,
    selection=_SELECTION,
    keys=[_COLUMN, _NARROW, _SORT],
    help=_HELP,
)
