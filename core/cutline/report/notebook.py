"""An evaluation that can show itself. The plain one lies below the reports, and so cannot call them."""

from dataclasses import fields
from typing import TYPE_CHECKING, Self

from cutline import evaluation
from cutline.base.options import parse_threshold
from cutline.base.text import class_in_words, plural, rate, rate_span
from cutline.report.exhibit import Exhibit
from cutline.report.markup import element, section_as_html
from cutline.report.section import Section

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


# It adds no state, so its slices, its copies and its pickles are of this class without further help.
class Evaluation(evaluation.Evaluation):
    """One model's scores against the truth, from `cutline.evaluate` or `cutline.load`.

    `at` and `choose` give the counts and metrics at one threshold. `roc_auc`, `average_precision`, `summary`, `table`
    and `plot` cover all thresholds, and `notes` says what was assumed or left out. A value that is undefined is None.
    """

    @classmethod
    def _of(cls, plain: evaluation.Evaluation) -> Self:
        return cls(**{field.name: getattr(plain, field.name) for field in fields(plain)})

    def plot(self, threshold: float | None = None) -> "Figure":
        """A Matplotlib figure of the histogram, the matrix and both curves, at this threshold or the starting one."""
        from cutline.report.pictures.sheet import sheet_of

        is_default = threshold is None and self.own_threshold is None
        threshold = self.starting_threshold if threshold is None else parse_threshold(threshold)
        return sheet_of([Exhibit(self.name, self.exact_at(threshold), self.rule_at(threshold), is_default)])

    def table(self) -> "pl.DataFrame":
        """A Polars frame of `threshold`, the cells and every metric.

        It has a row for each distinct score or, above 2,000 of them, for each of the app's stops.
        """
        from cutline.report.threshold_table import table_of

        return table_of(self)

    def _repr_html_(self) -> str:
        areas = (
            ("Metric", "Value", "95% CI"),
            ("ROC AUC", rate(self.roc_auc), rate_span(self.roc_auc_interval, self.roc_auc)),
            ("AP", rate(self.average_precision), rate_span(self.average_precision_interval, self.average_precision)),
        )
        size = f"{plural(self.rows, 'row')}, {self.positives:,} of them {class_in_words(self.positive, self.label)}"
        parts = (
            element("p", f"{self.name} in {self.source}: {size}"),
            section_as_html(Section(table=areas)),
            section_as_html(Section(sentences=self.notes)),
        )
        # The classes keep Jupyter from reading the text between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
