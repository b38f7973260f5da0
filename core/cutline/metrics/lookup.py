"""From what a user types to a metric."""

import re

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, suggestion
from cutline.metrics.counts import CELLS
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS, f_beta


def _cell(name: str, alias: str) -> Metric:
    return Metric(name, name.upper(), lambda c: c.sum((name,)), name.upper(), "", aliases=(alias,), kind="amount")


_CELL_METRICS = map(_cell, CELLS, ("true_positives", "false_positives", "false_negatives", "true_negatives"))
METRIC_NAMES = {
    name: metric for metric in (*METRICS.values(), *_CELL_METRICS) for name in (metric.name, *metric.aliases)
}


def normal_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower().replace("'", ""))


def find_metric(name: str) -> Metric:
    key = normal_name(name)
    if key in METRIC_NAMES:
        return METRIC_NAMES[key]
    if (match := re.fullmatch(r"f_?(?:beta_?)?(\d{0,3}\.?\d{1,6})(?:_score)?", key)) and float(match[1]) > 0:
        return f_beta(float(match[1]))
    raise CutlineError(
        f"There is no metric called {quoted(name.strip())}.{suggestion(key, METRIC_NAMES)} "
        f"The metrics are {', '.join(METRICS)}."
    )
