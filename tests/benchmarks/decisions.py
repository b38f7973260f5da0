"""A baseline, a review band, a saved record and figures, through the app, `report` and Python."""

import subprocess

import numpy as np

import cutline
from tests.benchmarks.measure import best, header, row, session, table_of
from tests.terminal import CUTLINE

DECISION = {
    "score": "score",
    "baseline": "old >= 0.5",
    "goal": "max recall where fpr <= baseline",
    "review": "min fpr where recall >= 99%",
}
FLAGS = [word for option, value in DECISION.items() for word in (f"--{option}", value)]


def seconds_of(*arguments):
    command = [*CUTLINE, "report", *arguments]
    return best(lambda: subprocess.run(command, check=True, capture_output=True), 2)


def measured():
    return {
        "`report` alone, s": seconds_of("p.csv", "--score", "score", "-o", "plain.json"),
        "With a baseline and two goals, s": seconds_of("p.csv", *FLAGS, "-o", "decision.json"),
        "From that record, s": seconds_of("--decision", "decision.json"),
        "As PNG, s": seconds_of("p.csv", *FLAGS, "-o", "figure.png"),
        "As HTML, s": seconds_of("p.csv", *FLAGS, "-o", "page.html"),
        "`cutline.decide`, s": best(lambda: cutline.decide("p.csv", **DECISION), 2),
        "A key alone, ms": session([*CUTLINE, "p.csv", "--score", "score"], 40, burst=False)["p50"],
        "A key with two cuts and a baseline, ms": session([*CUTLINE, "p.csv", *FLAGS], 40, burst=False)["p50"],
    }


def run():
    columns = {}
    for rows in (1000, 10**7):
        table = table_of(rows)
        noise = np.random.default_rng(1).random(rows)
        table.with_columns(old=0.7 * table["score"] + 0.3 * noise).write_csv("p.csv")
        columns[f"{rows:,} rows"] = measured()
    header("Work", *columns)
    for work in next(iter(columns.values())):
        row(work, *(column[work] for column in columns.values()))
