"""Every feature, in the order in which the user meets it."""

from collections.abc import Iterator

from textual.geometry import Size

from cutline_tui.features import (
    application,
    calibration,
    columns,
    compare,
    deployment,
    export,
    files,
    filtering,
    generate,
    goal,
    help,
    navigation,
    notes,
    overview,
    pin,
    review,
    rows,
    slices,
    threshold,
    tradeoffs,
    zoom,
)
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import CHOOSE, ENTER, SORT, Hint, Key

TABS = (
    overview.TAB,
    tradeoffs.TAB,
    rows.TAB,
    slices.TAB,
    compare.TAB,
    calibration.TAB,
)

_HELP = help.key(lambda: KEY_GROUPS)
_PALETTE: Key = application.palette(lambda: KEYS)

KEY_GROUPS: help.KeyGroups = {
    "Move the threshold": (
        *threshold.MOVES,
        threshold.TYPE,
        goal.KEY,
        pin.KEY,
        review.KEY,
        review.SWITCH,
    ),
    "Look": (
        *navigation.number_keys(TABS),
        *navigation.selection_keys(TABS),
        navigation.PAGE_UP,
        navigation.PAGE_DOWN,
        navigation.shared_key(ENTER, TABS),
        slices.WIDEN,
        navigation.shared_key(CHOOSE, TABS),
        navigation.shared_key(SORT, TABS),
        *navigation.own_keys(TABS),
        compare.NEXT_MODEL,
        zoom.KEY,
        notes.KEY,
    ),
    "Data": (
        files.OPEN,
        files.RELOAD,
        columns.KEY,
        filtering.KEY,
        deployment.KEY,
        generate.KEY,
        export.KEY,
        threshold.COPY,
    ),
    "App": (
        _HELP,
        _PALETTE,
        application.THEME,
        application.CANCEL,
        application.SUSPEND,
        application.QUIT,
    ),
}
KEYS: list[Key] = [key for keys in KEY_GROUPS.values() for key in keys]

LAST_HINTS = (_HELP.hint, application.QUIT.hint)


def hints(view: View, screen: Size) -> Iterator[Hint]:
    """What the footer offers, the most useful first."""
    yield from review.moving_hints(view)
    yield from slices.widening_hints(view)
    yield from TABS[view.tab].hints(view, screen)
    if view.has_several_models:
        yield compare.NEXT_MODEL.hint
    yield threshold.TYPE.hint
    yield goal.KEY.hint
    yield pin.hint(view)
    yield export.KEY.hint
    yield review.KEY.hint
    yield files.OPEN.hint
    yield generate.KEY.hint
    yield deployment.KEY.hint
    yield filtering.KEY.hint
    yield columns.KEY.hint
