"""A tour of the trade-off, on the live screen. It is imported only when the user asks for it."""

from dataclasses import dataclass, replace
from functools import partial

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.evaluation import Evaluation
from cutline.study.request import Request
from cutline_tui.drawing.lines import BLANK, Line, paragraph, spread, to_height, width_of
from cutline_tui.features.tour.steps import RARE, STEPS, Step, is_rare, words_of
from cutline_tui.state.loading import first_view, reloaded_view
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Hint, Host, Key
from cutline_tui.widgets.footer import shown
from cutline_tui.widgets.narration import Narration
from cutline_tui.widgets.panel import SHORT_BELOW, Space

_LINES_WHEN_TALL = 3


async def start(host: Host) -> None:
    """On the data that cutline starts with, since the steps speak of its cats and lions."""

    def first_step(progress: Progress) -> View:
        view = first_view(Request.of([], Options()), progress)
        return _Tour(0, view.model).entered(view)

    await host.session.compute_view(first_step)


@dataclass(frozen=True)
class _Tour:
    """The `Narrator` of one step."""

    index: int
    original: Evaluation
    """The model before cats were made rare."""

    @property
    def step(self) -> Step:
        return STEPS[self.index]

    def entered(self, view: View) -> View:
        """Each step starts from the same screen, wherever the last one was left."""
        view = view.at(view.model.starting_threshold)
        return replace(view, tab=0, zoom=False).with_pin(self.step.pins).with_state(Narration(self))

    # What it shows

    def notice(self, view: View, space: Space) -> list[Line]:
        words = words_of(self.step, view, self.original)
        lines = paragraph(words.idea, space.width) + paragraph(words.reading, space.width, "accent")
        if space.screen.height < SHORT_BELOW:
            return lines
        lines += paragraph(words.aside, space.width, "muted")
        # A steady height keeps the curves still while the numbers change.
        return to_height(lines, max(len(lines), _LINES_WHEN_TALL))

    def footer(self, view: View, space: Space) -> Line:
        cap, task = words_of(self.step, view, self.original).task
        start = ((f" Tour {self.index + 1}/{len(STEPS)} ", "selected"), (f" {cap}", "accent"), (f" {task}", "text"))
        onward = shown(Hint("Enter", "next" if self.index + 1 < len(STEPS) else "finish"))
        back = shown(Hint("Bksp", "back")) if self.index else BLANK
        leave = shown(Hint("Esc", "leave"))
        if width_of(start + onward + back + leave) >= space.width:
            back = BLANK
        return spread(start, onward + back + leave, space.width)

    # What it does

    @property
    def keys(self) -> list[Key]:
        keys = [
            Key("enter", "Next step", partial(self._go_to, self.index + 1)),
            Key("backspace", "Previous step", partial(self._go_to, max(self.index - 1, 0))),
            Key("escape", "Leave the tour", self._leave),
        ]
        if self.step.makes_rare:
            keys.append(Key("space", "Make cats rare, or common again", self._switch_rarity))
        return keys

    async def _go_to(self, index: int, host: Host) -> None:
        if index == len(STEPS):
            await self._leave(host)
        else:
            await self._show(host, replace(self, index=index).entered(host.view))

    async def _switch_rarity(self, host: Host) -> None:
        view = host.view
        if is_rare(view):
            await self._show(host, view)
        else:
            view = view.with_state(Narration(replace(self, original=view.model)))
            await host.session.compute_view(partial(_at_prevalence, view, RARE))

    async def _leave(self, host: Host) -> None:
        view = host.view.with_pin(False) if self.step.pins else host.view
        await self._show(host, view.with_state(Narration()))

    async def _show(self, host: Host, view: View) -> None:
        """Cats are rare only within their own step."""
        if self.step.makes_rare and is_rare(view):
            await host.session.compute_view(partial(_at_prevalence, view, None))
        else:
            host.session.show(view)


def _at_prevalence(view: View, prevalence: str | None, progress: Progress) -> View:
    """The same rows count differently, so ROC stays exactly. Fresh rows would move it a little."""
    request = view.study.request_again(replace(view.options, prevalence=prevalence))
    return reloaded_view(view, request, progress)
