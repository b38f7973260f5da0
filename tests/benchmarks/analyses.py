"""Goals, intervals, the paired test and every tab, beside their peers. pROC needs R."""

import shutil
import subprocess
import time

import numpy as np
import polars as pl
import rapidstats
from sklearn import metrics

import cutline
from tests.benchmarks.measure import (
    BASELINE,
    FULL_SCREEN,
    against,
    best,
    header,
    key_times,
    report,
    row,
    session,
    table_of,
)
from tests.terminal import CUTLINE, Terminal

PROC = """
suppressMessages(library(pROC)); d <- read.csv("two.csv")
curve <- function(score) roc(d$label, score, levels = c(0, 1), direction = "<")
cat(system.time(z <- roc.test(curve(d$score_a), curve(d$score_b), method = "delong")$statistic)[["elapsed"]], z)
"""
TABS = {
    "2": "Cumulative gain",
    "3": r"line \d",
    "4": r"\(all\)",
    "5": "is right on \\d",
    "6": "Near a score",
    "1": "Confusion",
}


def best_f1(truth, scores):
    precision, recall, thresholds = metrics.precision_recall_curve(truth, scores)
    return thresholds[np.nanargmax((2 * precision * recall / (precision + recall + 1e-300))[:-1])]


def run():
    header("Work", "cutline", "Peer", "Ratio", "Target")
    given = [column.to_numpy() for column in table_of(10**7)]
    taken = best(lambda: cutline.evaluate(*given).choose("max f1"))
    against("`max f1` from arrays, 10M rows", taken, best(lambda: best_f1(*given), 2), "scikit-learn", 10)

    table = table_of(100_000)
    table.write_csv("some.csv")
    theirs = best(lambda: rapidstats.Bootstrap(iterations=1000, seed=0).average_precision(*table), 1)
    against(
        "Whole `report`, 100k rows", report("some.csv", runs=3)[0], theirs, "rapidstats' 1,000 bootstraps of AP", 25
    )

    table, random = table_of(10**6).rename({"score": "score_a"}), np.random.default_rng(1)
    second = (pl.col("score_a") + random.random(10**6)) / 2
    table.with_columns(score_b=second, region=random.integers(0, 20, 10**6)).write_csv("two.csv")
    if shutil.which("Rscript"):
        theirs, z = map(float, subprocess.check_output(["Rscript", "-e", PROC]).split())
        assert np.isclose(cutline.Evaluation.compare(*cutline.load_all("two.csv")).z, z, rtol=1e-6)
        taken = best(lambda: cutline.Evaluation.compare(*cutline.load_all("two.csv")))
        against("Read and paired test, 1M rows", taken, theirs, "pROC, not counting its read,", 2)

    table_of(1000).write_csv("small.csv")
    slow = session([*BASELINE, "small.csv"], 20, burst=False)["p50"]
    print()
    header(
        "Tab, 1M rows, two models",
        "Opens in",
        "Key to screen",
        "Bytes per key",
        f"Baseline at 1,000 rows ({slow:.3g} ms)",
    )
    with Terminal([*CUTLINE, "two.csv", "--by", "region"], (120, 40)) as terminal:
        terminal.wait_for(FULL_SCREEN)
        for key, ready in TABS.items():
            terminal.read(1, 1)
            sent = time.perf_counter()
            terminal.send(key)
            opened = terminal.wait_for(ready) - sent
            terminal.read(1, 1)
            times, sizes = key_times(terminal, 40)
            row(
                key,
                f"{opened:.2f} s",
                f"{np.median(times):.1f} ms",
                f"{np.median(sizes):,.0f}",
                f"{slow / np.median(times):.1f}×",
            )
