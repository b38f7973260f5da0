"""Scores for a table that has none: out-of-fold probabilities from a scikit-learn pipeline."""

import warnings
from collections.abc import Sequence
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
from cutline.base.progress import Progress
from cutline.base.text import plural
from cutline.columns.class_reader import ClassReader
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.reading import Reading, Reason, Score
from cutline.ranking.sorting import Array
from cutline.tables import vocabulary
from cutline.tables.numbers import NumberReader
from cutline.tables.table import Batch, MemoryTable, Table, column_names, concatenated
from cutline.tables.where import RowFilter, trimmed

FOLDS = 5
MAX_ROWS = 2_000_000
_MAX_CATEGORIES = 50
_LARGEST_FEATURE = 1e30
"""Trees work in float32, so anything larger counts as missing."""

_MODELS = {
    "logistic": lambda: LogisticRegression(max_iter=1000),
    "forest": lambda: RandomForestClassifier(min_samples_leaf=2, n_jobs=-1, random_state=0),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
}


@dataclass(frozen=True)
class _Training:
    """The labelled rows, ready to fit on."""

    features: list[Column]
    matrix: Array
    truth: Array
    folds: int

    def out_of_fold(self, kind: str, progress: Progress) -> Array:
        """Each row's probability from a model that never saw it."""
        scores = np.empty(len(self.truth))
        splitter = StratifiedKFold(self.folds, shuffle=True, random_state=0)
        doing = f"Fitting {kind} on {plural(len(self.features), 'feature')}"
        for fold, (train, test) in enumerate(splitter.split(self.matrix, self.truth)):
            progress.report(f"{doing}: fold {fold + 1} of {self.folds}", fold / self.folds)
            with warnings.catch_warnings(action="ignore"):
                model = _pipeline(kind, self.features).fit(self.matrix[train], self.truth[train])
                scores[test] = model.predict_proba(self.matrix[test])[:, 1]
        # Threads add a forest's votes in any order, which would change the last digit from run to run.
        return scores.round(12)


def with_fitted_scores(
    excerpt: Excerpt, reading: Reading, kinds: Sequence[str], progress: Progress
) -> tuple[Table, Reading]:
    """The rows that pass the filter with a column of scores for each kind of model, and the reading of those."""
    table = excerpt.table
    rows = _filtered_rows(table, reading, progress)
    classes = reading.classes
    labels = ClassReader({classes.positive_key}, classes.other_keys, classes.ignored_keys)
    truth, labelled = labels.read(rows[reading.label])
    used = np.arange(rows.size) if labelled is None else np.flatnonzero(labelled)
    folds = _folds_for(table, truth[used])

    taken = {reading.label, reading.weight, *reading.saved_scores}
    candidates = [column for column in excerpt.columns.values() if column.name not in taken]
    features = [column for column in candidates if _is_feature(column)]
    if not features:
        raise CutlineError(f"{table.name} has no column to fit on, other than the label and ids.")
    matrix = np.column_stack([_encoded(column, rows[column.name]) for column in features])
    training = _Training(features, matrix[used], truth[used], folds)

    kinds = list(dict.fromkeys(kinds))
    new_names = column_names(table.name, [*table.columns, *kinds])[len(table.columns) :]
    columns = dict(rows.columns)
    for kind, name in zip(kinds, new_names, strict=True):
        scores = np.full(rows.size, np.nan)
        scores[used] = training.out_of_fold(kind, progress)
        columns[name] = pl.Series(scores)

    left_out = tuple(column.name for column in candidates if column not in features)
    note = Fitted(folds, tuple(column.name for column in features), left_out)
    fitted = tuple(Score(name, fitted=True) for name in new_names)
    reasons = reading.reasons + tuple(Reason("score", name, "--fit made it") for name in new_names)
    reading = replace(reading, scores=reading.scores + fitted, reasons=reasons, notes=(note, *reading.notes))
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


def _folds_for(table: Table, truth: Array) -> int:
    positives = int(truth.sum())
    smaller_class = min(positives, len(truth) - positives)
    if smaller_class < 2:
        raise CutlineError(f"--fit needs at least two rows of each class in {table.name}.")
    return min(FOLDS, smaller_class)


def _is_feature(column: Column) -> bool:
    is_text = column.numbers is None
    if len(column.distinct) < 2 or _is_plain_prediction(column):
        return False
    if column.id_like and (is_text or not column.fractional):
        return False
    free_text = is_text and len(column.distinct) > max(10, len(column.values) / 2)
    return not free_text


def _is_plain_prediction(column: Column) -> bool:
    return column.title.has(vocabulary.PREDICTED | vocabulary.LABEL) and not column.title.topic


def _encoded(column: Column, values: pl.Series) -> Array:
    """Numbers as they are, and text as a code for each distinct value."""
    if column.numbers is None:
        codes = trimmed(values).str.to_lowercase().rank("dense").fill_null(0)
        return codes.cast(pl.Float64).to_numpy()
    numbers, _ = NumberReader().read(values)
    numbers = numbers.astype(np.float64)
    return np.where(abs(numbers) < _LARGEST_FEATURE, numbers, np.nan)


def _pipeline(kind: str, features: list[Column]) -> Pipeline:
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    encoder = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=_MAX_CATEGORIES, sparse_output=False)
    is_numeric = np.array([column.numbers is not None for column in features])
    steps = [
        ("numbers", make_pipeline(imputer, StandardScaler()), is_numeric),
        ("categories", encoder, ~is_numeric),
    ]
    return make_pipeline(ColumnTransformer(steps), _MODELS[kind]())
