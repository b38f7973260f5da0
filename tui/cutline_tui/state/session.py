"""The one thing that changes: which view is showing, and what work may replace it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.question import Question
from cutline.datasets.slicing import WhichOrder
from cutline.study.request import Request
from cutline_tui.state import keeping
from cutline_tui.state.background import Background
from cutline_tui.state.jobs import Job, Status
from cutline_tui.state.loading import first_view, opened_view, reloaded_view
from cutline_tui.state.results import Need, Outcomes
from cutline_tui.state.view import View

Result = TypeVar("Result")

# Work this quick finishes before the next key is read, and shows no progress.
_INSTANT_SECONDS = 0.25
_FIRST_FRAME_SECONDS = 0.05
_TIDYING_SECONDS = 0.5  # Time for an export to remove its draft.


class Interface(Protocol):
    """What a session asks of the app."""

    def paint_soon(self) -> None:
        """Paint at the next frame."""

    def call_later(self, callback: Callable[[], object]) -> bool:
        """Call or await this on the interface's thread, between keys. Any thread may ask."""

    def say(self, text: str) -> None:
        """Tell the user what became of their work."""

    def complain(self, error: CutlineError) -> None:
        """Tell the user what went wrong."""

    async def put_question(self, request: Request, question: Question) -> None:
        """Ask which columns are meant, and open the request with the answers."""

    async def ask_order(self, request: Request, doubt: WhichOrder) -> None:
        """Ask whether dates have the day or the month first, and open the request with the answer."""

    async def catch_up(self) -> None:
        """Act on the keys that were typed while the user waited."""


