"""The recall that a guarantee on precision leaves, beside MAPIE's on the same rows, and how often it fails."""

import warnings
from collections import defaultdict

import numpy as np
from mapie.risk_control import BinaryClassificationController
from mapie.risk_control.fwer_control import FWERFixedSequenceTesting, control_fwer

from tests.benchmarks.measure import header, row
from tests.populations import HARD_FOR_80_PERCENT, Binormal, chosen_threshold, recall_and_failures

FLOOR = 0.8
CONFIDENCE = 0.95
GOAL = f"max recall where precision >= {FLOOR} with {CONFIDENCE:.0%} confidence"
SIZES = (300, 1000, 5000)
RUNS = 400
HARD_RUNS = 4000
MAPIE_THRESHOLDS = np.linspace(0.99, 0, 100)  # Its default grid, from the top.
MAPIE_STARTS = (1, 2, 3, 5, 10, 20)
LEARNING_SHARE = 0.3
POPULATIONS = {
    "20% positive, AUC 0.96": Binormal(0.2, 2.5),
    "50% positive, AUC 0.80": Binormal(0.5, 1.2),
    "70% positive, AUC 0.76": Binormal(0.7, 1),
    "20% positive, AUC 0.99": Binormal(0.2, 3.3),
    "5% positive, AUC 0.98": Binormal(0.05, 2.9),
    "20% positive, wide positives": Binormal(0.2, 2.5, spread=2),
    "40% positive, negatives on top": Binormal(0.4, 1.8, spread=0.5),
}


def controller(**options):
    return BinaryClassificationController(
        lambda scores: np.column_stack([1 - scores, scores]),
        risk="precision",
        target_level=FLOOR,
        confidence_level=CONFIDENCE,
        list_predict_params=MAPIE_THRESHOLDS,
        **options,
    )


def mapie_thresholds(truth, scores):
    """The threshold that each of MAPIE's settings chooses, or None."""
    default = controller().calibrate(scores, truth)
    found = {"default": default.best_predict_param}
    for starts in MAPIE_STARTS:
        # The controller would choose the sequence's direction from the labels, so its own tests are run from the top.
        valid = control_fwer(default.p_values.ravel(), 1 - CONFIDENCE, FWERFixedSequenceTesting(starts))
        found[f"sequence, starts: {starts}"] = min(MAPIE_THRESHOLDS[valid], default=None)
    learning = int(LEARNING_SHARE * len(truth))
    split = controller(fwer_method="split_fixed_sequence")
    # Its default of 1,000 levels takes half a second a run.
    split.learn_fixed_sequence_order(scores[:learning], truth[:learning], np.logspace(-25, 0, 50), binary=True)
    found["split sequence"] = split.calibrate(scores[learning:], truth[learning:]).best_predict_param
    return found


def samples(population, rows, runs):
    random = np.random.default_rng(rows)
    return (population.draw(random, rows) for _ in range(runs))


def compare(name, population, rows):
    ours = []
    theirs = defaultdict(list)
    for truth, scores in samples(population, rows, RUNS):
        ours.append(chosen_threshold(truth, scores, GOAL))
        for setting, threshold in mapie_thresholds(truth, scores).items():
            theirs[setting].append(threshold)
    recall, failures = recall_and_failures(population, ours, FLOOR)
    recalls = {setting: recall_and_failures(population, found, FLOOR)[0] for setting, found in theirs.items()}
    best = max(recalls, key=recalls.get)
    figures = (f"{each:.3f}" for each in (recall, recalls["default"], recalls[best]))
    row(name, f"{rows:,}", *figures, best, f"{failures:.1%}")


def failure_rate(population, rows):
    thresholds = [chosen_threshold(*sample, GOAL) for sample in samples(population, rows, HARD_RUNS)]
    return recall_and_failures(population, thresholds, FLOOR)[1]


def run():
    header("Population", "Rows", "cutline", "MAPIE's default", "MAPIE's best", "Its setting", "cutline fails")
    with warnings.catch_warnings(action="ignore"):
        for name, population in POPULATIONS.items():
            for rows in SIZES:
                compare(name, population, rows)
    print()
    header("True precision", *(f"Fails, {rows:,} rows" for rows in SIZES))
    for name, population in HARD_FOR_80_PERCENT.items():
        row(name, *(f"{failure_rate(population, rows):.1%}" for rows in SIZES))
