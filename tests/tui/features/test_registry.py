from cutline_tui.features import navigation
from cutline_tui.features.registry import KEYS, TABS
from cutline_tui.widgets.feature import CHOOSE, Key, Selection, Tab, changing
from cutline_tui.widgets.page import Page


def test_no_key_is_bound_twice():
    names = [name for key in KEYS for name in key.names.split()]
    assert len(names) == len(set(names))


def test_a_new_tab_describes_its_own_keys():
    keys = [
        CHOOSE.meaning("a month", changing(lambda view: view)),
        Key("w", "Whole weeks", changing(lambda view: view)),
    ]
    tabs = [*TABS, Tab("Drift", Page, selection=Selection("period", lambda view, step: view), keys=keys)]
    assert navigation.number_keys(tabs)[-1].names == "7"
    assert navigation.selection_keys(tabs)[-1].description.endswith("slice, model or period")
    assert navigation.shared_key(CHOOSE, tabs).description.endswith("a model to add, or a month")
    assert navigation.own_keys(tabs)[-1].description == "Whole weeks"
