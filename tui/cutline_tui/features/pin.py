"""Pinning the rules, so that every tab shows what changes against them."""

from pathlib import PurePath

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


def wordings(view: View) -> list[str]:
    """What is pinned, from the fullest way to say it to the shortest."""
    baseline = view.baseline
    assert baseline is not None
    threshold = exact(baseline.rule.threshold)
    if view.pinned_on_this_score:
        return [threshold]
    rule = f"{baseline.name} {'≤' if baseline.rule.lower_is_positive else '≥'} {threshold}"
    if baseline.file:
        name = PurePath(baseline.file).name
        return [f"{rule}, saved in {name}", f"saved {name}", "saved record"]
    return [rule, baseline.name]


def hint(view: View) -> Hint:
    """Once there is a pin, the footer says where."""
    if view.baseline is None:
        return KEY.hint
    return Hint(KEY.hint.cap, f"pinned at {wordings(view)[0]}")
