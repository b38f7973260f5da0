"""Everything that cutline says about what it assumed or left out, and the only place where that is worded.

Code that needs to know what a note is looks at its class, never at its sentence.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from threading import Lock
from typing import ClassVar, Self, dataclass_transform

from cutline.base.text import listed, percent, plural, quoted

_DEFINING = Lock()


@dataclass_transform(frozen_default=True)
class Note(ABC):
    """Each kind becomes a frozen dataclass when it is first made. A launch needs few, and would feel them all."""

    routine: ClassVar[bool] = False
    """It only confirms what a user would expect, so it need not stand out."""

    def __new__(cls, *_: object, **__: object) -> Self:
        with _DEFINING:
            if "__dataclass_fields__" not in vars(cls):
                dataclass(frozen=True)(cls)
        return super().__new__(cls)

    @abstractmethod
    def __str__(self) -> str: ...


# Reading a table


class TextAboveTable(Note):
    lines: int

    def __str__(self) -> str:
        return f"Passed over {plural(self.lines, 'line')} of text above the table."


class NumbersAsHeader(Note):
    line: int

    def __str__(self) -> str:
        return f"Line {self.line} numbers the columns, and was read as the header."


class NumbersAsData(Note):
    line: int

    def __str__(self) -> str:
        return f"Line {self.line} was read as data, but may only number the columns. If so, name them."


class FooterLeftOut(Note):
    place: str
    text: str
    totals: bool

    def __str__(self) -> str:
        what = "a totals row" if self.totals else "a footer"
        return f"Left out {self.place}, {quoted(self.text)}, as {what}."


class LinesLeftOut(Note):
    """Lines among the rows that are not data."""

    kind: str
    lines: int
    first_place: str

    def __str__(self) -> str:
        return f"Left out {plural(self.lines, self.kind)}, starting at {self.first_place}."


class QuotesAsText(Note):
    routine = True

    def __str__(self) -> str:
        return "Quotes that do not enclose a value were read as ordinary text."


class ListPerClass(Note):
    lists: tuple[str, ...]

    def __str__(self) -> str:
        return f"Read {listed(self.lists)} as the scores of one class each."


class FilesIgnored(Note):
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"Left out {listed(self.names)}, going by the name. Rename any that holds rows."


class LinksIgnored(Note):
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"Did not follow {listed(self.names)}, so that no row is read twice."


class SheetChosen(Note):
    sheet: str

    def __str__(self) -> str:
        return f"Read the sheet {quoted(self.sheet)}."


class PartsRead(Note):
    files: int

    def __str__(self) -> str:
        return f"Read {plural(self.files, 'file')} as one table."


class InPart(Note):
    """A note on one file of a folder."""

    part: str
    note: Note

    def __str__(self) -> str:
        return f"{self.part}: {self.note}"


class LabelsByPosition(Note):
    file: str

    def __str__(self) -> str:
        return f"Labels come from {self.file}, paired by position."


class LabelsByKey(Note):
    file: str
    key: str
    unmatched_scores: int
    unmatched_labels: int

    def __str__(self) -> str:
        joined = f"Labels come from {self.file}, joined on {quoted(self.key)}."
        if not (self.unmatched_scores or self.unmatched_labels):
            return joined
        scores = plural(self.unmatched_scores, "score")
        labels = plural(self.unmatched_labels, "label")
        return f"{joined} Unmatched: {scores} and {labels}."


# Choosing columns


class OnAGuess(Note):
    """It is about a choice that an option could have made."""


class Guessed(OnAGuess):
    """Each field is empty unless cutline chose it and it was not obvious."""

    routine = True

    label: str | None = None
    scores: tuple[str, ...] = ()
    positive: str | None = None

    def __str__(self) -> str:
        guesses = []
        if self.label is not None:
            guesses.append(f"{quoted(self.label)} as the label")
        if self.scores:
            role = "scores" if len(self.scores) > 1 else "score"
            guesses.append(f"{listed(self.scores)} as the {role}")
        if self.positive is not None:
            guesses.append(f"{quoted(self.positive)} as the positive class")
        return f"Took {', '.join(guesses)}."


class PassedOver(OnAGuess):
    routine = True

    labels: tuple[str, ...]
    scores: tuple[str, ...]

    def __str__(self) -> str:
        rivals = []
        if self.labels:
            rivals.append(f"{listed(self.labels, limit=6)} as a label")
        if self.scores:
            rivals.append(f"{listed(self.scores, limit=6)} as a score")
        return f"Passed over {', and '.join(rivals)}."


class LowIsPositive(OnAGuess):
    score: str

    def __str__(self) -> str:
        return f"The file's own predictions flag low values of {quoted(self.score)}, so cutline does too."


class OwnCut(Note):
    routine = True

    calls: str

    def __str__(self) -> str:
        return f"The threshold starts where the file's own {quoted(self.calls)} was cut."


class WeightUnused(Note):
    routine = True

    column: str

    def __str__(self) -> str:
        return f"Rows are not weighted by {quoted(self.column)}. If they should be, pass --weight."


class CountUnused(Note):
    column: str

    def __str__(self) -> str:
        return f"Each row counts once. If {quoted(self.column)} says how many it stands for, pass it to --count."


class Stacked(Note):
    routine = True

    column: str

    def __str__(self) -> str:
        return f"Each value of {quoted(self.column)} is a model."


class Pooled(Note):
    column: str

    def __str__(self) -> str:
        return f"Several values of {quoted(self.column)} are counted together. To see each, slice by it (--by)."


class NotALabel(Note):
    column: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"In {quoted(self.column)}, {listed(self.values, 'or')} marks a row with no label."


class MissingAsClass(Note):
    routine = True

    name: str

    def __str__(self) -> str:
        return f"Rows with no label count as {quoted(self.name)}."


class AgainstTheRest(Note):
    positive: str
    others: tuple[str, ...]

    def __str__(self) -> str:
        return f"{quoted(self.positive)} stands against the rest: {listed(self.others, limit=6)}."


class Converted(Note):
    score: str
    calls: str

    def __str__(self) -> str:
        return (
            f"{quoted(self.score)} is the confidence in the class that {quoted(self.calls)} predicts, "
            "so 1 minus it is used where that class is negative."
        )


# Counting rows


class Skipped(Note):
    rows: int

    def __str__(self) -> str:
        return f"Skipped {plural(self.rows, 'row')} with no label or score."


def beside_a_count(notes: Iterable[Note], unlabelled: int) -> list[Note]:
    """Those that are still news where the number of rows with no label is shown."""
    return [note for note in notes if note != Skipped(unlabelled)]


class Filtered(Note):
    condition: str
    left_out: int

    def __str__(self) -> str:
        return f"Only rows where {self.condition}, which leaves out {self.left_out:,}."


class Narrowed(Note):
    """A filter in the words of the slices that made it."""

    slices: tuple[str, ...]
    condition: str | None
    """The filter from before them."""

    def __str__(self) -> str:
        among = f", among rows where {self.condition}" if self.condition else ""
        return f"Only {', and '.join(self.slices)}{among}."


class TrainingLeftOut(Note):
    column: str
    rows: int

    def __str__(self) -> str:
        rows = plural(self.rows, "training row")
        return f"Left out {rows}, going by {quoted(self.column)}. To choose others, name that column in --where."


class Rescaled(Note):
    prevalence: float

    def __str__(self) -> str:
        return f"Counts are rescaled to a prevalence of {percent(self.prevalence)}, with the total held fixed."


class Weighted(Note):
    column: str

    def __str__(self) -> str:
        return f"Counts are sums of {quoted(self.column)}."


class Clustered(Note):
    routine = True

    column: str
    clusters: int
    has_intervals: bool

    def __str__(self) -> str:
        alike = f"Rows that share a {quoted(self.column)} may be alike"
        if not self.has_intervals:
            return f"{alike}, and stay in the engine, so there are no intervals. To ignore that, pass --cluster none."
        return f"{alike}, so intervals and tests allow for {plural(self.clusters, 'cluster')}."


class Fitted(Note):
    folds: int
    features: tuple[str, ...]
    left_out: tuple[tuple[str, str], ...]
    """Each column, with the words that finish "Left out as"."""
    grouped_by: tuple[str, ...] = ()
    copied_rows: int = 0
    suspect: tuple[str, ...] = ()
    """Features that were used, though each all but tells the label."""

    def __str__(self) -> str:
        sentences = [f"Scores are out of fold ({self.folds} folds), fitted on {listed(self.features, limit=40)}."]
        if self.grouped_by:
            sentences.append(f"Rows with the same {listed(self.grouped_by, 'or')} share a fold.")
        if self.copied_rows:
            sentences.append(f"{self.copied_rows:,} rows have copies, with which they share a fold.")
        if self.suspect:
            sentences.append(f"The label all but follows from {listed(self.suspect, 'or')} alone: check for a leak.")
        return " ".join([*sentences, *self.why_left_out(self.left_out)])

    @staticmethod
    def why_left_out(left_out: tuple[tuple[str, str], ...]) -> list[str]:
        """A sentence for each reason."""
        by_reason: dict[str, list[str]] = {}
        for column, reason in left_out:
            by_reason.setdefault(reason, []).append(column)
        return [f"Left out as {reason}: {listed(columns)}." for reason, columns in by_reason.items()]


class CountedInBands(Note):
    bands: int

    def __str__(self) -> str:
        return (
            f"The engine counted in {self.bands:,} bands of score. "
            "Counts are exact, and AUC and AP lie within the bounds that are shown."
        )


# Results


class OneClass(Note):
    def __str__(self) -> str:
        return "There is only one class, so the curves and some metrics are undefined."


class ConstantScore(Note):
    def __str__(self) -> str:
        return "Every row has the same score, so no threshold can tell the classes apart."


class RunsBackwards(Note):
    def __str__(self) -> str:
        return "AUC is below 0.5, so the scores run backwards. Check --positive and --lower-is-positive."
