"""Zooming the ROC curve to where few false alarms are raised."""

from dataclasses import replace

from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Key, changing


def _toggle(view: View) -> View:
    return replace(view, zoom=not view.zoom)


KEY = Key("z", "Zoom to the low-FPR corner", changing(_toggle), "zoom")
