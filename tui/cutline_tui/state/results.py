"""What a tab needs computed, and what has arrived. These are only values: `background` does the work."""

from collections.abc import Callable, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar, cast

from cutline.base.progress import Progress
from cutline_tui.state.jobs import WORKING

Value = TypeVar("Value", covariant=True)
Found = TypeVar("Found")


class Need(NamedTuple, Generic[Value]):
    """A description of some slow work. Making one starts nothing."""

    slot: str
    """Needs that share a slot run one at a time, and only the latest result is kept."""
    inputs: Hashable
    """Everything that the result depends on."""
    work: Callable[[Progress], Value]
    patience: float = 0
    """How many seconds a frame waits for it, which spares quick work a flash of "Working…"."""
    perishable: bool = False
    """Whether the result is dropped when the tab changes."""


class Outcome(NamedTuple):
    """How the last job in a slot ended."""

    inputs: Hashable
    value: object
    failure: str = ""


class Outcomes(NamedTuple):
    """The state of every slot at one moment."""

    outcomes: Mapping[str, Outcome] = {}
    statuses: Mapping[str, str] = {}
    """What each slot's running job says that it is doing."""

    def of(self, need: Need[Found]) -> Found | None:
        """The result, or None while it is being computed and if it failed."""
        outcome = self.outcome_of(need)
        return cast("Found", outcome.value) if outcome else None

    def outcome_of(self, need: Need[object]) -> Outcome | None:
        """How the job for exactly this need ended, if it has."""
        outcome = self.outcomes.get(need.slot)
        if outcome is None or outcome.inputs != need.inputs:
            return None
        return outcome

    def excuse(self, need: Need[object]) -> str:
        """What to show in place of a result that is not here: the failure, or how far the work has got."""
        if outcome := self.outcome_of(need):
            return outcome.failure
        return self.statuses.get(need.slot, WORKING)
