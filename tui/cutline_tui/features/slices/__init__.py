"""The Slices tab: how the shared threshold treats each group of rows."""

from collections.abc import Iterator

from textual.geometry import Size

from cutline_tui.features import filtering, generate
from cutline_tui.features.slices import finding, groups, layout
from cutline_tui.state.view import View
from cutline_tui.widgets.column_options import column_options
from cutline_tui.widgets.dialogs import Choice
from cutline_tui.widgets.feature import (
    CHOOSE,
    ENTER,
    SORT,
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


async def _ask_for_column(host: Host) -> None:
    view = host.view

    async def slice_by(column: str) -> None:
        host.session.show(view.with_study(view.study.sliced_by(column)))

    used = {view.model.label, *(model.score for model in view.study.models)}
    search = finding.search_of(view)
    ranks = {name: rank for rank, name in enumerate(search.columns if search else ())}
    # Of those that were not searched, columns with a few values come first, and the label and the scores last.
    columns = sorted(
        view.dataset.previews,
        key=lambda column: (ranks.get(column.name, len(ranks)), column.name in used, not column.classes),
    )
    hint = "Which column splits the rows into groups?"
    if len(ranks) > 1:
        hint += " Those whose mistakes differ most come first."
    await host.ask(Choice("Slice by", hint, column_options(columns, slice_by)))


async def _narrow(host: Host) -> None:
    view = host.view
    listed = groups.groups_of(view)
    if not listed and generate.lacks_groups(view):
        await generate.add_groups(host)
        return
    if not listed:
        await _ask_for_column(host)
        return
    if view.options.fit:
        host.say("Narrowing would fit the model again on this slice alone. To do that, filter with /.")
        return
    part = listed[groups.selected_index(view, listed)].part
    assert part is not None
    await filtering.narrow(host, part.where)


_COLUMN = CHOOSE.meaning("the column to slice by", _ask_for_column, "column")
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
        yield _SORT.hint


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
        ("f", "Slice by another column"),
        ("Enter", "Narrow every tab to this slice. Backspace goes back"),
        ("s", "Change the order, and the rate that is drawn"),
        ("← →", "Move the threshold"),
    ],
)

TAB = Tab(
    "Slices",
    _page,
    needs=lambda view, _: groups.needs(view),
    hints=_hints,
    selection=_SELECTION,
    keys=[_COLUMN, _NARROW, _SORT],
    help=_HELP,
)
