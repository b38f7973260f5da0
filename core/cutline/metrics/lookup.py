"""From what a user types to a metric."""

import re

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, suggestion
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS, f_beta

_F_BETA = re.compile(r"f_?(?:beta_?)?(?P<beta>\d{0,3}\.?\d{1,6})(?:_score)?")


def _cell(name: str, alias: str) -> Metric:
    """A cell as a metric, so that goals and gates can bound it."""
    return Metric(
        name=name,
        label=name.upper(),
        aliases=(alias,),
        kind="amount",
        compute=lambda counts: counts.sum((name,)),
        formula=name.upper(),
        meaning="",
    )


_NAMED = (
    *METRICS.values(),
    _cell("tp", "true_positives"),
    _cell("fp", "false_positives"),
    _cell("fn", "false_negatives"),
    _cell("tn", "true_negatives"),
)

METRIC_NAMES = {name: metric for metric in _NAMED for name in (metric.name, *metric.aliases)}


def normal_name(name: str) -> str:
    """A name as the table spells it: "Youden's J" becomes "youdens_j"."""
    plain = name.strip().lower().replace("'", "")
    plain = plain.replace("−", "-")
    # The hyphen that ends lr- joins no words.
    return re.sub(r"[\s_-]+(?=.)", "_", plain)


def find_metric(name: str) -> Metric:
    """The metric or cell with this name or alias, or an F-score with any beta, such as "f3"."""
    key = normal_name(name)
    if key in METRIC_NAMES:
        return METRIC_NAMES[key]
    match = _F_BETA.fullmatch(key)
    if match and (beta := float(match["beta"])):
        return f_beta(beta)
    raise CutlineError(
        f"There is no metric called {quoted(name.strip())}.{suggestion(key, METRIC_NAMES)} "
        f"The metrics are {', '.join(METRICS)}."
    )
