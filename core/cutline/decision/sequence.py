"""Testing a floor on precision at many thresholds, for the risk of one test.

Thresholds are tested from the highest down, by the fallback procedure. A few *starts* are each given a share of the
risk. A test that passes hands all that it holds to the next, and one that fails loses it, so that testing resumes at
the next start. The first test to pass wrongly holds only the shares given since the last one at which the floor is
false. No share is counted twice that way, so the risk is kept whatever shape precision has, provided that the plan
is made without the labels.
"""

import math
from dataclasses import dataclass

import numpy as np

from cutline.ranking.sorting import Array, sorted_distinct

_START_RATIO = 3
_STEP_RATIO = 1.01
# Early starts get most, since a good model passes them and hands their risk on, while a start that flags far more
# rows than there are positives wastes its own. A power, unlike halving, leaves late starts enough for a weak model.
_SHARE_DECAY = 2.0


@dataclass(frozen=True)
class Plan:
    """The tests, in their order."""

    sizes: Array
    """How many rows each flags. Ascending."""
    risks: Array
    """The risk that each is given of its own, which is 0 but for the starts."""


def hits_needed(floor: float, risk: float) -> int:
    """How many trials it takes to show a floor between 0 and 1, if all are hits."""
    return math.ceil(math.log(risk) / math.log(floor))


def plan_tests(rows: float, floor: float, risk: float) -> Plan:
    """The tests of a floor between 0 and 1. The first is a start, and the last flags every row."""
    room = max(rows * floor / hits_needed(floor, risk), 1)
    order = np.arange(math.floor(math.log(room, _START_RATIO)) + 1)
    shares = (order + 1) ** -_SHARE_DECAY
    start_risks = risk * shares / shares.sum()
    start_hits = hits_needed(floor, start_risks[0]) * _START_RATIO**order
    starts = np.fmin(_lenient_sizes(start_hits, floor, start_risks), rows)

    steps_per_start = math.ceil(math.log(_START_RATIO, _STEP_RATIO))
    step_hits = np.geomspace(start_hits, _START_RATIO * start_hits, steps_per_start, endpoint=False)
    # Steps are placed for the risk that they usually hold: that of every start so far.
    steps = _lenient_sizes(step_hits.round(), floor, start_risks.cumsum())
    ends = np.append(starts[1:], rows)
    steps = steps[(starts < steps) & (steps < ends)]

    sizes = sorted_distinct(np.concatenate([starts, steps, [rows]]))
    risks = np.bincount(sizes.searchsorted(starts), start_risks, minlength=len(sizes))
    return Plan(sizes, risks)


def _lenient_sizes(hits: Array, floor: float, risks: Array) -> Array:
    """The most misses that these hits can bear, plus the fewest hits that can bear those misses.

    At the sizes in between, a test asks for more hits and allows no more misses, so it would only break the sequence.
    """
    from scipy.special import btdtria, btdtrib

    misses = np.floor(btdtrib(hits, risks, floor) - 1).clip(min=0)
    fewest_hits = np.ceil(btdtria(risks, misses + 1, floor))
    sizes: Array = fewest_hits + misses
    return sizes


def passes(p_values: Array, risks: Array) -> Array:
    """Which tests pass, taken in order, when each is given this risk of its own."""
    passed = np.zeros(len(risks), bool)
    held = 0.0
    for test, own in enumerate(risks):
        held += own
        # A p-value can underflow to 0.
        if held > 0 and p_values[test] <= held:
            passed[test] = True
        else:
            held = 0.0
    return passed
