"""Running what the visible tab needs, off the key path."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from cutline_tui.state.jobs import Job
from cutline_tui.state.results import Need, Outcome, Outcomes
from cutline_tui.state.view import View


class _Running(NamedTuple):
    need: Need[object]
    job: Job[object]


class Background:
    """One job at a time in each slot. A held key so skips the thresholds that it passes while a job runs."""

    def __init__(self, on_done: Callable[[], object]) -> None:
        self._on_done = on_done
        self._running: dict[str, _Running] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._perishable: set[str] = set()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def serve(self, view: View, needs_of: Callable[[View], Iterable[Need[object]]]) -> View:
        """Start what the view needs, and give it back with every result so far."""
        # One need can follow from the result of another, so go round until there is nothing more to start.
        while True:
            results = self._collect()
            if results != view.results:
                view = replace(view, results=results)
            unmet = [need for need in needs_of(view) if self._can_start(need, results)]
            if not unmet:
                return view
            for need in unmet:
                self._start(need)

    def job_for(self, need: Need[object]) -> Job[object] | None:
        """The job that is running in a need's slot, if one is."""
        running = self._running.get(need.slot)
        return running.job if running else None

    def forget_perishable(self) -> None:
        """Drop the results that must be computed afresh when a tab is opened."""
        self._forget(self._perishable)

    def forget_everything(self) -> None:
        """Cancel every job, and let go of the data that the results hold."""
        self._forget({*self._running, *self._outcomes})

    def _can_start(self, need: Need[object], results: Outcomes) -> bool:
        return need.slot not in self._running and results.outcome_of(need) is None

    def _start(self, need: Need[object]) -> None:
        job = Job(need.work)
        self._running[need.slot] = _Running(need, job)
        if need.perishable:
            self._perishable.add(need.slot)
        job.wait(need.patience)
        if not job.done:
            job.when_done(self._on_done)

    def _collect(self) -> Outcomes:
        for slot, (need, job) in list(self._running.items()):
            if job.done:
                del self._running[slot]
                self._outcomes[slot] = Outcome(need.inputs, job.result, str(job.failure or ""))
        statuses = {slot: running.job.status.text for slot, running in self._running.items()}
        return Outcomes(dict(self._outcomes), statuses)

    def _forget(self, slots: Iterable[str]) -> None:
        for slot in slots:
            self._outcomes.pop(slot, None)
            if running := self._running.pop(slot, None):
                running.job.cancel()