class Session:
    """Holds the view. Actions replace it through `show`, or start a job that will."""

    def __init__(self, interface: Interface) -> None:
        self.view: View | None = None
        self.needs_of: Callable[[View], Iterable[Need[object]]] = lambda _: ()
        """What the last frame asked of its view."""
        self._interface = interface
        self.background = self.new_background()
        self._job: Job[object] | None = None

    @property
    def status(self) -> Status | None:
        """How far the job that the user is waiting for has got, if there is one."""
        return self._job.status if self._job else None

    @property
    def settled_view(self) -> View | None:
        """The view, unless a job may be about to replace it."""
        return None if self._job else self.view

    @property
    def waiting(self) -> bool:
        """Whether the user is waiting for a job."""
        return self._job is not None

    @property
    def busy(self) -> bool:
        return self.waiting or self.background.busy

    def show(self, view: View) -> None:
        """Put a view on the screen, at the next frame."""
        if self.view is not None and view.study.models != self.view.study.models:
            self.background.forget_everything()
            view = replace(view, results=Outcomes())
        self.view = view
        self._interface.paint_soon()

    def new_background(self) -> Background:
        return Background(partial(self._interface.call_later, self._interface.paint_soon))

    def swap(self, view: View, background: Background) -> None:
        """Show a view of other rows, for which the slow work has been done already."""
        self.show(view)
        self.background.forget_everything()
        self.background = background

    def serve(self, needs_of: Callable[[View], Iterable[Need[object]]]) -> None:
        """Start what the view needs, and bring its results and progress up to date. Each frame begins with this."""
        assert self.view is not None
        self.needs_of = needs_of
        self.view = self.background.serve(self.view, needs_of)
        if self.view.waiting_for != (status := self.status):
            self.view = replace(self.view, waiting_for=status)

    # Work that the user waits for

    async def perform(
        self,
        work: Callable[[Progress], Result | None],
        then: Callable[[Result], Awaitable[None]],
    ) -> None:
        """Do slow work while showing its progress, and then use its result, if it has one. A failure is shown."""
        await self._wait_for(Job(work), then, self._complain)

    async def once_met(
        self, needs_of: Callable[[View], Iterable[Need[object]]], then: Callable[[], Awaitable[None]]
    ) -> None:
        """Go on once the background has met these needs, or failed to."""
        self.serve(needs_of)
        assert self.view is not None
        unmet = (need for need in needs_of(self.view) if self.view.results.outcome_of(need) is None)
        job = next(filter(None, map(self.background.job_for, unmet)), None)
        if job is None:
            await then()
            return

        def watch(progress: Progress) -> bool:
            while not job.wait(_FIRST_FRAME_SECONDS):
                progress.report(job.status.text.removesuffix("…"), job.status.fraction)
            return True

        await self.perform(watch, lambda _: self.once_met(needs_of, then))

    async def compute_view(self, work: Callable[[Progress], View]) -> None:
        """Do slow work, and show the view that it gives."""

        async def show(view: View) -> None:
            self.show(view)

        await self.perform(work, show)

    async def open(self, request: Request, options: Options | None = None, answered: Question | None = None) -> None:
        """Open a request, perhaps with other options, which may be the answer to a question. Work so far is kept."""
        options = options or request.options
        view = self.view
        if view is not None:
            options = replace(options, threshold=(), goal=None, review=())  # The command line's apply only once.
        try:
            request = replace(request, options=options, readings=())
        except CutlineError as error:
            await self._complain(error)
            return
        if view is None:
            await self.load(request, Job(partial(first_view, request)), answered)
        else:
            job = Job(partial(opened_view, view, request))
            await self.load(request, job, answered, partial(keeping.kept_and_dropped, view))

    async def restore(self, request: Request) -> None:
        """Put a saved decision in the place of the present one."""
        job = Job(partial(first_view, request))
        await self.load(request, job, remark=lambda view: f"Restored the saved decision: {view.rule}.")

    async def reopen(self, view: View, request: Request, remark: str = "") -> None:
        """Read the data again for a request from `Study.request_again`, keeping the view's rules."""
        job = Job(partial(reloaded_view, view, request))
        await self.load(request, job, remark=lambda after: f"{remark} {keeping.dropped(view, after)}".strip())

    async def load(
        self,
        request: Request,
        job: Job[View],
        answered: Question | None = None,
        remark: Callable[[View], str] | None = None,
    ) -> None:
        """Wait for a request's view, which stays on the same tab, or ask if its columns are in doubt."""

        async def show_on_this_tab(view: View) -> None:
            self.show(replace(view, tab=self.view.tab) if self.view else view)
            if remark and (text := remark(view)):
                self._interface.say(text)

        async def ask_or_complain(error: CutlineError) -> None:
            # If the answer did not help, asking again would never end.
            if isinstance(error, Question) and error.columns and str(error) != str(answered):
                await self._interface.put_question(request, error)
            elif isinstance(error, WhichOrder):
                await self._interface.ask_order(request, error)
            else:
                await self._complain(error)

        await self._wait_for(job, show_on_this_tab, ask_or_complain)

    def cancel(self) -> None:
        """Stop waiting, and keep the view as it is."""
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self._interface.paint_soon()

    def stop(self) -> None:
        """Cancel all work, because the app is closing."""
        self.background.forget_everything()
        if self._job is not None:
            self._job.cancel()
            self._job.wait(_TIDYING_SECONDS)

    async def _wait_for(
        self,
        job: Job[Result | None],
        then: Callable[[Result], Awaitable[None]],
        otherwise: Callable[[CutlineError], Awaitable[None]],
    ) -> None:
        async def finish() -> None:
            if self._job is not job:
                return
            self._job = None
            self._interface.paint_soon()
            if job.failure is not None:
                await otherwise(job.failure)
            elif job.result is not None:
                await then(job.result)

        async def finish_late() -> None:
            await finish()
            await self._interface.catch_up()

        self.cancel()
        self._job = job
        if job.wait(_INSTANT_SECONDS if self.view else _FIRST_FRAME_SECONDS):
            await finish()
        else:
            job.when_done(partial(self._interface.call_later, finish_late))
            self._interface.paint_soon()

    async def _complain(self, error: CutlineError) -> None:
        self._interface.complain(error)
