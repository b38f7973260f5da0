"""Pinning the rules, so that every tab shows what changes against them."""

from cutline.base.text import exact
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Hint, Key, changing


def _toggle(view: View) -> View:
    here = view.pinned_on_this_score
    return view.with_pin(here is None or here.threshold != view.threshold)


KEY = Key(
    "p",
    "Pin this point and show changes against it, or unpin it",
    changing(_toggle),
    "pin",
)


def hint(view: View) -> Hint:
    """Once there is a pin, the footer says where."""
    if view.pinned is None:
        return KEY.hint
    return Hint(KEY.hint.cap, f"pinned at {exact(view.pinned.threshold)}")
