"""Scores for a table that has none: out-of-fold probabilities from a scikit-learn pipeline."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from cutline.base.errors import CutlineError
from cutline.base.notes import Fitted
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed, plural
from cutline.columns.class_reader import ClassReader
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.reading import Reading, Reason, Score
from cutline.columns.rules.subjects import repeated_subject
from cutline.datasets import leaks
from cutline.datasets.features import FREE_TEXT, ID, TWIN, unfit_columns
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated
from cutline.tables.numbers import NumberReader
from cutline.tables.table import MemoryTable, Table, column_names
from cutline.tables.where import RowFilter

FOLDS = 5
MAX_ROWS = 2_000_000
_FEWEST_FOLDS = 2
_ENOUGH_TO_SET_ASIDE = 10
"""Boosting sets a tenth of each class aside to know when to stop."""
_MAX_CATEGORIES = 50
ROWS_FOR_A_TREE = 30_000
"""Each of a forest's trees draws at most this many, or a large table would take hours."""
_LARGEST_FEATURE = 1e30
"""Trees work in float32, so anything larger counts as missing."""

_MODELS = {
    "logistic": lambda: LogisticRegression(max_iter=1000),
    "forest": lambda: RandomForestClassifier(min_samples_leaf=2, n_jobs=-1, random_state=0),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
}


@dataclass(frozen=True)
class _Feature:
    """A column, in the labelled rows."""

    name: str
    values: pl.Series
    numbers: Array | None
    codes: Array

    @classmethod
    def of(cls, column: Column, values: pl.Series) -> "_Feature":
        if column.numbers is None:
            return cls.of_text(column.name, values)
        numbers = NumberReader().read(values).floats.astype(np.float64)
        numbers = np.where(abs(numbers) < _LARGEST_FEATURE, numbers, np.nan)
        return cls(column.name, values, numbers, leaks.codes_of_numbers(numbers))

    @classmethod
    def of_text(cls, name: str, values: pl.Series) -> "_Feature":
        return cls(name, values, None, leaks.codes_of(values))

    @property
    def is_number(self) -> bool:
        return self.numbers is not None

    @property
    def encoded(self) -> Array:
        """Numbers as they are, and text as a code for each distinct value."""
        return self.codes if self.numbers is None else self.numbers

    @property
    def continuous(self) -> bool:
        return self.numbers is not None and bool((self.numbers % 1 > 0).any())


@dataclass(frozen=True)
class _Training:
    """The labelled rows, ready to fit on."""

    is_numeric: Array
    matrix: Array
    truth: Array
    fold_of_row: Array
    note: Fitted

    def out_of_fold(self, kind: str, progress: Progress) -> Array:
        """Each row's probability from a model that never saw it, or any row that goes with it."""
        scores = np.empty(len(self.truth))
        folds = self.note.folds
        doing = f"Fitting {kind} on {plural(len(self.note.features), 'feature')}"
        for fold in range(folds):
            progress.report(f"{doing}: fold {fold + 1} of {folds}", fold / folds)
            test = self.fold_of_row == fold
            with warnings.catch_warnings(action="ignore"):
                model = _pipeline(kind, self.is_numeric, self.truth[~test]).fit(self.matrix[~test], self.truth[~test])
                scores[test] = model.predict_proba(self.matrix[test])[:, 1]
        # Threads add a forest's votes in any order, which would change the last digit from run to run.
        return scores.round(12)


def with_fitted_scores(
    excerpt: Excerpt, reading: Reading, options: Options, progress: Progress
) -> tuple[Table, Reading]:
    """The rows that pass the filter with a column of scores for each kind of model, and the reading of those."""
    table = excerpt.table
    rows = _filtered_rows(table, reading, progress)
    classes = reading.classes
    labels = ClassReader({classes.positive_key}, classes.other_keys, classes.ignored_keys)
    truth, labelled = labels.read(rows[reading.label])
    used = np.arange(rows.size) if labelled is None else np.flatnonzero(labelled)
    training = _prepare(excerpt, reading, options, rows if labelled is None else rows.pick(used), truth[used])

    kinds = list(dict.fromkeys(options.fit))
    new_names = column_names(table.name, [*table.columns, *kinds])[len(table.columns) :]
    columns = dict(rows.columns)
    for kind, name in zip(kinds, new_names, strict=True):
        scores = np.full(rows.size, np.nan)
        scores[used] = training.out_of_fold(kind, progress)
        columns[name] = pl.Series(scores)

    fitted = tuple(Score(name, fitted=True) for name in new_names)
    reasons = reading.reasons + tuple(Reason("score", name, "--fit made it") for name in new_names)
    reading = replace(reading, scores=reading.scores + fitted, reasons=reasons, notes=(training.note, *reading.notes))
    return MemoryTable(table.name, replace(rows, columns=columns), table), reading


