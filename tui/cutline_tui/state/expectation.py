"""What a goal's threshold would do on new rows, which the notice and the Overview both show."""

from cutline.decision.new_data import OnNewData
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

_PATIENCE = 0.1


def expectation(view: View) -> Need[OnNewData | None] | None:
    """None unless a goal chose the threshold, and the rows can be resampled."""
    decision, active = view.decision, view.active
    if view.goal is None or view.model.uncertainty.obstacle:
        return None
    inputs = (view.model, view.choice.by_goal)
    return Need("expectation", inputs, lambda _: decision.on_new_data(active), _PATIENCE)
