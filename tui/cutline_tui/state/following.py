"""Taking in rows as they are written. An update is made ready off the screen, and then swapped in whole."""

import asyncio
import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cutline.base.errors import Cancelled, CutlineError
from cutline.base.progress import Progress
from cutline.base.text import joined
from cutline.study.following import POLL_SECONDS, Sources, has_new_rows, later, rewritten, updated
from cutline_tui.state import keeping
from cutline_tui.state.background import Background
from cutline_tui.state.jobs import Job
from cutline_tui.state.loading import grown_view
from cutline_tui.state.results import Outcomes
from cutline_tui.state.session import Interface, Session
from cutline_tui.state.view import View

_GLANCE_SECONDS = 0.02


class _Update(NamedTuple):
    view: View
    background: Background
    """With the results that the open tab needs, so that it never shows a gap."""
    rewritten: list[str]


class Follower:
    def __init__(self, session: Session, interface: Interface) -> None:
        self._session = session
        self._interface = interface
        self._fault = ""
        self._tried: tuple[Sources, Sources] | None = None
        """The sources on screen, and later ones that gave nothing to show."""

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._session.settled_view is not None:
                await self._look(self._session.settled_view)

    async def _look(self, view: View) -> None:
        job = Job(partial(self._prepare, view))
        try:
            while not job.done:
                await asyncio.sleep(_GLANCE_SECONDS)
                if not self._is_showing(view):
                    return
        finally:
            job.cancel()
        if job.failure:
            self._interface.call_later(partial(self._stall, view, job.failure))
        elif job.result:
            self._interface.call_later(partial(self._take, view, job.result))

    def _is_showing(self, view: View) -> bool:
        showing = self._session.settled_view
        return showing is not None and showing.study.models == view.study.models

    def _prepare(self, view: View, progress: Progress) -> _Update | None:
        study = view.study
        shown = study.request.sources
        known = self._tried[1] if self._tried and self._tried[0] == shown else shown
        try:
            sources = later(known, progress)
        except CutlineError:
            self._tried = None  # A file that is gone may come back as it was.
            raise
        if sources == known and (self._tried or not view.is_stalled):
            return None
        if not view.is_stalled and not has_new_rows(study, sources):
            self._tried = shown, sources
            return None
        replaced = rewritten(study, sources)
        try:
            grown = updated(study, sources, progress, self._fault)
        except CutlineError as error:
            self._tried = shown, sources
            raise CutlineError(f"{_was_replaced(replaced)}. {error}" if replaced else str(error)) from None

        staged = replace(grown_view(view, grown, progress), results=Outcomes())
        background = self._session.new_background()
        staged = self._served(staged, background, progress)
        if not replaced:
            for state in staged.tab_states.values():
                staged = staged.with_state(state.among_more_rows(view, staged))
        return _Update(self._served(staged, background, progress), background, replaced)

    def _served(self, view: View, background: Background, progress: Progress) -> View:
        while True:
            view = background.serve(view, self._session.needs_of)
            if not background.busy:
                return view
            if progress.cancelled:
                background.forget_everything()
                raise Cancelled
            time.sleep(_GLANCE_SECONDS)

    def _stall(self, view: View, error: CutlineError) -> None:
        showing = self._session.settled_view
        if showing and self._is_showing(view) and not (showing.is_stalled and str(error) == self._fault):
            self._fault = str(error)
            self._session.show(replace(showing, is_stalled=True))
            self._interface.complain(error)

    def _take(self, began_with: View, update: _Update) -> None:
        """An update that no longer fits is dropped, and the next look makes another."""
        showing = self._session.settled_view
        if showing is None or not self._is_showing(began_with):
            return
        study = update.view.study
        if showing.decision is began_with.decision:
            view = showing.with_more_rows(
                update.view.decision, update.view.active if _differ(showing, update) else None
            )
            if showing.tab_states is began_with.tab_states:
                view = replace(view, tab_states=update.view.tab_states)
        elif any(choice.by_goal or choice.review_by_goal for choice in showing.decision.choices):
            return  # Checking a goal again is too slow for this thread.
        else:
            study = replace(study, request=replace(study.request, options=showing.options))
            view = grown_view(showing, study, Progress())
        self._fault, self._tried = "", None
        self._session.swap(view, update.background)
        afresh = f"{_was_replaced(update.rewritten)}, and has been read afresh." if update.rewritten else ""
        if remark := f"{afresh} {keeping.dropped(showing, view)}".strip():
            self._interface.say(remark)


def _differ(view: View, update: _Update) -> bool:
    return view.study.names != update.view.study.names


def _was_replaced(names: list[str]) -> str:
    return f"{joined(names)} was truncated or replaced"
