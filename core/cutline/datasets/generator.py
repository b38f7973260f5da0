"""Made-up cats and lions, scored by a real model."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

from cutline.base import memory
from cutline.datasets.recipe import GROUPS, Recipe
from cutline.ranking.sorting import Array

_BYTES_A_ROW = 64
_TRAINING_ROWS = 1618
_WEAK_TRAINING_ROWS = 60
"""Few, so that the second model is visibly worse."""
_POOL_ROWS = 198_404
"""The pool's size sets the shape of its clusters. This one gives the default seed about the default data's AUC."""
_NOISE_ON_REUSE = 0.01
_WEAK_SHARE_OF_EASY_ROWS = 0.08
_WEAK_SHARE_OF_HARD_ROWS = 0.9


@dataclass(frozen=True)
class _Scored:
    truth: Array
    logits: dict[str, Array]


def generate(recipe: Recipe) -> pl.DataFrame:
    """A column of true classes, and each model's probability of a cat."""
    memory.require("The generated data", _BYTES_A_ROW * recipe.rows)
    if recipe.rows == Recipe.rows and recipe.positive_rate is None:
        scored = _score_new_rows(recipe, recipe.rows)
    else:
        scored = _draw(recipe, pool=_score_new_rows(recipe, _POOL_ROWS))
    labels = pl.Series(["lion", "cat"]).gather(scored.truth)
    probabilities = {name: expit(logits) for name, logits in scored.logits.items()}
    columns = {"truth": labels, **probabilities}
    if recipe.groups > 1:
        columns["light"] = _groups(recipe, errors=abs(scored.truth - probabilities["p_cat"]))
    return pl.DataFrame(columns)


def _groups(recipe: Recipe, errors: Array) -> pl.Series:
    """The rows keep their scores, and those with larger errors are likelier to fall in the weak group."""
    random = np.random.default_rng([recipe.seed, recipe.groups])
    chances = np.interp(errors, (0, 1), (_WEAK_SHARE_OF_EASY_ROWS, _WEAK_SHARE_OF_HARD_ROWS))
    codes = random.integers(1, recipe.groups, len(errors))
    codes[random.random(len(errors)) < chances] = 0
    return pl.Series(GROUPS).gather(codes)


def _score_new_rows(recipe: Recipe, rows: int) -> _Scored:
    features, truth = make_classification(
        n_samples=_TRAINING_ROWS + rows, n_classes=2, class_sep=recipe.separation, random_state=recipe.seed
    )
    train, test, train_truth, test_truth = train_test_split(
        features, truth, train_size=_TRAINING_ROWS, random_state=recipe.seed
    )
    logits = {"p_cat": LogisticRegression().fit(train, train_truth).decision_function(test)}
    if recipe.models == 2:
        weak_model = GaussianNB().fit(train[:_WEAK_TRAINING_ROWS], train_truth[:_WEAK_TRAINING_ROWS])
        lion, cat = weak_model.predict_joint_log_proba(test).T
        logits["p_cat_bayes"] = cat - lion
    return _Scored(test_truth, logits)


def _draw(recipe: Recipe, pool: _Scored) -> _Scored:
    """Drawing from each class of one scored pool changes the base rate and leaves the ROC curve alone."""
    cat_count = round(recipe.rows * (recipe.positive_rate or 0.5))
    cat_count = min(max(cat_count, 1), recipe.rows - 1)
    lion_count = recipe.rows - cat_count
    cats = np.flatnonzero(pool.truth == 1)
    lions = np.flatnonzero(pool.truth == 0)
    reuse = cat_count > len(cats) or lion_count > len(lions)

    random = np.random.default_rng(recipe.seed)
    drawn = np.concatenate([random.choice(cats, cat_count, reuse), random.choice(lions, lion_count, reuse)])
    drawn = random.permutation(drawn)
    logits = {name: values[drawn] for name, values in pool.logits.items()}
    if reuse:
        for values in logits.values():
            values += random.normal(0, _NOISE_ON_REUSE, len(drawn))
    return _Scored(pool.truth[drawn], logits)
