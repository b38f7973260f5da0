"""Two models, a holdout and three regions, as files for cutline and as cases for the oracles."""

import numpy as np

from cutline.base.options import Options
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.core.oracles import Case
from tests.data import predictions, saved

THRESHOLDS = {"a": 0.45, "b": 0.6}
VARIANTS = {"plain": {}, "weights": {"weight": "w"}, "prevalence": {"prevalence": "0.1"}}


def _columns(rows, seed):
    truth, scores = predictions(rows, seed, digits=2)
    random = np.random.default_rng(seed + 9)
    region = np.where(np.arange(rows) < 12, "isle", random.choice(["east", "west"], rows))
    # Model a raises false alarms in the west.
    skewed = np.where((region == "west") & (truth == 0), scores**0.4, scores).round(2)
    noisy = (0.8 * scores + 0.2 * random.random(rows)).round(2)
    return {"truth": truth, "a": skewed, "b": noisy, "region": region, "w": random.integers(1, 9, rows) / 4}


FILES = {"now.csv": _columns(300, seed=0), "later.csv": _columns(120, seed=1)}
UNLABELLED = {"now.csv": 2, "later.csv": 1}


def case(score, file="now.csv", weight=None, prevalence=None):
    columns = FILES[file]
    return Case(columns["truth"], columns[score], columns.get(weight), prevalence and float(prevalence))


def decision(**options):
    """The decision of `cutline report now.csv`, for both models, with costs, and with these options."""
    for file, columns in FILES.items():
        named = columns | {"truth": np.where(columns["truth"], "oak", "elm")}
        content = {name: values.tolist() + [None] * UNLABELLED[file] for name, values in named.items()}
        for name in ("a", "b", "region", "w"):
            content[name][-UNLABELLED[file] :] = content[name][: UNLABELLED[file]]
        saved(file, content)
    usual = {
        "label": "truth",
        "positive": "oak",
        "score": tuple(THRESHOLDS),
        "threshold": tuple(map(str, THRESHOLDS.values())),
        "cost_fp": "2",
        "cost_fn": "7",
    }
    return decision_on("now.csv", **usual | options)


def decision_on(*files, **options):
    options = Options(**options)
    return decide(open_study(Request.of(files, options)))
