"""The headline targets, beside scikit-learn, scors, rapidstats and the obvious app."""

import numpy as np
import rapidstats
import scors
from sklearn import metrics

import cutline
from tests.benchmarks.measure import BASELINE, FLOOR, against, best, header, launch, row, session, table_of
from tests.terminal import CUTLINE


def ours(truth, scores):
    evaluation = cutline.evaluate(truth, scores)
    return evaluation.roc_auc, evaluation.average_precision


def shared_argsort(truth, scores):
    order = np.argsort(scores)
    ranked = truth[order].view(np.uint8), scores[order]
    return tuple(area(*ranked, order=scors.Order.ASCENDING) for area in (scors.roc_auc, scors.average_precision))


def each_class_sorted(truth, scores):
    """The quickest way to use scors."""
    samples = []
    for label in (1, 0):
        ranked = np.compress(truth == label, scores)
        ranked.sort()
        samples += [np.full(len(ranked), label, np.uint8), ranked[::-1], None]
    return scors.roc_auc_on_two_sorted_samples(*samples), scors.average_precision_on_two_sorted_samples(*samples)


PEERS = {
    "scors, each class sorted": (each_class_sorted, 3),
    "scors, one argsort": (shared_argsort, 4),
    "rapidstats": (
        lambda *given: (rapidstats.metrics.roc_auc(*given), rapidstats.metrics.average_precision(*given)),
        2,
    ),
    "scikit-learn": (lambda *given: (metrics.roc_auc_score(*given), metrics.average_precision_score(*given)), 2),
}


def areas(rate):
    given = [column.to_numpy(writable=True) for column in table_of(10**7, rate)]
    taken, work = best(lambda: ours(*given), 5), f"AUC and AP, 10M rows, {rate:.0%} positive"
    assert np.allclose(ours(*given), each_class_sorted(*given))
    for name, (peer, target) in PEERS.items():
        against(work, taken, best(lambda peer=peer: peer(*given), 5 if "scors" in name else 1), name, target)
    floor = best(lambda: np.sort(given[1]))
    row(work, f"{taken:.3g} s", f"`np.sort` alone {floor:.3g} s", f"{floor / taken:.1f}×", "")


def in_a_loop(rows=200, calls=1000):
    given = [column.to_numpy(writable=True) for column in table_of(rows, 0.3)]
    taken = best(lambda: [ours(*given) for _ in range(calls)]) / calls
    for name, (peer, _) in PEERS.items():
        theirs = best(lambda peer=peer: [peer(*given) for _ in range(calls)], 1) / calls
        row(
            f"AUC and AP, {rows} rows",
            f"{1000 * taken:.3g} ms",
            f"{name} {1000 * theirs:.3g} ms",
            f"{theirs / taken:.2f}×",
            "",
        )


def launches(rounds=15):
    """Taken in turns, so that a slow spell of the machine falls on all alike."""
    commands = [*FLOOR, "small.csv"], [*CUTLINE, "small.csv"], CUTLINE
    floor, *taken = np.median([[launch(command, 1) for command in commands] for _ in range(rounds)], axis=0)
    for work, seconds in zip(("Launch, 1,000 rows", "Launch, no source"), taken, strict=True):
        row(work, f"{seconds:.3g} s", f"imports alone {floor:.3g} s", f"{seconds / floor:.2f}× its time", "1.15×")


def run():
    header("Work", "cutline", "Peer", "Ratio", "Target")
    areas(0.1)
    areas(0.5)
    in_a_loop()
    table_of(1000).write_csv("small.csv")
    table_of(10**7).write_csv("large.csv")
    launches()
    small, large = (session([*CUTLINE, file]) for file in ("small.csv", "large.csv"))
    slow_small, slow_large = session([*BASELINE, "small.csv"], 40), session([*BASELINE, "large.csv"], 3, burst=False)
    against("Launch, 10M-row CSV", launch([*CUTLINE, "large.csv"]), slow_large["launch"], "baseline", 8)
    against("Launch, 1,000 rows", *(launch([*app, "small.csv"], 5) for app in (CUTLINE, BASELINE)), "baseline", 1.7)
    for size, found in (("1,000", small), ("10M", large)):
        against(f"Key to screen, {size} rows", found["p50"], slow_small["p50"], "baseline at 1,000 rows", 3, "ms")
        against(f"Slowest 1% of keys, {size} rows", found["p99"], 1000 / 60, "one frame", 1, "ms")
    idle = f"{large['bytes']:,.0f}; {large['idle']} when idle"
    row(
        "Bytes per key, 120×40",
        idle,
        f"baseline {slow_small['bytes']:,.0f}",
        f"{slow_small['bytes'] / large['bytes']:.1f}×",
        "at most 3,000",
    )
    against("200 keys then quit, 10M rows", large["burst"], slow_small["burst"], "baseline at 1,000 rows", 8)
    share = f"{large['peak'] / slow_large['peak']:.0%}"
    row(
        "Peak memory, 10M-row CSV",
        f"{large['peak']:,.0f} MB",
        f"baseline {slow_large['peak']:,.0f} MB",
        share,
        "at most 60%",
    )