def _filtered_rows(table: Table, reading: Reading, progress: Progress) -> Batch:
    row_filter = RowFilter(table, reading.where)
    batches = []
    for batch in table.read(table.columns, progress):
        batches.append(row_filter.apply(batch))
        if sum(each.size for each in batches) > MAX_ROWS:
            raise CutlineError(
                f"--fit takes at most {MAX_ROWS:,} rows, and {table.name} has more. Narrow it with --where."
            )
    return concatenated(batches, table.columns)


def _prepare(excerpt: Excerpt, reading: Reading, options: Options, rows: Batch, truth: Array) -> _Training:
    """Choose the features and the folds so that no row's label can be learned from anywhere but other cases."""
    name = excerpt.table.name
    if min(truth.sum(), (~truth).sum()) < _FEWEST_FOLDS:
        raise CutlineError(f"--fit needs at least two rows of each class in {name}.")
    columns = [column for column in excerpt.columns.values() if column.name != reading.label]
    left_out = unfit_columns(columns, reading)

    groups = np.arange(rows.size)
    grouped_by = []
    if subject := _subject(options, reading, [Column(column.name, rows[column.name]) for column in columns]):
        groups = leaks.merged(groups, leaks.codes_of(subject.values))
        grouped_by.append(subject.name)
        left_out[subject.name] = ID
    found = [_Feature.of(column, rows[column.name]) for column in columns if column.name not in left_out]
    _check_some_are_left(name, found, left_out)

    copies = leaks.copied_rows([each.codes for each in found], any(each.continuous for each in found))
    groups = leaks.merged(groups, copies)
    cases = leaks.Cases.of(truth, groups)
    left_out |= {feature.name: TWIN for feature in found if cases.is_twin(feature.values, feature.codes)}
    features = [feature for feature in found if feature.name not in left_out]
    _check_some_are_left(name, features, left_out)

    ids = [_Feature.of_text(column, rows[column]) for column, why in left_out.items() if why in (ID, FREE_TEXT)]
    for each in ids + features:
        if cases.is_unnamed_subject(each.codes, each.is_number):
            groups = leaks.merged(groups, each.codes)
            grouped_by.append(each.name)
            cases = leaks.Cases.of(truth, groups)

    note = Fitted(
        folds=_count_folds(name, truth, groups, grouped_by),
        features=tuple(feature.name for feature in features),
        left_out=tuple(left_out.items()),
        grouped_by=tuple(grouped_by),
        copied_rows=int(np.count_nonzero(copies)),
        suspect=tuple(each.name for each in features if leaks.nearly_gives_away(truth, each.codes, each.is_number)),
    )
    is_numeric = np.array([feature.is_number for feature in features])
    matrix = np.column_stack([feature.encoded for feature in features])
    return _Training(is_numeric, matrix, truth, _assign_folds(truth, groups, note.folds), note)


def _subject(options: Options, reading: Reading, columns: list[Column]) -> Column | None:
    """The column that --cluster names. Without that, any repeated id will do, since it costs folds little."""
    if options.cluster is None:
        return repeated_subject(columns)
    return next((column for column in columns if column.name == reading.cluster), None)


def _check_some_are_left(name: str, features: list[_Feature], left_out: dict[str, str]) -> None:
    if not features:
        why = Fitted.why_left_out(tuple(left_out.items()))
        raise CutlineError(" ".join([f"{name} has no column to fit on, other than the label.", *why]))


def _count_folds(name: str, truth: Array, groups: Array, grouped_by: list[str]) -> int:
    fewest = min(len(np.unique(groups[truth])), len(np.unique(groups[~truth])))
    if fewest < _FEWEST_FOLDS:
        alike = f"have the same {listed(grouped_by, 'or')}" if grouped_by else "are copies of one row"
        raise CutlineError(f"--fit needs two separate cases of each class, and all of one class in {name} {alike}.")
    return min(FOLDS, fewest)


def _assign_folds(truth: Array, groups: Array, folds: int) -> Array:
    if groups.max() + 1 < len(groups):
        return leaks.grouped_folds(truth, groups, folds)
    fold_of_row = np.empty(len(truth), np.int64)
    for fold, (_, test) in enumerate(StratifiedKFold(folds, shuffle=True, random_state=0).split(truth, truth)):
        fold_of_row[test] = fold
    return fold_of_row


def _pipeline(kind: str, is_numeric: Array, truth: Array) -> Pipeline:
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    encoder = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=_MAX_CATEGORIES, sparse_output=False)
    steps = [
        ("numbers", make_pipeline(imputer, StandardScaler()), is_numeric),
        ("categories", encoder, ~is_numeric),
    ]
    model = _MODELS[kind]()
    if kind == "boosting" and min(truth.sum(), (~truth).sum()) < _ENOUGH_TO_SET_ASIDE:
        model.set_params(early_stopping=False)
    if kind == "forest" and len(truth) > ROWS_FOR_A_TREE:
        model.set_params(max_samples=ROWS_FOR_A_TREE)
    return make_pipeline(ColumnTransformer(steps), model)
