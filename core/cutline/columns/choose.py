"""From an excerpt to a `Reading`: the choices of label, score and positive class, checked against each other."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.notes import AgainstTheRest, Converted, Guessed, Note
from cutline.base.options import Options
from cutline.base.text import listed, quoted, shell_word, typed_number
from cutline.columns.calls import class_above_the_cut, could_be_confidence, find_conversion
from cutline.columns.classes import as_classes, conventional, is_number
from cutline.columns.excerpt import Column, Excerpt
from cutline.columns.labels import LabelChoice
from cutline.columns.positive import PositiveChoice
from cutline.columns.question import Question
from cutline.columns.reading import Classes, Conversion, Reading, Reason, Role, Score
from cutline.columns.scores import class_columns, general_scores
from cutline.tables import names


@dataclass(frozen=True)
class Choice:
    reading: Reading
    tentative: bool
    """Rows beyond the excerpt could change it."""


def choose_reading(excerpt: Excerpt, options: Options, earlier: Reading | None = None) -> Choice:
    """Decide which column is which. An `earlier` reading of the same source stands while it still fits."""
    if earlier is not None and _still_fits(earlier, excerpt, options):
        choice = choose_reading(excerpt, earlier.spelled_out(options))
        guesses = [note for note in earlier.notes if isinstance(note, Guessed)]
        reading = replace(choice.reading, reasons=earlier.reasons, notes=(*guesses, *choice.reading.notes))
        return replace(choice, reading=reading)
    try:
        return _Chooser(excerpt, options).choose()
    except Question as question:
        question.columns = excerpt.previews if excerpt.complete else ()
        raise


def _still_fits(earlier: Reading, excerpt: Excerpt, options: Options) -> bool:
    """The table has the same columns and no new class, and no option gives a score another role."""
    if tuple(excerpt.columns) != earlier.columns:
        return False
    costs = {excerpt.table.match(cost) for cost in (options.cost_fp, options.cost_fn) if cost}
    same_classes = excerpt.columns[earlier.label].classes.keys() <= earlier.classes.keys
    return same_classes and costs.isdisjoint(earlier.saved_scores)


class _Chooser:
    def __init__(self, excerpt: Excerpt, options: Options) -> None:
        self.excerpt, self.options, self.table = excerpt, options, excerpt.table
        self.notes: list[Note] = []
        self.tentative = False
        self.weight = self.table.find(options.weight, "--weight") if options.weight else None
        self.costs = self._cost(options.cost_fp, "--cost-fp"), self._cost(options.cost_fn, "--cost-fn")
        named = dict.fromkeys(self.table.find(name, "--score") for name in options.score)
        self.given = [excerpt.columns[name] for name in named]
        taken = {self.weight, *self.costs, *(column.name for column in self.given)}
        self.free = [column for column in excerpt.columns.values() if column.name not in taken]

    def choose(self) -> Choice:
        truth = LabelChoice(self.excerpt, self.options, self.given, self.free)
        self.label = truth.label
        if self.label in self.given:
            raise CutlineError(f"{quoted(self.label.name)} cannot be both the label and a score.")
        self.free = [c for c in self.free if c is not self.label and c.name not in self.table.truth_columns]
        self.classes = truth.classes()
        self.twin = self.table.truth_columns.get(self.label.name)
        self.calls = [c for c in self.free if (names.could_be_a_call(c.name) or c.name == self.twin) and c.categorical]
        self.named = class_columns([*self.given, *self.free], self.classes, self.label.name)
        self.choice = PositiveChoice(
            self.options, self.label, self.classes, self.named, self.calls, self.excerpt.complete
        )
        scores, positive = self._scores_and_positive()
        self._check_not_a_call(scores)
        lower = self.options.lower_is_positive
        chosen = tuple(Score(score.name, lower, self._conversion(score, positive)) for score in scores)
        self._say_what_was_guessed(scores, positive)

        pair = conventional(self.classes) or ()
        others = {key: self.classes.get(key, key) for key in (*self.classes, *pair) if key != positive}
        if positive not in pair:
            others = {key: name for key, name in others.items() if key in self.classes}
        name = self.classes.get(positive, self.options.positive or positive)
        negative = next(iter(others.values())) if len(others) == 1 else f"not {name}"
        if len(others) > 1:
            self.notes.append(AgainstTheRest(name, tuple(others.values())))
        reading = Reading(
            columns=tuple(self.excerpt.columns),
            label=self.label.name,
            scores=chosen,
            classes=Classes(positive, frozenset(others), name, negative),
            weight=self.weight,
            cost_fp=self.costs[0],
            cost_fn=self.costs[1],
            where=self.options.where or None,
            reasons=self._reasons(scores, name),
            notes=tuple(self.notes),
        )
        return Choice(reading, self.tentative or truth.tentative or self.choice.tentative)

    def _reasons(self, scores: list[Column], positive: str) -> tuple[Reason, ...]:
        def reason(role: Role, choice: str, given: object) -> Reason:
            return Reason(role, choice, "an option names it" if given else "the table's names and values point to it")

        return (
            reason("label", self.label.name, self.options.label),
            *(reason("score", score.name, self.options.score) for score in scores),
            reason("positive class", positive, self.options.positive),
        )

    def _cost(self, text: str | None, option: str) -> float | str | None:
        if text is None:
            return None
        number = typed_number(text)
        if number is not None and not 0 <= number < np.inf:
            raise CutlineError(f"{option} must be a column, or a number that is not negative, not {quoted(text)}.")
        return self.table.find(text, option) if number is None else number

    def _scores_and_positive(self) -> tuple[list[Column], str]:
        positive = self.choice.given()
        if self.options.fit and not self.given:
            return [], positive or self.choice.usual([])
        scored, wanted = set(self.named.values()), positive or self.choice.convention()
        general = [column for column in self.free if column not in self.named]
        if self.given:
            scores = self.given
        elif wanted in scored:
            # The class's own probabilities, and not its raw outputs, where a file has both.
            own = [column for column, key in self.named.items() if key == wanted]
            return [column for column in own if column.within_unit] or own, wanted
        elif len(scored) > 1 and positive is None:
            raise self.choice.question([])
        elif len(scored) == 1 and not (wanted and any(map(_is_likely_score, general))):
            scores = list(self.named)
        else:
            scores = general_scores(general, self.table.name, self.label.name)
            self._check_not_own_output(scores)
        return scores, self.choice.for_scores(scores, positive)

    def _check_not_own_output(self, scores: list[Column]) -> None:
        label = self.label
        words = not all(is_number(key) or key in ("true", "false") for key in self.classes)
        guessed = self.options.label is None and not self.table.truth_columns and not self.calls
        rival = any(c.two_valued and c.classes.keys() == self.classes.keys() for c in self.free)
        if guessed and (words or rival) and "label" in names.words(label.name) and names.label_rank(label.name) < 4:
            for score in scores:
                if score.never_below_half and names.is_generic(names.words(score.name)):
                    raise Question(
                        f"{self.table.name} may be a model's own output: {quoted(score.name)} is never below 0.5, "
                        f"so {quoted(label.name)} may be the predicted class and not the truth.",
                        "Name the true labels with --label or --labels-file. "
                        f"If these are they, pass --label {shell_word(label.name)}.",
                    )

    def _check_not_a_call(self, scores: list[Column]) -> None:
        """A guessed label that one cut of the score gives exactly may be the prediction."""
        if self.options.label is not None or names.label_rank(self.label.name) == 4 or len(self.classes) != 2:
            return
        rivals = [
            c
            for c in self.free
            if c.two_valued and as_classes(c.classes, self.classes) and not names.is_predicted(c.name)
        ]
        for score in scores if rivals else ():
            if class_above_the_cut(self.label, score) and not class_above_the_cut(rivals[0], score):
                raise Question(
                    f"One cut of {quoted(score.name)} gives {quoted(self.label.name)} exactly, so that may be the "
                    f"prediction. Which is the true label, {listed((c.name for c in (self.label, *rivals)), 'or')}?",
                    "Pass --label COLUMN.",
                )

    def _conversion(self, score: Column, positive: str) -> Conversion | None:
        if score in self.named or not could_be_confidence(score, len(self.classes)):
            return None
        # Real scores can all be high, so only a score that is named a confidence makes do with a vaguely named call.
        sure = names.is_confidence(score.name)
        calls = [c for c in self.calls if sure or names.is_plain_call(c.name) or c.name == self.twin]
        calls = calls or [c for c in self.free if sure and c.two_valued]
        calls = [c for c in calls if names.is_predicted(c.name) or not self._repeats_label(c)]
        self.tentative |= bool(calls) or any(not len(c.distinct) for c in self.free if names.is_predicted(c.name))
        found = find_conversion(score, calls, self.label, self.classes, positive)
        if found:
            self.notes.append(Converted(score.name, found.calls))
        return found

    def _repeats_label(self, column: Column) -> bool:
        return len(set(zip(column.keys, self.label.keys, strict=True))) == len(set(self.label.keys))

    def _say_what_was_guessed(self, scores: list[Column], positive: str) -> None:
        guess = Guessed()
        obvious = len(self.table.columns) == 2
        score_names = tuple(score.name for score in scores)
        if self.options.label is None and not obvious and self.label.name != "label":
            guess = replace(guess, label=self.label.name)
        if not self.given and not obvious and score_names != ("score",):
            guess = replace(guess, scores=score_names)
        if self.options.positive is None and positive != self.choice.convention():
            guess = replace(guess, positive=self.classes.get(positive, positive))
        if guess != Guessed():
            self.notes.append(guess)


def _is_likely_score(column: Column) -> bool:
    rank = names.score_rank(column.name)
    return rank == 4 or (rank >= 2 and column.fractional and column.within_unit)
