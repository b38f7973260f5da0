"""Made-up cats and lions, scored by a real model."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import exact
from cutline.tables.source import Source

if TYPE_CHECKING:
    import polars as pl

    from cutline.tables.table import Table

MAX_ROWS = 100_000_000
_TRAINING_ROWS = 1618
# The pool's size sets the shape of its clusters. This one gives the default seed about the AUC of the default data.
_POOL_ROWS = 200_022


@dataclass(frozen=True)
class Recipe:
    rows: int = 405
    positive_rate: float | None = None
    """None for the classes as they come, about half each."""
    separation: float = 1.0
    seed: int = 42
    models: int = 1

    def __post_init__(self) -> None:
        for allowed, problem in (
            (2 <= self.rows <= MAX_ROWS, f"rows must be from 2 to {MAX_ROWS:,}"),
            (self.positive_rate is None or 0 < self.positive_rate < 1, "positive rate must lie between 0 and 1"),
            (0 <= self.separation <= 100, "separation must be from 0 to 100"),
            (0 <= self.seed < 2**32, f"seed must be from 0 to {2**32 - 1}"),
            (self.models in (1, 2), "number of models must be 1 or 2"),
        ):
            if not allowed:
                raise CutlineError(f"The {problem}.")

    @property
    def arguments(self) -> list[str]:
        changed = [(each.name, value) for each in fields(self) if (value := getattr(self, each.name)) != each.default]
        return [word for name, value in changed for word in (f"--{name.replace('_', '-')}", exact(value))]


@dataclass(eq=False)
class GeneratedSource(Source):
    recipe: Recipe
    name: str = "generated data"

    @property
    def arguments(self) -> list[str]:
        return (
            [f"generated{'_'.join(['', *(word.lstrip('-') for word in self.recipe.arguments)])}.csv"]
            if self.recipe.arguments
            else []
        )

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.tables.table import MemoryTable

        progress.report("Generating data and fitting a model")
        return MemoryTable.of(self.name, generate(self.recipe))


def generate(recipe: Recipe) -> "pl.DataFrame":
    import numpy as np
    import polars as pl
    from scipy.special import expit
    from sklearn.datasets import make_classification
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import train_test_split
    from sklearn.naive_bayes import GaussianNB

    from cutline.base import memory

    memory.require("The generated data", 64 * recipe.rows)
    plain = recipe.rows == Recipe.rows and recipe.positive_rate is None
    features, truth = make_classification(
        n_samples=2023 if plain else _POOL_ROWS, n_classes=2, class_sep=recipe.separation, random_state=recipe.seed
    )
    split: dict[str, Any] = {"test_size": 0.2} if plain else {"train_size": _TRAINING_ROWS}
    train, pool, train_truth, truth = train_test_split(features, truth, random_state=recipe.seed, **split)
    logits = {"p_cat": LogisticRegression().fit(train, train_truth).decision_function(pool)}
    if recipe.models == 2:
        # Trained on few rows, so that there is a difference to see.
        joint = GaussianNB().fit(train[:60], train_truth[:60]).predict_joint_log_proba(pool)
        logits["p_cat_bayes"] = joint[:, 1] - joint[:, 0]
    if not plain:
        # Drawing from each class of one scored pool changes the base rate and leaves the ROC curve alone.
        random = np.random.default_rng(recipe.seed)
        cats = min(max(round(recipe.rows * (recipe.positive_rate or 0.5)), 1), recipe.rows - 1)
        wanted = [(np.flatnonzero(truth == 1), cats), (np.flatnonzero(truth == 0), recipe.rows - cats)]
        reused = any(count > len(members) for members, count in wanted)
        drawn = random.permutation(np.concatenate([random.choice(members, count, reused) for members, count in wanted]))
        truth = truth[drawn]
        logits = {
            name: each[drawn] + (random.normal(0, 0.01, len(drawn)) if reused else 0) for name, each in logits.items()
        }
    labels = pl.Series(["lion", "cat"]).gather(truth)
    return pl.DataFrame({"truth": labels, **{name: expit(each) for name, each in logits.items()}})
