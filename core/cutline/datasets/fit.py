"""Scores for a data set that has none: out-of-fold probabilities from a scikit-learn pipeline."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import listed, plural
from cutline.columns.classes import ClassReader
from cutline.columns.plan import Plan, Score
from cutline.columns.sample import Column, Sample
from cutline.datasets.extract import Extraction
from cutline.ranking.sorting import Array
from cutline.tables import names
from cutline.tables.numbers import NumberReader
from cutline.tables.table import Batch, MemoryTable, Table, column_names, concatenated
from cutline.tables.where import trimmed

FOLDS = 5
MAX_ROWS = 2_000_000
_MODELS = {
    "logistic": lambda: LogisticRegression(max_iter=1000),
    "forest": lambda: RandomForestClassifier(min_samples_leaf=2, n_jobs=-1, random_state=0),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
}


def with_fitted_scores(
    extraction: Extraction, sample: Sample, kinds: Sequence[str], progress: Progress
) -> tuple[Table, Plan]:
    table, plan = extraction.table, extraction.plan
    batches: list[Batch] = []
    for batch in table.read(table.columns, progress):
        batches.append(extraction.where.apply(batch))
        if sum(each.size for each in batches) > MAX_ROWS:
            raise CutlineError(
                f"--fit takes at most {MAX_ROWS:,} rows, and {table.name} has more. Narrow it with --where."
            )
    rows = concatenated(batches, table.columns)
    truth, labelled = ClassReader({plan.positive}, plan.others).read(rows[plan.label])
    used = np.arange(rows.size) if labelled is None else np.flatnonzero(labelled)
    folds = min(FOLDS, int(truth[used].sum()), int((~truth[used]).sum()))
    if folds < 2:
        raise CutlineError(f"--fit needs at least two rows of each class in {table.name}.")

    taken = {plan.label, plan.weight, *(score.column for score in plan.scores)}
    candidates = [column for column in sample.columns.values() if column.name not in taken]
    features = [column for column in candidates if _is_feature(column)]
    if not features:
        raise CutlineError(f"{table.name} has no column to fit on, other than the label and ids.")
    matrix = np.column_stack([_encoded(column, rows[column.name]) for column in features])[used]
    numeric = [column.numbers is not None for column in features]

    kinds = list(dict.fromkeys(kinds))
    added = column_names(table.name, [*table.columns, *kinds])[len(table.columns) :]
    columns = dict(rows.columns)
    for kind, name in zip(kinds, added, strict=True):
        scores = np.full(rows.size, np.nan)
        splits = StratifiedKFold(folds, shuffle=True, random_state=0).split(matrix, truth[used])
        for fold, (train, test) in enumerate(splits):
            progress.report(
                f"Fitting {kind} on {plural(len(features), 'feature')}: fold {fold + 1} of {folds}", fold / folds
            )
            with warnings.catch_warnings(action="ignore"):
                model = _pipeline(kind, numeric).fit(matrix[train], truth[used[train]])
                # Threads add a forest's votes in any order, which would change the last digit from run to run.
                scores[used[test]] = model.predict_proba(matrix[test])[:, 1].round(12)
        columns[name] = pl.Series(scores)

    note = f"Scores are out of fold ({folds} folds), fitted on {listed((c.name for c in features), limit=40)}."
    if left_out := [column.name for column in candidates if column not in features]:
        note += f" Left out as ids, free text, predictions or constants: {listed(left_out)}."
    fitted = MemoryTable(table.name, replace(rows, columns=columns), table)
    return fitted, replace(plan, scores=(*plan.scores, *map(Score, added)), notes=(note, *plan.notes))


def _is_feature(column: Column) -> bool:
    mostly_unique = column.numbers is None and len(column.distinct) > max(10, len(column.values) / 2)
    named_id = column.id_like and (not column.fractional or column.numbers is None)
    return len(column.distinct) > 1 and not (named_id or mostly_unique or names.is_plain_prediction(column.name))


def _encoded(column: Column, values: pl.Series) -> Array:
    if column.numbers is None:
        return trimmed(values).str.to_lowercase().rank("dense").fill_null(0).cast(pl.Float64).to_numpy()
    numbers = NumberReader().read(values)[0].astype(np.float64)
    return np.where(abs(numbers) < 1e30, numbers, np.nan)


def _pipeline(kind: str, numeric: list[bool]) -> Any:
    numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True), StandardScaler()
    )
    categories = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=50, sparse_output=False)
    columns = [("numbers", numbers, numeric), ("categories", categories, [not each for each in numeric])]
    return make_pipeline(ColumnTransformer(columns), _MODELS[kind]())
