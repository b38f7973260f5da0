"""Choosing columns, with a preview of their values."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cutline.base.options import FITS, MAX_MODELS
from cutline.base.text import listed
from cutline.columns.question import ColumnPreview, Question
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Choice, Next
from cutline_tui.lines import cells, left
from cutline_tui.state import View


def _choices(columns: Sequence[ColumnPreview], choose: Callable[[str], Awaitable[None]]) -> list[tuple[str, Next]]:
    """Each column beside its first values."""
    width = min(max((cells(column.name) for column in columns), default=0), 30)
    return [
        (
            f"{left(column.name, width)}  {', '.join(value[:24] for value in column.values)}",
            partial(choose, column.name),
        )
        for column in columns
    ]


class ColumnPicker:
    """The label, then the score, then the positive class. It starts at the first that is in doubt."""

    def __init__(
        self, app: CutlineApp, request: Request, columns: Sequence[ColumnPreview], question: Question | None = None
    ) -> None:
        self._app, self._request, self._columns, self._question = app, request, columns, question
        self._options = request.options
        self._why = question.ask if question else ""

    async def start(self) -> None:
        question = self._question
        if question is None or question.label is None:
            await self._ask_label()
        elif question.about_class:
            await self._chose(self._ask_positive, label=question.label)
        else:
            await self._chose(self._ask_score, label=question.label)

    async def _chose(self, then: Next, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        await then()

    async def _ask(self, title: str, hint: str, choices: Sequence[tuple[str, Next]], start: int = 0) -> None:
        def cancelled() -> None:
            if self._app.view is None and self._question is not None:
                self._app.give_up(self._question)

        hint, self._why = self._why or hint, ""
        await self._app.push_screen(Choice(title, hint, choices, start, cancelled))

    async def _ask_label(self) -> None:
        columns = sorted(self._columns, key=lambda column: (len(column.classes) != 2, not column.classes))
        current = self._app.view.model.label if self._app.view and not self._question else self._options.label
        choices = _choices(columns, lambda name: self._chose(self._ask_score, label=name))
        start = next((index for index, column in enumerate(columns) if column.name == current), 0)
        await self._ask("Label (1 of 3)", "Which column holds the true class?", choices, start)

    async def _ask_score(self) -> None:
        options = self._options
        columns = [column for column in self._columns if column.numeric and column.name != options.label]
        choices: list[tuple[str, Next]] = _choices(
            columns, lambda name: self._chose(self._ask_positive, score=(name,), fit=())
        )
        if 1 < len(markers := tuple(column.name for column in columns if not column.classes)) <= MAX_MODELS:
            choices.append(
                (f"Compare {listed(markers)}", partial(self._chose, self._ask_positive, score=markers, fit=()))
            )
        choices += [
            (
                f"No scores yet: fit a {kind} model, out of fold",
                partial(self._chose, self._ask_positive, score=(), fit=(kind,)),
            )
            for kind in FITS
        ]
        if not (self._question and self._question.label):
            given = (*options.score, *options.fit)
            choices.insert(0, (f"Keep {listed(given)}" if given else "Let cutline choose", self._ask_positive))
        await self._ask("Score (2 of 3)", "Which column holds the model's score?", choices)

    async def _ask_positive(self) -> None:
        classes = next((column.classes for column in self._columns if column.name == self._options.label), ())
        if not classes:
            await self._chose(self._open, positive=None)
            return
        answers = [(name, lower) for lower in (False, True)[: 1 if self._options.fit else 2] for name in classes]
        choices: list[tuple[str, Next]] = [
            (
                f"{name}, at {'low' if lower else 'high'} scores",
                partial(self._chose, self._open, positive=name, lower_is_positive=lower),
            )
            for name, lower in answers
        ]
        if len(classes) == 1:
            choices.append(
                (
                    f"Not {classes[0]}: no row is positive",
                    partial(self._chose, self._open, positive=f"not {classes[0]}"),
                )
            )
        likely = self._app.view.model.positive if self._app.view and not self._question else likely_positive(classes)
        start = next((i for i, answer in enumerate(answers) if answer == (likely, self._options.lower_is_positive)), 0)
        await self._ask("Positive class (3 of 3)", "Which class should be flagged?", choices, start)

    async def _open(self) -> None:
        await self._app.open(self._request, self._options)


def likely_positive(classes: Sequence[str]) -> str | None:
    from cutline.columns.classes import classes_of, conventional

    named = classes_of(classes)
    return named.get((conventional(named) or ("",))[0])


async def ask(app: CutlineApp, view: View) -> None:
    await ColumnPicker(app, view.study.request, view.dataset.previews).start()


async def ask_slices(app: CutlineApp, view: View) -> None:
    async def slice_by(column: str) -> None:
        app.show(replace(view, decision=replace(view.decision, study=view.study.sliced_by(column))))

    used = {view.model.label, *(model.name for model in view.study.models)}
    columns = sorted(view.dataset.previews, key=lambda column: (column.name in used, not column.classes))
    choices = _choices(columns, slice_by)
    await app.push_screen(Choice("Slice by", "Which column splits the rows into groups?", choices))


async def ask_another_model(app: CutlineApp, view: View) -> None:
    model, request = view.model, view.study.request
    scores = tuple(dict.fromkeys(each.name for each in view.study.models if each.name not in view.options.fit))

    async def add(column: str) -> None:
        options = replace(view.options, label=model.label, positive=model.positive, score=(*scores, column))
        await app.open(request, options)

    columns = [
        column for column in view.dataset.previews if column.numeric and column.name not in (model.label, *scores)
    ]
    choices = _choices(columns, add)
    await app.push_screen(Choice("Add a model", "Which column holds another score for the same rows?", choices))
