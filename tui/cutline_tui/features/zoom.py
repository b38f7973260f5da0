"""Zooming the ROC curve, gain and lift to where few rows are flagged."""

from dataclasses import replace

from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Key, changing


def _toggle(view: View) -> View:
    return replace(view, zoom=not view.zoom)


KEY = Key("z", "Zoom ROC, gain and lift", changing(_toggle), "zoom")
