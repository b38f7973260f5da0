"""Choosing the label, then the score, then the positive class."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cutline.base.options import FITS, MAX_MODELS, Options
from cutline.base.text import listed
from cutline.columns.classes import classes_of, conventional
from cutline.columns.question import ColumnPreview, Question
from cutline.columns.reading import Reading, ends_in_lower
from cutline.study.request import Request
from cutline_tui.widgets.column_options import column_options, without_ids
from cutline_tui.widgets.dialogs import Choice, Next, Option
from cutline_tui.widgets.feature import Host, Key

_FLAG = re.compile(r"(?<= )--[a-z-]+")
_FLAGS_THAT_IT_SETS = {"--label", "--score", "--fit", "--positive", "--lower-is-positive"}


class _Picker(NamedTuple):
    """The three steps. Each is given the options so far, and hands them on with its answer in them."""

    host: Host
    request: Request
    columns: Sequence[ColumnPreview]
    current: Reading | None = None
    """How the data is read now, which is where each list starts."""
    may_keep_scores: bool = True
    cancelled: Callable[[], None] | None = None
    question: Question | None = None
    unlabelled: bool = False
    """Whether some rows have a score and nothing in the present label column."""

    async def ask_label(self, options: Options, why: str = "") -> None:
        async def choose(name: str) -> None:
            is_the_same = self.current is None or name == self.current.label
            await self.ask_score(
                replace(options, label=name, missing_label=options.missing_label if is_the_same else None)
            )

        columns = sorted(self.columns, key=_unlikeliness_as_a_label)
        label = self.current.label if self.current else options.label
        start = _index_of(label, [column.name for column in columns])
        hint = why or "Which column holds the true class?"
        await self._ask("Label (1 of 3)", hint, column_options(columns, choose), start)

    async def ask_score(self, options: Options, why: str = "") -> None:
        def then(score: tuple[str, ...] = (), fit: tuple[str, ...] = ()) -> Next:
            return partial(self.ask_positive, replace(options, score=score, fit=fit))

        answers = []
        if self.may_keep_scores:
            given = (*options.score, *options.fit)
            label = f"Keep {listed(given)}" if given else "Let cutline choose"
            answers.append(Option(label, then(options.score, options.fit)))

        numeric = [column for column in self.columns if column.numeric and column.name != options.label]
        answers += column_options(numeric, lambda name: then(score=(name,))())
        markers = tuple(column.name for column in numeric if not column.classes)
        if 1 < len(markers) <= MAX_MODELS:
            answers.append(Option(f"Compare {listed(markers)}", then(score=markers)))
        for kind in FITS:
            answers.append(
                Option(
                    f"No scores yet: fit a {kind} model, out of fold",
                    then(fit=(kind,)),
                )
            )
        await self._ask(
            "Score (2 of 3)",
            why or "Which column holds the model's score?",
            answers,
        )

    async def ask_positive(self, options: Options, why: str = "") -> None:
        classes = {column.name: column.classes for column in self.columns}.get(options.label or "")
        if not classes:
            await self._open(replace(options, positive=None))
            return

        names = {column.name for column in self.columns}
        directed = any(ends_in_lower(score) and score not in names for score in options.score)
        answers = _positive_answers(classes, options, directed)
        likely = self.current.classes.positive_name if self.current else _conventional_positive(classes)
        start = _index_of(replace(options, positive=likely), list(answers.values()))
        choices = [Option(label, partial(self.ask_missing, answer, classes)) for label, answer in answers.items()]
        await self._ask(
            "Positive class (3 of 3)",
            why or "Which class should be flagged?",
            choices,
            start,
        )

    async def ask_missing(self, options: Options, classes: Sequence[str]) -> None:
        """A fourth step, only where there are such rows."""
        if not (self.unlabelled and self.current and options.label == self.current.label):
            await self._open(options)
            return
        if options.fit:
            await self._open(replace(options, missing_label=None))
            return
        names = [*classes, f"not {classes[0]}"] if len(classes) == 1 else classes
        answers: dict[str | None, str] = {None: "Leave them out of the metrics"}
        answers.update((name, f"Count them as {name}") for name in names)
        choices = [
            Option(label, partial(self._open, replace(options, missing_label=name))) for name, label in answers.items()
        ]
        hint = "Some rows have a score and no label. Is their class known?"
        await self._ask("Rows with no label", hint, choices, _index_of(options.missing_label, list(answers)))

    async def _ask(self, title: str, hint: str, options: Sequence[Option], start: int = 0) -> None:
        await self.host.ask(Choice(title, hint, options, start, self.cancelled))

    async def _open(self, options: Options) -> None:
        await self.host.session.open(self.request, options, self.question)


def _unlikeliness_as_a_label(column: ColumnPreview) -> tuple[bool, bool]:
    is_binary = len(column.classes) == 2
    return not is_binary, not column.classes


def _positive_answers(classes: Sequence[str], options: Options, directed: bool) -> dict[str, Options]:
    """Each way to answer, in words, with the options that it gives. `directed` says that a score has its :lower."""
    directions = {"at high scores": False}
    if directed:
        directions = {"with each score's direction kept": options.lower_is_positive}
    elif not options.fit:
        directions["at low scores"] = True
    answers = {}
    for words, lower in directions.items():
        for name in classes:
            answers[f"{name}, {words}"] = replace(options, positive=name, lower_is_positive=lower)
    if len(classes) == 1:
        (only,) = classes
        answers[f"Not {only}: no row is positive"] = replace(options, positive=f"not {only}")
    return answers


def _conventional_positive(classes: Sequence[str]) -> str | None:
    names = classes_of(classes)
    keys = conventional(names)
    if keys is None:
        return None
    return names.get(keys.positive)


def _index_of(wanted: object, items: Sequence[object]) -> int:
    return items.index(wanted) if wanted in items else 0


async def put_question(
    host: Host,
    request: Request,
    question: Question,
    give_up: Callable[[Question], None],
) -> None:
    """Start at the first step that is in doubt. With no data to go back to, Esc gives up."""
    ways_out = set(_FLAG.findall(str(question).removeprefix(question.ask)))
    if not ways_out & _FLAGS_THAT_IT_SETS:
        give_up(question)
        return
    # The right answer may be one that only the command line can give, such as a file of labels.
    why = question.ask if ways_out <= _FLAGS_THAT_IT_SETS else str(question)
    cancelled = None if host.session.view else partial(give_up, question)
    picker = _Picker(
        host,
        request,
        without_ids(question.columns),
        may_keep_scores=not question.label,
        cancelled=cancelled,
        question=question,
    )
    if question.label is None:
        await picker.ask_label(request.options, why)
        return
    options = replace(request.options, label=question.label)
    if question.about_class:
        await picker.ask_positive(options, why)
    else:
        await picker.ask_score(options, why)


async def _ask(host: Host) -> None:
    view = host.view
    picker = _Picker(
        host,
        view.study.request,
        without_ids(view.dataset.previews),
        current=view.dataset.reading,
        unlabelled=view.model.ranking.unlabelled is not None or view.options.missing_label is not None,
    )
    await picker.ask_label(view.options)


KEY = Key("c", "Choose the label, the score and the positive class", _ask, "columns", opens_form=True)
